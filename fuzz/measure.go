package fuzz

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/jobs/measure"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Worst returns the worst-case expected steps to a predicate on a ring of n,
// under the suite's daemon. A test can assert on it, so that a change which
// slows stabilization fails. The suite needs no properties.
func (s Suite[S]) Worst(ctx context.Context, n int, to properties.Predicate[S]) (WorstCase[S], error) {
	return s.WorstIn(ctx, ring.Steps, n, to)
}

// WorstIn is [Suite.Worst] in steps, moves or rounds.
//
//go:noinline
func (s Suite[S]) WorstIn(ctx context.Context, unit ring.Unit, n int, to properties.Predicate[S]) (WorstCase[S], error) {
	w, numbering, err := measure.Worst(ctx, s.asking(properties.Converges(to)), unit, n)
	return WorstCase[S]{
		Protocol: w.Protocol, Daemon: w.Daemon, To: w.To, Size: w.Size, Expected: w.Expected, Unit: w.Unit,
		Exact: w.Exact, Low: w.Low, High: w.High, Runs: w.Runs, CutRuns: w.CutRuns, Stalled: w.Stalled,
		Start: erase.Decode[S](numbering, w.Start), Sample: w.Sample, Trap: w.Trap,
	}, err
}

// LeastProbability returns the least probability, over all starts in from and all
// strategies of the suite's daemon, that a ring of n reaches to within some steps:
// the local convergence of Beauquier, Gradinariu and Johnen (Definition 11). It
// works by exhaustion, and is an error if that does not fit or from is empty. The
// suite needs no properties.
func (s Suite[S]) LeastProbability(ctx context.Context, n int, from, to properties.Predicate[S], steps int) (float64, error) {
	return measure.LeastProbability(ctx, s.asking(properties.Attracts(from, to)), n, steps)
}

// Measure returns the time to a predicate at each of the suite's sizes, in steps,
// moves or rounds: in the worst case, and over Cases random runs, by default 1,000.
// Exhaustion gets about a second for each size, times Effort. The suite needs no
// properties, and its Time and Shard do not apply.
//
// A size that does not converge is a row with a Trap, not an error. The rows that were
// finished come back even with an error, or if ctx ends.
func (s Suite[S]) Measure(ctx context.Context, unit ring.Unit, to properties.Predicate[S]) (Measurement, error) {
	return measure.Sizes(ctx, s.asking(properties.Converges(to)), unit)
}
