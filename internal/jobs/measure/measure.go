package measure

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/prove"
)

const (
	// DefaultRuns is enough for the 99th percentile to have an upper limit.
	DefaultRuns = 1000
	maxRuns     = 10_000_000

	// measureWork is what exhaustion may spend on each size: about a second.
	measureWork = 2e8
	// trapCases look for a trap at a size that is not exhausted: the fewest that a check gives one.
	trapCases = 100
)

// Sizes answers a question at each of the suite's sizes in turn. With an error it
// returns the rows before it. The end of ctx is no error.
func Sizes(ctx context.Context, q Question) (_ report.Measurement, err error) {
	if q, err = q.normalized(); err != nil {
		return report.Measurement{}, err
	}
	return check.Do(ctx, q.Suite, func(ctx context.Context, s *check.Session) (report.Measurement, error) {
		m := report.Measurement{
			Protocol: s.Program.Name, Daemon: s.DaemonName(), To: s.Program.Query.To.Name, From: q.from(), Faults: q.Faults,
			Unit: q.Unit, Seed: s.Seed, Rows: []report.Timing{},
		}
		err := addRows(ctx, q, s, &m)
		m.Unfinished = s.Supported[len(m.Rows):]
		return m, err
	})
}

func addRows(ctx context.Context, q Question, s *check.Session, m *report.Measurement) (err error) {
	if s.Cases > maxRuns {
		return fmt.Errorf("%d runs at each size are past the limit of %d: lower the cases", s.Cases, maxRuns)
	}
	if m.Warnings, err = s.CheckDomains(ctx); err != nil {
		return err
	}
	doubt := "" // a trap is minimal while every size before it is proved to converge
	for _, n := range s.Supported {
		row, err := timing(ctx, q, s.At(n, s.Supported, doubt))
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

// timing returns the row of a session at one size.
func timing(ctx context.Context, q Question, s *check.Session) (report.Timing, error) {
	j, err := newJob(ctx, q, s)
	if err != nil {
		return report.Timing{}, err
	}
	// The random runs go first, since one of them may end in a trap that a search misses.
	random, err := j.runAtRandom(ctx, cmp.Or(s.Cases, DefaultRuns))
	if err != nil {
		return report.Timing{}, err
	}
	brief := *s
	brief.Cases = trapCases
	j.session = &brief
	j.times.Limits.Work *= measureWork / prove.ThoroughWork
	w, _, err := j.worst(ctx, false)
	if err != nil {
		return report.Timing{}, err
	}
	if w.Trap == nil && ctx.Err() != nil {
		return report.Timing{}, ctx.Err() // an estimate that was hurried is not the seed's own
	}
	return rowOf(w, random), nil
}

func rowOf(w worstCase, random randomRuns) report.Timing {
	unknown := atLeast(0)
	row := report.Timing{
		Size: w.Size, Worst: figureIn(w), ForGood: w.ForGood, Closed: w.Closed, Trap: w.Trap, WorstCutRuns: w.CutRuns,
		Stalled: !w.Exact && (w.Stalled || random.stalled),
		Mean:    unknown, Median: unknown, P90: unknown, P99: unknown,
		Runs: random.Len(), CutRuns: len(random.Cut), RepairedStarts: random.undrawn,
	}
	if row.Runs == 0 {
		return row
	}
	row.Mean = meanOf(random.Sample)
	row.Median = percentileOf(random.Sample, 50)
	row.P90 = percentileOf(random.Sample, 90)
	row.P99 = percentileOf(random.Sample, 99)
	if row.Worst.LowerBound { // picking at random is a strategy too
		row.Worst.Low = max(row.Worst.Low, random.LeastMean())
		row.ForGood.Low = max(row.ForGood.Low, row.Worst.Low)
	}
	return row
}
