//go:build bench

package tasks

import (
	"context"
	"fmt"
	"math"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/nettest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring/network"
)

// FindSmallCounter returns the task of checking counter flushing at one size alone, with
// one number too few for the links. A disguise mirrors it, moves its root and renames its numbers.
func FindSmallCounter(capacity int, disguised bool) Task {
	return func(ctx context.Context, n int) (string, error) {
		numbers := uint64(n*(capacity+1) - 2)
		flushing := nettest.Flushing{Greatest: numbers - 1, Links: network.Links{Capacity: capacity}}
		if disguised {
			flushing = flushing.Disguised(n)
		}
		return checkNetwork(ctx, flushing.Stabilizes(), n)
	}
}

// PassRealCounter checks counter flushing with a uint64, at the default sizes.
func PassRealCounter(ctx context.Context, capacity int) (string, error) {
	return checkNetwork(ctx, nettest.Flushing{Greatest: math.MaxUint64, Links: network.Links{Capacity: capacity}}.Stabilizes())
}

// ProveCounter checks counter flushing with enough numbers, on 2 nodes with capacity 2.
func ProveCounter(ctx context.Context, numbers int) (string, error) {
	return checkNetwork(ctx, nettest.Flushing{Greatest: uint64(numbers - 1), Links: network.Links{Capacity: 2}}.Stabilizes(), 2)
}

func checkNetwork(ctx context.Context, claim nettest.Claim, sizes ...int) (string, error) {
	report, err := fuzz.Suite[network.State]{
		Protocol: claim.Protocol, Properties: []properties.Property[network.State]{claim.Property}, Sizes: sizes,
	}.Run(ctx)
	if err != nil {
		return "", err
	}
	switch r := report.Results[0]; r.Verdict {
	case fuzz.Violated:
		return fmt.Sprintf("violated, a trap of %d", r.Counterexample.Nodes), nil
	case fuzz.Proved:
		return fmt.Sprintf("proved, %d configurations", r.Configurations), nil
	default:
		return fmt.Sprintf("%s, %d cases", r.Verdict, r.Cases), nil
	}
}
