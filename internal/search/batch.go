package search

import (
	"cmp"
	"context"
	"hash/fnv"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/daemon"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/goal"
	"github.com/ringcheck/ringcheck/internal/start"
)

// BatchSize is the number of cases that share an allowance, and what they learn of
// predicates. A batch is also the unit that cores and shards share out.
const BatchSize = 25

// Batches returns the number of batches that some cases fill.
func Batches(cases int) int { return (cases + BatchSize - 1) / BatchSize }

// Plan says which cases to run.
type Plan struct {
	Seed uint64
	// Cases is their number, over all batches.
	Cases int
	// Effort multiplies the budgets of a case. Zero means 1.
	Effort int
	// Simplest runs every case and keeps the simplest violation, not the first.
	Simplest bool
}

// Result is what a batch showed.
type Result struct {
	Witness *engine.Witness
	// Stalled is set if the last case stalled even under the uniform strategy, or
	// else was TooLong to be a trace.
	Stalled, TooLong bool
	// Cases counts the cases run, Tested those that met the goal's premise, and
	// Slow those that went on under the uniform strategy.
	Cases, Tested, Slow int
	Moves               int
	// Premise counts the times that the goal's premise held.
	Premise int
	// Fired counts the moves of each action.
	Fired []int
}

// Batch runs one batch of a plan, up to its first violation or stall.
func (r *Runner) Batch(ctx context.Context, plan Plan, batch int) (Result, error) {
	name := fnv.New64a()
	name.Write([]byte(r.goal.Name))
	dice := engine.NewDice(plan.Seed, name.Sum64(), uint64(r.ring.N), uint64(batch))
	cases := min(BatchSize, plan.Cases-batch*BatchSize)
	// Every fourth batch gets four times the allowance, every sixteenth sixteen.
	boost := 1 << min(bits.TrailingZeros(uint(batch+1))&^1, 6)
	r.budget = newBudget(r.ring.Problem, max(1, plan.Effort))
	result, err := r.runAll(ctx, plan, cases, boost, func(i int) Case {
		// They take every other place, so that a few cases are still a mixture.
		if at := (batch*BatchSize + i) / 2; (batch*BatchSize+i)%2 == 1 && at < len(openings) {
			return r.opening(at, &dice)
		}
		if batch == 0 && i == cases-1 && r.starts.LacksPremise() {
			r.budget.moves, r.budget.choices = r.budget.patience/8, r.budget.patience/8
			return Case{Start: r.starts.Build(start.Random, dice.Uint64()), Seed: dice.Uint64()}
		}
		return r.generate(&dice)
	})
	if err != nil || result.Witness != nil || result.Stalled {
		return result, err
	}
	switch {
	case r.goal.Limit == goal.Deadline || r.goal.Limit == goal.Cost:
		result.Witness = r.newClimber(&dice, r.goal.Unit).climb(ctx, r.budget.climb*boost)
	case r.goal.Step == goal.KeepsPremise:
		result.Witness = r.probe(&dice, boost)
	}
	r.countMoves(&result)
	return result, cmp.Or(r.Err(), ctx.Err())
}

// Retry runs given cases as a batch, each under several strategies.
func (r *Runner) Retry(ctx context.Context, plan Plan, cases []Case) (Result, error) {
	r.budget = newBudget(r.ring.Problem, max(1, plan.Effort))
	return r.runAll(ctx, plan, len(cases)*int(Tactics), 4, func(i int) Case {
		c := r.admitted(cases[i/int(Tactics)])
		c.Strategy = Strategy{Tactic: Tactic(i % int(Tactics))}
		c.Seed = plan.Seed + uint64(i)
		return c
	})
}

