package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/shrink"
)

// Conclude turns the evidence on a property into its result. A witness is shrunk,
// confirmed and described; then the property is judged.
func (s *Session) Conclude(ctx context.Context, e *Evidence) (report.Result, error) {
	var described *record.Document
	if e.Witness != nil {
		doubt, err := s.shrink(ctx, e)
		if err != nil {
			return report.Result{}, err
		}
		if _, err := s.Confirm(ctx, e); err != nil {
			return report.Result{}, err
		}
		if described, err = s.describe(ctx, e, doubt); err != nil {
			return report.Result{}, err
		}
	}
	if e.Gaps.Unclosed {
		e.forgetProofs()
	}
	r := s.tally(e)
	r.Verdict, r.Reason = judge(s.grounds(e))
	if r.Verdict == report.Passed {
		r.WhyNotProved = s.whyNotProved(e)
	}
	if described != nil {
		r.Reason = described.Reason
		r.Counterexample = report.NewTranscript(described)
	}
	if s.keepsProofs && r.Verdict != report.Violated {
		err := s.attachProof(&r, e)
		return r, err
	}
	return r, nil
}

// concludeInTime is Conclude for a report. A witness that is too large to confirm soon
// after an interrupt becomes a gap.
func (s *Session) concludeInTime(ctx context.Context, e *Evidence) (report.Result, error) {
	r, err := s.Conclude(ctx, e)
	if !Interrupted(ctx, err) {
		return r, err
	}
	n := len(e.Witness.Start)
	e.Witness = nil
	e.confirmed = false
	e.Gaps.CutShort = true
	r, err = s.Conclude(ctx, e)
	r.Reason += fmt.Sprintf("; what looks like a counterexample at N=%d was not yet confirmed", n)
	return r, err
}

// shrink replaces the witness with the simplest that package shrink finds, on the
// session's own tables. doubt says what keeps it from being minimal, or is "".
func (s *Session) shrink(ctx context.Context, e *Evidence) (doubt string, _ error) {
	if e.Unshrunk != "" {
		return e.Unshrunk, nil
	}
	s.Tell(report.Progress{Stage: report.Shrinking, Subject: e.Claim.Spec.Name, Size: len(e.Witness.Start), Done: e.Search.Cases})
	task := shrink.Task{Claim: e.Claim, Options: shrink.Options{
		Sizes: s.unproved(e), Seed: s.Seed, Budget: e.ShrinkBudget, SearchOnly: s.SearchOnly,
	}}
	shrunk, err := task.Run(ctx, e.Witness)
	if err != nil {
		return "", err
	}
	maps.Copy(e.proofs, shrunk.Proofs)
	e.confirmed = e.confirmed && shrunk.Witness == e.Witness
	e.Witness = shrunk.Witness
	return shrunk.Open, nil
}

// Certificate is a counterexample that the checker has confirmed. The zero value
// stands for none.
type Certificate struct {
	Spec      *engine.Spec
	Numbering core.Numbering
	Numbered  engine.Certificate
}

// Confirm has the checker confirm the witness, unless it already has. It gives up soon
// after ctx ends.
func (s *Session) Confirm(ctx context.Context, e *Evidence) (Certificate, error) {
	if !e.confirmed {
		witness := e.Witness
		cx, err := watch.Finish(ctx, func(ctx context.Context) (engine.Certificate, error) { return e.Claim.Certify(ctx, witness) })
		if err != nil {
			return Certificate{}, err
		}
		e.certificate = cx
		e.confirmed = true
	}
	numbering, err := s.Compiler.Numbering(ctx, len(e.certificate.Start))
	return Certificate{e.Claim.Spec, numbering, e.certificate}, err
}

// accept has the checker confirm a certificate from outside, and returns it as evidence.
func (s *Session) accept(ctx context.Context, claim *prove.Claim, cx engine.Certificate) (*Evidence, error) {
	witness, err := watch.Finish(ctx, func(ctx context.Context) (*engine.Witness, error) {
		if err := claim.Confirm(ctx, cx); err != nil {
			return nil, err
		}
		return s.Compiler.Witness(ctx, cx)
	})
	if err != nil {
		return nil, err
	}
	e := NewEvidence(claim)
	e.Witness = witness
	e.certificate = cx
	e.confirmed = true
	return e, nil
}

// Accept has the checker confirm a counterexample in the user's own types, and returns
// it as evidence.
func (s *Session) Accept(ctx context.Context, claim *prove.Claim, cx erase.Counterexample) (*Evidence, error) {
	numbering, err := s.Compiler.Numbering(ctx, cx.N())
	if err != nil {
		return nil, err
	}
	numbered, err := cx.Encode(numbering)
	if err != nil {
		return nil, err
	}
	return s.accept(ctx, claim, numbered)
}

// describe writes the confirmed witness in the form that can be drawn and saved, and
// says among which sizes it is minimal.
func (s *Session) describe(ctx context.Context, e *Evidence, doubt string) (*record.Document, error) {
	claim, cx := e.Claim.Claim, e.certificate
	d, err := watch.Finish(ctx, func(ctx context.Context) (*record.Document, error) { return document.Write(ctx, claim, cx) })
	if err != nil {
		return nil, err
	}
	if e.Unshrunk == "" {
		smaller, err := s.Compiler.Supported(ctx, s.smaller.sizes)
		if err != nil {
			return nil, err
		}
		if len(smaller) > 0 {
			doubt = cmp.Or(s.smaller.doubt, doubt)
		}
		e.among = slices.Concat(smaller, s.Supported)
	}
	d.Sizes = sizes.Format(e.among)
	d.Minimal = doubt == ""
	d.Open = doubt
	return d, nil
}
