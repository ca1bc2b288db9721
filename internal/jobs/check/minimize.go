package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
)

// Shrunk is a confirmed counterexample, and what is known about smaller ones.
type Shrunk struct {
	Certificate
	// Open says what keeps it from being minimal.
	Open   string
	Proved []int
}

// Minimize shrinks a counterexample to a program's Query. The default sizes are 2
// up to its own.
func Minimize(ctx context.Context, p *engine.Program, settings Settings, cx erase.Counterexample, budget int) (Shrunk, error) {
	if budget < 0 {
		return Shrunk{}, fmt.Errorf("the budget, %d, is negative", budget)
	}
	allowed, err := sizes.Clean(settings.Sizes)
	if err != nil {
		return Shrunk{}, err
	}
	if len(allowed) == 0 {
		allowed = sizes.Range(2, cx.N())
	}
	s, given, err := OpenWith(ctx, p, settings, cx)
	if err != nil {
		return Shrunk{}, fmt.Errorf("cannot shrink what is not a counterexample: %w", err)
	}
	s.Sizes, err = s.compiler.Supported(ctx, slices.DeleteFunc(allowed, func(n int) bool { return n >= cx.N() }))
	if err != nil {
		return Shrunk{}, err
	}
	q, err := s.inquiryFrom(ctx, given)
	if err != nil {
		return Shrunk{}, err
	}
	small, err := s.shrink(ctx, q, budget)
	if err != nil {
		return Shrunk{}, err
	}
	shrunk := Shrunk{Certificate: given, Open: small.Open}
	if proved := s.tally(q).Proved; len(proved) > 0 {
		shrunk.Proved = proved
	}
	if small.Witness != q.witness() { // confirming a large trap again is slow
		shrunk.Certificate, err = s.certify(ctx, q.claim, small.Witness)
	}
	return shrunk, err
}

// Shrink minimizes a certificate within a budget, 0 for the default, and reports it.
func (s *Session) Shrink(ctx context.Context, cx Certificate, budget int) (Result, error) {
	q, err := s.inquiryFrom(ctx, cx)
	if err != nil {
		return Result{}, err
	}
	return s.conclude(ctx, q, Gaps{}, budget)
}
