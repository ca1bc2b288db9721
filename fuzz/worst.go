package fuzz

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// WorstCase is the expected time to a predicate, from the worst start
// and under the worst strategy.
type WorstCase[S comparable] struct {
	Protocol string
	Daemon   ring.Daemon
	// To names the predicate.
	To   string
	Size int
	// ExpectedSteps is Expected if the Unit is steps, and otherwise 0.
	ExpectedSteps float64
	// Exact is set if the ring was exhausted, or a trap was found. Then Low and
	// High enclose the true value, normally within 1e-6, and are equal for a
	// deterministic protocol.
	//
	// Otherwise Expected estimates only a lower bound: the mean of Runs runs
	// from the slowest start and strategy that the search found. Low and High are
	// its 95% confidence interval.
	Exact     bool
	Low, High float64
	Runs      int
	// CutRuns counts the Runs that were stopped before they arrived, which lowers the
	// estimate. Stalled is set if a run did not arrive even under a random strategy,
	// though no trap was found: the true figure may then be infinite.
	CutRuns int
	Stalled bool
	// Start is the worst start, and Sample a run from it under the worst strategy.
	Start  []S
	Sample *Transcript
	// Trap shows why the figure is infinite. Under a fair daemon it can be
	// infinite without one: the daemon must give in, but may take as long as it likes.
	Trap *Transcript
	// Expected is the figure, in Unit. It is +Inf if there is no bound.
	Expected float64
	Unit     ring.Unit
}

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
	w, numbering, start, err := s.erased(properties.Converges(to)).worst(ctx, unit, n)
	return withStart(&w, erase.Decode[S](numbering, start)), err
}

// figure is a WorstCase whose start does not matter. Its methods are compiled once.
type figure WorstCase[struct{}]

// withStart gives a worst case a start of another type.
//
//go:noinline
func withStart[S, T comparable](w *WorstCase[S], start []T) WorstCase[T] {
	return WorstCase[T]{
		Protocol: w.Protocol, Daemon: w.Daemon, To: w.To, Size: w.Size, ExpectedSteps: w.ExpectedSteps, Expected: w.Expected, Unit: w.Unit,
		Exact: w.Exact, Low: w.Low, High: w.High, Runs: w.Runs, CutRuns: w.CutRuns, Stalled: w.Stalled,
		Start: start, Sample: w.Sample, Trap: w.Trap,
	}
}

func (e *erasedSuite) worst(ctx context.Context, unit ring.Unit, n int) (w WorstCase[struct{}], _ core.Numbering, start []engine.State, _ error) {
	var daemon string
	found, err := withinAt(ctx, e, n, func(ctx context.Context, s *check.Session) (check.WorstCase, error) {
		daemon = s.Daemon.String()
		return s.Worst(ctx, unit)
	})
	if err != nil {
		return w, core.Numbering{}, nil, err
	}
	w = WorstCase[struct{}]{
		Protocol: e.program.Name, Daemon: ring.Daemon(daemon), To: e.program.Query.To.Name, Size: n, Expected: found.Expected, Unit: found.Unit,
		Exact: found.Exact, Low: found.Low, High: found.High, Runs: found.Runs, CutRuns: found.CutRuns, Stalled: found.Stalled,
		Sample: newTranscript(found.Sample), Trap: newTranscript(found.Trap),
	}
	if w.Unit == ring.Steps {
		w.ExpectedSteps = w.Expected
	}
	figure(w).annotate(e.settings.Seed, found.Arrived)
	return w, found.Numbering, found.Start, nil
}

// String says the figure and how far it can be trusted.
func (w WorstCase[S]) String() string { return figure(withStart(&w, []struct{}(nil))).text() }

// MarshalJSON writes an infinite figure as "infinite", and the start as numbers.
func (w WorstCase[S]) MarshalJSON() ([]byte, error) {
	return figure(withStart(&w, []struct{}(nil))).json()
}

// inUnit fills in what a program that knows only ExpectedSteps has left out.
func (w figure) inUnit() figure {
	if w.Unit == "" || w.Unit == ring.Steps {
		w.Unit = ring.Steps
		w.Expected = w.ExpectedSteps
	}
	return w
}

