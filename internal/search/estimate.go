package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/ring"
)

// Estimate is the mean cost of converging under the slowest start and
// strategy that the search found. The true worst case is at least that.
type Estimate struct {
	// Mean is over Runs fresh runs, and Margin is half of its 95% confidence
	// interval, by the normal approximation.
	Mean, Margin float64
	Runs         int
	// Cut counts the runs that were stopped early, which only lowers the mean.
	Cut  int
	Case Case
}

const (
	estimateCandidates = 256
	estimateFinalists  = 4
	estimateRuns       = 400
	estimateClimb      = 1 << 23
)

// Slowest estimates the worst case of a Converges goal by successive halving.
// The winner is measured again on fresh coins, so that luck does not flatter it.
func Slowest(ctx context.Context, p *engine.Problem, unit ring.Unit, seed uint64) (Estimate, error) {
	runner, dice := NewRunner(ctx, p), engine.NewDice(seed)
	field := make([]Estimate, estimateCandidates)
	for i := range field {
		field[i].Case = runner.generate(&dice)
	}
	for runs := 1; runner.Err() == nil; runs *= 2 {
		if len(field) == 1 {
			runs = estimateRuns
			field[0].Case = runner.slowerThan(ctx, field[0], unit, &dice)
		}
		if err := measure(ctx, p, unit, field, runs, dice.Uint64()); err != nil || len(field) == 1 {
			return field[0], err
		}
		slices.SortStableFunc(field, func(a, b Estimate) int { return cmp.Compare(b.Mean, a.Mean) })
		field = field[:len(field)/2]
		if len(field) < estimateFinalists {
			field = field[:1]
		}
	}
	return Estimate{}, runner.Err()
}

// slowerThan returns the estimate's case or, if no coin matters, a slower one that
// climbing finds.
func (r *Runner) slowerThan(ctx context.Context, e Estimate, unit ring.Unit, dice *engine.Dice) Case {
	for work := estimateClimb >> 8; work <= estimateClimb; work *= 16 {
		c := r.newClimber(dice, int64(work))
		c.unit = unit
		_, _ = c.climb(ctx, nil)
		if c.chancy {
			break
		}
		if cost := float64(c.best.life); cost > e.Mean {
			e.Mean = cost
			e.Case = Case{Start: c.best.start, Picks: picksOf(c.best.moves)}
		}
	}
	return e.Case
}

func measure(ctx context.Context, p *engine.Problem, unit ring.Unit, field []Estimate, runs int, seed uint64) error {
	costs := make([]float64, len(field)*runs)
	converged := make([]bool, len(field)*runs)
	err := watch.Each(ctx, len(costs), func(ctx context.Context) func(int) error {
		r := NewRunner(ctx, p)
		r.budget.whereInterval = 0 // the very step of arrival is the figure
		return func(i int) error {
			r.begin(field[i/runs].Case, engine.FairCoins)
			r.ring.Coins = engine.NewDice(seed, uint64(i), 1)
			r.ring.Schedule = engine.NewDice(seed, uint64(i), 2)
			work := min(4*r.budget.moves, briefWork)
			_, converged[i] = r.drive(ctx, work, work)
			costs[i] = float64(r.ring.Cost().In(unit))
			return cmp.Or(r.Err(), ctx.Err())
		}
	})
	for i := range field {
		e := Estimate{Case: field[i].Case, Runs: runs}
		var sum, squares float64
		for run := i * runs; run < (i+1)*runs; run++ {
			sum += costs[run]
			e.Cut += count(!converged[run])
		}
		e.Mean = sum / float64(runs)
		for _, s := range costs[i*runs:][:runs] {
			squares += (s - e.Mean) * (s - e.Mean)
		}
		e.Margin = 1.96 * math.Sqrt(squares/float64(max(1, runs-1))/float64(runs))
		field[i] = e
	}
	return err
}
