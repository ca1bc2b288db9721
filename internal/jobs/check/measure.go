package check

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/ring"
)

// Measurement is the time to a predicate, with a row for the first few of the
// session's sizes or, if nothing stopped the work, for all.
type Measurement struct {
	Unit     ring.Unit
	Rows     []Timing
	Warnings []string
}

// Timing is as in package fuzz.
type Timing struct {
	Size                          int
	Worst, Mean, Median, P90, P99 stats.Estimate
	Runs, CutRuns, RepairedStarts int
	WorstCutRuns                  int
	Trap                          *record.Document
	Stalled                       bool
}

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
	// huntCases look for a trap at a size that is not exhausted: the fewest that a check gives one.
	huntCases = 100
	// exactEnough is the widest that the bounds on an exact figure are, as a share of it.
	exactEnough = 1e-4
)

// Measure times the program's Query, a Converges, at each size in turn. With an
// error it returns the rows before it. The end of ctx is no error.
func (s *Session) Measure(ctx context.Context, unit ring.Unit) (m Measurement, err error) {
	m.Unit, err = goal.ParseUnit(string(unit))
	if err != nil {
		return m, err
	}
	if s.Settings.Cases > maxRuns {
		return m, fmt.Errorf("%d runs at each size are past the limit of %d: lower the cases", s.Settings.Cases, maxRuns)
	}
	m.Warnings, err = s.Validate(ctx)
	if err != nil {
		return m, err
	}
	clean := true // every size so far is proved to converge
	for i, n := range s.Sizes {
		row, err := s.narrowedTo(n).timing(ctx, m.Unit)
		if Interrupted(ctx, err) {
			break
		}
		if err != nil {
			return m, err
		}
		if d := row.Trap; d != nil {
			d.Sizes = sizes.Format(s.Sizes[:i+1])
			if !clean {
				d.Minimal = false
				d.Open = "it was kept at this size"
			}
		}
		clean = clean && row.Trap == nil && !row.Worst.LowerBound
		m.Rows = append(m.Rows, row)
	}
	return m, nil
}

// narrowedTo returns the session as if its suite had one size.
func (s *Session) narrowedTo(n int) *Session {
	one := *s
	one.Sizes = []int{n}
	one.declared = one.Sizes
	one.Settings.Time = 0
	one.Settings.Shard = Shard{}
	return &one
}

// timing fills in the row of a session at one size.
func (s *Session) timing(ctx context.Context, unit ring.Unit) (Timing, error) {
	c, p, err := s.measured(ctx)
	if err != nil {
		return Timing{}, err
	}
	// The random runs go first, since one of them may end in a trap that a search misses.
	row := Timing{Size: p.N}
	q := newInquiry(c)
	if err := s.runAtRandom(ctx, q, p, unit, &row); err != nil {
		return Timing{}, err
	}
	limits := s.Settings.proofLimits()
	limits.Work *= measureWork / prove.ThoroughWork
	w := WorstCase{Unit: unit}
	hunter := *s
	hunter.Settings.Cases = huntCases
	if _, err := hunter.findWorst(ctx, q, p, limits, &w); err != nil {
		return Timing{}, err
	}
	if w.Trap == nil && ctx.Err() != nil {
		return Timing{}, ctx.Err() // an estimate that was hurried is not the seed's own
	}
	row.Worst = worstBeside(w, row.Mean)
	row.Trap = w.Trap
	row.WorstCutRuns = w.CutRuns
	row.Stalled = !w.Exact && (w.Stalled || row.CutRuns > 0)
	return row, nil
}

// worstBeside gives the worst case as an estimate that the random mean does not contradict.
func worstBeside(w WorstCase, mean stats.Estimate) stats.Estimate {
	worst := stats.Estimate{Value: w.Expected, Low: w.Low, High: w.High, LowerBound: !w.Exact}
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

// runAtRandom adds the random runs to a row, and any trap that they meet to an inquiry.
func (s *Session) runAtRandom(ctx context.Context, q *inquiry, p *engine.Problem, unit ring.Unit, row *Timing) error {
	runs := cmp.Or(s.Settings.Cases, DefaultRuns)
	var sample stats.Sample
	for wave := firstWave; sample.Len() < runs && len(sample.Cut) < enoughCutRuns; wave = min(2*wave, largestWave) {
		done := sample.Len()
		s.report(Progress{Stage: measuring, Subject: q.claim.Spec.Name, Size: p.N, Done: done})
		arrivals, err := s.runWave(ctx, p, done, min(wave, runs-done))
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
			q.hunt.Witness = cmp.Or(q.hunt.Witness, a.Trap)
		}
	}
	row.Mean = sample.Mean()
	row.Median = sample.Percentile(50)
	row.P90 = sample.Percentile(90)
	row.P99 = sample.Percentile(99)
	row.Runs = sample.Len()
	row.CutRuns = len(sample.Cut)
	return nil
}

// runWave takes some runs, numbered from first, on all cores.
func (s *Session) runWave(ctx context.Context, p *engine.Problem, first, count int) ([]simulate.Arrival, error) {
	arrivals := make([]simulate.Arrival, count)
	moves := movesOfARun(p.N, s.Settings.Effort)
	err := watch.Each(ctx, count, func(ctx context.Context) func(int) error {
		timer := simulate.NewTimer(ctx, p)
		return func(i int) (err error) {
			dice := engine.NewDice(s.Settings.Seed, uint64(p.N), uint64(first+i))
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
