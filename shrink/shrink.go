// Package shrink turns any counterexample into a minimal one, with no code from
// the user. Suites do this for you; call [Minimize] for one from elsewhere.
//
// Counterexamples are ordered by ring size, then traces before traps, then by
// nodes, steps, moves and the start. Failure is not monotone in the size, so
// smaller sizes are searched afresh, from the smallest up.
package shrink

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
)

// Options tunes [Minimize]. The zero value suits most uses.
type Options struct {
	// Sizes are the ring sizes that may be used, where the protocol supports
	// them. The default is 2 up to the counterexample's.
	Sizes []int
	// Seed decides the cases with which smaller sizes are searched.
	Seed uint64
	// Budget is the work allowed in all, in moves or their equivalent. The
	// default, 2²⁸, is some seconds.
	Budget int
	// SearchOnly turns the provers off, so no smaller size can be proved clean.
	SearchOnly bool
}

// Result is a confirmed counterexample, and what is known about smaller ones.
type Result[S comparable] struct {
	Counterexample properties.Counterexample[S]
	// Minimal promises that every smaller size allowed is proved clean and, for a
	// trace, that none at this size has fewer steps. The rest is best effort.
	Minimal bool
	// Open says what keeps Minimal false.
	Open string
	// Proved lists the smaller sizes that were proved clean.
	Proved []int
}

// Minimize returns the simplest counterexample to the claim that it can find,
// starting from cx, which the checker must accept. The result depends only on
// the arguments. If ctx ends first, Minimize returns the best so far, not
// Minimal, and no error.
func Minimize[S comparable](ctx context.Context, claim properties.Claim[S], cx properties.Counterexample[S], o Options) (Result[S], error) {
	small, err := minimize(ctx, erase.Claim(claim), claim.Daemon, erase.CounterexampleOf(cx), o)
	if err != nil {
		return Result[S]{}, err
	}
	return Result[S]{
		Counterexample: erase.DecodeCertificate[S](small.numbering, small.certificate),
		Minimal:        small.Open == "",
		Open:           small.Open,
		Proved:         small.proved,
	}, nil
}
