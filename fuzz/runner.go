package fuzz

import (
	"context"
	"iter"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/ring"
)

// Runner is a suite that keeps its compiled tables from case to case. It is how
// another library's generator drives ringcheck. It is safe for concurrent use.
type Runner[S comparable] struct {
	session  *check.Session
	protocol *ring.Protocol[S]
}

// Runner validates the suite and returns a runner for it.
func (s Suite[S]) Runner() (*Runner[S], error) {
	session, err := s.erased().open()
	if err != nil {
		return nil, err
	}
	return &Runner[S]{session, &s.Protocol}, nil
}

// open returns a session that outlasts the call.
func (e *erasedSuite) open() (*check.Session, error) {
	return within(context.Background(), e, func(_ context.Context, s *check.Session) (*check.Session, error) { return s, s.NeedProperties() })
}

// Try runs one case against every property. For many cases a [Runner] is faster.
//
//go:noinline
func (s Suite[S]) Try(c Case[S]) (Trial[S], error) {
	session, err := s.erased().openForOneCase(len(c.Start))
	if err != nil {
		return Trial[S]{}, err
	}
	return (&Runner[S]{session, &s.Protocol}).Try(c)
}

// oneCaseViews is the largest table worth filling for a single case.
const oneCaseViews = 1 << 12

func (e *erasedSuite) openForOneCase(n int) (*check.Session, error) {
	return watch.Run(context.Background(), func(ctx context.Context) (*check.Session, error) {
		s, err := check.OpenAt(ctx, e.program, e.settings, n, oneCaseViews)
		if err != nil {
			return nil, err
		}
		return s, s.NeedProperties()
	})
}

// Try runs one case against every property, with a bounded amount of work. Only
// a confirmed certificate counts as a violation: a run that is merely slow passes.
// The error is for a malformed protocol or case.
func (r *Runner[S]) Try(c Case[S]) (Trial[S], error) {
	run, err := try(r.session, c.erased(r.protocol))
	typed := Trial[S]{Steps: run.steps, protocol: *r.protocol, run: run}
	if cx := run.found; cx.Spec != nil {
		typed.Violated = cx.Spec.Name
		typed.Counterexample = erase.DecodeCertificate[S](cx.Numbering, cx.Numbered)
	}
	return typed, err
}

// trial is a Trial in numbered states.
type trial struct {
	numbering core.Numbering
	recorded  engine.Witness
	steps     []ring.Step
	found     check.Certificate
}

//go:noinline
func try(s *check.Session, c erasedCase) (trial, error) {
	return watch.Run(context.Background(), func(ctx context.Context) (trial, error) {
		numbered, err := c.number(ctx, s)
		if err != nil {
			return trial{}, err
		}
		recorded, steps, err := s.Record(ctx, numbered, c.steps)
		if err != nil {
			return trial{}, err
		}
		found, err := s.Try(ctx, numbered)
		return trial{numbered.Numbering, *recorded, steps, found}, err
	})
}

// Generate builds a case from any source of choices. choose must return a number in
// 0..n-1, and is called on the caller's goroutine. Any numbers make a legal case;
// zeros make the simplest, and a small change makes a small change to the run.
// A list of edits and picks comes last, and ends when "edit" is 0.
func (r *Runner[S]) Generate(choose func(label string, n int) int) (c Case[S], err error) {
	drawn, err := r.session.Draw(context.Background(), choose)
	if err == nil {
		c.take(drawn)
	}
	return c, err
}

// Simpler yields cases a little simpler than c, the boldest first, for libraries
// that shrink values rather than choices. Each is legal, and following them always
// comes to an end. A case that is not legal has none.
//
//go:noinline
func (r *Runner[S]) Simpler(c Case[S]) iter.Seq[Case[S]] {
	return func(yield func(Case[S]) bool) {
		eachSimpler(r.session, c.erased(r.protocol), func(numbered check.Case) bool {
			simpler := c
			simpler.take(numbered)
			return yield(simpler)
		})
	}
}

//go:noinline
func eachSimpler(s *check.Session, c erasedCase, yield func(check.Case) bool) {
	numbered, err := watch.Run(context.Background(), func(ctx context.Context) (check.Case, error) { return c.number(ctx, s) })
	if err == nil {
		s.Simpler(context.Background(), numbered)(yield)
	}
}
