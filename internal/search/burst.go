package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// Burst runs a case, and then a short guided search that the case seeds: fresh cases
// and, where the goal rewards long runs, a climb from the case's start. It spends about
// so much work, counted in moves by table. What it finds depends on the case and the
// work alone. A run that stalls and yields no trap is left at that.
func (r *Runner) Burst(ctx context.Context, c Case, work int) (Outcome, error) {
	if r.network != nil {
		return r.network.burst(ctx, c, work)
	}
	r.startAfresh(newBudget(r.ring.Problem, 1, mostWorkOnCases).within(r.ring.Problem, work))
	r.trapBudget = r.budget.traps
	s := c.Strategy
	dice := engine.NewDice(slices.Concat(c.Start, []uint64{c.Seed, uint64(s.Tactic), uint64(s.Victim), uint64(count(s.Starve))})...)
	r.seedPremise(ctx, &dice)
	// Of 12 parts, 3 go to the deep search, and 6 to the guided search if the goal has one.
	part := int64(work) / 12
	var guidedWork int64
	if rewardsLongRuns(r.goal) || r.goal.Step == goal.KeepsPremise || r.goal.Target == goal.Kept {
		guidedWork = 6 * part
	}
	o, err := r.runCasesFrom(ctx, c, &dice, 9*part-guidedWork)
	if err == nil && o.Witness == nil {
		// It gets its share even if a long run took more than its own.
		o.Witness, err = r.searchFrom(ctx, c, &dice, guidedWork)
	}
	if err == nil && o.Witness == nil {
		var deep Result
		err = r.searchDeep(ctx, &deep, &dice, deepWork{survey: part, rareViews: part / 2, solvedRings: part / 2, exploration: part}, c.Start, nil)
		o.Witness = deep.Witness
	}
	if err := cmp.Or(r.Err(), err, ctx.Err()); err != nil {
		return Outcome{}, err
	}
	return o, nil
}

// runCasesFrom runs a case, and then fresh ones until the work is spent.
func (r *Runner) runCasesFrom(ctx context.Context, first Case, dice *engine.Dice, work int64) (Outcome, error) {
	end := r.work() + work
	o, err := r.run(ctx, first)
	for err == nil && o.Witness == nil && r.work() < end {
		tested := o.Tested
		o, err = r.run(ctx, r.generate(dice))
		o.Tested = o.Tested || tested
	}
	o.Stalled = false
	return o, err
}

// searchFrom is the guided part of a burst.
func (r *Runner) searchFrom(ctx context.Context, c Case, dice *engine.Dice, work int64) (*engine.Witness, error) {
	if rewardsLongRuns(r.goal) {
		c.Choose = nil
		return r.newClimber(dice, work).climb(ctx, &c)
	}
	if r.goal.Step == goal.KeepsPremise {
		return r.probe(ctx, dice, 1), nil
	}
	if r.goal.Target == goal.Kept {
		return r.explore(ctx, dice, work, c.Start)
	}
	return nil, nil
}

const (
	// A burst with less work than leastBurst is over before its climb gets anywhere. One
	// with mostBurst takes some tenths of a second.
	leastBurst, mostBurst = 1 << 17, 1 << 22
	// leastEach is what a case gets on average, however small the share of its size.
	leastEach = 1 << 10
	// unguidedPart is the part of the work that a goal gets if it has nothing to climb on or explore.
	unguidedPart = 4
)

// BurstShare spreads the guided search's default budget over the cases that a library
// draws evenly from some sizes. A very short search finds nothing, so only one case in
// every gets a burst, of so much work.
func BurstShare(p *engine.Problem, sizes []int, cases int) (work, every int) {
	share := shareOf(p.N, sizes)
	if g := &p.Goals[0]; !rewardsLongRuns(g) && g.Target != goal.Kept {
		share /= unguidedPart
	}
	share = max(1, min(share, workPerConfiguration*configurations(p)))
	each := max(share*int64(len(sizes))/int64(cases), min(share, leastEach))
	burst := max(each, min(share, leastBurst))
	return int(min(burst, mostBurst)), int((burst + each/2) / each)
}

// Fired counts the moves of each action since the runner's last batch or burst began.
func (r *Runner) Fired() []int {
	if r.network != nil {
		return r.network.fired
	}
	return r.ring.Fired
}
