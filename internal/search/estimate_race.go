package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/ring"
)

// candidate is a case, with the costs of its runs so far.
type candidate struct {
	Case
	runs int
	sum  float64
	work int64
}

func (e *candidate) mean() float64 { return e.sum / float64(e.runs) }

// race finds the case with the greatest mean cost by successive halving: the slower
// half goes on to the next round, where the same work buys it twice the runs.
type race struct {
	runner *Runner // it only draws cases
	unit   ring.Unit
	dice   engine.Dice
	// roundWork is the work of one round.
	roundWork int64
	// starts, if there are any, are the only ones that a case may have.
	starts [][]engine.State
}

const (
	// The first stage has fresh cases, and the second variations on its finalists.
	freshCandidates, variedCandidates, finalists = 256, 32, 4
	// raceRounds is the rounds in both stages, and two for measuring the winner.
	raceRounds = 13
)

func newRace(ctx context.Context, p *engine.Problem, unit ring.Unit, plan Plan) *race {
	n := float64(p.N)
	work := scaledWork(p, plan, min(2048*n*n*n, raceWork))
	return &race{runner: NewRunner(ctx, p), unit: unit, dice: engine.NewDice(plan.Seed), roundWork: work / raceRounds}
}

func (r *race) newCase() Case {
	if r.starts != nil {
		return Case{Start: anyOf(&r.dice, r.starts), Strategy: r.runner.strategy(&r.dice, caseTactics), Seed: r.dice.Uint64()}
	}
	c := r.runner.generate(&r.dice)
	if oneIn(&r.dice, 3) {
		c.Start = r.runner.tiled(c.Strategy.Victim, &r.dice)
	}
	return c
}

func (r *race) run(ctx context.Context) (Estimate, error) {
	var candidates []*candidate
	for len(candidates) < freshCandidates && ctx.Err() == nil {
		candidates = append(candidates, &candidate{Case: r.newCase()})
	}
	candidates, err := r.halve(ctx, candidates, finalists)
	for i := 0; err == nil && len(candidates) < variedCandidates; i++ {
		candidates = append(candidates, &candidate{Case: r.vary(candidates[i%finalists].Case)})
	}
	if err == nil {
		candidates, err = r.halve(ctx, candidates, 1)
	}
	if err != nil {
		return Estimate{}, err
	}
	return r.measure(ctx, candidates[0].Case, min(max(2*r.affordable(candidates), leastRuns), mostRuns))
}

// measure gives the winner some fresh runs.
func (r *race) measure(ctx context.Context, winner Case, runs int) (Estimate, error) {
	outcomes, err := r.play(ctx, []*candidate{{Case: winner}}, runs)
	if err != nil {
		return Estimate{}, err
	}
	e := Estimate{Runs: runs, Case: winner}
	var costs stats.Sample
	for _, o := range outcomes {
		costs.Add(o.cost, o.arrived)
		if !o.tossed {
			e.Low = max(e.Low, float64(o.cost))
		}
	}
	e.Low = max(e.Low, costs.LeastMean())
	e.Cut = len(costs.Cut)
	return e, nil
}

// vary changes the strategy of a case, or its start a little.
func (r *race) vary(c Case) Case {
	if oneIn(&r.dice, 2) {
		c.Strategy = r.runner.strategy(&r.dice, caseTactics)
		c.Seed = r.dice.Uint64()
		return c
	}
	if r.starts != nil {
		c.Start = anyOf(&r.dice, r.starts)
		return c
	}
	c.Start = slices.Clone(c.Start)
	r.runner.editStart(c.Start, &r.dice)
	return c
}

// halve runs rounds until only so many are left, the slowest first.
func (r *race) halve(ctx context.Context, candidates []*candidate, left int) ([]*candidate, error) {
	// One run each tells what the next will cost.
	err := cmp.Or(r.runner.Err(), r.sample(ctx, candidates, 1))
	for err == nil && len(candidates) > left {
		err = r.sample(ctx, candidates, min(r.affordable(candidates), mostRuns))
		slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.mean(), a.mean()) })
		candidates = candidates[:len(candidates)/2]
	}
	return candidates, cmp.Or(err, ctx.Err())
}

// affordable returns how many runs each candidate can have in a round, which may be none.
func (r *race) affordable(candidates []*candidate) int {
	var work int64
	for _, e := range candidates {
		work += e.work / int64(e.runs)
	}
	runs := int(min(r.roundWork/max(1, work), mostRuns))
	// However long the runs are, the last few are compared on several.
	return max(runs, freshCandidates/2/len(candidates))
}

// sample gives each candidate some more runs.
func (r *race) sample(ctx context.Context, candidates []*candidate, runs int) error {
	outcomes, err := r.play(ctx, candidates, runs)
	for i, o := range outcomes {
		e := candidates[i/runs]
		e.runs++
		e.sum += float64(o.cost)
		e.work += o.work
	}
	return err
}

// timedRun is how one run of a race went.
type timedRun struct {
	cost int
	work int64
	// tossed is set if a coin fell.
	arrived, tossed bool
}

// play runs each candidate some times, on all cores.
func (r *race) play(ctx context.Context, candidates []*candidate, runs int) ([]timedRun, error) {
	seed := r.dice.Uint64()
	outcomes := make([]timedRun, len(candidates)*runs)
	err := watch.Each(ctx, len(outcomes), func(ctx context.Context) func(int) error {
		runner := NewRunner(ctx, r.runner.Problem())
		runner.budget.whereInterval = 0 // the very step of arrival is the figure
		return func(i int) error {
			c := candidates[i/runs].Case
			before := runner.work()
			runner.begin(c, engine.FairCoins)
			coins := engine.NewDice(seed, uint64(i), 1)
			runner.ring.Coins = coins
			runner.ring.Schedule = engine.NewDice(seed, uint64(i), 2)
			moves := min(4*runner.budget.moves, workPerTry)
			_, arrived := runner.play(ctx, moves, moves)
			outcomes[i] = timedRun{runner.ring.Cost().In(r.unit), runner.work() - before, arrived, runner.ring.Coins != coins}
			return cmp.Or(runner.Err(), ctx.Err())
		}
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}
