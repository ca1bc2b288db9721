// Package shrink turns any counterexample into a minimal one, with no code from
// the user. Suites do this for you; call [Minimize] for one from elsewhere.
//
// Counterexamples are ordered by ring size, then traces before traps, then by
// nodes, steps, moves and the start. Failure is not monotone in the size, so
// smaller sizes are searched afresh, from the smallest up.
package shrink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/internal/watch"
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
	// SearchOnly turns exhaustion off, so no smaller size can be proved clean.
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
	if o.Budget < 0 {
		return Result[S]{}, fmt.Errorf("the budget, %d, is negative", o.Budget)
	}
	return watch.Run(ctx, func(ctx context.Context) (result Result[S], _ error) {
		compiled, err := engine.NewCompiler(claim.Protocol, engine.TableViews).Claim(claim.Daemon, claim.Property)
		if err != nil {
			return result, err
		}
		s := shrinker{Options: o, problem: compiled.At}
		s.Budget = cmp.Or(o.Budget, 1<<28)
		s.states = func(ctx context.Context, n int) (uint64, error) {
			domain, err := compiled.Domain(ctx, n)
			return domain.States, err
		}
		if s.best, err = compiled.Witness(ctx, cx); err != nil {
			return result, fmt.Errorf("cannot shrink what is not a counterexample: %w", err)
		}
		if s.Sizes, err = smallerSizes(o.Sizes, len(cx.Start)); err != nil {
			return result, err
		}
		if s.Sizes, err = compiled.Supported(ctx, s.Sizes); err != nil {
			return result, err
		}
		given := s.best
		err = s.run(ctx)
		interrupted := ctx.Err() != nil && errors.Is(err, ctx.Err())
		if err != nil && !interrupted {
			return result, err
		}
		if result.Proved, result.Open = s.proved, s.open(); interrupted {
			result.Open = "shrinking was cut short"
		}
		if result.Minimal = result.Open == ""; s.best == given {
			result.Counterexample = cx // confirmed above, which is slow for a large trap
			return result, nil
		}
		result.Counterexample, err = compiled.Certify(ctx, s.best)
		return result, err
	})
}

func smallerSizes(allowed []int, n int) ([]int, error) {
	if len(allowed) == 0 {
		return sizes.Range(2, n-1), nil
	}
	allowed, err := sizes.Clean(allowed)
	return slices.DeleteFunc(allowed, func(size int) bool { return size >= n }), err
}
