package prooftest

import (
	"fmt"
	"math/rand/v2"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// AnySize draws a claim about a protocol with a few states, which reads little or nothing of
// N. It is a classic or a random one, with up to two changes. N is the largest size that is
// cheap to exhaust.
func AnySize(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
	p, atom := drawClassic(dice)
	states := p.Max(0) + 1
	if p.Min != nil {
		states -= p.Min(0)
	}
	for range pick(dice, 0, 1, 1, 2) {
		p = changeOneView(dice, p, states)
	}
	count := func() properties.Predicate[int] {
		k := pick(dice, 0, 1, 1, 1, 2)
		return pick(dice,
			properties.Exactly(k, "mark", atom), properties.Exactly(k, "mark", atom), properties.AtMost(k, "mark", atom),
			properties.AtLeast(k, "mark", atom), properties.Exactly(0, "enabled", p.Enabled), properties.Exactly(0, "enabled", p.Enabled),
			properties.All("low", func(v ring.View[int]) bool { return v.Self() < 2 }),
		)
	}
	slope, offset := pick(dice, 0, 1, 1, 2, 3), pick(dice, -2, -1, 0, 3)
	claim := properties.Claim[int]{Protocol: p, Daemon: daemon, Property: parts[int]{
		from: pick(dice, count(), count(), properties.And[int]()), to: pick(dice, count(), count(), properties.Or(count(), count())), atom: atom,
		bound: func(n int) int { return max(0, slope*n+offset) }, unit: pick(dice, ring.Steps, ring.Moves, ring.Rounds),
	}.property(kind)}
	if dice.IntN(6) == 0 {
		claim.Assume = count()
	}
	return Of(claim, map[int]int{2: 8, 3: 6}[states])
}

type intView = ring.View[int]

// drawClassic returns a protocol, and what its properties should count.
func drawClassic(dice *rand.Rand) (_ ring.Protocol[int], atom func(intView) bool) {
	simple := func(name string, states int, guard func(intView) bool, do func(intView, ring.Coins) int) ring.Protocol[int] {
		return ring.Protocol[int]{Name: name, Max: func(int) int { return states - 1 }, Actions: []ring.Action[int]{{Name: "A", Guard: guard, Do: do}}}
	}
	equalsLeft := func(v intView) bool { return v.Self() == v.Left() }
	isOne := func(v intView) bool { return v.Self() == 1 }
	var p ring.Protocol[int]
	switch dice.IntN(10) {
	case 0:
		p = pick(dice, protocols.Colouring(), protocols.Matching(), protocols.ThreeState())
	case 1:
		p = simple("random-colouring", 3, protocols.Colouring().Enabled, func(_ intView, c ring.Coins) int { return c.IntN(3) })
	case 2:
		misplaced := func(v intView) bool { return isOne(v) != (v.Left() == 0 && v.Right() == 0) }
		return simple("independent", 2, misplaced, func(v intView, _ ring.Coins) int { return 1 - v.Self() }), isOne
	case 3:
		return simple("herman", 2, func(intView) bool { return true }, func(v intView, c ring.Coins) int {
			if equalsLeft(v) {
				return c.IntN(2)
			}
			return v.Left()
		}), equalsLeft
	case 4:
		p = simple("flood", 2, func(v intView) bool { return v.Self() != v.Role()|v.Left()&^v.Role() }, func(v intView, _ ring.Coins) int { return 1 - v.Self() })
		p.Role = ring.Rooted
	case 5:
		p = protocols.KState()
		p = simple("two-state", 2, p.Enabled, func(v intView, _ ring.Coins) int { return 1 - v.Self() })
		p.Role = ring.Rooted
	case 6:
		p = simple("sole-root", 2, func(v intView) bool { return v.Self() != v.Role()%2 }, func(v intView, _ ring.Coins) int { return v.Role() % 2 })
		p.Role = pick(dice, ring.Rooted, ring.Ends)
		return p, isOne
	default:
		states, twoWay := pick(dice, 2, 2, 3), dice.IntN(2) == 0
		table := make([]int, 3*27)
		for i := range table {
			table[i] = dice.IntN(2 * states) // half of the views are disabled
		}
		entry := func(v intView) int {
			index := (v.Role()*3+v.Left())*3 + v.Self()
			if twoWay {
				return table[3*index+v.Right()]
			}
			return table[index]
		}
		lazy := dice.IntN(3) == 0
		p = simple("random", states, func(v intView) bool { return entry(v) < states && entry(v) != v.Self() }, func(v intView, c ring.Coins) int {
			if lazy && c.Flip() {
				return v.Self()
			}
			return entry(v)
		})
		p.Role = pick(dice, nil, nil, ring.Rooted, ring.Ends)
		return p, pick(dice, p.Enabled, isOne, equalsLeft)
	}
	return p, p.Enabled
}

// changeOneView gives a protocol one more action, which takes the place of the others in a
// few views, and perhaps only at some sizes. It may do nothing but disable them.
func changeOneView(dice *rand.Rand, p ring.Protocol[int], states int) ring.Protocol[int] {
	value := func() int { return p.Max(0) - dice.IntN(states) }
	left, self, right, next, other := value(), value(), value(), value(), value()
	role, anyRight, disables, tosses := pick(dice, 0, 0, 1, 2), dice.IntN(2) == 0, dice.IntN(3) == 0, dice.IntN(4) == 0
	sized := pick(dice, nil, nil, nil, nil,
		func(v intView) bool { return v.NMod(2) == 0 },
		func(v intView) bool { return v.NMod(3) == 2 },
		func(v intView) bool { return v.SmallestNonDivisor() == 4 },
	)
	applies := func(v intView) bool {
		return v.Left() == left && v.Self() == self && (p.Role == nil || v.Role() == role) &&
			(anyRight || v.Right() == right) && (sized == nil || sized(v))
	}
	changed := p
	changed.Name += fmt.Sprintf(", changed at (%d %d)", left, self)
	changed.Actions = []ring.Action[int]{{
		Name:  fmt.Sprint("change", len(p.Actions)),
		Guard: func(v intView) bool { return !disables && applies(v) },
		Do: func(_ intView, c ring.Coins) int {
			if tosses && c.Flip() {
				return other
			}
			return next
		},
	}}
	for _, a := range p.Actions {
		guard := a.Guard
		a.Guard = func(v intView) bool { return guard(v) && !applies(v) }
		changed.Actions = append(changed.Actions, a)
	}
	return changed
}
