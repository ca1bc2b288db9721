//go:build bench

package catalogue_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// assertFound searches one size. No cases means the default budget.
func assertFound[S comparable](t *testing.T, s fuzz.Suite[S], n, cases int) {
	t.Helper()
	s.Sizes = []int{n}
	s.Cases = cases
	s.SearchOnly = true
	for s.Seed = range seeds() {
		report, err := s.Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, fuzz.Violated, report.Verdict(), "seed %d", s.Seed)
	}
}

func converging(p ring.Protocol[int], d ring.Daemon, enabled int) fuzz.Suite[int] {
	to := properties.Exactly(enabled, "enabled", p.Enabled)
	return fuzz.Suite[int]{Protocol: p, Daemon: d, Properties: []properties.Property[int]{properties.Converges(to)}}
}

// K-state with K=N-1, where every other follower keeps the counter under other names.
func TestAWaveIsFoundThoughRolesNameItsValuesDifferently(t *testing.T) {
	const (
		n                  = 15
		root, coded, plain = 0, 1, 2
	)
	code := rand.New(rand.NewPCG(1, 0)).Perm(n - 1)
	decode := make([]int, len(code))
	for value, name := range code {
		decode[name] = value
	}
	next := func(v ring.View[int]) int {
		switch {
		case v.Role() == coded:
			return code[v.Left()]
		case v.Role() == plain:
			return decode[v.Left()]
		case v.Self() == v.Left():
			return (v.Self() + 1) % len(code)
		}
		return v.Self()
	}
	p := changing(len(code), next)
	p.Role = func(index, _ int) int {
		if index == 0 {
			return root
		}
		return plain - index%2
	}
	assertFound(t, converging(p, ring.Distributed, 1), n, 1000)
}

// The same fault, where every follower adds seven to what it copies.
func TestAWaveIsFoundThoughEachProcessShiftsItsValues(t *testing.T) {
	const n, values, shift = 21, 20, 7
	p := changing(values, func(v ring.View[int]) int {
		switch {
		case v.Role() != 0:
			return (v.Left() + shift) % values
		case v.Left() == (v.Self()+shift*(n-1))%values:
			return (v.Self() + 1) % values
		}
		return v.Self()
	})
	p.Role = func(index, _ int) int { return min(index, 1) }
	assertFound(t, disguise.Suite(disguised(1), converging(p, ring.Distributed, 1)), n, 0)
}

// changing is the protocol in which a process is enabled if next differs from its state.
func changing(values int, next func(ring.View[int]) int) ring.Protocol[int] {
	return ring.Protocol[int]{Name: "changing", Max: func(int) int { return values - 1 }, Actions: []ring.Action[int]{{
		Name:  "change",
		Guard: func(v ring.View[int]) bool { return next(v) != v.Self() },
		Do:    func(v ring.View[int], _ ring.Coins) int { return next(v) },
	}}}
}

// sequenceTable makes a rule from a random periodic sequence y: between y[t-1] and
// y[t-lag+1], a process moves from y[t-lag] to y[t]. A ring of n can lay y out with k
// jumps, which then go round for ever, if n = k*lag modulo the period.
func sequenceTable(values, period, lag int, readsRight bool) ring.Protocol[int] {
	dice := rand.New(rand.NewPCG(1, 0))
	view := func(left, self, right int) [3]int {
		if !readsRight {
			right = 0
		}
		return [3]int{left, self, right}
	}
	rules := map[[3]int]int{}
	for len(rules) < period {
		clear(rules)
		y := make([]int, period)
		for t := range y {
			y[t] = dice.IntN(values)
		}
		y = append(y, y...)
		for t := period; t < len(y); t++ {
			if y[t] != y[t-lag] {
				rules[view(y[t-1], y[t-lag], y[t-lag+1])] = y[t]
			}
		}
	}
	return changing(values, func(v ring.View[int]) int {
		if next, enabled := rules[view(v.Left(), v.Self(), v.Right())]; enabled {
			return next
		}
		return v.Self()
	})
}

func TestALivelockIsFittedFromTheMovesOfASparseTable(t *testing.T) {
	t.Run("both neighbours", func(t *testing.T) {
		assertFound(t, converging(sequenceTable(14, 37, 17, true), ring.Central, 0), 14, 200)
	})
	long := converging(sequenceTable(40, 59, 40, false), ring.Central, 0)
	t.Run("left neighbour", func(t *testing.T) { assertFound(t, long, 23, 500) })
	t.Run("right neighbour", func(t *testing.T) {
		assertFound(t, disguise.Suite(disguise.Disguise{Mirror: true}, long), 23, 500)
	})
}

// With too short a tail, the clocks' way back from a reset fits round the ring.
func TestARecoveryThatChasesItsOwnTailIsFound(t *testing.T) {
	const n = 24
	p := protocols.UnisonWith(func(n int) int { return n - 3 })
	actions := p.Actions
	holding := func(v ring.View[int]) int {
		return slices.IndexFunc(actions, func(a ring.Action[int]) bool { return a.Guard(v) })
	}
	p.Actions = []ring.Action[int]{{
		Name:  "any", // with one action, no strategy can put off just the resets
		Guard: func(v ring.View[int]) bool { return holding(v) >= 0 },
		Do:    func(v ring.View[int], c ring.Coins) int { return actions[holding(v)].Do(v, c) },
	}}
	s := fuzz.Suite[int]{
		Protocol: p, Daemon: ring.Central,
		Properties: []properties.Property[int]{properties.Converges(protocols.UnisonLegitimate())},
	}
	assertFound(t, disguise.Suite(disguised(1), s), n, 0)
}

// The counter is four bytes, and the root does not step from 2³¹-1.
func TestABoundaryIsDrawnAcrossTheDigitsOfANumber(t *testing.T) {
	type view = ring.View[[4]uint8]
	stuck := [4]uint8{0xff, 0xff, 0xff, 0x7f}
	p := ring.Protocol[[4]uint8]{
		Name: "bytes",
		Max:  func(int) [4]uint8 { return [4]uint8{0xff, 0xff, 0xff, 0xff} },
		Role: func(index, _ int) int { return min(index, 1) },
		Actions: []ring.Action[[4]uint8]{{
			Name:  "count",
			Guard: func(v view) bool { return v.Role() == 0 && v.Self() == v.Left() && v.Self() != stuck },
			Do: func(v view, _ ring.Coins) (next [4]uint8) {
				self := v.Self()
				binary.LittleEndian.PutUint32(next[:], binary.LittleEndian.Uint32(self[:])+1)
				return next
			},
		}, {
			Name:  "copy",
			Guard: func(v view) bool { return v.Role() != 0 && v.Self() != v.Left() },
			Do:    func(v view, _ ring.Coins) [4]uint8 { return v.Left() },
		}},
	}
	never := properties.NoDeadlock[[4]uint8]()
	assertFound(t, fuzz.Suite[[4]uint8]{Protocol: p, Properties: []properties.Property[[4]uint8]{never}}, 5, 0)
}
