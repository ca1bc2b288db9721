package search

import (
	"cmp"
	"context"
	"hash/fnv"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// BatchSize is the number of cases that share a budget for traps, and what they learn of
// predicates. A batch is also the unit that cores and shards share out.
const BatchSize = 25

// Batches returns the number of batches that some cases fill.
func Batches(cases int) int { return (cases + BatchSize - 1) / BatchSize }

// Result is what a batch showed.
type Result struct {
	Witness *engine.Witness
	// Stalled is set if the last case stalled even under the uniform strategy, or
	// else was TooLong to be a trace.
	Stalled, TooLong bool
	// Spiral describes a round of a network's events that fails again and again while a counter rises.
	Spiral string
	// TrapSearchLimited is set if a limit kept the batch from looking for traps, or from following one.
	TrapSearchLimited bool
	// Cases counts the cases run, Tested those that met the goal's premise, and
	// Slow those that went on under the uniform strategy.
	Cases, Tested, Slow int
	Moves               int
	// Work is all that the batch spent, in moves by table or their equivalent.
	Work int64
	// Premise counts the times that the goal's premise held.
	Premise int
	// Slowest is the cost of the slowest run that a climb against a bound found.
	Slowest int
	// Fired counts the moves of each action.
	Fired []int
}

// Batch runs one batch of a plan, up to its first violation or stall.
func (r *Runner) Batch(ctx context.Context, plan Plan, batch int) (Result, error) {
	if r.network != nil {
		return r.network.batch(ctx, plan, batch)
	}
	dice := r.beginBatch(ctx, plan, batch)
	r.trapBudget = r.budget.traps * boostOf(batch)
	if batch != 0 {
		r.budget.stalledTraps /= 4 // if one run stalls, mostly all do, and in the same way
	}
	var result Result
	began := r.work()
	err := r.runCases(ctx, &result, plan, batch, &dice)
	// A stall is a reason to climb: it may be a trap too large to list, beside small ones.
	if err == nil && result.Witness == nil && !result.TooLong {
		work := plan.guidedWork(r.ring.Problem, batch, r.work()-began)
		err = r.searchGuided(ctx, &result, &dice, work, plan.byWork() || plan.Endless, boostOf(batch))
	}
	return r.endBatch(result), cmp.Or(r.Err(), err, ctx.Err())
}

// beginBatch readies the runner, and returns the dice of a batch.
func (r *Runner) beginBatch(ctx context.Context, plan Plan, batch int) engine.Dice {
	name := fnv.New64a()
	name.Write([]byte(r.goal.Name))
	dice := engine.NewDice(plan.Seed, name.Sum64(), uint64(r.ring.N), uint64(batch))
	r.startAfresh(newBudget(r.ring.Problem, int(plan.effort()), plan.workOnCases(batch)))
	r.trapBudget = r.budget.traps
	r.seedPremise(ctx, &dice)
	return dice
}

// endBatch completes the result of a batch.
func (r *Runner) endBatch(result Result) Result {
	result.Stalled = result.Stalled && result.Witness == nil
	result.TrapSearchLimited = r.goal.RefutedByTrap() && (r.trapSkipped || r.tooLargeForTraps())
	r.countMoves(&result)
	return result
}

// runCases runs the cases of a batch that go on to their end. Under the default budget,
// a ring on which those are very long gets fewer.
func (r *Runner) runCases(ctx context.Context, result *Result, plan Plan, batch int, dice *engine.Dice) error {
	began := r.work()
	for result.Cases < plan.casesIn(batch)-1 {
		allowed := plan.workOnCases(batch)
		if r.goal.Target == goal.Kept && result.Tested > 0 {
			allowed /= 8 // exploring does better than blind runs
		}
		if plan.byWork() && r.work()-began >= allowed {
			if batch > 0 || result.Tested > 0 {
				return nil
			}
			break
		}
		if err := r.runInto(ctx, result, r.generate(dice)); err != nil || result.over(plan) {
			return err
		}
	}
	return r.runLast(ctx, result, plan, batch, dice)
}

// runLast runs the last case of a batch. In the first batch, it sees to it that the size
// is tested.
func (r *Runner) runLast(ctx context.Context, result *Result, plan Plan, batch int, dice *engine.Dice) error {
	const mostDraws = 128
	if batch == 0 && r.shapes.LacksPremise() {
		// Only a run can find the way into the premise, so one gets long to.
		usual := r.budget
		defer func() { r.budget = usual }()
		r.budget.moves = int(min(int64(r.budget.randomMoves/8), 4*plan.workOnCases(batch)/r.budget.lookupCost))
		r.budget.choices = r.budget.moves
		r.budget.toPremise = r.budget.moves
		return r.runInto(ctx, result, Case{Start: r.shaped(start.Random, dice), Seed: dice.Uint64()})
	}
	c := r.generate(dice)
	draws := 1
	for ; batch == 0 && result.Tested == 0 && draws < mostDraws && ctx.Err() == nil && r.beginsIdle(c); draws++ {
		c = r.generate(dice)
	}
	err := r.runInto(ctx, result, c)
	if draws == mostDraws {
		// Start after start was legitimate, as all are on some small rings. That is a test too.
		result.Tested = 1
	}
	return err
}

// beginsIdle reports whether a case meets the goal's premise, but has nothing to show.
func (r *Runner) beginsIdle(c Case) bool {
	if r.begin(c, engine.FairCoins) != nil || r.goal.HasPremise && !r.monitor.Inside() {
		return false
	}
	return r.idle() && (len(r.ring.Enabled()) == 0 || r.shown())
}

// searchGuided spends work on what suits the goal: a climb, an exploration, or else probes
// and more cases. With byWork, its runs count as cases.
func (r *Runner) searchGuided(ctx context.Context, result *Result, dice *engine.Dice, work int64, byWork bool, boost int) (err error) {
	if r.goal.Target == goal.Kept {
		result.Witness, err = r.explore(ctx, dice, work/2, nil)
		return err
	}
	if rewardsLongRuns(r.goal) {
		c := r.newClimber(dice, work)
		result.Witness, err = c.climb(ctx, nil)
		if hasDeadline(r.goal) {
			result.Slowest = c.best.score
		}
		if byWork {
			result.Cases += c.runs
		}
		return err
	}
	if r.goal.Step == goal.KeepsPremise {
		result.Witness = r.probe(ctx, dice, boost)
	}
	// Unguided cases gain less from more work than a climb does.
	end := r.work() + work/8
	for byWork && err == nil && !result.over(Plan{}) && r.work() < end {
		err = r.runInto(ctx, result, r.generate(dice))
	}
	return err
}

// Retry runs given cases as a batch, each under several strategies.
func (r *Runner) Retry(ctx context.Context, plan Plan, cases []Case) (Result, error) {
	if r.network != nil {
		return r.network.retry(ctx, plan, cases)
	}
	const boost = 4
	r.startAfresh(newBudget(r.ring.Problem, int(plan.effort()), plan.workOnCases(0)))
	r.trapBudget = r.budget.traps * boost
	var result Result
	for i := 0; i < len(cases)*int(Tactics) && !result.over(plan); i++ {
		c := r.admitted(cases[i/int(Tactics)])
		c.Strategy = Strategy{Tactic: Tactic(i % int(Tactics))}
		c.Seed = plan.Seed + uint64(i)
		if err := r.runInto(ctx, &result, c); err != nil {
			return result, err
		}
	}
	r.countMoves(&result)
	return result, nil
}

// over reports whether a batch is to run no further case.
func (r *Result) over(plan Plan) bool { return r.Stalled || r.Witness != nil && !plan.Simplest }

// runInto runs a case, and adds what it showed to a result.
func (r *Runner) runInto(ctx context.Context, result *Result, c Case) error {
	o, err := r.run(ctx, c)
	if err != nil {
		return err
	}
	result.Cases++
	result.Tested += count(o.Tested)
	result.Slow += count(o.Slow)
	result.Premise += r.monitor.Premise + count(r.goal.Target == goal.NoTarget && r.monitor.Inside())
	result.Stalled = o.Stalled && result.Witness == nil
	result.TooLong = r.monitor.TooLong
	if o.Witness != nil && (result.Witness == nil || o.Witness.Compare(result.Witness, r.ring.Numbering) < 0) {
		result.Witness = o.Witness
	}
	return nil
}

func (r *Runner) countMoves(result *Result) {
	result.Fired = slices.Clone(r.ring.Fired)
	result.Work = r.work() - r.budget.setAt
	result.Moves = 0
	for _, moves := range result.Fired {
		result.Moves += moves
	}
}
