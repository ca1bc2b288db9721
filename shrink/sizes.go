package shrink

import (
	"context"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/exact"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/internal/trap"
)

// shrinker holds the best witness so far. Its Budget is what is left, and its
// Sizes are those below the first witness's.
type shrinker struct {
	Options
	problem func(context.Context, int) (*engine.Problem, error)
	states  func(context.Context, int) (uint64, error)

	best     *engine.Witness
	proved   []int
	shortest bool // no trace at the best one's size has fewer steps
}

// trapCost is what the trap solver's unit of work costs, in moves.
const trapCost = 32

func (s *shrinker) run(ctx context.Context) error {
	// A quarter of the budget is kept for the final size.
	reserve, first := s.Budget/4, s.best
	for _, n := range s.Sizes {
		if s.best != first || s.Budget <= reserve {
			break
		}
		settled, err := s.exhaust(ctx, n)
		if err == nil && !settled {
			err = s.searchSmaller(ctx, n)
		}
		if err != nil {
			return err
		}
	}
	s.Budget = max(s.Budget, reserve)
	return s.polish(ctx)
}

// exhaust settles a size if that is cheap.
func (s *shrinker) exhaust(ctx context.Context, n int) (settled bool, err error) {
	if s.SearchOnly {
		return false, nil
	}
	result, tooLarge, err := exact.DecideAt(ctx, n, s.states, s.problem, exact.Quick)
	if s.Budget -= result.Transitions; tooLarge != nil || err != nil {
		return false, err
	}
	switch w := result.Witness; {
	case w == nil && n == len(s.best.Start):
		return false, core.Malformed("exhaustion misses a confirmed counterexample at N=%d: a callback is impure, or else this is a bug in ringcheck", n)
	case w == nil:
		s.proved = append(s.proved, n)
	default:
		// Starting from this witness, not the given one, makes every way in agree.
		s.best, s.shortest = w, true
	}
	return true, nil
}

// searchSmaller tries the best witness with processes deleted, then new cases.
func (s *shrinker) searchSmaller(ctx context.Context, n int) error {
	p, err := s.problem(ctx, n)
	if err != nil {
		return err
	}
	larger, err := s.problem(ctx, len(s.best.Start))
	if err != nil {
		return err
	}
	result, err := search.NewRunner(ctx, p).Retry(ctx, search.Plan{Seed: s.Seed}, deletions(s.best, larger.Model, p.Model))
	if s.Budget -= result.Moves; result.Witness != nil {
		s.best = result.Witness
	}
	if err != nil || result.Witness != nil {
		return err
	}
	return s.search(ctx, n, false)
}

func (s *shrinker) search(ctx context.Context, n int, simplest bool) error {
	hunt := &search.Hunt{Problem: s.problem, Sizes: []int{n}}
	// Small rings are cheap, and are where a miss would cost most.
	cases := min(max(200_000/n/n, 100), 3000, 1+s.Budget/n/n/8)
	err := search.Sweep{Plan: search.Plan{Seed: ^s.Seed, Cases: cases, Simplest: simplest}}.Run(ctx, hunt)
	if s.Budget -= hunt.Moves + hunt.Cases*n*trapCost; hunt.Witness != nil && hunt.Witness.Compare(s.best) < 0 {
		s.best = hunt.Witness
	}
	return err
}

// deletions returns the cases left by cutting runs of processes out of a witness.
func deletions(w *engine.Witness, from, to *engine.Model) (cases []search.Case) {
	whole := search.CaseOf(w)
	offsets := []int{0, from.N - to.N}
	if len(whole.Picks) > 0 {
		mover := whole.Picks[len(whole.Picks)-1][0]
		offsets = append(offsets, (mover-to.N/2+from.N)%from.N, (mover+1-to.N+from.N)%from.N)
	}
	for _, offset := range offsets {
		c := search.Case{Start: make([]engine.State, to.N)}
		for p := range c.Start {
			c.Start[p] = engine.Convert(w.Start[(offset+p)%from.N], from.Variables, to.Variables)
		}
		for _, pick := range whole.Picks {
			var kept []int
			for _, p := range pick {
				if p = (p - offset + from.N) % from.N; p < to.N {
					kept = append(kept, p)
				}
			}
			if len(kept) > 0 {
				c.Picks = append(c.Picks, kept)
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// polish simplifies the best witness at its own size.
func (s *shrinker) polish(ctx context.Context) error {
	n, given := len(s.best.Start), s.best
	p, err := s.problem(ctx, n)
	if err != nil {
		return err
	}
	if !s.shortest {
		if _, err := s.exhaust(ctx, n); err != nil {
			return err
		}
	}
	goal := &p.Goals[0]
	if hasLongTraces := goal.Kind == core.Fair || goal.Kind == core.ConvergesWithin; hasLongTraces && !s.shortest && !atLowerBound(s.best, goal) {
		if err := s.search(ctx, n, true); err != nil {
			return err
		}
	}
	if len(s.best.Trap) > 0 {
		if s.best, err = trap.Reduce(ctx, p.NewEvaluator(ctx), s.best, min(max(s.Budget, 0)/trapCost, 1<<17)); err != nil {
			return err
		}
	}
	err = s.simplifyTrace(ctx, p)
	if len(given.Trap) > 0 && len(given.Trap) < len(s.best.Trap) {
		s.best = given
	}
	s.shortest = s.shortest || atLowerBound(s.best, goal)
	return err
}

// atLowerBound reports whether a trace is as short as the property allows.
func atLowerBound(w *engine.Witness, goal *engine.Goal) bool {
	switch {
	case len(w.Trap) > 0:
		return false
	case goal.Kind == core.Closed || goal.Kind == core.Preserves:
		return len(w.Steps) == 1
	case goal.Kind == core.Fair:
		return len(w.Steps) == goal.Bound+2 // one action, then k+1 of another process
	}
	return len(w.Steps) == 0
}

// open says what keeps the best witness from being called minimal.
func (s *shrinker) open() string {
	var doubts []string
	smaller, _ := slices.BinarySearch(s.Sizes, len(s.best.Start))
	if unproved := sizes.Without(s.Sizes[:smaller], s.proved); len(unproved) > 0 {
		doubts = append(doubts, "not proved clean at N="+sizes.Format(unproved))
	}
	if len(s.best.Trap) == 0 && !s.shortest {
		doubts = append(doubts, "a shorter trace may exist")
	}
	return strings.Join(doubts, "; ")
}
