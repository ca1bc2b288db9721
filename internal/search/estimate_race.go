package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/ring"
)

// candidate is a case, with the costs of its runs so far.
type candidate struct {
	Case
	runs, cut    int
	sum, squares float64
	work         int64
}

func (e *candidate) mean() float64 { return e.sum / float64(e.runs) }

func (e *candidate) estimate() Estimate {
	const z95 = 1.96
	// The conversion forbids a fused multiply-add, which would round differently on some machines.
	spread := max(0, e.squares-float64(e.sum*e.mean()))
	margin := z95 * math.Sqrt(spread/float64(max(1, e.runs-1))/float64(e.runs))
	return Estimate{Mean: e.mean(), Margin: margin, Runs: e.runs, Cut: e.cut, Case: e.Case}
}

// race finds the case with the greatest mean cost by successive halving: the slower
// half goes on to the next round, where the same work buys it twice the runs.
type race struct {
	runner *Runner // it only draws cases
	unit   ring.Unit
	dice   engine.Dice
	// roundWork is the work of one round.
	roundWork int64
}

const (
	// The first stage has fresh cases, and the second variations on its finalists.
	freshCandidates, variedCandidates, finalists = 256, 32, 4
	// raceRounds is the rounds in both stages, and two for measuring the winner.
	raceRounds = 13
)

func newRace(ctx context.Context, p *engine.Problem, unit ring.Unit, seed uint64, work int64) *race {
	return &race{runner: NewRunner(ctx, p), unit: unit, dice: engine.NewDice(seed), roundWork: work / raceRounds}
}

func (r *race) run(ctx context.Context) (Estimate, error) {
	var candidates []*candidate
	for len(candidates) < freshCandidates && ctx.Err() == nil {
		c := r.runner.generate(&r.dice)
		if oneIn(&r.dice, 3) {
			c.Start = r.runner.tiled(c.Strategy.Victim, &r.dice)
		}
		candidates = append(candidates, &candidate{Case: c})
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
	winner := &candidate{Case: candidates[0].Case}
	err = r.sample(ctx, []*candidate{winner}, min(max(2*r.affordable(candidates), leastRuns), mostRuns))
	return winner.estimate(), err
}

// vary changes the strategy of a case, or its start a little.
func (r *race) vary(c Case) Case {
	if oneIn(&r.dice, 2) {
		c.Strategy = r.runner.strategy(&r.dice, caseTactics)
		c.Seed = r.dice.Uint64()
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

// sample gives each candidate some more runs, on all cores.
func (r *race) sample(ctx context.Context, candidates []*candidate, runs int) error {
	type outcome struct {
		cost    int
		work    int64
		arrived bool
	}
	seed := r.dice.Uint64()
	outcomes := make([]outcome, len(candidates)*runs)
	err := watch.Each(ctx, len(outcomes), func(ctx context.Context) func(int) error {
		runner := NewRunner(ctx, r.runner.Problem())
		runner.budget.whereInterval = 0 // the very step of arrival is the figure
		return func(i int) error {
			c := candidates[i/runs].Case
			before := runner.work()
			runner.begin(c, engine.FairCoins)
			runner.ring.Coins = engine.NewDice(seed, uint64(i), 1)
			runner.ring.Schedule = engine.NewDice(seed, uint64(i), 2)
			moves := min(4*runner.budget.moves, workPerTry)
			_, arrived := runner.play(ctx, moves, moves)
			outcomes[i] = outcome{runner.ring.Cost().In(r.unit), runner.work() - before, arrived}
			return cmp.Or(runner.Err(), ctx.Err())
		}
	})
	if err != nil {
		return err
	}
	for i, o := range outcomes {
		e, cost := candidates[i/runs], float64(o.cost)
		e.runs++
		e.cut += count(!o.arrived)
		e.sum += cost
		e.squares += float64(cost * cost)
		e.work += o.work
	}
	return nil
}
