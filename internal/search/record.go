package search

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Record runs a case with fair coins for up to some steps and moves, checking
// nothing, and returns the run.
func (r *Runner) Record(ctx context.Context, c Case, steps, moves int) (*engine.Witness, error) {
	if r.network != nil {
		return r.network.record(ctx, c, steps, moves)
	}
	return r.record(ctx, c, func() bool { return r.ring.Steps < steps && r.ring.Moves < moves })
}

// RecordUntilReached is Record for a run that ends at the goal's target.
func (r *Runner) RecordUntilReached(ctx context.Context, c Case, steps int) (*engine.Witness, error) {
	return r.record(ctx, c, func() bool {
		return r.ring.Steps < steps && r.ring.Moves < engine.MaxTraceMoves && !r.ring.Holds(r.goal.To)
	})
}

func (r *Runner) record(ctx context.Context, c Case, goOn func() bool) (*engine.Witness, error) {
	r.begin(c, engine.FairCoins)
	w := &engine.Witness{Start: c.Start}
	for len(r.ring.Enabled()) > 0 && goOn() {
		if r.pollDue() && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		pick := r.nextPick()
		if r.Err() != nil {
			break
		}
		r.ring.Step(pick)
		w.Steps = append(w.Steps, r.ring.LastStep())
	}
	return w, r.Err()
}
