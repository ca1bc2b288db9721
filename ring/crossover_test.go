package ring_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/ring"
)

type pair = ring.Pair[int, int]

func actionNames[S comparable](p ring.Protocol[S]) (names []string) {
	for _, a := range p.Actions {
		names = append(names, a.Name)
	}
	return names
}

func TestCrossoverIsTheProductOfItsPartsWhereStrongIsEnabled(t *testing.T) {
	part := copying()
	p := ring.Crossover(part, part)
	require.NoError(t, p.Validate(2))
	assert.Equal(t, "toy-x-toy", p.Name)
	assert.Nil(t, p.Role, "the ring stays anonymous")
	for i := range 4 * 4 * 4 * 4 {
		left, self := pair{Weak: i % 4, Strong: i / 4 % 4}, pair{Weak: i / 16 % 4, Strong: i / 64}
		weak, err := part.Outcomes(part.Config(left.Weak, self.Weak).View(1))
		require.NoError(t, err)
		strong, err := part.Outcomes(part.Config(left.Strong, self.Strong).View(1))
		require.NoError(t, err)
		if len(weak) == 0 {
			weak = []ring.Outcome[int]{{Action: len(part.Actions), Next: self.Weak, Probability: 1}}
		}
		var want []ring.Outcome[pair]
		for _, w := range weak {
			for _, s := range strong {
				want = append(want, ring.Outcome[pair]{
					Action: 3*s.Action + w.Action, Coins: append(append([]int(nil), w.Coins...), s.Coins...),
					Next: pair{Weak: w.Next, Strong: s.Next}, Probability: w.Probability * s.Probability,
				})
			}
		}
		got, err := p.Outcomes(p.Config(left, self).View(1))
		require.NoError(t, err)
		require.Equal(t, want, got, "left %v, self %v", left, self)
	}
	assert.Equal(t, []string{"rise+rise", "fall+rise", "rise", "rise+fall", "fall+fall", "fall"}, actionNames(p))
}

// A proof on one part's table rests on this: the strong part alone says who is enabled.
func TestCrossoverIgnoresLaterChangesToItsParts(t *testing.T) {
	for _, overlap := range [][2]bool{{false, false}, {false, true}, {true, false}} {
		weak, strong := copying(), copying()
		weak.Overlap, strong.Overlap = overlap[0], overlap[1]
		p := ring.Crossover(weak, strong)
		view := p.Config(pair{}, pair{Strong: 1}).View(0) // only the strong part is enabled
		want, err := p.Outcomes(view)
		require.NoError(t, err)
		require.NotEmpty(t, want)
		weak.Actions[0].Guard = always[int]
		strong.Actions[1].Guard = always[int]
		got, err := p.Outcomes(view)
		require.NoError(t, err)
		assert.Equal(t, want, got, overlap)
	}
}

func TestCrossoverSupportsWhatBothPartsDo(t *testing.T) {
	odd, large := copying(), copying()
	odd.Supports, large.Supports = func(n int) bool { return n%2 == 1 }, func(n int) bool { return n > 3 }
	both, one := ring.Crossover(odd, large).Supports, ring.Crossover(copying(), odd).Supports
	assert.Equal(t, []bool{false, false, true, true, false}, []bool{both(3), both(4), both(5), one(3), one(4)})
}

func TestCrossoverPassesOnItsPartsMistakes(t *testing.T) {
	noGuard, noMax, twoGuards := copying(), copying(), copying()
	noGuard.Actions[1].Guard, noMax.Max, twoGuards.Actions[1].Guard = nil, nil, always[int]
	assert.ErrorContains(t, ring.Crossover(noGuard, copying()).Validate(2), `action "fall+rise" has a nil Guard`)
	assert.ErrorContains(t, ring.Crossover(copying(), noMax).Validate(2), "Max is nil")
	p := ring.Crossover(twoGuards, copying())
	_, err := p.Outcomes(p.Config(pair{}, pair{Weak: 1, Strong: 1}).View(0))
	assert.ErrorContains(t, err, `"rise+rise" and "fall+rise" both hold`)
	assert.Nil(t, ring.OnWeak[int, int](nil))
	assert.Nil(t, ring.OnStrong[int, int](nil))
}
