package exact

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// stepFound stops the cores. Of several, the one from the least class is kept.
type stepFound struct{ witness *engine.Witness }

func (stepFound) Error() string { return "a step breaks the goal" }

// badStep finds the least start with a step that breaks the goal's rule on steps,
// and there the step with the fewest moves.
func (s *survey) badStep(ctx context.Context) (finding, error) {
	if s.job.goal.Step == goal.AnyStep {
		return nil, nil
	}
	work, _ := s.cost(float64(s.space.classes), s.steps)
	if err := s.job.budget.reserve(work, 0); err != nil {
		return nil, err
	}
	err := s.space.eachChunk(ctx, s.space.classes, func(c *cursor, _ int, from, to uint32) error {
		for class := from; class < to; class++ {
			if !s.marks[class].isStart() {
				continue
			}
			c.load(s.space.codeOf(class))
			step := s.smallestBadStep(ctx, c)
			if err := ctx.Err(); err != nil {
				return err
			}
			if step != nil {
				return stepFound{&engine.Witness{Start: s.space.config(class), Steps: [][]engine.Move{step}}}
			}
		}
		return nil
	})
	if bad, ok := errors.AsType[stepFound](err); ok {
		return found(bad.witness), nil
	}
	return nil, cmp.Or(err, ctx.Err())
}

func (s *survey) smallestBadStep(ctx context.Context, c *cursor) (best []engine.Move) {
	for _, k := range c.picks() {
		if best != nil && k.movers.Len() >= len(best) || ctx.Err() != nil {
			continue
		}
		if outcome := s.badOutcome(ctx, c, k); outcome >= 0 {
			best = c.step(k, outcome)
		}
	}
	return best
}

// badOutcome returns the first outcome of a pick that breaks the goal, or -1.
func (s *survey) badOutcome(ctx context.Context, c *cursor, k pick) int {
	codes := c.successors(k)
	if s.job.goal.Step == goal.KeepsPremise {
		s.space.toClasses(codes)
		return slices.IndexFunc(codes, func(class uint32) bool { return s.marks[class]&inFrom == 0 })
	}
	after := c.afterArray[:len(c.states)]
	return slices.IndexFunc(codes, func(code uint32) bool {
		s.space.decode(code, after) // the goal is opaque, so no shift has changed it
		return ctx.Err() == nil && !c.eval.Allows(s.job.goal, c.states, after)
	})
}
