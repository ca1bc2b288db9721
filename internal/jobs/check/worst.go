package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/ring"
)

// WorstCase is as in package fuzz.
type WorstCase struct {
	Unit                ring.Unit
	Expected, Low, High float64
	Exact               bool
	Runs, CutRuns       int
	Stalled             bool
	Numbering           core.Numbering
	Start               []engine.State
	Sample, Trap        *record.Document
	// Arrived is set if the sample ends in the predicate, and was not cut short.
	Arrived bool
}

// sampleSteps is the longest sample run.
const sampleSteps = 10_000

// Worst measures the program's Query, a Converges, in a session at one size.
func (s *Session) Worst(ctx context.Context, unit ring.Unit) (w WorstCase, err error) {
	if w.Unit, err = goal.ParseUnit(string(unit)); err != nil {
		return w, err
	}
	c, p, err := s.measured(ctx)
	if err != nil {
		return w, err
	}
	w.Numbering = p.Numbering
	sample, err := s.findWorst(ctx, newInquiry(c), p, s.Settings.proofLimits(), &w)
	if err != nil || sample == nil {
		return w, err
	}
	w.Start = sample.Start
	end := p.NewRing(ctx)
	end.Reset(sample.At(len(sample.Steps)))
	w.Arrived = end.Holds(p.Goals[0].To)
	w.Sample, err = document.WriteRun(ctx, s.compiler, s.Daemon, sample)
	return w, err
}

// findWorst fills in the figure, by exhaustion if that fits some limits. It returns
// a sample run, unless the figure is infinite.
func (s *Session) findWorst(ctx context.Context, q *inquiry, p *engine.Problem, limits proof.Limits, w *WorstCase) (sample *engine.Witness, err error) {
	if !s.Settings.SearchOnly {
		sample, err = s.solveWorst(ctx, q, p, limits, w)
	}
	if _, tooLarge := errors.AsType[*exact.TooLargeError](err); tooLarge || s.Settings.SearchOnly {
		sample, err = s.estimateWorst(ctx, q, p, w)
	}
	if err != nil || q.witness() == nil {
		return sample, err
	}
	w.Expected = math.Inf(1)
	w.Low = math.Inf(1)
	w.High = math.Inf(1)
	w.Exact = true
	result, err := s.concludeAlone(ctx, q)
	w.Trap = result.Counterexample
	return nil, err
}

// measured compiles the program's Query. No figure has a meaning if runs can leave
// the assumption, so that is checked first.
func (s *Session) measured(ctx context.Context) (*prove.Claim, *engine.Problem, error) {
	c, err := s.newClaim(s.Program.Query)
	if err == nil {
		err = s.admit(ctx, s.Sizes[0])
	}
	if err != nil {
		return nil, nil, err
	}
	if s.Program.Assume != nil {
		quick := *s
		quick.Settings.Time = 0
		quick.Settings.Shard = Shard{}
		closure := newInquiry(s.claims[0])
		if err := quick.proveAndSearch(ctx, []*inquiry{closure}, nil); err != nil {
			return nil, nil, err
		}
		if verdict, err := quick.verdictOn(ctx, closure); err != nil || verdict == Violated {
			return nil, nil, cmp.Or(err, core.Malformed("protocol %s: at N=%d a step can leave the assumption: check %s to see how",
				s.Program.Name, s.Sizes[0], closure.claim.Spec.Name))
		}
	}
	p, err := c.At(ctx, s.Sizes[0])
	return c, p, err
}

func (s *Session) solveWorst(ctx context.Context, q *inquiry, p *engine.Problem, limits proof.Limits, w *WorstCase) (*engine.Witness, error) {
	s.report(Progress{Stage: proving, Subject: q.claim.Spec.Name, Size: p.N})
	solved, err := exact.Worst(ctx, p, w.Unit, limits)
	if err != nil {
		return nil, err
	}
	w.Expected = (solved.Low + solved.High) / 2
	w.Low = solved.Low
	w.High = solved.High
	w.Exact = true
	q.hunt.Witness = solved.Trap
	if solved.Sample == nil {
		return nil, nil
	}
	return solved.Sample(ctx, s.Settings.Seed, sampleSteps)
}

func (s *Session) estimateWorst(ctx context.Context, q *inquiry, p *engine.Problem, w *WorstCase) (*engine.Witness, error) {
	s.report(Progress{Stage: searching, Subject: q.claim.Spec.Name, Size: p.N})
	q.hunt.Sizes = s.Sizes
	q.hunt.Smaller = s.unaskedSizes(ctx)
	plan := search.Plan{Seed: s.Settings.Seed, Cases: min(s.Settings.Cases, search.DefaultCases(p.N)), Effort: s.Settings.Effort}
	if err := (search.Scheduler{Plan: plan}).Run(ctx, &q.hunt); err != nil || q.witness() != nil {
		return nil, err
	}
	e, err := search.Slowest(ctx, p, w.Unit, plan)
	q.hunt.Witness = e.Trap
	if err != nil || e.Trap != nil {
		return nil, err
	}
	w.Expected = e.Mean
	w.Low = max(0, e.Mean-e.Margin)
	w.High = e.Mean + e.Margin
	w.Runs = e.Runs
	w.CutRuns = e.Cut
	w.Stalled = len(q.hunt.Stalls) > 0
	return search.NewRunner(ctx, p).RecordUntilReached(ctx, e.Case, sampleSteps)
}

// LeastProbability measures the program's Query, an Attracts, in a session at one size.
func (s *Session) LeastProbability(ctx context.Context, steps int) (float64, error) {
	if steps < 0 {
		return 0, fmt.Errorf("the number of steps, %d, is negative", steps)
	}
	c, p, err := s.measured(ctx)
	if err != nil {
		return 0, err
	}
	probability, start, err := exact.LeastProbability(ctx, p, steps, s.Settings.proofLimits())
	if _, tooLarge := errors.AsType[*exact.TooLargeError](err); tooLarge {
		return 0, fmt.Errorf("a ring of %d %w", p.N, err)
	}
	if err == nil && start == nil {
		return 0, fmt.Errorf("no configuration satisfies %s at N=%d", c.Spec.From.Name, p.N)
	}
	return probability, err
}
