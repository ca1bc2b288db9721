package exact

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// stepFound stops the cores. Of several, the one from the least class is kept.
type stepFound struct{ witness *engine.Witness }

func (stepFound) Error() string { return "a step breaks the goal" }

// badStep finds the least start with a step that breaks a Closed or Preserves
// goal, and there the step with the fewest moves.
func (s *survey) badStep(ctx context.Context) (finding, error) {
	work, _ := s.cost(float64(s.classes), s.total)
	if err := s.budget.reserve(work, 0); err != nil {
		return nil, err
	}
	err := s.eachChunk(ctx, s.classes, func(c *cursor, _ int, from, to uint32) error {
		var after [maxProcesses]engine.State
		for class := from; class < to; class++ {
			if s.marks[class]&inFrom == 0 {
				continue
			}
			c.load(s.codeOf(class))
			var best []engine.Move
			for _, pick := range c.picks() {
				if best != nil && pick.len() >= len(best) {
					continue
				}
				if outcome := s.badOutcome(ctx, c, pick, after[:s.N]); outcome >= 0 {
					best = c.step(pick, outcome)
				}
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if best != nil {
				return stepFound{&engine.Witness{Start: s.config(class), Steps: [][]engine.Move{best}}}
			}
		}
		return nil
	})
	if found, ok := errors.AsType[stepFound](err); ok {
		return func(context.Context) (*engine.Witness, error) { return found.witness, nil }, nil
	}
	return nil, cmp.Or(err, ctx.Err())
}

// badOutcome returns the first outcome of a pick that breaks the goal, or -1.
func (s *survey) badOutcome(ctx context.Context, c *cursor, pick group, after []engine.State) int {
	if ctx.Err() != nil {
		return -1
	}
	codes := c.successors(pick)
	if s.goal.Kind == core.Closed {
		s.toClasses(codes)
		return slices.IndexFunc(codes, func(class uint32) bool { return s.marks[class]&inFrom == 0 })
	}
	return slices.IndexFunc(codes, func(code uint32) bool {
		s.decode(code, after) // Preserves is opaque, so no symmetry has changed it
		return ctx.Err() == nil && !c.eval.Allows(s.goal, c.states, after)
	})
}
