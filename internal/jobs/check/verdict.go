package check

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Verdict is as in package fuzz.
type Verdict string

// The verdicts.
const (
	Proved       Verdict = "proved"
	Passed       Verdict = "passed"
	Violated     Verdict = "violated"
	Inconclusive Verdict = "inconclusive"
)

// Evidence is all that a verdict depends on.
type Evidence struct {
	// Confirmed is set if the checker has confirmed a counterexample.
	Confirmed bool
	// AllProved is set if a prover settled every size.
	AllProved bool
	Gaps      Gaps
}

// Gaps is where a search ended, and what it left open. Shards store it.
type Gaps struct {
	// Batch numbers the batch that found the violation; 0 is before the search.
	Batch    int            `json:"batch"`
	Stalls   []search.Stall `json:"stalls,omitempty"`
	Untested []int          `json:"untested,omitempty"`
	CutShort bool           `json:"cut_short,omitempty"`
	// PremiseMissed is set if cases ran at an untested size, and none met the premise.
	PremiseMissed bool `json:"premise_missed,omitempty"`
	// TooLong is a size at which the property fails by a trace past the limit.
	TooLong int `json:"too_long,omitempty"`
	// Unclosed is set if a step can leave the assumption, on which all else rests.
	Unclosed bool `json:"unclosed,omitempty"`
	// TrapSearchLimited lists the sizes at which a limit kept the search from looking for traps.
	TrapSearchLimited []int `json:"cramped,omitempty"`
	// Unproved says why a proof that was asked for is missing.
	Unproved string `json:"-"`
}

// Warnings says what a pass should not be taken to cover.
func (g Gaps) Warnings(protocol, property string, verdict Verdict) []string {
	if verdict != Passed || len(g.TrapSearchLimited) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s passed, but at N=%s a limit cut the search for traps short, since they would be "+
		"too large to follow: check smaller rings too", protocol, property, sizes.Format(g.TrapSearchLimited))}
}

// Judge gives the verdict and, if it is Inconclusive, what to raise or narrow. No
// other function decides one.
func Judge(e Evidence) (_ Verdict, reason string) {
	g := e.Gaps
	if g.TooLong == 0 && len(g.Stalls) > 0 && g.Stalls[0].TooLong {
		g.TooLong = g.Stalls[0].Size
	}
	switch {
	case e.Confirmed:
		return Violated, ""
	case g.Unclosed:
		return Inconclusive, "a step can leave the assumption, and no run was followed outside it: mend that first"
	case g.TooLong > 0:
		return Inconclusive, fmt.Sprintf("at N=%d a trace that breaks the bound is past the limit of %d moves: "+
			"lower the bound, or narrow the sizes", g.TooLong, engine.MaxTraceMoves)
	case len(g.Stalls) > 0:
		return Inconclusive, fmt.Sprintf("at N=%d a run stalled even under a random strategy, and no trap was found: "+
			"raise the effort, or narrow the sizes", g.Stalls[0].Size)
	case g.CutShort:
		return Inconclusive, "the run was cut short: allow more time, or narrow the sizes or the cases"
	case g.Unproved != "":
		return Inconclusive, g.Unproved
	case len(g.Untested) > 0:
		where := sizes.Format(g.Untested)
		if g.PremiseMissed {
			where += ", where its premise may never hold"
		}
		return Inconclusive, "no case tested the property at N=" + where + ": raise the time, the cases or the effort, or narrow the sizes"
	case e.AllProved:
		return Proved, ""
	}
	return Passed, ""
}
