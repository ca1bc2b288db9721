package fuzz

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/ring"
)

// Verdict is the answer for one property.
type Verdict string

// The verdicts. The first two pass.
const (
	// Proved means that a prover settled every size.
	Proved Verdict = "proved"
	// Passed means that no violation was found, though some sizes were only searched.
	Passed Verdict = "passed"
	// Violated means that the checker confirmed a counterexample.
	Violated Verdict = "violated"
	// Inconclusive means that there is no counterexample, but no ground to pass.
	Inconclusive Verdict = "inconclusive"
)

// Report holds a result for each property, in the suite's order.
type Report struct {
	Results []Result `json:"results"`
	// Warnings name what looks like a mistake but fails nothing, such as an action
	// that never fired.
	Warnings []string `json:"warnings,omitempty"`
}

// Result is the verdict on one property, and what was exercised to reach it.
type Result struct {
	Protocol string      `json:"protocol"`
	Property string      `json:"property"`
	Daemon   ring.Daemon `json:"daemon"`
	Verdict  Verdict     `json:"verdict"`
	// Reason says how the property fails or, if inconclusive, what to raise or narrow.
	Reason string `json:"reason,omitempty"`
	Seed   uint64 `json:"seed"`

	// The property is proved at the ProvedSizes. At the VacuousSizes among them no
	// configuration satisfies the premise. SearchedSizes got cases instead.
	ProvedSizes   []int `json:"proved_sizes"`
	VacuousSizes  []int `json:"vacuous_sizes,omitempty"`
	SearchedSizes []int `json:"searched_sizes,omitempty"`
	// ProvedBy sorts the ProvedSizes by the method that proved them, such as "exhaustion".
	ProvedBy map[string][]int `json:"proved_by,omitempty"`
	// Configurations counts those exhausted, after symmetry.
	Configurations int `json:"configurations"`
	// Cases and Moves measure the search. SlowRuns counts the cases in which the
	// adversary used up its steps, and a uniformly random strategy took over.
	Cases    int `json:"cases"`
	Moves    int `json:"moves"`
	SlowRuns int `json:"slow_runs"`
	// PremiseHeld counts the configurations met that satisfy the premise of a
	// property that has one.
	PremiseHeld int `json:"premise_held,omitempty"`
	// Fired counts, by action, its moves in the search and the times that it was
	// enabled in an exhausted configuration, or in the tables of another proof.
	Fired map[string]int `json:"fired"`

	// Counterexample is set if the verdict is Violated.
	Counterexample *Transcript `json:"counterexample,omitempty"`

	share *check.Share
}

// Verdict returns the gravest verdict: Violated, Inconclusive, Passed, and then
// Proved. A report without results is Inconclusive.
func (r Report) Verdict() Verdict {
	for _, v := range [...]Verdict{Violated, Inconclusive, Passed, Proved} {
		if slices.ContainsFunc(r.Results, func(r Result) bool { return r.Verdict == v }) {
			return v
		}
	}
	return Inconclusive
}

// warningsAbout names what the results show to look like a mistake.
func warningsAbout(results []Result) (warnings []string) {
	for _, r := range results {
		if len(r.VacuousSizes) > 0 && r.Verdict != Violated {
			warnings = append(warnings, fmt.Sprintf("%s: %s is vacuous at N=%s: no configuration satisfies its premise",
				r.Protocol, r.Property, sizes.Format(r.VacuousSizes)))
		}
	}
	return append(warnings, idleActions(results)...)
}

// idleActions warns of actions that no property exercised. A protocol whose check
// ended early gets no warning.
func idleActions(results []Result) (warnings []string) {
	fired, partial := map[string]map[string]int{}, map[string]bool{}
	for _, r := range results {
		if fired[r.Protocol] == nil {
			fired[r.Protocol] = map[string]int{}
		}
		addFired(fired[r.Protocol], r.Fired)
		partial[r.Protocol] = partial[r.Protocol] || r.Verdict == Violated || r.Verdict == Inconclusive
	}
	for _, protocol := range slices.Sorted(maps.Keys(fired)) {
		for _, action := range slices.Sorted(maps.Keys(fired[protocol])) {
			if fired[protocol][action] == 0 && !partial[protocol] {
				warnings = append(warnings, fmt.Sprintf("%s: action %s never fired", protocol, action))
			}
		}
	}
	return warnings
}
