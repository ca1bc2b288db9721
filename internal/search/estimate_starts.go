package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/trap"
	"github.com/ringcheck/ringcheck/ring"
)

// SlowestFrom is [Slowest] for runs that may begin only at some starts. A trap comes with
// the run that leads into it from one of them.
func SlowestFrom(ctx context.Context, p *engine.Problem, starts [][]engine.State, unit ring.Unit, plan Plan) (Estimate, error) {
	race := newRace(ctx, p, unit, plan)
	race.starts = starts
	witness, err := race.seekTrap(ctx)
	if witness != nil || err != nil {
		return Estimate{Trap: witness}, err
	}
	return race.run(ctx)
}

// seekTrap looks for a trap along some runs. It looks hard only where one does not arrive.
func (r *race) seekTrap(ctx context.Context) (*engine.Witness, error) {
	const runs, mostStalls, mostSteps = 100, 4, 1 << 14
	runner := r.runner
	for run, stalls := 0, 0; run < runs && stalls < mostStalls; run++ {
		lead, err := runner.RecordUntilReached(ctx, r.newCase(), min(runner.budget.moves, mostSteps))
		if err != nil {
			return nil, err
		}
		o := trap.Options{Budget: runner.budget.traps, Order: trap.Order(r.dice.IntN(int(trap.Orders))), KeepLead: true}
		if runner.ring.Holds(runner.goal.To) {
			lead.Steps = lead.Steps[:r.dice.IntN(max(1, len(lead.Steps)))]
		} else {
			stalls++
			o.Budget = runner.budget.stalledTraps
			o.Preferred = cutLoop(lead)
		}
		if witness, err := runner.findTrap(ctx, lead, o); witness != nil || err != nil {
			return witness, err
		}
	}
	return nil, cmp.Or(runner.Err(), ctx.Err())
}

// cutLoop ends a run where it first met its last configuration, and returns the picks that
// it took from there on.
func cutLoop(run *engine.Witness) (loop []engine.Node) {
	states, last := slices.Clone(run.Start), run.At(len(run.Steps))
	for _, step := range run.Steps {
		if loop != nil || slices.Equal(states, last) {
			loop = append(loop, engine.Node{States: slices.Clone(states), Picks: []daemon.Pick{engine.PickOf(step)}})
		}
		for _, m := range step {
			states[m.Process] = m.Next
		}
	}
	run.Steps = run.Steps[:len(run.Steps)-len(loop)]
	return loop
}
