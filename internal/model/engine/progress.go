package engine

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

const (
	// progressBranches is how many branches of a rule Progress looks at.
	progressBranches = 6
	// distanceWeight makes coming nearer to a formula outweigh disabling processes.
	distanceWeight = 8
)

// Progress says how much nearer to a formula, which may be nil, the ring comes if
// process p alone takes a rule and the coins help. It weighs the distance from the
// formula, and then the number enabled. Zero or less is no progress. states is
// changed, and put back.
func (e *Evaluator) Progress(f *Formula, states []State, tally *Tally, p int, rule *Rule) int {
	affected := []int{p, e.Right(p), e.Left(p)}
	if !e.ReadsRight() {
		affected = affected[:2]
	}
	var before [3]Cell
	for i, q := range affected {
		before[i] = e.Cell(e.ViewOf(states, q))
	}
	old := states[p]
	far := f.Distance(tally)
	most := math.MinInt
	for _, b := range rule.Branches[:min(len(rule.Branches), progressBranches)] {
		after, disabled := *tally, 0
		states[p] = b.Next
		for i, q := range affected {
			cell := e.Cell(e.ViewOf(states, q))
			after.Add(before[i].Labels(), -1)
			after.Add(cell.Labels(), 1)
			disabled += before[i].enabledCount() - cell.enabledCount()
		}
		closer := far - f.Distance(&after)
		if f != nil && closer == 0 && !f.Opaque {
			// Being disabled is how a move usually ends, so it only breaks ties.
			most = max(most, disabled-len(affected))
		} else {
			most = max(most, distanceWeight*closer+disabled)
		}
	}
	states[p] = old
	return most
}

// Distance is how far a tally is from satisfying the formula, as far as counts
// tell. It is 0 for nil.
func (f *Formula) Distance(tally *Tally) (distance int) {
	if f == nil {
		return 0
	}
	switch f.Op {
	case core.OpCount, core.OpAll:
		count := int(tally[f.Atom])
		return max(0, f.Least-count, count-f.Most)
	case core.OpAnd:
		for _, part := range f.Parts {
			distance += part.Distance(tally)
		}
	case core.OpOr:
		for i, part := range f.Parts {
			if d := part.Distance(tally); i == 0 || d < distance {
				distance = d
			}
		}
	case core.OpNot:
		if f.Parts[0].Distance(tally) == 0 {
			return 1
		}
	case core.OpWhere, core.OpDistinct:
	}
	return distance
}
