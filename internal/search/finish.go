package search

import (
	"cmp"
	"context"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Finish goes on with the run that [Runner.Try] has just left Unfinished, as a batch
// would. The plan's seed decides the rest of it, and not the case's.
func (r *Runner) Finish(ctx context.Context, plan Plan) (Outcome, error) {
	if r.network != nil {
		return r.network.finish(ctx, plan)
	}
	r.budget = newBudget(r.ring.Problem, max(1, plan.Effort), mostWorkOnCases)
	r.ring.Coins = engine.NewDice(plan.Seed, uint64(r.ring.N), 1)
	r.ring.Schedule = engine.NewDice(plan.Seed, uint64(r.ring.N), 2)
	o, err := r.finishStalledRun(ctx)
	o.TooLong = o.Witness == nil && r.monitor.TooLong
	o.Stalled = o.Stalled || o.TooLong
	return o, cmp.Or(r.Err(), err, ctx.Err())
}

// TrapsOutOfReach reports whether only a trap could refute the goal, on a ring so large
// that a batch with some effort would not follow one.
func (r *Runner) TrapsOutOfReach(effort int) bool {
	if r.network != nil {
		return false
	}
	r.budget = newBudget(r.ring.Problem, max(1, effort), mostWorkOnCases)
	return r.goal.RefutedByTrap() && r.tooLargeForTraps()
}
