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

// showing writes its own role, plus 50.
func showing(role func(index, n int) int) ring.Protocol[int] {
	p := doing(func(v view, _ ring.Coins) int { return v.Role() + 50 })
	p.Max, p.Role = func(int) int { return 99 }, role
	return p
}

func TestEachPartOfNestedCrossoversKeepsItsRoles(t *testing.T) {
	up, down := showing(func(index, _ int) int { return index }), showing(func(index, n int) int { return -index * n })
	p := ring.Crossover(ring.Crossover(up, showing(nil)), ring.Crossover(down, up))
	require.NoError(t, p.Validate(5))
	c := p.Config(make([]ring.Pair[pair, pair], 5)...)
	for i := range c.N() {
		outcomes, err := p.Outcomes(c.View(i))
		require.NoError(t, err)
		require.Len(t, outcomes, 1)
		assert.Equal(t, pair{Weak: 50 + i, Strong: 50}, outcomes[0].Next.Weak)
		assert.Equal(t, pair{Weak: 50 - 5*i, Strong: 50 + i}, outcomes[0].Next.Strong)
		assert.True(t, ring.OnStrong[pair](ring.OnWeak[int](func(v view) bool { return v.Role() == -5*i }))(c.View(i)))
	}
}

func TestNestedCrossoversKeepTheirActionsApart(t *testing.T) {
	part := showing(nil)
	inner := ring.Crossover(part, part)
	assert.Equal(t, []string{"act+(act+act)", "(act+act)", "act+act", "act"}, actionNames(ring.Crossover(part, inner)))
	assert.Equal(t, []string{"(act+act)+act", "act+act", "act"}, actionNames(ring.Crossover(inner, part)))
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
