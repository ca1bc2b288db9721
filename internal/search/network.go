package search

import (
	"context"
	"hash/fnv"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/netsearch"
)

const (
	// networkWorkFactor multiplies a network's share of the default budget, since its events
	// call the user's handlers where a move of shared memory reads a table.
	networkWorkFactor = 8
	// networkBatches is how many batches share that work. Each learns the handlers afresh,
	// and needs the room to go all round a long cycle.
	networkBatches = 4
	// networkTryWork is the most that an episode of a fuzzer's input takes, and
	// networkCaseWork one of a batch whose cases were asked for by number.
	networkTryWork, networkCaseWork = 1 << 18, 1 << 20
)

// networkRunner is what a Runner does on a network, by package netsearch.
type networkRunner struct {
	// ctx is the one that the runner was made for.
	ctx     context.Context
	problem *engine.Problem
	fired   []int
	// tried is the latest case of a burst.
	tried Case
	err   error
}

func (c Case) onNetwork() netsearch.Case {
	seed := engine.NewDice(c.Seed, uint64(c.Strategy.Tactic), uint64(c.Strategy.Victim), uint64(count(c.Strategy.Starve)))
	return netsearch.Case{Start: c.Start, Picks: c.Picks, Choose: c.Choose, Seed: seed.Uint64()}
}

// runCases runs the cases that next gives, up to the first violation or stall.
func (r *networkRunner) runCases(s *netsearch.Searcher, plan Plan, next func(done int) (netsearch.Case, bool)) (result Result, _ error) {
	cases := 0
	for c, more := next(cases); more && !result.over(plan); c, more = next(cases) {
		o, err := s.Run(c)
		if err != nil {
			return Result{}, err
		}
		cases++
		result.Cases += o.Runs
		result.Tested += count(o.Tested)
		result.Slow += count(o.Slow)
		result.Premise += o.Premise
		result.Stalled = o.Stalled && result.Witness == nil
		if o.Witness != nil && (result.Witness == nil || len(o.Witness.Trap)+len(o.Witness.Steps) < len(result.Witness.Trap)+len(result.Witness.Steps)) {
			result.Witness = o.Witness
		}
	}
	result.Spiral = s.Spiral
	r.fired = s.Fired()
	result.Fired = s.Fired()
	for _, moves := range result.Fired {
		result.Moves += moves
	}
	return result, nil
}

func (r *networkRunner) batch(ctx context.Context, plan Plan, batch int) (Result, error) {
	p := r.problem
	name := fnv.New64a()
	name.Write([]byte(p.Goals[0].Name))
	dice := engine.NewDice(plan.Seed, name.Sum64(), uint64(p.N), uint64(batch))
	cases, work, episodeWork := plan.casesIn(batch), int64(0), networkCaseWork*int64(boostOf(batch))
	if plan.byWork() {
		if batch >= networkBatches {
			return Result{}, nil
		}
		cases = 1
		work = plan.share * networkWorkFactor / networkBatches * plan.effort()
		episodeWork = plan.share * networkWorkFactor / networkBatches / 8
	}
	s := netsearch.New(ctx, p, episodeWork*plan.effort(), int(plan.effort()), plan.Seed)
	return r.runCases(s, plan, func(done int) (netsearch.Case, bool) {
		return netsearch.Case{Seed: dice.Uint64()}, done < cases || s.Work() < work
	})
}

// retry runs each case under as many seeds as there are tactics.
func (r *networkRunner) retry(ctx context.Context, plan Plan, cases []Case) (Result, error) {
	s := netsearch.New(ctx, r.problem, networkCaseWork*plan.effort(), int(plan.effort()), plan.Seed)
	return r.runCases(s, plan, func(done int) (netsearch.Case, bool) {
		if done == len(cases)*int(Tactics) {
			return netsearch.Case{}, false
		}
		c := cases[done/int(Tactics)]
		c.Seed = plan.Seed + uint64(done)
		return c.onNetwork(), true
	})
}

// burst runs a case, and then fresh ones that it seeds until some work, perhaps none, is spent.
func (r *networkRunner) burst(ctx context.Context, c Case, work int) (Outcome, error) {
	r.tried = c
	total := int64(work) * networkWorkFactor
	s := netsearch.New(ctx, r.problem, max(networkTryWork, total/8), 0, 0)
	dice := engine.NewDice(append(slices.Clone(c.Start), c.Seed)...)
	result, err := r.runCases(s, Plan{}, func(done int) (netsearch.Case, bool) {
		if done == 0 {
			return c.onNetwork(), true
		}
		return netsearch.Case{Seed: dice.Uint64()}, s.Work() < total
	})
	return Outcome{Witness: result.Witness, Tested: result.Tested > 0, Unfinished: result.Stalled, Spiral: result.Spiral}, err
}

// finish plays again the case that was left Unfinished, and follows it up as a batch would.
func (r *networkRunner) finish(ctx context.Context, plan Plan) (Outcome, error) {
	o, err := netsearch.New(ctx, r.problem, networkTryWork, int(plan.effort()), plan.Seed).Run(r.tried.onNetwork())
	return Outcome{Witness: o.Witness, Tested: o.Tested, Slow: o.Slow, Stalled: o.Stalled}, err
}

func (r *networkRunner) build(recipe Recipe) Case {
	s := netsearch.New(r.ctx, r.problem, networkTryWork, 0, 0)
	seed := engine.NewDice(uint64(recipe.shape), recipe.pattern)
	c := recipe.Case
	c.Start = s.Start(seed.Uint64(), func(states []engine.State) {
		for _, e := range recipe.edits {
			states[e.process] = r.problem.Variables[e.variable].Set(states[e.process], e.value)
		}
	})
	r.err = s.Err()
	return c
}

func (r *networkRunner) record(ctx context.Context, c Case, steps, moves int) (*engine.Witness, error) {
	return netsearch.New(ctx, r.problem, networkTryWork, 0, 0).Record(c.onNetwork(), min(steps, moves))
}
