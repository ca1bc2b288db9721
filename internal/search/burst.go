package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// Burst runs a case, and then a short guided search that the case seeds: fresh cases
// and, where the goal has a lifetime, a climb from the case's start. It spends about
// so much work, counted in moves by table. What it finds depends on the case and the
// work alone. A run that stalls and yields no trap is left at that.
func (r *Runner) Burst(ctx context.Context, c Case, work int) (Outcome, error) {
	r.forget(newBudget(r.ring.Problem, 1).within(r.ring.Problem, work))
	s := c.Strategy
	dice := engine.NewDice(slices.Concat(c.Start, []uint64{c.Seed, uint64(s.Tactic), uint64(s.Victim), uint64(count(s.Starve))})...)
	end := r.work() + int64(work)
	casesEnd := end
	if hasLifetime(r.goal) || r.goal.Step == goal.KeepsPremise {
		casesEnd -= int64(work) * 2 / 3
	}
	r.allowance = r.budget.traps
	o, err := r.run(ctx, c)
	for err == nil && o.Witness == nil && r.work() < casesEnd {
		tested := o.Tested
		o, err = r.run(ctx, r.generate(&dice))
		o.Tested = o.Tested || tested
	}
	o.Stalled = false
	switch {
	case err != nil || o.Witness != nil:
	case hasLifetime(r.goal):
		// The climb gets its share even if a long run took more than its own.
		c.Choose = nil
		o.Witness, err = r.newClimber(&dice, end-casesEnd).climb(ctx, &c)
	case r.goal.Step == goal.KeepsPremise:
		o.Witness = r.probe(ctx, &dice, 1)
	}
	if err := cmp.Or(r.Err(), err, ctx.Err()); err != nil {
		return Outcome{}, err
	}
	return o, nil
}
