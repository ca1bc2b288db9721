package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// ErrStale matches, under errors.Is, the errors that say why a sound
// counterexample no longer applies: a step is no longer legal, the variables
// changed, the suite no longer has the property.
var ErrStale = check.ErrStale

// Replay checks a counterexample against the suite as it is now, under the
// suite's daemon. It returns a Violated result, or an error that matches
// [ErrStale] if the counterexample no longer applies.
func (s Suite[S]) Replay(ctx context.Context, t *Transcript) (Result, error) {
	return s.erased().revisit(ctx, t, replay)
}

// Shrink minimizes a counterexample afresh, among the suite's Sizes or, without
// them, from 2 up to its own. Its errors are those of [Suite.Replay].
func (s Suite[S]) Shrink(ctx context.Context, t *Transcript) (Result, error) {
	return s.erased().revisit(ctx, t, reshrink)
}

// Certificate returns a counterexample in the protocol's own types, confirmed,
// with the claim that it refutes. Its errors are those of [Suite.Replay].
//
//go:noinline
func (s Suite[S]) Certificate(ctx context.Context, t *Transcript) (properties.Claim[S], properties.Counterexample[S], error) {
	e := s.erased()
	cx, err := e.certificate(ctx, t)
	if err != nil {
		return properties.Claim[S]{}, properties.Counterexample[S]{}, err
	}
	claim := properties.Claim[S]{Protocol: s.Protocol, Daemon: s.Daemon, Property: erase.Property[S](e.program, cx.Spec), Assume: s.Assume}
	return claim, erase.DecodeCertificate[S](cx.Numbering, cx.Numbered), nil
}

// Transcribe confirms a counterexample to a property of the suite's protocol, and
// returns it in the form that can be drawn and saved.
func (s Suite[S]) Transcribe(ctx context.Context, p properties.Property[S], cx properties.Counterexample[S]) (*Transcript, error) {
	return s.erased(p).transcribe(ctx, erase.CounterexampleOf(cx))
}

func (e *erasedSuite) transcribe(ctx context.Context, cx erase.Counterexample) (*Transcript, error) {
	return watch.Run(ctx, func(ctx context.Context) (*Transcript, error) {
		_, confirmed, err := check.OpenWith(ctx, e.program, e.settings, cx)
		if err != nil {
			return nil, err
		}
		d, err := confirmed.Write(ctx)
		if err != nil {
			return nil, err
		}
		d.Open = "it was not shrunk"
		return newTranscript(d), nil
	})
}

// cover gives a suite without sizes those up to a transcript's.
func (e *erasedSuite) cover(t *Transcript) {
	if len(e.settings.Sizes) == 0 && t != nil && t.document != nil {
		n := t.document.Size
		e.settings.Sizes = append(sizes.Range(2, max(check.DefaultLargest, min(n, sizes.MaxCount))), n)
	}
}

func (e *erasedSuite) certificate(ctx context.Context, t *Transcript) (check.Certificate, error) {
	e.cover(t)
	return within(ctx, e, func(ctx context.Context, s *check.Session) (check.Certificate, error) { return reread(ctx, s, t) })
}

// revision makes a result of a saved counterexample that still applies.
type revision func(ctx context.Context, s *check.Session, cx check.Certificate, saved *Transcript) (Result, error)

func (e *erasedSuite) revisit(ctx context.Context, t *Transcript, how revision) (Result, error) {
	e.cover(t)
	return within(ctx, e, func(ctx context.Context, s *check.Session) (Result, error) { return revisit(ctx, s, t, how) })
}

func revisit(ctx context.Context, s *check.Session, t *Transcript, how revision) (Result, error) {
	cx, err := reread(ctx, s, t)
	if err != nil {
		return Result{}, err
	}
	return how(ctx, s, cx, t)
}

// reread names the file in an error, unless the protocol is at fault.
func reread(ctx context.Context, s *check.Session, t *Transcript) (check.Certificate, error) {
	if t == nil || t.document == nil {
		return check.Certificate{}, errNoDocument
	}
	cx, err := s.Reread(ctx, t.document)
	if errors.Is(err, ErrStale) && s.BehavesAsIn(ctx, t.plan, t.Property) {
		err = fmt.Errorf("%w, %w", err, check.ErrSameBehaviour)
	}
	if err != nil && !errors.Is(err, ring.ErrMalformed) {
		err = fmt.Errorf("%s: %w", cmp.Or(t.File, "the transcript"), err)
	}
	return cx, err
}

func replay(ctx context.Context, s *check.Session, cx check.Certificate, saved *Transcript) (Result, error) {
	replayed, err := s.Replayed(ctx, cx, saved.document)
	if err != nil {
		return Result{}, err
	}
	r := newResult(s, replayed)
	r.Counterexample.File = saved.File
	r.Counterexample.replayed = true
	return r, nil
}

func reshrink(ctx context.Context, s *check.Session, cx check.Certificate, _ *Transcript) (Result, error) {
	shrunk, err := s.Shrink(ctx, cx, 0)
	if err != nil {
		return Result{}, err
	}
	return newResult(s, shrunk), nil
}
