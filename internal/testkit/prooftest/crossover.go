package prooftest

import (
	"math/rand/v2"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Pair is the state of the cross-overs that tests make.
type Pair = ring.Pair[int, int]

// Tokens returns a ring that passes tokens on counters with so many values, as DTC does
// or, if lazy, as CTC does. It supports the sizes that must have a token.
func Tokens(values int, lazy bool) ring.Protocol[int] {
	p := following("tokens", values, lazy, func(left, _ int) int { return (left + 1) % values })
	p.Supports = func(n int) bool { return n%values != 0 }
	return p
}

// following returns a one-way protocol in which a process moves to the state that its own
// and its left neighbour's give. If it is lazy, a coin may keep it where it is.
func following(name string, states int, lazy bool, wanted func(left, self int) int) ring.Protocol[int] {
	return ring.Protocol[int]{Name: name, Max: func(int) int { return states - 1 }, Actions: []ring.Action[int]{{
		Name:  "A",
		Guard: func(v intView) bool { return v.Self() != wanted(v.Left(), v.Self()) },
		Do: func(v intView, c ring.Coins) int {
			if lazy && c.Flip() {
				return v.Self()
			}
			return wanted(v.Left(), v.Self())
		},
	}}}
}

// drawOneWay returns a protocol of the sort that sweeps prove, perhaps with a change.
func drawOneWay(dice *rand.Rand, states int) (_ ring.Protocol[int], atom func(intView) bool) {
	lazy := dice.IntN(8) > 0
	table := make([]int, states*states)
	for i := range table {
		table[i] = pick(dice, i%states, dice.IntN(states))
	}
	p := pick(dice,
		Tokens(states, lazy), Tokens(states, lazy),
		following("greatest", states, lazy, func(left, self int) int { return max(left, self) }),
		following("random", states, lazy, func(left, self int) int { return table[left*states+self] }),
	)
	atom = pick(dice, p.Enabled, p.Enabled, p.Enabled, func(v intView) bool { return v.Self() == states-1 })
	return spoil(dice, p, states), atom
}

// spoil may change a view, or have a protocol claim sizes that it was not meant for.
func spoil(dice *rand.Rand, p ring.Protocol[int], states int) ring.Protocol[int] {
	if dice.IntN(4) == 0 {
		p = changeOneView(dice, p, states)
	}
	if dice.IntN(8) == 0 {
		p.Supports = nil
	}
	return p
}

// claimAbout draws a property of a kind that counts an atom.
func claimAbout[S comparable](dice *rand.Rand, p ring.Protocol[S], atom func(ring.View[S]) bool, kind core.Kind) properties.Claim[S] {
	count := func() properties.Predicate[S] {
		k := pick(dice, 0, 1, 1, 1, 2, 3)
		return pick(dice,
			properties.Exactly(k, "mark", atom), properties.AtMost(k, "mark", atom), properties.AtMost(1, "mark", atom),
			properties.AtLeast(k, "mark", atom), properties.Not(properties.All("marked", atom)),
		)
	}
	slope, offset := pick(dice, 0, 1, 1, 1, 2), pick(dice, -2, -1, -1, 3)
	return properties.Claim[S]{Protocol: p, Property: parts[S]{
		from: count(), to: pick(dice, count(), count(), properties.Or(count(), count())), atom: atom,
		bound: func(n int) int { return max(0, slope*n+offset) }, unit: ring.Moves,
	}.property(kind)}
}

// OneWay draws a claim about an anonymous one-way protocol with lazy coins, which reads
// little or nothing of N. N is the largest size that is cheap to exhaust.
func OneWay(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
	states := pick(dice, 2, 2, 3)
	p, atom := drawOneWay(dice, states)
	claim := claimAbout(dice, p, atom, kind)
	claim.Daemon = daemon
	return Of(claim, map[int]int{2: 7, 3: 5}[states])
}

// Crossover is [OneWay] for a cross-over. Its property mostly reads one part. Now and then
// it reads both, or an action has been changed so that one part disturbs the other.
func Crossover(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
	weak, weakAtom := drawOneWay(dice, pick(dice, 2, 2, 3))
	if dice.IntN(6) == 0 {
		weak, weakAtom = drawClassic(dice)
	}
	values := pick(dice, 2, 2, 2, 3)
	strong := spoil(dice, Tokens(values, false), values)
	if dice.IntN(5) == 0 {
		strong, _ = drawClassic(dice)
	}
	p := ring.Crossover(weak, strong)
	if dice.IntN(8) == 0 {
		p = Rewrite(p, func(v ring.View[Pair], next Pair) Pair {
			if v.Left().Strong == 1 {
				next.Weak = v.Left().Weak
			}
			return next
		})
	}
	onWeak, onStrong := ring.OnWeak[int](weakAtom), ring.OnStrong[int](strong.Enabled)
	onBoth := func(v ring.View[Pair]) bool { return onStrong(v) == onWeak(v) }
	claim := claimAbout(dice, p, pick(dice, onWeak, onWeak, onWeak, onWeak, onStrong, onBoth), kind)
	claim.Daemon = daemon
	if dice.IntN(10) == 0 {
		claim.Assume = properties.AtMost(2, "assumed", pick(dice, onWeak, onStrong))
	}
	if states := (weak.Max(0) + 1) * (strong.Max(0) + 1); states > 4 {
		return Of(claim, 4)
	}
	return Of(claim, 5)
}
