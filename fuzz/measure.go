package fuzz

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/jobs/measure"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Times asks how long a suite's protocol takes to reach a predicate, under the suite's
// daemon and inside its assumption. The suite needs no properties.
type Times[S comparable] struct {
	Suite Suite[S]
	// To is the predicate to reach.
	To properties.Predicate[S]
	// From, if set, holds at every start. Only what the starts can reach is explored, so a few
	// of them go far past the rings that can be exhausted. Counts and All are solved for; a
	// Where must be tried on every configuration that they allow.
	From properties.Predicate[S]
	// Faults adds every start that differs from one in From at up to so many processes. If
	// From is not set, the faults strike a configuration in To.
	Faults int
	// Unit is steps unless set.
	Unit ring.Unit
}

//go:noinline
func (t Times[S]) question() measure.Question {
	asked := []properties.Property[S]{properties.Converges(t.To), properties.Closed(t.To)}
	if core.Predicate[S](t.From).Optional() != nil {
		asked = append(asked, properties.Attracts(t.From, t.To))
	} else if t.Faults != 0 {
		asked = append(asked, properties.Attracts(t.To, t.To))
	}
	return measure.Question{Suite: t.Suite.asking(asked...), Unit: t.Unit, Faults: t.Faults}
}

// Worst returns the worst case on a ring of n. A test can assert on its High, so that a
// change which slows the protocol fails. An empty set of starts is an error.
func (t Times[S]) Worst(ctx context.Context, n int) (WorstCase[S], error) {
	return t.worst(ctx, n, false)
}

// WorstWithStrategy is [Times.Worst], and lists the worst strategy too. It is an error if the
// ring is too large to exhaust, or the strategy reaches more than 250,000 configurations.
func (t Times[S]) WorstWithStrategy(ctx context.Context, n int) (WorstCase[S], error) {
	return t.worst(ctx, n, true)
}

//go:noinline
func (t Times[S]) worst(ctx context.Context, n int, strategy bool) (WorstCase[S], error) {
	w, numbering, err := measure.Worst(ctx, t.question(), n, strategy)
	return WorstCase[S]{
		Protocol: w.Protocol, Daemon: w.Daemon, To: w.To, From: w.From, Faults: w.Faults, Size: w.Size,
		Expected: w.Expected, Unit: w.Unit, Exact: w.Exact, Low: w.Low, High: w.High,
		Runs: w.Runs, CutRuns: w.CutRuns, Stalled: w.Stalled, ForGood: w.ForGood, Closed: w.Closed,
		Start: erase.Decode[S](numbering, w.Start), Sample: w.Sample, SampleTime: w.SampleTime, SampleArrived: w.SampleArrived,
		Strategy: (*WorstStrategy[S])(w.Strategy), Trap: w.Trap,
	}, err
}

// Measure returns the times at each of the suite's sizes: in the worst case, and over Cases
// random runs, by default 1,000. Exhaustion gets about a second for each size, times Effort.
// The suite's Time and Shard do not apply.
//
// A size that does not converge is a row with a Trap, not an error. The rows that were
// finished come back even with an error, or if ctx ends.
func (t Times[S]) Measure(ctx context.Context) (Measurement, error) {
	return measure.Sizes(ctx, t.question())
}

// Within returns the least probability, over all starts and all strategies, that a ring of n
// arrives within each number of steps from first to last: the local convergence of Beauquier,
// Gradinariu and Johnen (Definition 11). It works by exhaustion, and is an error if that does
// not fit or there is no start.
func (t Times[S]) Within(ctx context.Context, n, first, last int) (Probabilities, error) {
	return measure.Within(ctx, t.question(), n, first, last)
}

// Worst is [Times.Worst] in steps, from every start.
func (s Suite[S]) Worst(ctx context.Context, n int, to properties.Predicate[S]) (WorstCase[S], error) {
	return s.WorstIn(ctx, ring.Steps, n, to)
}

// WorstIn is [Times.Worst] from every start.
func (s Suite[S]) WorstIn(ctx context.Context, unit ring.Unit, n int, to properties.Predicate[S]) (WorstCase[S], error) {
	return Times[S]{Suite: s, To: to, Unit: unit}.Worst(ctx, n)
}

// Measure is [Times.Measure] from every start.
func (s Suite[S]) Measure(ctx context.Context, unit ring.Unit, to properties.Predicate[S]) (Measurement, error) {
	return Times[S]{Suite: s, To: to, Unit: unit}.Measure(ctx)
}

// LeastProbability is [Times.Within] for one number of steps.
func (s Suite[S]) LeastProbability(ctx context.Context, n int, from, to properties.Predicate[S], steps int) (float64, error) {
	from = properties.Predicate[S](core.NewPredicate(core.Predicate[S](from).Formula())) // the zero value is an error here
	p, err := Times[S]{Suite: s, To: to, From: from}.Within(ctx, n, steps, steps)
	if err != nil {
		return 0, err
	}
	return p.Rows[0].Least, nil
}
