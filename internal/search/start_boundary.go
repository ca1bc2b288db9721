package search

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// narrowValues is the most values that a variable can have for random starts to meet
// every pair of them.
const narrowValues = 64

// boundaries gives the wide variables values at which arithmetic tends to go wrong,
// with neighbours that are equal, one apart, apart in one bit, or half the domain apart.
func (b *startBuilder) boundaries(states []engine.State, anchor int, dice *engine.Dice) {
	if len(b.wide) > 1 && !b.eval.Wide() && oneIn(dice, 2) {
		b.digitBoundaries(states, anchor, dice)
		return
	}
	var base int64
	b.eval.Fill(states, func(v *core.Variable, offsets []uint64) {
		if v.Values > narrowValues && (base == 0 || oneIn(dice, 2)) {
			base = boundary(v, dice)
		}
		value := v.Wrap(base)
		if v.Values <= narrowValues {
			value = dice.Offset(v)
		}
		spread(offsets, anchor, v, value, dice)
	})
}

// digitBoundaries reads the wide variables as the digits of one number, in either
// order, and gives that a boundary value.
func (b *startBuilder) digitBoundaries(states []engine.State, anchor int, dice *engine.Dice) {
	digits := slices.Clone(b.wide)
	if oneIn(dice, 2) {
		slices.Reverse(digits)
	}
	values := uint64(1)
	for _, v := range digits {
		values *= v.Values
	}
	number := core.Counter(values - 1)
	spread(states, anchor, &number, number.Wrap(boundary(&number, dice)), dice)
	others := b.eval.RandomState(dice)
	for p, rest := range states {
		states[p] = others
		for _, v := range digits {
			states[p] = v.Set(states[p], rest%v.Values)
			rest /= v.Values
		}
	}
}

// spread gives a variable one offset from the anchor on, and nearby ones after some jumps.
func spread(offsets []uint64, anchor int, v *core.Variable, value uint64, dice *engine.Dice) {
	n := len(offsets)
	jumps := anyOf(dice, []int{0, 1, 2, n})
	for at := range n {
		offsets[(anchor+at)%n] = value
		if jumps > 0 && at == 0 || dice.IntN(n) < jumps {
			value = nearby(v, value, dice)
		}
	}
}

// boundary draws a value within two of an end of the domain, zero, or a power of two
// or ten.
func boundary(v *core.Variable, dice *engine.Dice) int64 {
	const mostBits, bitsPerDigit = 63, 4
	width := min(mostBits, bits.Len64(uint64(max(v.Max(), -(v.Min+1)))))
	if v.Unsigned() {
		width = mostBits
	}
	var value int64
	switch dice.IntN(8) {
	case 0:
		value = anyOf(dice, []int64{v.Min, v.Max(), 0})
	case 1:
		value = 1
		for range dice.IntN(width/bitsPerDigit + 3) {
			value *= 10
		}
	case 2, 3, 4: // the sizes of machine integers, with and without their sign
		value = 1 << min(width, anyOf(dice, []int{8, 16, 24, 32})-dice.IntN(2))
	default:
		value = 1 << dice.IntN(width+1)
	}
	if v.Min < 0 && !v.Unsigned() && oneIn(dice, 2) {
		value = -value
	}
	return value + anyOf(dice, []int64{-2, -1, -1, 0, 0, 1})
}

// nearby draws the offset of a neighbour's value.
func nearby(v *core.Variable, offset uint64, dice *engine.Dice) uint64 {
	switch dice.IntN(5) {
	case 0:
		return v.Add(offset, 1)
	case 1:
		return v.Sub(offset, 1)
	case 2:
		return v.Mod(offset ^ 1<<dice.IntN(bits.Len64(v.Values)))
	case 3:
		return v.Add(offset, v.Middle())
	}
	return v.Wrap(boundary(v, dice))
}
