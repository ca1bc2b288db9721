package measure

import (
	"cmp"
	"context"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

const (
	// enoughCutRuns end the runs at a size, since each has taken all that a run may.
	enoughCutRuns = 8
	// Runs come in waves that double between these sizes, whatever the number of cores.
	firstWave, largestWave = enoughCutRuns, 1 << 12
)

// randomRuns is the runs under a random daemon. Only those from a start that was drawn
// uniformly are in the sample.
type randomRuns struct {
	stats.Sample
	// undrawn counts the times that no such start was found.
	undrawn int
	// stalled is set if a run did not arrive, from whatever start.
	stalled bool
}

// randomRun is one of them. It has no Arrival if there was no start at all.
type randomRun struct {
	*simulate.Arrival
	drawn bool
}

// runAtRandom takes up to some runs, and adds any trap that they meet to the evidence.
func (j *job) runAtRandom(ctx context.Context, runs int) (random randomRuns, _ error) {
	if err := j.solveStarts(ctx); err != nil {
		return random, err
	}
	done := 0
	for wave := firstWave; done < runs && len(random.Cut) < enoughCutRuns && random.undrawn <= random.Len(); wave = min(2*wave, largestWave) {
		j.tell(report.Measuring, done)
		results, err := j.runWave(ctx, done, min(wave, runs-done))
		if err != nil {
			return random, err
		}
		done += len(results)
		for _, run := range results {
			if run.drawn {
				random.Add(run.Cost.In(j.question.Unit), run.Reached)
			} else {
				random.undrawn++
			}
			if run.Arrival != nil {
				random.stalled = random.stalled || !run.Reached
				j.evidence.Witness = cmp.Or(j.evidence.Witness, run.Trap)
			}
		}
	}
	return random, nil
}

// runWave takes some runs, numbered from first, on all cores.
func (j *job) runWave(ctx context.Context, first, count int) ([]randomRun, error) {
	runs := make([]randomRun, count)
	moves := movesOfARun(j.problem.N, j.session.Effort)
	err := watch.Each(ctx, count, func(ctx context.Context) func(int) error {
		var (
			drawer drawer
			timer  *simulate.Timer
		)
		return func(i int) error {
			if timer == nil || j.problem.Wide() {
				drawer = j.newDrawer(ctx)
				timer = simulate.NewTimer(ctx, j.problem.With(drawer.eval.Numbering))
			}
			seeds := engine.NewDice(j.session.Seed, uint64(j.problem.N), uint64(first+i))
			seed := seeds.Uint64()
			dice := engine.NewDice(seed, 3)
			start, drawn := drawer.draw(&dice)
			if !drawn && j.question.hasStarts() {
				return drawer.eval.Err()
			}
			if !drawn { // it counts in no figure, but may still meet a trap
				drawer.assumption.Arrange(start, &dice)
			}
			arrival, err := timer.Time(ctx, start, seed, moves)
			drawer.eval.KeepWitness(arrival.Trap)
			if arrival.Escaped {
				err = cmp.Or(err, leavesAssumption(j.session))
			}
			runs[i] = randomRun{&arrival, drawn}
			return cmp.Or(drawer.eval.Err(), err)
		}
	})
	return runs, err
}

// movesOfARun is where a random run is cut off. Rings that stabilize by merging
// random walks need about N³ moves.
func movesOfARun(size, effort int) int {
	const (
		least, perCube, most = 1 << 18, 32, 1 << 28
		mostWithEffort       = 1 << 30 // an int may have 32 bits
	)
	n := float64(size)
	return int(min(min(least+perCube*n*n*n, most)*float64(max(1, effort)), mostWithEffort))
}