func (w figure) text() string {
	w = w.inUnit()
	subject := words.Plain(fmt.Sprintf("%s at N=%d, to %s under the %s daemon: ", w.Protocol, w.Size, w.To, w.Daemon))
	switch {
	case w.Trap != nil:
		return subject + "infinite: the daemon has a trap"
	case math.IsInf(w.Expected, 1):
		return subject + "infinite: it converges, but the daemon can delay that for as long as it likes"
	case !w.Exact:
		return subject + w.estimate()
	case w.Low == w.High:
		return subject + fmt.Sprintf("%s %s in the worst case", strconv.FormatFloat(w.Low, 'f', -1, 64), w.Unit)
	}
	return subject + fmt.Sprintf("%.7f ± %.1e expected %s in the worst case", w.Expected, (w.High-w.Low)/2, w.Unit)
}

func (w figure) estimate() string {
	margin, trust := "", "which were all equally long"
	if w.High > w.Expected {
		margin = fmt.Sprintf(" ± %.1f", max(0.1, w.High-w.Expected))
		trust = "with its 95% confidence interval"
	}
	text := fmt.Sprintf("at least %.1f%s expected %s\na lower bound, too large to exhaust: the mean of %d runs under the slowest strategy found, %s",
		w.Expected, margin, w.Unit, w.Runs, trust)
	if w.CutRuns > 0 {
		text += fmt.Sprintf("\n%d of them had not arrived when they were stopped, so the true figure may be far higher", w.CutRuns)
	}
	if w.Stalled {
		text += "\nINCONCLUSIVE: a run stalled even under a random strategy, and no trap was found, so it may be infinite: raise the effort, or lower the size"
	}
	return text
}

// cost is a time that JSON can carry even when it is infinite.
type cost float64

func (c cost) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(c), 1) {
		return json.Marshal("infinite")
	}
	return json.Marshal(float64(c))
}

func (w figure) json() ([]byte, error) {
	w = w.inUnit()
	var (
		start []record.State
		steps *cost
	)
	if w.Sample != nil && w.Sample.document != nil {
		start = w.Sample.document.Start.States
	}
	if w.Unit == ring.Steps {
		steps = new(cost(w.Expected))
	}
	return json.Marshal(struct {
		Protocol      string         `json:"protocol"`
		Daemon        ring.Daemon    `json:"daemon"`
		To            string         `json:"to"`
		Size          int            `json:"size"`
		Unit          ring.Unit      `json:"unit"`
		Expected      cost           `json:"expected"`
		ExpectedSteps *cost          `json:"expected_steps,omitempty"`
		Exact         bool           `json:"exact"`
		LowerBound    bool           `json:"lower_bound"`
		Low           cost           `json:"low"`
		High          cost           `json:"high"`
		Runs          int            `json:"runs,omitempty"`
		CutRuns       int            `json:"cut_runs,omitempty"`
		Stalled       bool           `json:"stalled,omitempty"`
		Start         []record.State `json:"start,omitempty"`
		Sample        *Transcript    `json:"sample,omitempty"`
		Trap          *Transcript    `json:"counterexample,omitempty"`
	}{
		w.Protocol, w.Daemon, w.To, w.Size, w.Unit, cost(w.Expected), steps, w.Exact, !w.Exact, cost(w.Low), cost(w.High),
		w.Runs, w.CutRuns, w.Stalled, start, w.Sample, w.Trap,
	})
}

// LeastProbability returns the least probability, over all starts in from and all
// strategies of the suite's daemon, that a ring of n reaches to within some steps:
// the local convergence of Beauquier, Gradinariu and Johnen (Definition 11). It
// works by exhaustion, and is an error if that does not fit or from is empty. The
// suite needs no properties.
func (s Suite[S]) LeastProbability(ctx context.Context, n int, from, to properties.Predicate[S], steps int) (float64, error) {
	return s.erased(properties.Attracts(from, to)).leastProbability(ctx, n, steps)
}

//go:noinline
func (e *erasedSuite) leastProbability(ctx context.Context, n, steps int) (float64, error) {
	return withinAt(ctx, e, n, func(ctx context.Context, s *check.Session) (float64, error) { return s.LeastProbability(ctx, steps) })
}
