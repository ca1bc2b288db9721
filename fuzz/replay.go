package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/internal/transcript"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// ErrStale matches, under errors.Is, the errors that say why a sound
// counterexample no longer applies: a step is no longer legal, the variables
// changed, the suite no longer has the property.
var ErrStale = errors.New("the counterexample no longer applies")

// Replay checks a counterexample against the suite as it is now, under the
// suite's daemon. It returns a Violated result, or an error that matches
// [ErrStale] if the counterexample no longer applies.
func (s Suite[S]) Replay(ctx context.Context, t *Transcript) (Result, error) {
	return within(ctx, s.covering(t), func(ctx context.Context, s *session[S]) (Result, error) { return s.replay(ctx, t) })
}

// Shrink minimizes a counterexample afresh, among the suite's Sizes or, without
// them, from 2 up to its own. Its errors are those of [Suite.Replay].
func (s Suite[S]) Shrink(ctx context.Context, t *Transcript) (Result, error) {
	return within(ctx, s.covering(t), func(ctx context.Context, s *session[S]) (Result, error) { return s.reshrink(ctx, t) })
}

// Certificate returns a counterexample in the protocol's own types, confirmed,
// with the claim that it refutes. Its errors are those of [Suite.Replay].
func (s Suite[S]) Certificate(ctx context.Context, t *Transcript) (properties.Claim[S], properties.Counterexample[S], error) {
	c, err := within(ctx, s.covering(t), func(ctx context.Context, s *session[S]) (certificate[S], error) { return s.certificate(ctx, t) })
	if err != nil {
		return properties.Claim[S]{}, c.Counterexample, err
	}
	return s.publicClaim(c.claim.Spec), c.Counterexample, nil
}

// Transcribe confirms a counterexample to a property of the suite's protocol, and
// returns it in the form that can be drawn and saved.
func (s Suite[S]) Transcribe(ctx context.Context, p properties.Property[S], cx properties.Counterexample[S]) (*Transcript, error) {
	return within(ctx, s.at(len(cx.Start)), func(ctx context.Context, s *session[S]) (*Transcript, error) {
		claim, err := s.compiler.Claim(s.Daemon, p)
		if err != nil {
			return nil, err
		}
		if err := claim.Watched(ctx, len(cx.Start)).Confirm(cx); err != nil {
			return nil, err
		}
		d, err := transcript.Write(ctx, claim, s.specs, cx)
		if err != nil {
			return nil, err
		}
		d.Open = "it was not shrunk"
		return newTranscript(d), nil
	})
}

// covering gives a suite without sizes those up to a transcript's.
func (s Suite[S]) covering(t *Transcript) Suite[S] {
	if len(s.Sizes) == 0 && t != nil && t.document != nil {
		n := t.document.Size
		s.Sizes = append(sizes.Range(2, max(defaultLargest, min(n, sizes.MaxCount))), n)
	}
	return s
}

func (s Suite[S]) publicClaim(spec core.Spec[S]) properties.Claim[S] {
	return properties.Claim[S]{Protocol: s.Protocol, Daemon: s.Daemon, Property: properties.Property[S](core.NewProperty(spec))}
}

// certificate is a confirmed counterexample with its claim.
type certificate[S comparable] struct {
	properties.Counterexample[S]
	claim *engine.Claim[S]
}

func (s *session[S]) certificate(ctx context.Context, t *Transcript) (c certificate[S], err error) {
	if t == nil || t.document == nil {
		return c, errNoDocument
	}
	d, name := t.document, cmp.Or(t.File, "the transcript")
	stale := func(why error) error { return fmt.Errorf("%s: %w: %w", name, ErrStale, why) }
	if d.Protocol != s.Protocol.Name {
		return c, fmt.Errorf(`%s: "protocol" is %q, so it is another protocol's file: this suite checks %q`, name, d.Protocol, s.Protocol.Name)
	}
	if Kind(d.Kind) == Sample {
		return c, fmt.Errorf(`%s: "kind" is "run": it is a sample run, not a counterexample`, name)
	}
	if _, err := core.ParseDaemon(d.Daemon); err != nil {
		return c, fmt.Errorf(`%s: "daemon": %s`, name, err.Error())
	}
	at := s.indexOf(d.Property)
	if at < 0 {
		return c, stale(fmt.Errorf("the suite no longer has the property %s", d.Property))
	}
	c.claim = s.claims[at]
	if supported, err := s.compiler.Supported(ctx, []int{d.Size}); err != nil {
		return c, err
	} else if len(supported) == 0 {
		return c, stale(fmt.Errorf("the protocol no longer supports a ring of %d", d.Size))
	}
	domain, err := s.compiler.Domain(ctx, d.Size)
	if err != nil {
		return c, err
	}
	if c.Counterexample, err = transcript.Read(d, s.Protocol, domain); err == nil {
		err = c.claim.Watched(ctx, d.Size).Confirm(c.Counterexample)
	}
	if err == nil || errors.Is(err, ring.ErrMalformed) {
		return c, err
	}
	return c, stale(err)
}

func (s *session[S]) replay(ctx context.Context, t *Transcript) (Result, error) {
	c, err := s.certificate(ctx, t)
	if err != nil {
		return Result{}, err
	}
	// It is drawn anew, since the protocol may have changed and still fail.
	d, err := transcript.Write(ctx, c.claim, s.specs, c.Counterexample)
	if err != nil {
		return Result{}, err
	}
	if d.Sizes, d.Open = t.document.Sizes, t.document.Open; t.document.Minimal {
		d.Open = record.MinimalWhenSaved
	}
	r := s.tally(s.newInquiry(c.claim))
	r.refute(d)
	r.Counterexample.File, r.Counterexample.replayed = t.File, true
	return r, nil
}

func (s *session[S]) reshrink(ctx context.Context, t *Transcript) (Result, error) {
	c, err := s.certificate(ctx, t)
	if err != nil {
		return Result{}, err
	}
	return s.violation(ctx, s.newInquiry(c.claim), c.Counterexample, 0)
}
