package fuzz

import (
	"context"
	"iter"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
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
	session, err := s.Erased().Open(engine.TableViews)
	if err != nil {
		return nil, err
	}
	return &Runner[S]{session, &s.Protocol}, nil
}

// Try runs one case against every property. For many cases a [Runner] is faster.
//
//go:noinline
func (s Suite[S]) Try(c Case[S]) (Trial[S], error) {
	erased := s.Erased()
	erased.Sizes = []int{len(c.Start)}
	session, err := erased.Open(oneCaseViews)
	if err != nil {
		return Trial[S]{}, err
	}
	return (&Runner[S]{session, &s.Protocol}).Try(c)
}

// oneCaseViews is the largest table worth filling for a single case.
const oneCaseViews = 1 << 12

// Try runs one case against every property, with a bounded amount of work. Only
// a confirmed certificate counts as a violation: a run that is merely slow passes.
// The error is for a malformed protocol or case.
func (r *Runner[S]) Try(c Case[S]) (Trial[S], error) {
	run, err := cases.Try(r.session, c.erased(r.protocol))
	typed := Trial[S]{Steps: run.Steps, protocol: *r.protocol, run: run}
	if cx := run.Found; cx.Spec != nil {
		typed.Violated = cx.Spec.Name
		typed.Counterexample = erase.DecodeCertificate[S](cx.Numbering, cx.Numbered)
	}
	return typed, err
}

// Generate builds a case from any source of choices. choose must return a number in
// 0..n-1, and is called on the caller's goroutine. Any numbers make a legal case;
// zeros make the simplest, and a small change makes a small change to the run.
// A list of edits and picks comes last, and ends when "edit" is 0.
func (r *Runner[S]) Generate(choose func(label string, n int) int) (c Case[S], err error) {
	drawn, err := cases.Draw(context.Background(), r.session, choose)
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
		cases.SimplerThan(r.session, c.erased(r.protocol))(func(numbered cases.Case) bool {
			simpler := c
			simpler.take(numbered)
			return yield(simpler)
		})
	}
}

// ReplaySaved does the first part of [Suite.Test], for a driver: it ends the test if
// a saved counterexample still applies, or is damaged. It also logs a warning for
// each field that Max leaves a single value.
func (r *Runner[S]) ReplaySaved(t testing.TB) {
	t.Helper()
	drive.ReplaySaved(t, r.session)
}

// Fail does the last part of [Suite.Test], for a driver: it minimizes, saves and
// draws the counterexample of a run that has one, and marks the test as failed.
func (r *Runner[S]) Fail(t testing.TB, run Trial[S]) {
	t.Helper()
	drive.Fail(t, r.session, run.Violated, erase.CounterexampleOf(run.Counterexample))
}
