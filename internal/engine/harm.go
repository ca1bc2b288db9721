package engine

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/core"
)

// harmBranches is how many branches of a rule Harm looks at.
const harmBranches = 6

// Harm says how much the enabled process p, moving alone, sets back a daemon that
// wants to keep the ring from a formula, if the coins go against it. It weighs the
// distance from the formula, which may be nil, and then the number enabled. Zero
// or less is no harm. states is changed, and put back.
func (e *Evaluator) Harm(f *Formula, states []State, tally *Tally, p int) int {
	affected, old, harm := []int{p, e.Right(p), e.Left(p)}, states[p], math.MinInt
	if !e.ReadsRight() {
		affected = affected[:2]
	}
	var before [3]Cell
	for i, q := range affected {
		before[i] = e.Cell(e.ViewOf(states, q))
	}
	far, branches := distance(f, tally), e.Rule(e.ViewOf(states, p), before[0]).Branches
	for _, b := range branches[:min(len(branches), harmBranches)] {
		after, disabled := *tally, 0
		states[p] = b.Next
		for i, q := range affected {
			cell := e.Cell(e.ViewOf(states, q))
			after.Add(before[i].Labels(), -1)
			after.Add(cell.Labels(), 1)
			disabled += min(1, int(uint32(before[i]))) - min(1, int(uint32(cell)))
		}
		// Being disabled is how a move usually ends, so it only breaks ties.
		if closer := far - distance(f, &after); f != nil && closer == 0 && !f.Opaque {
			harm = max(harm, disabled-len(affected))
		} else {
			harm = max(harm, 8*closer+disabled)
		}
	}
	states[p] = old
	return harm
}

// distance is how far a tally is from satisfying a formula, as far as counts tell.
func distance(f *Formula, tally *Tally) (d int) {
	switch {
	case f == nil:
	case f.Op == core.OpExactly || f.Op == core.OpAll:
		d = int(tally[f.Atom]) - f.Count
		return max(d, -d)
	case f.Op == core.OpAnd:
		for _, part := range f.Parts {
			d += distance(part, tally)
		}
	case f.Op == core.OpOr:
		for i, part := range f.Parts {
			if to := distance(part, tally); i == 0 || to < d {
				d = to
			}
		}
	case f.Op == core.OpNot && distance(f.Parts[0], tally) == 0:
		return 1
	}
	return d
}

// Legitimate returns the formula that a daemon who fights the goal keeps the ring
// from, or nil.
func (g *Goal) Legitimate() *Formula {
	if g.Kind == core.EventuallyUnique || g.Kind == core.Circulates {
		return &Formula{Op: core.OpExactly, Atom: g.Atom, Count: 1}
	}
	return g.To
}
