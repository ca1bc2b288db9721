package shrink_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/shrink"
)

func TestALongTraceThatCannotShrinkCostsLittle(t *testing.T) {
	sample.SkipUnlessWhole(t)
	const top = 3000 // too many values for a table, so that every move is a call
	var moves atomic.Int64
	count := ring.Action[int]{
		Name:  "count",
		Guard: func(v ring.View[int]) bool { return v.Self() < top },
		Do:    func(v ring.View[int], _ ring.Coins) int { moves.Add(1); return v.Self() + 1 },
	}
	done := properties.All("done", func(v ring.View[int]) bool { return v.Self() == top })
	claim := properties.Claim[int]{
		Protocol: ring.Protocol[int]{Name: "counter", Max: func(int) int { return top }, Actions: []ring.Action[int]{count}},
		Daemon:   ring.Synchronous,
		Property: properties.ConvergesWithin("top-1", done, func(int) int { return top - 1 }),
	}
	given := properties.Counterexample[int]{Start: []int{0, 0}, Steps: slices.Repeat([]ring.Step{{{Process: 0}, {Process: 1}}}, top-1)}
	got, err := shrink.Minimize(t.Context(), claim, given, shrink.Options{})
	require.NoError(t, err)
	assert.Len(t, got.Counterexample.Steps, top-1)
	assert.Less(t, moves.Load(), int64(500*2*top))
}

// Below 5, every process tosses for one of four values, which is a trap of 64 nodes.
// From 5 up it copies its neighbour, so there the ring only turns, in a trap of up to 3.
func TestALargeTrapGivesWayToASmallOneElsewhere(t *testing.T) {
	sample.SkipUnlessWhole(t)
	const n, low = 3, 5
	protocol := ring.Protocol[int]{Name: "two-traps", Max: func(int) int { return 7 }, Actions: []ring.Action[int]{{
		Name:  "act",
		Guard: func(ring.View[int]) bool { return true },
		Do: func(v ring.View[int], c ring.Coins) int {
			if v.Self() >= low && v.Left() >= low {
				return v.Left()
			}
			return c.IntN(low - 1)
		},
	}}}
	never := properties.All("never", func(ring.View[int]) bool { return false })
	claim := properties.Claim[int]{Protocol: protocol, Daemon: ring.Synchronous, Property: properties.Converges(never)}
	everybody := [][]int{{0, 1, 2}}
	large := properties.Counterexample[int]{Start: make([]int, n)}
	for number := range 1 << (2 * n) {
		states := make([]int, n)
		for p := range states {
			states[p] = number >> (2 * p) & 3
		}
		large.Trap = append(large.Trap, properties.Node[int]{States: states, Picks: everybody})
	}
	for _, searchOnly := range []bool{true, false} {
		got, err := shrink.Minimize(t.Context(), claim, large, shrink.Options{Sizes: []int{n}, SearchOnly: searchOnly})
		require.NoError(t, err)
		assert.LessOrEqual(t, len(got.Counterexample.Trap), n)
	}
}
