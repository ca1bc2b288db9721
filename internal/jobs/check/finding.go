package check

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
)

// Finding is a violation that the checker has yet to confirm. The zero value stands
// for none.
type Finding struct {
	claim   *prove.Claim
	witness *engine.Witness
}

// Found reports whether there is a violation.
func (f Finding) Found() bool { return f.witness != nil }

// Property names the property that is violated, or is "".
func (f Finding) Property() string {
	if !f.Found() {
		return ""
	}
	return f.claim.Spec.Name
}

// Conclude minimizes a finding within a budget, 0 for the default, and confirms it.
func (s *Session) Conclude(ctx context.Context, f Finding, budget int) (Result, error) {
	q := newInquiry(f.claim)
	q.hunt.Witness = f.witness
	return s.conclude(ctx, q, Gaps{}, budget)
}

// ConcludeAsFound confirms a finding that there was no time to shrink.
func (s *Session) ConcludeAsFound(ctx context.Context, f Finding) (Result, error) {
	cx, err := s.certify(ctx, f.claim, f.witness)
	if err != nil {
		return Result{}, err
	}
	d, err := cx.Write(ctx)
	if err != nil {
		return Result{}, err
	}
	d.Open = "there was no time to shrink it"
	return s.refuted(newInquiry(f.claim), d), nil
}
