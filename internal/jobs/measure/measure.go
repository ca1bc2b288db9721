package measure

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/ring"
)

const (
	// DefaultRuns is enough for the 99th percentile to have an upper limit.
	DefaultRuns = 1000
	maxRuns     = 10_000_000
	// enoughCutRuns end the runs at a size, since each has taken all that a run may.
	enoughCutRuns = 8
	// Runs come in waves that double between these sizes, whatever the number of cores.
	firstWave, largestWave = enoughCutRuns, 1 << 12

	// measureWork is what exhaustion may spend on each size: about a second.
	measureWork = 2e8
	// trapCases look for a trap at a size that is not exhausted: the fewest that a check gives one.
	trapCases = 100
	// exactEnough is the widest that the bounds on an exact figure are, as a share of it.
	exactEnough = 1e-4
)

// Sizes times the program's Query, a Converges, at each size in turn. With an
// error it returns the rows before it. The end of ctx is no error.
func Sizes(ctx context.Context, suite check.Suite, unit ring.Unit) (report.Measurement, error) {
	return check.Do(ctx, suite, func(ctx context.Context, s *check.Session) (report.Measurement, error) {
		m := report.Measurement{Protocol: s.Program.Name, Daemon: s.DaemonName(), To: s.Program.Query.To.Name, Seed: s.Seed, Rows: []report.Timing{}}
		err := addRows(ctx, s, unit, &m)
		m.Unfinished = s.Supported[len(m.Rows):]
		return m, err
	})
}

func addRows(ctx context.Context, s *check.Session, unit ring.Unit, m *report.Measurement) (err error) {
	if m.Unit, err = goal.ParseUnit(string(unit)); err != nil {
		return err
	}
	if s.Cases > maxRuns {
		return fmt.Errorf("%d runs at each size are past the limit of %d: lower the cases", s.Cases, maxRuns)
	}
	if m.Warnings, err = s.CheckDomains(ctx); err != nil {
		return err
	}
	doubt := "" // a trap is minimal while every size before it is proved to converge
	for _, n := range s.Supported {
		row, err := timing(ctx, s.At(n, s.Supported, doubt), m.Unit)
		if check.Interrupted(ctx, err) {
			return nil
		}
		if err != nil {
			return err
		}
		if row.Trap != nil || row.Worst.LowerBound {
			doubt = "it was kept at this size"
		}
		m.Rows = append(m.Rows, row)
	}
	return nil
}

// timing fills in the row of a session at one size.
func timing(ctx context.Context, s *check.Session, unit ring.Unit) (report.Timing, error) {
	e, p, err := measured(ctx, s)
	if err != nil {
		return report.Timing{}, err
	}
	// The random runs go first, since one of them may end in a trap that a search misses.
	row := report.Timing{Size: p.N}
	if err := runAtRandom(ctx, s, e, p, unit, &row); err != nil {
		return report.Timing{}, err
	}
	limits := s.ProofLimits()
	limits.Work *= measureWork / prove.ThoroughWork
	w := worstCase{Unit: unit}
	brief := *s
	brief.Cases = trapCases
	if _, err := findWorst(ctx, &brief, e, p, limits, &w); err != nil {
		return report.Timing{}, err
	}
	if w.Trap == nil && ctx.Err() != nil {
		return report.Timing{}, ctx.Err() // an estimate that was hurried is not the seed's own
	}
	row.Worst = worstBeside(w, row.Mean)
	row.Trap = w.Trap
	row.WorstCutRuns = w.CutRuns
	row.Stalled = !w.Exact && (w.Stalled || row.CutRuns > 0)
	return row, nil
}

// worstBeside gives the worst case as an estimate that the random mean does not contradict.
func worstBeside(w worstCase, mean report.Estimate) report.Estimate {
	worst := report.Estimate{Value: w.Expected, Low: w.Low, High: w.High, LowerBound: !w.Exact}
	if w.Exact && w.High-w.Low > exactEnough*w.Low { // the work ran out before the bounds met
		worst.Value = w.Low
		worst.LowerBound = true
	}
	if worst.LowerBound && mean.Low > 0 && mean.Value > worst.Value { // picking at random is a strategy too
		worst = mean
		worst.LowerBound = true
	}
	return worst
}

// runAtRandom adds the random runs to a row, and any trap that they meet to the evidence.
func runAtRandom(ctx context.Context, s *check.Session, e *check.Evidence, p *engine.Problem, unit ring.Unit, row *report.Timing) error {
	runs := cmp.Or(s.Cases, DefaultRuns)
	var sample stats.Sample
	for wave := firstWave; sample.Len() < runs && len(sample.Cut) < enoughCutRuns; wave = min(2*wave, largestWave) {
		done := sample.Len()
		s.Tell(report.Progress{Stage: report.Measuring, Subject: e.Claim.Spec.Name, Size: p.N, Done: done})
		arrivals, err := runWave(ctx, s, p, done, min(wave, runs-done))
		if err != nil {
			return err
		}
		for _, a := range arrivals {
			if a.Reached {
				sample.Finished = append(sample.Finished, a.Cost.In(unit))
			} else {
				sample.Cut = append(sample.Cut, a.Cost.In(unit))
			}
			if a.Repaired {
				row.RepairedStarts++
			}
			e.Witness = cmp.Or(e.Witness, a.Trap)
		}
	}
	row.Mean = report.Estimate(sample.Mean())
	row.Median = report.Estimate(sample.Percentile(50))
	row.P90 = report.Estimate(sample.Percentile(90))
	row.P99 = report.Estimate(sample.Percentile(99))
	row.Runs = sample.Len()
	row.CutRuns = len(sample.Cut)
	return nil
}

// runWave takes some runs, numbered from first, on all cores.
func runWave(ctx context.Context, s *check.Session, p *engine.Problem, first, count int) ([]simulate.Arrival, error) {
	arrivals := make([]simulate.Arrival, count)
	moves := movesOfARun(p.N, s.Effort)
	err := watch.Each(ctx, count, func(ctx context.Context) func(int) error {
		timer := simulate.NewTimer(ctx, p)
		return func(i int) (err error) {
			dice := engine.NewDice(s.Seed, uint64(p.N), uint64(first+i))
			arrivals[i], err = timer.Time(ctx, dice.Uint64(), moves)
			return err
		}
	})
	return arrivals, err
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
