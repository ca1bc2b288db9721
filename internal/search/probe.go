package search

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// probe looks for a single move out of the goal's premise.
func (r *Runner) probe(ctx context.Context, dice *engine.Dice, boost int) *engine.Witness {
	for states, move := range r.shapes.Exits(dice, r.budget.probes*boost, boost) {
		if w := r.take(states, move, dice); w != nil || ctx.Err() != nil {
			return w
		}
	}
	return nil
}

// take makes one move from a start, with whichever others the daemon demands.
func (r *Runner) take(states []engine.State, move engine.Move, dice *engine.Dice) *engine.Witness {
	r.begin(Case{Start: states}, engine.EvenCoins)
	var step []engine.Move
	for _, m := range r.ring.Legalize(daemon.Pick{move.Mover()}) {
		if m.Process == move.Process {
			step = append(step, move)
			continue
		}
		branches := r.ring.RuleOf(m).Branches
		step = append(step, engine.Move{Process: m.Process, Action: m.Action, Next: branches[dice.IntN(len(branches))].Next})
	}
	r.ring.Apply(step)
	return r.monitor.Observe()
}
