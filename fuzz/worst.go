package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/exact"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/render"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// WorstCase is the expected number of steps to a predicate, from the worst start
// and under the worst strategy.
type WorstCase[S comparable] struct {
	Protocol string
	Daemon   ring.Daemon
	// To names the predicate.
	To   string
	Size int
	// ExpectedSteps is the figure. It is +Inf if there is no bound.
	ExpectedSteps float64
	// Exact is set if the ring was exhausted, or a trap was found. Then Low and
	// High enclose the true value, normally within 1e-6, and are equal for a
	// deterministic protocol.
	//
	// Otherwise ExpectedSteps estimates only a lower bound: the mean of Runs runs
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
	// Trap shows why the figure is infinite. Under the weakly fair daemon it can be
	// infinite without one: the daemon must give in, but may take as long as it likes.
	Trap *Transcript
}

// sampleSteps is the longest sample run.
const sampleSteps = 10_000

// Worst returns the worst-case expected steps to a predicate on a ring of n,
// under the suite's daemon. A test can assert on it, so that a change which
// slows stabilization fails. The suite needs no properties.
func (s Suite[S]) Worst(ctx context.Context, n int, to properties.Predicate[S]) (WorstCase[S], error) {
	declared := s.Sizes
	return within(ctx, s.at(n), func(ctx context.Context, s *session[S]) (w WorstCase[S], _ error) {
		w = WorstCase[S]{Protocol: s.Protocol.Name, Daemon: ring.Daemon(s.daemon.String()), To: to.Name(), Size: n}
		claim, err := s.compiler.Claim(s.Daemon, properties.Converges(to))
		if err != nil {
			return w, err
		}
		p, err := claim.At(ctx, n)
		if err != nil {
			return w, err
		}
		q := s.newInquiry(claim)
		var sample *engine.Witness
		if !s.SearchOnly {
			sample, err = s.solveWorst(ctx, q, p, &w)
		}
		if tooLarge := new(*exact.TooLargeError); s.SearchOnly || errors.As(err, tooLarge) {
			sample, err = s.estimateWorst(ctx, q, p, &w)
		}
		switch {
		case err != nil:
		case q.Witness != nil:
			w.ExpectedSteps, w.Low, w.High, w.Exact = math.Inf(1), math.Inf(1), math.Inf(1), true
			var result Result
			result, err = s.concludeAlone(ctx, q, declared)
			w.Trap = result.Counterexample
		case sample != nil:
			w.Start = engine.Decode(core.Domain[S]{Variables: p.Variables, States: p.States}, sample.Start)
			w.Sample, err = s.transcribeRun(ctx, slices.Concat([]core.Spec[S]{claim.Spec}, s.specs), sample)
		}
		return w, err
	})
}

func (s *session[S]) solveWorst(ctx context.Context, q *inquiry[S], p *engine.Problem, w *WorstCase[S]) (*engine.Witness, error) {
	s.report(Progress{Stage: Proving, Subject: q.claim.Spec.Name, Size: p.N})
	solved, err := exact.Worst(ctx, p, s.limits())
	if err != nil {
		return nil, err
	}
	w.ExpectedSteps, w.Low, w.High, w.Exact = (solved.Low+solved.High)/2, solved.Low, solved.High, true
	if q.Witness = solved.Trap; solved.Sample == nil {
		return nil, nil
	}
	return solved.Sample(ctx, s.Seed, sampleSteps)
}

func (s *session[S]) estimateWorst(ctx context.Context, q *inquiry[S], p *engine.Problem, w *WorstCase[S]) (*engine.Witness, error) {
	s.report(Progress{Stage: Searching, Subject: q.claim.Spec.Name, Size: p.N})
	q.Sizes = s.sizes
	plan := search.Plan{Seed: s.Seed, Cases: min(s.cases(), search.DefaultCases(p.N)), Effort: s.Effort}
	if err := (search.Sweep{Plan: plan}).Run(ctx, &q.Hunt); err != nil || q.Witness != nil {
		return nil, err
	}
	e, err := search.Slowest(ctx, p, s.Seed)
	if err != nil {
		return nil, err
	}
	w.ExpectedSteps, w.Low, w.High, w.Runs = e.Mean, max(0, e.Mean-e.Margin), e.Mean+e.Margin, e.Runs
	w.CutRuns, w.Stalled = e.Cut, len(q.Stalls) > 0
	return search.NewRunner(ctx, p).RecordUntilReached(e.Case, sampleSteps)
}

