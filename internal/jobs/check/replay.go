package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// ErrStale marks the errors that say why a sound counterexample no longer applies.
var ErrStale = errors.New("the counterexample no longer applies")

// Reread confirms a saved counterexample against the suite as it is now.
func (s *Session) Reread(ctx context.Context, d *record.Document) (none Certificate, _ error) {
	stale := func(why error) (Certificate, error) { return none, fmt.Errorf("%w: %w", ErrStale, why) }
	if d.Protocol != s.Program.Name {
		return none, fmt.Errorf(`"protocol" is %q, so it is another protocol's file: this suite checks %q`, d.Protocol, s.Program.Name)
	}
	if d.Kind == record.Run {
		return none, errors.New(`"kind" is "run": it is a sample run, not a counterexample`)
	}
	if _, err := daemon.Parse(d.Daemon); err != nil {
		return none, fmt.Errorf(`"daemon": %s`, err.Error()) // the file is at fault, not the protocol
	}
	c := s.claimNamed(d.Property)
	if c == nil {
		return stale(fmt.Errorf("the suite no longer has the property %s", d.Property))
	}
	supported, err := s.compiler.Supported(ctx, []int{d.Size})
	if err != nil {
		return none, err
	}
	if len(supported) == 0 {
		return stale(fmt.Errorf("the protocol no longer supports a ring of %d", d.Size))
	}
	numbering, err := s.compiler.Numbering(ctx, d.Size)
	if err != nil {
		return none, err
	}
	cx, err := document.Read(d, s.Program, numbering)
	if err == nil {
		err = confirmSoon(ctx, c, cx)
	}
	switch {
	case errors.Is(err, core.ErrMalformed), Interrupted(ctx, err):
		return none, err
	case err != nil:
		return none, d.BlameRounding(fmt.Errorf("%w: %w", ErrStale, err))
	}
	return Certificate{c.Spec, numbering, cx, c}, nil
}

// Replayed reports a certificate that Reread took from a document. It is drawn anew,
// since the protocol may have changed and still fail.
func (s *Session) Replayed(ctx context.Context, cx Certificate, saved *record.Document) (Result, error) {
	d, err := cx.Write(ctx)
	if err != nil {
		return Result{}, err
	}
	d.Sizes = saved.Sizes
	d.Open = saved.Open
	if saved.Minimal {
		d.Open = record.MinimalWhenSaved
	}
	return s.refuted(newInquiry(cx.claim), d), nil
}
