//go:build whole

package fuzz_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles this file: each case takes a second.

// countedColouring takes Epoch for a colour, and counts each process's moves in Clock, up to top
// and round again. A process in conflict takes the least free colour, so two that move together
// stay in conflict, unless they toss a coin first.
func countedColouring(top int64, tosses func(clock int64) bool) fuzz.Suite[stamp] {
	clashes := func(v ring.View[stamp]) bool {
		return v.Self().Epoch == v.Left().Epoch || v.Self().Epoch == v.Right().Epoch
	}
	recolour := func(v ring.View[stamp], coins ring.Coins) stamp {
		next := stamp{Clock: (v.Self().Clock + 1) & top}
		if tosses(v.Self().Clock) && coins.IntN(2) == 0 {
			return stamp{v.Self().Epoch, next.Clock}
		}
		for next.Epoch == v.Left().Epoch || next.Epoch == v.Right().Epoch {
			next.Epoch++
		}
		return next
	}
	p := ring.Protocol[stamp]{
		Name: "counted", Max: func(int) stamp { return stamp{2, top} },
		Actions: []ring.Action[stamp]{{Name: "recolour", Guard: clashes, Do: recolour}},
	}
	return suiteOf(p, []int{4}, properties.Converges(properties.Exactly(0, "clash", clashes)))
}

func TestACounterThatNothingReadsHidesNoLivelock(t *testing.T) {
	never := func(int64) bool { return false }
	orLate := countedColouring(1<<20-1, never)
	orLate.Properties[0] = properties.Converges(properties.Where("coloured-or-late", func(c ring.Config[stamp]) bool {
		return c.State(0).Epoch != c.State(1).Epoch || c.State(0).Clock == 7001
	}))
	for _, c := range sample.Some([]struct {
		name  string
		suite fuzz.Suite[stamp]
		want  fuzz.Verdict
	}{
		{"no coin", countedColouring(math.MaxInt64, never), fuzz.Inconclusive},
		{"a coin in every move", countedColouring(math.MaxInt64, func(int64) bool { return true }), fuzz.Passed},
		{"a coin at the top", countedColouring(math.MaxInt64, func(clock int64) bool { return clock == math.MaxInt64 }), fuzz.Passed},
		{"a coin at one value", countedColouring(1<<20-1, func(clock int64) bool { return clock == 30001 }), fuzz.Passed},
		{"a target that reads the counter", orLate, fuzz.Passed},
	}) {
		t.Run(c.name, func(t *testing.T) {
			c.suite.Cases = 25
			report, err := c.suite.Run(t.Context())
			require.NoError(t, err)
			require.Equal(t, c.want, report.Results[0].Verdict, report.String())
			if c.want == fuzz.Inconclusive {
				assert.Contains(t, report.Results[0].Reason, "at N=4 it fails if Clock never changes")
			}
		})
	}
}