// String says the figure and how far it can be trusted.
func (w WorstCase[S]) String() string {
	subject := render.Plain(fmt.Sprintf("%s at N=%d, to %s under the %s daemon: ", w.Protocol, w.Size, w.To, w.Daemon))
	switch {
	case w.Trap != nil:
		return subject + "infinite: the daemon has a trap"
	case math.IsInf(w.ExpectedSteps, 1):
		return subject + "infinite: it converges, but the daemon can delay that for as long as it likes"
	case !w.Exact:
		return subject + w.estimate()
	case w.Low == w.High:
		return subject + strconv.FormatFloat(w.Low, 'f', -1, 64) + " steps in the worst case"
	}
	return subject + fmt.Sprintf("%.7f ± %.1e expected steps in the worst case", w.ExpectedSteps, (w.High-w.Low)/2)
}

func (w WorstCase[S]) estimate() string {
	margin, trust := "", "which were all equally long"
	if w.High > w.ExpectedSteps {
		margin, trust = fmt.Sprintf(" ± %.1f", max(0.1, w.High-w.ExpectedSteps)), "with its 95% confidence interval"
	}
	text := fmt.Sprintf("at least %.1f%s expected steps\na lower bound, too large to exhaust: the mean of %d runs under the slowest strategy found, %s",
		w.ExpectedSteps, margin, w.Runs, trust)
	if w.CutRuns > 0 {
		text += fmt.Sprintf("\n%d of them had not arrived when they were stopped, so the true figure may be far higher", w.CutRuns)
	}
	if w.Stalled {
		text += "\nINCONCLUSIVE: a run stalled even under a random strategy, and no trap was found, so it may be infinite: raise the effort, or lower the size"
	}
	return text
}

// steps is a number of steps that JSON can carry even when it is infinite.
type steps float64

func (s steps) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(s), 1) {
		return json.Marshal("infinite")
	}
	return json.Marshal(float64(s))
}

// MarshalJSON writes an infinite figure as "infinite", and the start as numbers.
func (w WorstCase[S]) MarshalJSON() ([]byte, error) {
	var start []record.State
	if w.Sample != nil && w.Sample.document != nil {
		start = w.Sample.document.Start.States
	}
	return json.Marshal(struct {
		Protocol      string         `json:"protocol"`
		Daemon        ring.Daemon    `json:"daemon"`
		To            string         `json:"to"`
		Size          int            `json:"size"`
		ExpectedSteps steps          `json:"expected_steps"`
		Exact         bool           `json:"exact"`
		LowerBound    bool           `json:"lower_bound"`
		Low           steps          `json:"low"`
		High          steps          `json:"high"`
		Runs          int            `json:"runs,omitempty"`
		CutRuns       int            `json:"cut_runs,omitempty"`
		Stalled       bool           `json:"stalled,omitempty"`
		Start         []record.State `json:"start,omitempty"`
		Sample        *Transcript    `json:"sample,omitempty"`
		Trap          *Transcript    `json:"counterexample,omitempty"`
	}{
		w.Protocol, w.Daemon, w.To, w.Size, steps(w.ExpectedSteps), w.Exact, !w.Exact, steps(w.Low), steps(w.High),
		w.Runs, w.CutRuns, w.Stalled, start, w.Sample, w.Trap,
	})
}

// LeastProbability returns the least probability, over all starts in from and all
// strategies of the suite's daemon, that a ring of n reaches to within some steps:
// the local convergence of Beauquier, Gradinariu and Johnen (Definition 11). It
// works by exhaustion, and is an error if that does not fit or from is empty. The
// suite needs no properties.
func (s Suite[S]) LeastProbability(ctx context.Context, n int, from, to properties.Predicate[S], steps int) (float64, error) {
	return within(ctx, s.at(n), func(ctx context.Context, s *session[S]) (float64, error) {
		if steps < 0 {
			return 0, fmt.Errorf("the number of steps, %d, is negative", steps)
		}
		p, err := s.compiler.Problem(ctx, n, s.daemon, engine.SpecOf(properties.Attracts(from, to)))
		if err != nil {
			return 0, err
		}
		probability, start, err := exact.LeastProbability(ctx, p, steps, s.limits())
		switch tooLarge := new(*exact.TooLargeError); {
		case errors.As(err, tooLarge):
			return 0, fmt.Errorf("a ring of %d %w", n, err)
		case err == nil && start == nil:
			return 0, fmt.Errorf("no configuration satisfies %s at N=%d", from.Name(), n)
		}
		return probability, err
	})
}
