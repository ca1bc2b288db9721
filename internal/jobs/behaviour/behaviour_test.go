//go:build whole

package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles this file: the quick tests of this package are those of shards in fuzz.

func doing(most int, do func(ring.View[int], ring.Coins) int) *engine.Program {
	act := ring.Action[int]{Name: "act", Guard: func(ring.View[int]) bool { return true }, Do: do}
	p := ring.Protocol[int]{Name: "toy", Max: func(int) int { return most }, Actions: []ring.Action[int]{act}}
	return erase.Program(p, properties.Predicate[int]{}, nil)
}

func TestAFingerprintFollowsBehaviourAlone(t *testing.T) {
	fingerprint := func(do func(ring.View[int], ring.Coins) int) uint64 {
		mark, err := Fingerprint(t.Context(), doing(1, do), []int{2, 3})
		require.NoError(t, err)
		return mark
	}
	fair := fingerprint(func(_ ring.View[int], c ring.Coins) int { return c.IntN(2) })
	assert.Equal(t, fair, fingerprint(func(_ ring.View[int], c ring.Coins) int { return 1 - c.IntN(6)%2 }))
	assert.NotEqual(t, fair, fingerprint(func(_ ring.View[int], c ring.Coins) int { return c.IntN(5) % 2 }))
	assert.NotEqual(t,
		fingerprint(func(v ring.View[int], _ ring.Coins) int { return v.Left() }),
		fingerprint(func(v ring.View[int], _ ring.Coins) int { return v.Right() }))
}

func TestASampleIsBoundedInViewsAndInOutcomes(t *testing.T) {
	distinct := func(most, outcomes int) int {
		s, err := NewSubject(t.Context(), engine.NewCompiler(doing(most, func(_ ring.View[int], c ring.Coins) int { return c.IntN(outcomes) % 2 }), 0), 3)
		require.NoError(t, err)
		seen := map[engine.View]bool{}
		for v := range s.Sample(100) {
			require.Len(t, s.Rules(v), 1)
			seen[v] = true
		}
		return len(seen)
	}
	assert.Equal(t, 27, distinct(2, 1))
	assert.Equal(t, 100, distinct(1<<20, 1))
	assert.Equal(t, 10, distinct(1<<20, 10*runsPerView))
}
