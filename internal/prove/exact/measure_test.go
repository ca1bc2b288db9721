package exact

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// climb has process 0 count to a top, on a coin that must win each time in a row.
func climb(t *testing.T, top, odds int) subject {
	p := ring.Protocol[int]{
		Name: "climb",
		Max:  func(int) int { return top },
		Role: func(index, _ int) int { return index },
		Actions: []ring.Action[int]{{
			Name:  "try",
			Guard: func(v ring.View[int]) bool { return v.Role() == 0 && v.Self() < top },
			Do: func(v ring.View[int], c ring.Coins) int {
				if c.Chance(1, odds) {
					return v.Self() + 1
				}
				return 0
			},
		}},
	}
	return compile(t, p, ring.Central, properties.Converges(properties.Exactly(0, "enabled", p.Enabled)), 2)
}

func TestTinyProbabilitiesKeepTheirDigits(t *testing.T) {
	s := climb(t, 10, 1024)
	probability, start, err := leastProbability(t.Context(), s.problem, 10, ample)
	require.NoError(t, err)
	assert.InEpsilon(t, 0x1p-100, probability, 1e-12)
	assert.Equal(t, []int{0, 0}, erase.Decode[int](s.problem.Numbering, start))
}

func TestLeastProbabilityStopsAtAFixedPoint(t *testing.T) {
	probability, _, err := leastProbability(t.Context(), climb(t, 2, 2).problem, math.MaxInt, ample)
	require.NoError(t, err)
	assert.InDelta(t, 1, probability, 1e-12)
}

func TestARareCoinCostsNoIteration(t *testing.T) {
	got, err := worstOf(t.Context(), climb(t, 1, 1_000_000).problem, ring.Steps, proof.Limits{Work: 1000, Memory: 1 << 20})
	require.NoError(t, err)
	assert.True(t, got.Low <= 1e6 && 1e6 <= got.High && got.High-got.Low <= Precision, "%+v", got)
}

// Eight heads in a row take 2^9 - 2 tosses, and the values creep up on that.
func TestBoundsAreSoundWhenWorkRunsOut(t *testing.T) {
	p, wide := climb(t, 8, 2).problem, 0
	for work := 1e4; work < 5e6; work *= 1.1 {
		got, err := worstOf(t.Context(), p, ring.Steps, proof.Limits{Work: work, Memory: 1 << 20})
		if err != nil {
			requireTooLarge(t, err, "units of work")
			require.Zero(t, wide)
			continue
		}
		assert.True(t, got.Low <= 510 && 510 <= got.High, "%+v", got)
		if got.High-got.Low > Precision {
			wide++
			assert.Less(t, work, 4e6)
		}
	}
	assert.Greater(t, wide, 0)
}

func TestMeasuresRejectBadInput(t *testing.T) {
	closed := compile(t, protocols.CTC(), "", properties.Closed(protocols.CTCOnePrivilege()), 3).problem
	_, err := worstOf(t.Context(), closed, ring.Steps, ample)
	require.ErrorContains(t, err, "closed:one-privilege cannot be measured")
	p := climb(t, 2, 2).problem
	_, _, err = leastProbability(t.Context(), p, -1, ample)
	require.ErrorContains(t, err, "negative")
	_, _, err = leastProbability(t.Context(), p, 100, proof.Limits{Work: 1e4, Memory: 1 << 20})
	requireTooLarge(t, err, "units of work")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = worstOf(ctx, p, ring.Steps, ample)
	require.ErrorIs(t, err, context.Canceled)
	_, _, err = leastProbability(ctx, p, 1, ample)
	require.ErrorIs(t, err, context.Canceled)
}