func (r *Runner) runAll(ctx context.Context, plan Plan, cases, boost int, next func(i int) Case) (result Result, _ error) {
	r.allowance = r.budget.traps * boost
	r.starts.Forget()
	clear(r.ring.Fired)
	for i := 0; i < cases && !result.Stalled && (result.Witness == nil || plan.Simplest); i++ {
		o, err := r.run(ctx, next(i))
		if err != nil {
			return result, err
		}
		result.Cases++
		result.Tested += count(o.Tested)
		result.Slow += count(o.Slow)
		result.Premise += r.monitor.Premise + count(r.goal.Target == goal.NoTarget && r.monitor.Inside())
		result.Stalled, result.TooLong = o.Stalled && result.Witness == nil, r.monitor.TooLong
		if o.Witness != nil && (result.Witness == nil || o.Witness.Compare(result.Witness) < 0) {
			result.Witness = o.Witness
		}
	}
	r.countMoves(&result)
	return result, nil
}

func (r *Runner) countMoves(result *Result) {
	result.Fired = slices.Clone(r.ring.Fired)
	result.Moves = 0
	for _, moves := range result.Fired {
		result.Moves += moves
	}
}

var (
	plainShapes = []start.Shape{
		start.Constant, start.Constant, start.Ramp, start.Ramp, start.Periodic, start.Random, start.Random,
		start.Blocks, start.Mixed, start.Mixed, start.Corrupted, start.Corrupted, start.Inside, start.Stuck,
	}
	premiseShapes = []start.Shape{start.Constant, start.Ramp, start.Periodic, start.Random, start.Blocks, start.Mixed, start.Corrupted, start.Stuck}
	tactics       = []Tactic{Uniform, Uniform, AnyOne, Everyone, Everyone, Upstream, Downstream, Priorities, ByView, Oldest, Greedy, Leftward, Rightward, Lockstep}
)

// openings pair the most regular starts, given by their slope, with the most regular
// schedules. A fault that needs one exact pair would take hundreds of draws.
var openings = [...]struct {
	slope  int
	tactic Tactic
}{
	{-1, Lockstep}, {1, Lockstep}, {0, Lockstep}, {-1, Everyone}, {1, Everyone}, {0, Everyone},
	{-1, Leftward}, {1, Rightward}, {0, Leftward}, {0, Rightward}, {1, Leftward}, {-1, Rightward},
}

func (r *Runner) opening(i int, dice *engine.Dice) Case {
	c := r.generate(dice)
	if r.goal.HasPremise {
		return c
	}
	clear(c.Start)
	for _, v := range r.ring.Variables {
		step := [...]uint64{v.Values - 1, 0, 1}[openings[i].slope+1]
		for p, value := 0, uint64(0); p < len(c.Start); p, value = p+1, (value+step)%v.Values {
			c.Start[p] += value * v.Stride
		}
	}
	r.starts.Assumption.Arrange(c.Start, dice)
	c.Strategy.Tactic = openings[i].tactic
	if r.goal.Limit != goal.Overtaking {
		c.Strategy.Starve, c.Strategy.Victim = false, 0
	}
	return c
}

func (r *Runner) generate(dice *engine.Dice) Case {
	s := plainShapes[dice.IntN(len(plainShapes))]
	if r.goal.HasPremise {
		s = start.Inside
		if dice.IntN(5) == 0 {
			s = premiseShapes[dice.IntN(len(premiseShapes))]
		}
	}
	return Case{Start: r.starts.Build(s, dice.Uint64()), Strategy: r.strategy(dice), Seed: dice.Uint64()}
}

func (r *Runner) strategy(dice *engine.Dice) Strategy {
	starving := 1
	if r.goal.HasVictim() {
		starving = 3
	}
	return Strategy{tactics[dice.IntN(len(tactics))], dice.IntN(r.ring.N), dice.IntN(4) < starving}
}

// admitted returns a case with its start moved inside the assumption.
func (r *Runner) admitted(c Case) Case {
	dice := engine.NewDice(c.Seed)
	c.Start = slices.Clone(c.Start)
	r.starts.Assumption.Arrange(c.Start, &dice)
	return c
}

// probe looks for a single move out of the goal's premise.
func (r *Runner) probe(dice *engine.Dice, boost int) *engine.Witness {
	for states, move := range r.starts.Exits(dice, r.budget.probes*boost, boost) {
		if w := r.take(states, move, dice); w != nil {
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
