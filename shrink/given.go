package shrink

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/ring"
)

// minimized is a Result without its state type.
type minimized struct {
	Shrunk
	numbering   core.Numbering
	certificate engine.Certificate
	proved      []int
}

// minimize confirms a counterexample to the program's Query, shrinks it, and confirms
// what comes of it.
//
//go:noinline
func minimize(ctx context.Context, program *engine.Program, d ring.Daemon, cx erase.Counterexample, o Options) (minimized, error) {
	return watch.Run(ctx, func(ctx context.Context) (m minimized, _ error) {
		if o.Budget < 0 {
			return m, fmt.Errorf("the budget, %d, is negative", o.Budget)
		}
		claim, given, err := confirmGiven(ctx, program, d, cx)
		if err != nil {
			return m, fmt.Errorf("cannot shrink what is not a counterexample: %w", err)
		}
		if o.Sizes, err = smallerSizes(ctx, claim.Compiler, o.Sizes, cx.N()); err != nil {
			return m, err
		}
		witness, err := claim.Compiler.Witness(ctx, given)
		if err != nil {
			return m, err
		}
		if m.Shrunk, err = (Task{Claim: prove.NewClaim(claim), Options: o}).Run(ctx, witness); err != nil {
			return m, err
		}
		m.proved = slices.Sorted(maps.Keys(m.Proofs))
		m.certificate = given
		if m.Witness != witness { // confirming a large trap again is slow
			m.certificate, err = watch.Finish(ctx, func(ctx context.Context) (engine.Certificate, error) { return claim.Certify(ctx, m.Witness) })
			if err != nil {
				return minimized{}, err
			}
		}
		m.numbering, err = claim.Compiler.Numbering(ctx, len(m.certificate.Start))
		return m, err
	})
}

// confirmGiven compiles the claim, and has the checker confirm the user's counterexample.
func confirmGiven(ctx context.Context, program *engine.Program, d ring.Daemon, cx erase.Counterexample) (_ *engine.Claim, none engine.Certificate, _ error) {
	rules, err := daemon.For(string(d), program.Network)
	if err != nil {
		return nil, none, err
	}
	claim, err := engine.NewCompiler(program, engine.TableViews).Claim(rules, program.Query)
	if err != nil {
		return nil, none, err
	}
	numbering, err := claim.Compiler.Numbering(ctx, cx.N())
	if err != nil {
		return nil, none, err
	}
	numbered, err := cx.Encode(numbering)
	if err != nil {
		return nil, none, err
	}
	return claim, numbered, claim.Confirm(ctx, numbered)
}

// smallerSizes returns the supported sizes below n, among those allowed or else from 2.
func smallerSizes(ctx context.Context, compiler *engine.Compiler, allowed []int, n int) ([]int, error) {
	allowed, err := sizes.Clean(allowed)
	if err != nil {
		return nil, err
	}
	if len(allowed) == 0 {
		allowed = sizes.Range(2, n)
	}
	below, _ := slices.BinarySearch(allowed, n)
	return compiler.Supported(ctx, allowed[:below])
}
