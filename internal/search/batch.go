package search

import (
	"cmp"
	"context"
	"hash/fnv"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// BatchSize is the number of cases that share an allowance, and what they learn of
// predicates. A batch is also the unit that cores and shards share out.
const BatchSize = 25

// Batches returns the number of batches that some cases fill.
func Batches(cases int) int { return (cases + BatchSize - 1) / BatchSize }

// Technique is a part of the search that a benchmark can turn off, to show what
// it is worth.
type Technique uint8

// The techniques.
const (
	// Shapes is structured starts, rather than uniform ones.
	Shapes Technique = 1 << iota
	// Sampling is starts drawn inside a predicate.
	Sampling
	// Strategies is persistent strategies, rather than the uniform one.
	Strategies
	// NearMisses is looking for traps along runs that did not stall.
	NearMisses
	// Echoes is guiding the trap solver by a stalled strategy's picks.
	Echoes
	// Feedback is climbing towards a bound on steps, by editing the slowest run.
	Feedback
)

// Plan says which cases to run.
type Plan struct {
	Seed uint64
	// Cases is their number, over all batches.
	Cases int
	// Effort multiplies the budgets of a case. Zero means 1.
	Effort int
	// Simplest runs every case and keeps the simplest violation, not the first.
	Simplest bool
	Without  Technique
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
	result, err := r.runAll(ctx, plan, cases, boost, func(int) Case { return r.generate(&dice) })
	if err == nil && result.Witness == nil && r.goal.Kind == core.ConvergesWithin && r.without&Feedback == 0 {
		result.Witness = r.newClimber(&dice).climb(ctx, r.budget.climb*boost)
		r.countMoves(&result)
		err = cmp.Or(r.Err(), ctx.Err())
	}
	return result, err
}

// Retry runs given cases as a batch, each under several strategies.
func (r *Runner) Retry(ctx context.Context, plan Plan, cases []Case) (Result, error) {
	return r.runAll(ctx, plan, len(cases)*int(Tactics), 4, func(i int) Case {
		c := cases[i/int(Tactics)]
		c.Strategy, c.Seed = Strategy{Tactic: Tactic(i % int(Tactics))}, plan.Seed+uint64(i)
		return c
	})
}

func (r *Runner) runAll(ctx context.Context, plan Plan, cases, boost int, next func(i int) Case) (result Result, _ error) {
	r.budget, r.without = newBudget(r.ring.Problem, max(1, plan.Effort)), plan.Without
	r.allowance = r.budget.traps * boost
	r.forget()
	clear(r.ring.Fired)
	for i := 0; i < cases && !result.Stalled && (result.Witness == nil || plan.Simplest); i++ {
		o, err := r.run(ctx, next(i))
		if err != nil {
			return result, err
		}
		result.Cases++
		result.Tested += count(o.Tested)
		result.Slow += count(o.Slow)
		result.Premise += r.monitor.Premise + count(r.goal.Kind != core.Attracts && r.monitor.Inside())
		result.Stalled, result.TooLong = o.Stalled && result.Witness == nil, r.monitor.TooLong
		if o.Witness != nil && (result.Witness == nil || o.Witness.Compare(result.Witness) < 0) {
			result.Witness = o.Witness
		}
	}
	r.countMoves(&result)
	return result, nil
}

func (r *Runner) countMoves(result *Result) {
	result.Fired, result.Moves = slices.Clone(r.ring.Fired), 0
	for _, moves := range result.Fired {
		result.Moves += moves
	}
}

var (
	plainShapes   = []shape{constant, constant, ramp, ramp, periodic, random, random, blocks, mixed, mixed, corrupted, corrupted, inside, stuck}
	premiseShapes = []shape{constant, ramp, periodic, random, blocks, mixed, corrupted, stuck}
	tactics       = []Tactic{Uniform, Uniform, AnyOne, Everyone, Everyone, Upstream, Downstream, Priorities, ByView, Oldest, Greedy}
)

func (r *Runner) generate(dice *engine.Dice) Case {
	s := plainShapes[dice.IntN(len(plainShapes))]
	if r.goal.Kind.HasPremise() {
		if s = inside; dice.IntN(5) == 0 {
			s = premiseShapes[dice.IntN(len(premiseShapes))]
		}
	}
	if s >= inside && r.without&Sampling != 0 || s < inside && r.without&Shapes != 0 {
		s = random
	}
	return Case{Start: r.start(s, dice.Uint64()), Strategy: r.strategy(dice), Seed: dice.Uint64()}
}

func (r *Runner) strategy(dice *engine.Dice) Strategy {
	if r.without&Strategies != 0 {
		return Strategy{Victim: dice.IntN(r.ring.N)}
	}
	starving := 1
	if r.goal.Kind == core.Fair || r.goal.Kind == core.Circulates {
		starving = 3
	}
	return Strategy{tactics[dice.IntN(len(tactics))], dice.IntN(r.ring.N), dice.IntN(4) < starving}
}
