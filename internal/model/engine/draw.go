package engine

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// Offset draws one of a variable's offsets, uniformly.
func (d *Dice) Offset(v *core.Variable) uint64 {
	if v.Last == math.MaxUint64 {
		return d.Uint64()
	}
	return d.Below(v.Values)
}

// Landmark draws an offset at which arithmetic on a variable tends to go wrong: where its
// two ends meet, its middle, or the value 0.
func (d *Dice) Landmark(v *core.Variable) uint64 {
	return [...]uint64{0, 0, v.Middle(), v.Wrap(0)}[d.IntN(4)]
}

// Around draws an offset from reach before another up to, but not including, reach after it.
func (d *Dice) Around(v *core.Variable, offset, reach uint64) uint64 {
	return v.Add(v.Sub(offset, reach), d.Below(2*reach))
}

// RandomState draws a state, uniformly.
func (m *Model) RandomState(dice *Dice) State {
	if !m.Wide() {
		return dice.Below(m.States)
	}
	offsets := make([]uint64, len(m.Variables))
	for i := range offsets {
		offsets[i] = dice.Offset(&m.Variables[i])
	}
	return m.State(offsets)
}

// OtherState draws a state uniformly from all but one. Among wide states, the chance of
// drawing that one is ignored.
func (m *Model) OtherState(old State, dice *Dice) State {
	if m.Wide() {
		return m.RandomState(dice)
	}
	return (old + 1 + dice.Below(m.States-1)) % m.States
}

// RandomView draws a view. Neighbours are often equal, as guards so often ask.
func (m *Model) RandomView(dice *Dice) View {
	v := View{Class: int32(dice.IntN(len(m.Roles))), Self: m.RandomState(dice)}
	if m.Wide() {
		v.Self = m.stateLike(v.Self, dice)
	}
	v.Left = m.randomNeighbour(v.Self, dice)
	v.Right = m.randomNeighbour(v.Self, dice)
	if m.N == 2 {
		v.Right = v.Left
	}
	return v
}

func (m *Model) randomNeighbour(self State, dice *Dice) State {
	switch {
	case dice.IntN(4) == 0:
		return self
	case m.Wide():
		return m.stateLike(self, dice)
	}
	return m.RandomState(dice)
}

// stateLike draws a state in which each variable is often as in another, close to that, half
// the domain away, or close to a landmark. Uniform wide states would be none of those.
func (m *Model) stateLike(other State, dice *Dice) State {
	offsets := m.Offsets(other)
	for i, offset := range offsets {
		v := &m.Variables[i]
		switch dice.IntN(8) {
		case 0, 1:
			offsets[i] = dice.Around(v, dice.Landmark(v), 2)
		case 2:
			offsets[i] = dice.Around(v, offset, 3)
		case 3:
			offsets[i] = dice.Around(v, v.Add(offset, v.Middle()), 2)
		case 4:
			offsets[i] = dice.Offset(v)
		}
	}
	return m.State(offsets)
}
