// Package measure works out times: the worst case, the mean of random runs, and the
// least probability of arriving.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/ring"
)

// worstCase has its start in numbered states.
type worstCase = report.WorstCase[engine.State]

// sampleSteps is the longest sample run.
const sampleSteps = 10_000

// Worst measures the program's Query, a Converges, on a ring of n. The numbering is
// that of the start.
func Worst(ctx context.Context, suite check.Suite, unit ring.Unit, n int) (report.WorstCase[engine.State], core.Numbering, error) {
	var numbering core.Numbering
	w, err := check.DoAt(ctx, suite, n, func(ctx context.Context, s *check.Session) (w worstCase, err error) {
		if w.Unit, err = goal.ParseUnit(string(unit)); err != nil {
			return w, err
		}
		e, p, err := measured(ctx, s)
		if err != nil {
			return w, err
		}
		numbering = p.Numbering
		w = worstCase{Protocol: s.Program.Name, Daemon: s.DaemonName(), To: s.Program.Query.To.Name, Size: n, Unit: w.Unit}
		sample, err := findWorst(ctx, s, e, p, s.ProofLimits(), &w)
		if err != nil {
			return w, err
		}
		return w, illustrate(ctx, s, p, sample, &w)
	})
	if err != nil {
		return worstCase{}, core.Numbering{}, err
	}
	return w, numbering, nil
}

// illustrate adds the sample run, if there is one, and tells pictures what they show.
func illustrate(ctx context.Context, s *check.Session, p *engine.Problem, sample *engine.Witness, w *worstCase) error {
	captions := strings.Split(w.String(), "\n")
	if trap, err := report.Content(w.Trap); err == nil {
		trap.Captions = append(captions, fmt.Sprint("seed ", s.Seed))
	}
	if sample == nil {
		return nil
	}
	run, err := document.WriteRun(ctx, s.Compiler, s.Rules, sample)
	if err != nil {
		return err
	}
	w.Start = sample.Start
	w.Sample = report.NewTranscript(run)
	figure, err := report.Content(w.Sample)
	if err != nil {
		return err
	}
	start, strategy := "the worst start", "the worst strategy"
	if !w.Exact {
		start, strategy = "the slowest start found", "the slowest strategy found"
	}
	figure.Captions = append(captions, fmt.Sprintf("One run from %s, under %s, seed %d", start, strategy, s.Seed))
	figure.Moments = []render.Moment{{Kind: render.Start, Text: start}}
	end := p.NewRing(ctx)
	end.Reset(sample.At(len(sample.Steps)))
	if end.Holds(p.Goals[0].To) {
		text := fmt.Sprintf("reached %s after %s", w.To, words.Count(w.Sample.Steps, "step"))
		figure.Moments = append(figure.Moments, render.Moment{Kind: render.Recovery, Row: w.Sample.Steps, Text: text})
	}
	return nil
}

// findWorst fills in the figure, by exhaustion if that fits some limits. It returns
// a sample run, unless the figure is infinite.
func findWorst(ctx context.Context, s *check.Session, e *check.Evidence, p *engine.Problem, limits proof.Limits, w *worstCase) (sample *engine.Witness, err error) {
	if !s.SearchOnly {
		sample, err = solveWorst(ctx, s, e, p, limits, w)
	}
	if _, tooLarge := errors.AsType[*exact.TooLargeError](err); tooLarge || s.SearchOnly {
		sample, err = estimateWorst(ctx, s, e, p, w)
	}
	if err != nil || e.Witness == nil {
		return sample, err
	}
	w.Expected = math.Inf(1)
	w.Low = math.Inf(1)
	w.High = math.Inf(1)
	w.Exact = true
	result, err := s.Conclude(ctx, e)
	w.Trap = result.Counterexample
	return nil, err
}

// measured compiles the program's Query. No figure has a meaning if runs can leave
// the assumption, so that is checked first.
func measured(ctx context.Context, s *check.Session) (*check.Evidence, *engine.Problem, error) {
	n := s.Supported[0]
	claim, err := s.NewClaim(s.Program.Query)
	if err != nil {
		return nil, nil, err
	}
	if err := s.Admit(ctx, n); err != nil {
		return nil, nil, err
	}
	if s.Program.Assume != nil {
		closure := s.Claims[0]
		if verdict, err := s.Decide(ctx, closure); err != nil || verdict == report.Violated {
			return nil, nil, cmp.Or(err, core.Malformed("protocol %s: at N=%d a step can leave the assumption: check %s to see how",
				s.Program.Name, n, closure.Spec.Name))
		}
	}
	p, err := claim.At(ctx, n)
	return check.NewEvidence(claim), p, err
}

func solveWorst(ctx context.Context, s *check.Session, e *check.Evidence, p *engine.Problem, limits proof.Limits, w *worstCase) (*engine.Witness, error) {
	s.Tell(report.Progress{Stage: report.Proving, Subject: e.Claim.Spec.Name, Size: p.N})
	solved, err := exact.Worst(ctx, p, w.Unit, limits)
	if err != nil {
		return nil, err
	}
	w.Expected = (solved.Low + solved.High) / 2
	w.Low = solved.Low
	w.High = solved.High
	w.Exact = true
	e.Witness = solved.Trap
	if solved.Sample == nil {
		return nil, nil
	}
	return solved.Sample(ctx, s.Seed, sampleSteps)
}

func estimateWorst(ctx context.Context, s *check.Session, e *check.Evidence, p *engine.Problem, w *worstCase) (*engine.Witness, error) {
	s.Tell(report.Progress{Stage: report.Searching, Subject: e.Claim.Spec.Name, Size: p.N})
	e.Search.Sizes = s.Supported
	plan := search.Plan{Seed: s.Seed, Cases: min(s.Cases, search.DefaultCases(p.N)), Effort: s.Effort}
	err := search.Scheduler{Plan: plan}.Run(ctx, &e.Search)
	e.Witness = cmp.Or(e.Witness, e.Search.Witness)
	if err != nil || e.Witness != nil {
		return nil, err
	}
	slowest, err := search.Slowest(ctx, p, w.Unit, plan)
	e.Witness = slowest.Trap
	if err != nil || slowest.Trap != nil {
		return nil, err
	}
	w.Expected = slowest.Mean
	w.Low = max(0, slowest.Mean-slowest.Margin)
	w.High = slowest.Mean + slowest.Margin
	w.Runs = slowest.Runs
	w.CutRuns = slowest.Cut
	w.Stalled = len(e.Search.Stalls) > 0
	return search.NewRunner(ctx, p).RecordUntilReached(ctx, slowest.Case, sampleSteps)
}

// LeastProbability measures the program's Query, an Attracts, on a ring of n.
func LeastProbability(ctx context.Context, suite check.Suite, n, steps int) (float64, error) {
	if steps < 0 {
		return 0, fmt.Errorf("the number of steps, %d, is negative", steps)
	}
	return check.DoAt(ctx, suite, n, func(ctx context.Context, s *check.Session) (float64, error) {
		e, p, err := measured(ctx, s)
		if err != nil {
			return 0, err
		}
		probability, start, err := exact.LeastProbability(ctx, p, steps, s.ProofLimits())
		if _, tooLarge := errors.AsType[*exact.TooLargeError](err); tooLarge {
			return 0, fmt.Errorf("a ring of %d %w", p.N, err)
		}
		if err == nil && start == nil {
			return 0, fmt.Errorf("no configuration satisfies %s at N=%d", e.Claim.Spec.From.Name, p.N)
		}
		return probability, err
	})
}
