package fuzz

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
)

// ErrStale matches, under errors.Is, the errors that say why a sound
// counterexample no longer applies: a step is no longer legal, the variables
// changed, the suite no longer has the property.
var ErrStale = check.ErrStale

// Replay checks a counterexample against the suite as it is now, under the
// suite's daemon. It returns a Violated result, or an error that matches
// [ErrStale] if the counterexample no longer applies.
func (s Suite[S]) Replay(ctx context.Context, t *Transcript) (Result, error) {
	return s.Erased().Replay(ctx, t)
}

// Shrink minimizes a counterexample afresh, among the suite's Sizes or, without
// them, from 2 up to its own. Its errors are those of [Suite.Replay].
func (s Suite[S]) Shrink(ctx context.Context, t *Transcript) (Result, error) {
	return s.Erased().Shrink(ctx, t)
}

// Certificate returns a counterexample in the protocol's own types, confirmed,
// with the claim that it refutes. Its errors are those of [Suite.Replay].
//
//go:noinline
func (s Suite[S]) Certificate(ctx context.Context, t *Transcript) (properties.Claim[S], properties.Counterexample[S], error) {
	erased := s.Erased()
	cx, err := erased.Certificate(ctx, t)
	if err != nil {
		return properties.Claim[S]{}, properties.Counterexample[S]{}, err
	}
	claim := properties.Claim[S]{Protocol: s.Protocol, Daemon: s.Daemon, Property: erase.Property[S](erased.Program, cx.Spec), Assume: s.Assume}
	return claim, erase.DecodeCertificate[S](cx.Numbering, cx.Numbered), nil
}

// Transcribe confirms a counterexample to a property of the suite's protocol, and
// returns it in the form that can be drawn and saved.
func (s Suite[S]) Transcribe(ctx context.Context, p properties.Property[S], cx properties.Counterexample[S]) (*Transcript, error) {
	return s.asking(p).Transcribe(ctx, erase.CounterexampleOf(cx))
}
