package shrink

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Task is shrinking as ringcheck's own pipeline asks for it: on its compiled tables, and
// with what its provers already know. Programs call [Minimize].
type Task struct {
	Claim *prove.Claim
	// The Sizes of Options are here those that are not known to be clean, ascending.
	Options
}

const (
	defaultBudget = 1 << 28
	// trapCost is what the trap solver's unit of work costs, in moves.
	trapCost = 32
)

// Shrunk is the simplest witness that a [Task] found, still to be confirmed.
type Shrunk struct {
	Witness *engine.Witness
	// Open says what keeps it from being minimal, or is empty.
	Open string
	// Proofs holds the attempt at each smaller size that was proved clean.
	Proofs map[int]prove.Attempt
}

// Run shrinks a witness. If ctx ends it returns the best so far, and no error.
func (t Task) Run(ctx context.Context, w *engine.Witness) (Shrunk, error) {
	s := shrinker{task: t, budget: cmp.Or(t.Budget, defaultBudget), best: w, proofs: map[int]prove.Attempt{}}
	err := s.run(ctx)
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return Shrunk{s.best, "shrinking was cut short", s.proofs}, nil
	}
	return Shrunk{s.best, s.open(), s.proofs}, err
}

type shrinker struct {
	task   Task
	budget int // what is left

	best     *engine.Witness
	proofs   map[int]prove.Attempt
	shortest bool // no trace at the best one's size has fewer steps
}

func (s *shrinker) run(ctx context.Context) error {
	// A quarter of the budget is kept for the final size.
	reserve := s.budget / 4
	for _, n := range s.task.Sizes {
		if n >= len(s.best.Start) || s.budget <= reserve {
			break
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		settled, err := s.prove(ctx, n)
		if err == nil && !settled {
			err = s.searchSmaller(ctx, n)
		}
		if err != nil {
			return err
		}
	}
	s.budget = max(s.budget, reserve)
	return s.polish(ctx)
}

// prove settles a size if that is cheap.
func (s *shrinker) prove(ctx context.Context, n int) (settled bool, _ error) {
	if s.task.SearchOnly {
		return false, nil
	}
	numbering, err := s.task.Claim.Compiler.Numbering(ctx, n)
	if err != nil {
		return false, err
	}
	answer, err := s.task.Claim.Decide(ctx, n, prove.Quickly)
	s.budget -= int(min(answer.Work, proof.Quick.Work) / 2)
	switch w := answer.Witness; {
	case err != nil:
		return false, err
	case answer.Status == proof.Proved && n == len(s.best.Start):
		return false, core.Malformed("a proof misses a counterexample at N=%d: a callback is impure, or else this is a bug in ringcheck", n)
	case answer.Status == proof.Proved:
		s.proofs[n] = answer
	case w == nil:
		return false, nil
	case answer.Shortest || w.Compare(s.best, numbering) < 0:
		// Starting from this witness, not the given one, makes every way in agree.
		s.best = w
		s.shortest = answer.Shortest
	}
	return true, nil
}

// open says what keeps the best witness from being called minimal.
func (s *shrinker) open() string {
	var doubts []string
	smaller, _ := slices.BinarySearch(s.task.Sizes, len(s.best.Start))
	if unproved := sizes.Without(s.task.Sizes[:smaller], slices.Sorted(maps.Keys(s.proofs))); len(unproved) > 0 {
		doubts = append(doubts, "not proved clean at N="+sizes.Format(unproved))
	}
	if len(s.best.Trap) == 0 && !s.shortest {
		doubts = append(doubts, "a shorter trace may exist")
	}
	return strings.Join(doubts, "; ")
}
