// Package members counts, lists and draws the configurations that satisfy a formula,
// without looking at all the others.
//
// The formula's counts are solved round the ring, which gives a graph whose paths are
// the candidates. A Where or a Distinct is then tested on each candidate.
package members

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Set is the configurations that satisfy a formula. It is safe for concurrent use.
type Set struct {
	formula *engine.Formula
	// paths is nil if the counts were not solved. Every configuration is then a candidate.
	paths *paths
	// keyed, if set, draws from fewer candidates than paths does.
	keyed *keyed
	// logCandidates is the logarithm of their number.
	logCandidates float64
}

// Solve returns the set of a formula, of which nil always holds. It looks at no more
// than so many views, and leaves the counts unsolved if that is too few.
func Solve(ctx context.Context, e *engine.Evaluator, f *engine.Formula, views int) (*Set, error) {
	s := unsolved(e, f)
	s.paths = solveCounts(ctx, e, f, views)
	if s.paths != nil {
		s.logCandidates = s.paths.root.logWays
	}
	for _, distinct := range required(f, core.OpDistinct) {
		if k := newKeyed(ctx, e, f, distinct); k != nil && k.logWays < s.logCandidates {
			s.keyed = k
			s.logCandidates = k.logWays
		}
	}
	return s, cmp.Or(e.Err(), ctx.Err())
}

func unsolved(e *engine.Evaluator, f *engine.Formula) *Set {
	return &Set{formula: f, logCandidates: float64(e.N) * math.Log(float64(e.States))}
}

// ForDrawing is [Solve] for a set that is only drawn from. It solves nothing if random
// configurations are often members.
func ForDrawing(ctx context.Context, e *engine.Evaluator, f *engine.Formula) (*Set, error) {
	const trials, enough, views = 256, 8, 1 << 28
	s := unsolved(e, f)
	dice := engine.NewDice()
	test := s.tester(e)
	states := make([]engine.State, e.N)
	for trial, hits := 0, 0; trial < trials && ctx.Err() == nil; trial++ {
		s.drawCandidate(e, states, &dice)
		if test(states) {
			hits++
		}
		if hits == enough {
			return s, e.Err()
		}
	}
	return Solve(ctx, e, f, views)
}

// required lists the parts with some operator that hold wherever a formula does.
func required(f *engine.Formula, op core.Op) (parts []*engine.Formula) {
	switch {
	case f == nil:
	case f.Op == op:
		parts = append(parts, f)
	case f.Op == core.OpAnd:
		for _, part := range f.Parts {
			parts = append(parts, required(part, op)...)
		}
	}
	return parts
}

// neededLabels returns the bits that every process of a member has.
func neededLabels(f *engine.Formula, n int) (needed uint32) {
	for _, count := range required(f, core.OpCount) {
		if count.Least >= n {
			needed |= 1 << count.Atom
		}
	}
	return needed
}

// Candidates is at least the number of members, up to rounding. If it is 0 there are none.
func (s *Set) Candidates() float64 { return math.Exp(s.logCandidates) }

// tester returns the test of membership.
func (s *Set) tester(e *engine.Evaluator) func([]engine.State) bool {
	if s.formula == nil {
		return func([]engine.State) bool { return true }
	}
	var tally engine.Tally
	cells := make([]engine.Cell, e.N)
	return func(states []engine.State) bool {
		e.Scan(states, cells, &tally)
		return e.Satisfies(s.formula, states, &tally)
	}
}

// Draw fills in a member, each with the same probability. It fails if too few of the
// candidates are members.
func (s *Set) Draw(e *engine.Evaluator, states []engine.State, dice *engine.Dice) bool {
	const fewestTries, work = 256, 1 << 17
	if s.Candidates() == 0 {
		return false
	}
	test := s.tester(e)
	for range max(fewestTries, work/e.N) {
		s.drawCandidate(e, states, dice)
		if test(states) {
			return true
		}
	}
	return false
}

func (s *Set) drawCandidate(e *engine.Evaluator, states []engine.State, dice *engine.Dice) {
	switch {
	case s.keyed != nil:
		s.keyed.draw(states, dice)
	case s.paths != nil:
		s.paths.draw(states, dice)
	default:
		for p := range states {
			states[p] = e.RandomState(dice)
		}
	}
}

// All yields each member once, with true. Between them it yields, with false, what it had
// to try in vain. A configuration is valid until the next.
func (s *Set) All(e *engine.Evaluator) iter.Seq2[[]engine.State, bool] {
	return func(yield func([]engine.State, bool) bool) {
		test := s.tester(e)
		distinct := required(s.formula, core.OpDistinct)
		states := make([]engine.State, e.N)
		repeatsAKey := func(p int) bool {
			return slices.ContainsFunc(distinct, func(f *engine.Formula) bool { return e.Repeats(f, states[:p+1]) > 0 })
		}
		var fill func(p int, at *node) bool
		fill = func(p int, at *node) bool {
			switch {
			case p > 0 && repeatsAKey(p-1):
				return yield(states, false)
			case p == e.N:
				return yield(states, test(states))
			case at == nil:
				for states[p] = 0; states[p] < e.States; states[p]++ {
					if !fill(p+1, nil) {
						return false
					}
				}
				return true
			}
			for _, edge := range at.edges {
				for _, states[p] = range s.paths.groups[edge.group] {
					if !fill(p+1, edge.to) {
						return false
					}
				}
			}
			return true
		}
		if s.paths == nil {
			fill(0, nil)
		} else {
			fill(0, s.paths.root)
		}
	}
}

// logSum returns log(exp(a) + exp(b)). Numbers of configurations soon pass any float.
func logSum(a, b float64) float64 {
	if math.IsInf(min(a, b), -1) {
		return max(a, b)
	}
	return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
}
