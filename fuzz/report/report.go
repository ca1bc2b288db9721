// Package report declares what ringcheck answers with: verdicts, counterexamples,
// times and simulations, each with its JSON and its text.
//
// Package fuzz returns these types, and has the same names for them, so a program
// seldom imports this one. Begin at [Report].
package report

import (
	"fmt"
	"slices"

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

// byGravity lists the verdicts, the gravest first.
var byGravity = []Verdict{Violated, Inconclusive, Passed, Proved}

// Passes reports whether the verdict is Proved or Passed.
func (v Verdict) Passes() bool { return v == Proved || v == Passed }

// Report holds a result for each property, in the suite's order.
type Report struct {
	Results []Result `json:"results"`
	// Warnings name what looks like a mistake but fails nothing, such as an action
	// that never fired.
	Warnings []string `json:"warnings,omitempty"`
	// Stale says, of each saved counterexample that no longer applies, why not.
	Stale []string `json:"-"`
}

// Verdict returns the gravest verdict: Violated, Inconclusive, Passed, and then
// Proved. A report without results is Inconclusive.
func (r Report) Verdict() Verdict {
	for _, v := range byGravity {
		if slices.ContainsFunc(r.Results, func(r Result) bool { return r.Verdict == v }) {
			return v
		}
	}
	return Inconclusive
}

// Result is the verdict on one property, and what was exercised to reach it.
type Result struct {
	Protocol string      `json:"protocol"`
	Property string      `json:"property"`
	Daemon   ring.Daemon `json:"daemon"`
	// Links gives the settings of a network, which are part of the claim.
	Links   string  `json:"links,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Reason says how the property fails or, if inconclusive, what to raise or narrow.
	Reason string `json:"reason,omitempty"`
	Seed   uint64 `json:"seed"`

	// The property is proved at the ProvedSizes. At the VacuousSizes among them no
	// configuration satisfies the premise, and at the MaybeVacuousSizes none is known to.
	// SearchedSizes got cases instead.
	ProvedSizes       []int `json:"proved_sizes"`
	VacuousSizes      []int `json:"vacuous_sizes,omitempty"`
	MaybeVacuousSizes []int `json:"maybe_vacuous_sizes,omitempty"`
	SearchedSizes     []int `json:"searched_sizes,omitempty"`
	// ProvedBy sorts the ProvedSizes by the method that proved them, such as "exhaustion".
	ProvedBy map[string][]int `json:"proved_by,omitempty"`
	// WhyNotProved says, if the verdict is Passed, what kept the least open size from a proof.
	WhyNotProved string `json:"why_not_proved,omitempty"`
	// Coverage says what is proved beyond the suite's sizes, or what stood in the way. It is
	// nil if that was not tried. See also [Result.Covers].
	Coverage *Coverage `json:"coverage,omitempty"`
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
	// enabled in an exhausted configuration, or in the tables of another proof. For a
	// network it counts by handler.
	Fired map[string]int `json:"fired"`

	// Counterexample is set if the verdict is Violated.
	Counterexample *Transcript `json:"counterexample,omitempty"`
	// Proof is set by Prove, if it has proved a whole class of sizes.
	Proof *Proof `json:"-"`
	// Share is set in the result of a shard.
	Share *Share `json:"shard,omitempty"`
}

// Claim says what was checked: "dtc: fair:n-1 under the distributed daemon".
func (r Result) Claim() string {
	if r.Links != "" {
		return fmt.Sprintf("%s: %s on a network (%s)", r.Protocol, r.Property, r.Links)
	}
	return fmt.Sprintf("%s: %s under the %s daemon", r.Protocol, r.Property, r.Daemon)
}
