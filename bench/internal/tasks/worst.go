//go:build bench

package tasks

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// WorstCase is a worst expected number of steps that is known by a formula.
type WorstCase struct {
	Name  string
	Size  int
	Steps float64
}

var (
	// 3N(N-1)/2 - N - 1.
	kState = WorstCase{Name: "kstate", Size: 32, Steps: 1455}
	// 4N²/27, from three equally spaced tokens.
	herman = WorstCase{Name: "herman", Size: 33, Steps: 4 * 33 * 33 / 27.0}

	// WorstCases are on rings too large to exhaust.
	WorstCases = []WorstCase{kState, herman}
)

// EstimateWorst returns the search's figure for one of [WorstCases].
func EstimateWorst(ctx context.Context, name string, seed uint64, d disguise.Disguise) (float64, error) {
	switch name {
	case kState.Name:
		s := fuzz.Suite[int]{Protocol: protocols.KState(), Seed: seed}
		return estimate(ctx, s, kState.Size, protocols.KStateOnePrivilege(), d)
	case herman.Name:
		s := fuzz.Suite[bool]{Protocol: protocols.Herman(), Daemon: ring.Synchronous, Seed: seed}
		return estimate(ctx, s, herman.Size, protocols.HermanOnePrivilege(), d)
	}
	return 0, fmt.Errorf("there is no worst case %q", name)
}

func estimate[S comparable](ctx context.Context, s fuzz.Suite[S], n int, to properties.Predicate[S], d disguise.Disguise) (float64, error) {
	s.SearchOnly = true
	worst, err := disguise.Suite(d, s).Worst(ctx, n, disguise.Predicate(d, s.Protocol, to))
	return worst.Expected, err
}
