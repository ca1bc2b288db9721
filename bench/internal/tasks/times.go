//go:build bench

package tasks

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/election"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// AfterAFault returns the task of finding the exact worst case after a fault at one process.
func AfterAFault[S comparable](p ring.Protocol[S], d ring.Daemon, to properties.Predicate[S]) Task {
	return func(ctx context.Context, n int) (string, error) {
		worst, err := fuzz.Times[S]{Suite: fuzz.Suite[S]{Protocol: p, Daemon: d}, To: to, Faults: 1}.Worst(ctx, n)
		if !worst.Exact {
			return "only estimated", err
		}
		return fmt.Sprintf("%.4f", worst.Expected), err
	}
}

// ElectInOneLap gives the chance that an election from its initial state has a leader after n steps.
func ElectInOneLap(ctx context.Context, n int) (string, error) {
	times := election.Times()
	chance, err := times.Suite.LeastProbability(ctx, n, times.From, times.To, n)
	return fmt.Sprint(chance), err
}
