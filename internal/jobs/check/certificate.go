package check

import (
	"context"
	"errors"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
)

// Certificate is a counterexample that the checker has confirmed. The zero value
// stands for none.
type Certificate struct {
	Spec      *engine.Spec
	Numbering core.Numbering
	Numbered  engine.Certificate

	claim *prove.Claim
}

func (s *Session) certificate(ctx context.Context, c *prove.Claim, cx engine.Certificate) (Certificate, error) {
	numbering, err := s.compiler.Numbering(ctx, len(cx.Start))
	return Certificate{c.Spec, numbering, cx, c}, err
}

func (s *Session) certify(ctx context.Context, c *prove.Claim, w *engine.Witness) (Certificate, error) {
	cx, err := watch.Finish(ctx, func(ctx context.Context) (engine.Certificate, error) { return c.Certify(ctx, w) })
	if err != nil {
		return Certificate{}, err
	}
	return s.certificate(ctx, c, cx)
}

// inquiryFrom returns an inquiry whose witness is a certificate.
func (s *Session) inquiryFrom(ctx context.Context, cx Certificate) (q *inquiry, err error) {
	q = newInquiry(cx.claim)
	q.hunt.Witness, err = s.compiler.Witness(ctx, cx.Numbered)
	return q, err
}

// OpenWith opens a session at the size of the user's own counterexample to a
// program's Query, and confirms that.
func OpenWith(ctx context.Context, p *engine.Program, settings Settings, cx erase.Counterexample) (*Session, Certificate, error) {
	s, err := OpenAt(ctx, p, settings, cx.N(), engine.TableViews)
	if err != nil {
		return nil, Certificate{}, err
	}
	c, err := s.newClaim(p.Query)
	if err != nil {
		return nil, Certificate{}, err
	}
	confirmed, err := s.confirm(ctx, c, cx)
	return s, confirmed, err
}

// Confirm confirms the user's own counterexample to the property with a name.
func (s *Session) Confirm(ctx context.Context, property string, cx erase.Counterexample) (Certificate, error) {
	c := s.claimNamed(property)
	if c == nil {
		return Certificate{}, errors.New("the run violates none of the suite's properties")
	}
	return s.confirm(ctx, c, cx)
}

func (s *Session) confirm(ctx context.Context, c *prove.Claim, cx erase.Counterexample) (Certificate, error) {
	numbering, err := s.compiler.Numbering(ctx, cx.N())
	if err != nil {
		return Certificate{}, err
	}
	numbered, err := cx.Encode(numbering)
	if err == nil {
		err = confirmSoon(ctx, c, numbered)
	}
	if err != nil {
		return Certificate{}, err
	}
	return Certificate{c.Spec, numbering, numbered, c}, nil
}

// Write returns a certificate as it is, in the form that can be drawn and saved.
func (cx Certificate) Write(ctx context.Context) (*record.Document, error) {
	return watch.Finish(ctx, func(ctx context.Context) (*record.Document, error) {
		return document.Write(ctx, cx.claim.Claim, cx.Numbered)
	})
}

// confirm is Confirm, but gives up soon after ctx ends.
func confirmSoon(ctx context.Context, c *prove.Claim, cx engine.Certificate) error {
	_, err := watch.Finish(ctx, func(ctx context.Context) (none struct{}, _ error) { return none, c.Confirm(ctx, cx) })
	return err
}
