package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/ring"
)

// Estimate is the cost of converging under the slowest start and strategy that the
// search found.
type Estimate struct {
	// Low is a lower bound on the worst case. It is certain if it is the cost of a run in
	// which no coin fell, and otherwise as [stats.Sample.LeastMean] says.
	Low float64
	// It rests on so many fresh Runs. Cut counts those that were stopped early, which only lowers it.
	Runs, Cut int
	Case      Case
	// Trap is set, and nothing else, if the search came upon one.
	Trap *engine.Witness
}

const (
	// climbers is how many climbs look for the slowest run, side by side.
	climbers = 4
	// climbWork bounds the work of each, and trialWork that of the climb that finds out
	// whether coins matter.
	climbWork, trialWork = 1 << 22, 1 << 14
	// raceWork bounds the work of comparing cases where they do.
	raceWork = 1 << 26
	// The winner is measured on so many fresh runs, as the work allows.
	leastRuns, mostRuns = 400, 4000
)

// Slowest estimates the worst case of a Converges goal. Without coins it climbs, as
// a search against a bound does. With them, one run says little, so cases race on many.
// The winner is measured again on fresh coins, so that luck does not flatter it.
func Slowest(ctx context.Context, p *engine.Problem, unit ring.Unit, plan Plan) (Estimate, error) {
	n, race := float64(p.N), newRace(ctx, p, unit, plan)
	best, err := slowestClimb(ctx, p, unit, plan.Seed, trialWork)
	if err == nil && best.witness == nil && !best.metCoins {
		best, err = slowestClimb(ctx, p, unit, ^plan.Seed, scaledWork(p, plan, min(8192*n*n, climbWork)))
	}
	if err != nil {
		return Estimate{}, err
	}
	if best.witness != nil {
		return Estimate{Trap: best.witness}, nil
	}
	if best.metCoins {
		return race.run(ctx)
	}
	// The strategy only matters if the climb had to cut the run short.
	return race.measure(ctx, Case{Start: best.best.start, Picks: picksOf(best.best.moves), Strategy: best.best.strategy}, leastRuns)
}

// scaledWork fits some work to the plan, and to a problem with few configurations.
func scaledWork(p *engine.Problem, plan Plan, work float64) int64 {
	effort := float64(plan.effort())
	if plan.Cases > 0 && plan.Cases < DefaultCases(p.N) {
		effort /= 4 // whoever asks for fewer cases wants an answer sooner
	}
	return int64(min(work, float64(workPerConfiguration*workPerConfiguration*configurations(p))) * effort)
}

// slowestClimb returns the climber that found a trap, or else a coin, or else the
// slowest run.
func slowestClimb(ctx context.Context, p *engine.Problem, unit ring.Unit, seed uint64, work int64) (*climber, error) {
	all := make([]*climber, climbers)
	err := watch.Each(ctx, len(all), func(ctx context.Context) func(int) error {
		return func(i int) error {
			dice := engine.NewDice(seed, uint64(i))
			all[i] = NewRunner(ctx, p).newClimber(&dice, work)
			all[i].unit = unit
			_, err := all[i].climb(ctx, nil)
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	return slices.MaxFunc(all, func(a, b *climber) int {
		return cmp.Or(count(a.witness != nil)-count(b.witness != nil), count(a.metCoins)-count(b.metCoins), a.best.score-b.best.score)
	}), nil
}
