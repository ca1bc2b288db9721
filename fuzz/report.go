package fuzz

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/ring"
)

// Verdict is the answer for one property.
type Verdict string

// The verdicts. The first two pass.
const (
	// Proved means that every size was checked exhaustively.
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

	// ProvedSizes were exhausted and hold. At the VacuousSizes among them no
	// configuration satisfies the premise. SearchedSizes got cases instead.
	ProvedSizes   []int `json:"proved_sizes"`
	VacuousSizes  []int `json:"vacuous_sizes,omitempty"`
	SearchedSizes []int `json:"searched_sizes,omitempty"`
	// Configurations counts those exhausted, after symmetry.
	Configurations int `json:"configurations"`
	// Cases and Moves measure the search. SlowRuns counts the cases in which the
	// adversary used up its steps, and a uniformly random strategy took over.
	Cases    int `json:"cases"`
	Moves    int `json:"moves"`
	SlowRuns int `json:"slow_runs"`
	// PremiseHeld counts the configurations met that satisfy the premise of a
	// Closed, Preserves or Attracts property.
	PremiseHeld int `json:"premise_held,omitempty"`
	// Fired counts, by action, its moves in the search and the times that it was
	// enabled in an exhausted configuration.
	Fired map[string]int `json:"fired"`

	// Counterexample is set if the verdict is Violated.
	Counterexample *Transcript `json:"counterexample,omitempty"`

	share *share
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

func (r *Result) refute(d *record.Document) {
	r.Verdict, r.Reason, r.Counterexample = Violated, d.Reason, newTranscript(d)
}

// gaps is where a search ended, and what it left open.
type gaps struct {
	// Batch numbers the batch that found the violation; 0 is before the search.
	Batch    int            `json:"batch"`
	Stalls   []search.Stall `json:"stalls,omitempty"`
	Untested []int          `json:"untested,omitempty"`
	CutShort bool           `json:"cut_short,omitempty"`
	// PremiseMissed is set if cases ran at an untested size, and none met the premise.
	PremiseMissed bool `json:"premise_missed,omitempty"`
	// TooLong is a size at which the property fails by a trace past the limit.
	TooLong int `json:"too_long,omitempty"`
}

// verdict is that of a property with no counterexample.
func (g gaps) verdict(allProved bool) (Verdict, string) {
	if g.TooLong == 0 && len(g.Stalls) > 0 && g.Stalls[0].TooLong {
		g.TooLong = g.Stalls[0].Size
	}
	switch {
	case g.TooLong > 0:
		return Inconclusive, fmt.Sprintf("at N=%d a trace that breaks the bound is past the limit of %d moves: "+
			"lower the bound, or narrow the sizes", g.TooLong, engine.MaxTraceMoves)
	case len(g.Stalls) > 0:
		return Inconclusive, fmt.Sprintf("at N=%d a run stalled even under a random strategy, and no trap was found: "+
			"raise the effort, or narrow the sizes", g.Stalls[0].Size)
	case g.CutShort:
		return Inconclusive, "the run was cut short: allow more time, or narrow the sizes or the cases"
	case len(g.Untested) > 0:
		where := sizes.Format(g.Untested)
		if g.PremiseMissed {
			where += ", where its premise may never hold"
		}
		return Inconclusive, "no case tested the property at N=" + where + ": raise the time, the cases or the effort, or narrow the sizes"
	case allProved:
		return Proved, ""
	}
	return Passed, ""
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
