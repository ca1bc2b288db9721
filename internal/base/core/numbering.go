package core

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
)

// Numbering gives each local state at one ring size a number below States. The state with
// every variable at its least is number 0.
//
// Up to MaxStates states are numbered in lexicographic order, with the variables as digits.
// If there are more, the numbering is wide: a number is then a hash of the variables, and
// means something only once the numbering has given it out.
type Numbering struct {
	Variables []Variable
	// States is the number of states, or MaxStates if there are more.
	States uint64
	// Layout is set for a network, whose states are Packed.
	Layout *Layout

	table *stateTable // set if wide
}

// numberDigits returns the numbering of some variables whose ranges are set.
func numberDigits(variables []Variable) Numbering {
	d := Numbering{Variables: variables, States: 1}
	for i := range slices.Backward(variables) {
		v := &variables[i]
		overflow, states := bits.Mul64(d.States, v.Values)
		if overflow != 0 || states > MaxStates {
			return d.Widened()
		}
		v.Stride = d.States
		v.table = nil
		d.States = states
	}
	return d
}

// Wide reports whether numbers are hashes. Such states cannot be counted through, drawn as
// one number, or ordered by their numbers.
func (d Numbering) Wide() bool { return d.table != nil }

// Widened returns a wide numbering of the same states, with a new table.
func (d Numbering) Widened() Numbering { return d.withTable(&stateTable{width: len(d.Variables)}) }

func (d Numbering) withTable(t *stateTable) Numbering {
	d.Variables = slices.Clone(d.Variables)
	d.States = MaxStates
	d.table = t
	for i := range d.Variables {
		v := &d.Variables[i]
		v.Stride = 0
		v.table = t
		v.index = i
	}
	return d
}

// TrapNodeName returns what pictures call a node of a trap. In a network the nodes are the
// processes, so there it is a configuration.
func (d Numbering) TrapNodeName(index int) string {
	if d.Layout != nil {
		return "c" + strconv.Itoa(index)
	}
	return "n" + strconv.Itoa(index)
}

// Count returns the number of states, however many.
func (d Numbering) Count() *big.Int {
	count := big.NewInt(1)
	for i := range d.Variables {
		values := new(big.Int).SetUint64(d.Variables[i].Last)
		count.Mul(count, values.Add(values, big.NewInt(1)))
	}
	return count
}

// Offsets returns each variable's offset in a state.
func (d Numbering) Offsets(state uint64) []uint64 {
	if d.Wide() {
		return slices.Clone(d.table.offsetsOf(state))
	}
	offsets := make([]uint64, len(d.Variables))
	for i := range offsets {
		offsets[i] = d.Variables[i].Get(state)
	}
	return offsets
}

// State undoes Offsets.
func (d Numbering) State(offsets []uint64) (state uint64) {
	if d.Wide() {
		return d.table.numberOf(offsets)
	}
	for i, offset := range offsets {
		state += offset * d.Variables[i].Stride
	}
	return state
}

// Fill sets some states, one variable at a time. For each variable in order, column must
// write the offset that it has in each state.
func (d Numbering) Fill(states []uint64, column func(v *Variable, offsets []uint64)) {
	offsets := make([]uint64, len(states))
	if !d.Wide() {
		clear(states)
		for i := range d.Variables {
			v := &d.Variables[i]
			column(v, offsets)
			for p, offset := range offsets {
				states[p] += offset * v.Stride
			}
		}
		return
	}
	width := len(d.Variables)
	rows := make([]uint64, len(states)*width)
	for i := range d.Variables {
		column(&d.Variables[i], offsets)
		for p, offset := range offsets {
			rows[p*width+i] = offset
		}
	}
	for p := range states {
		states[p] = d.table.numberOf(rows[p*width:][:width])
	}
}

// Compare orders two states lexicographically.
func (d Numbering) Compare(a, b uint64) int {
	if !d.Wide() || a == b {
		return cmp.Compare(a, b)
	}
	return slices.Compare(d.table.offsetsOf(a), d.table.offsetsOf(b))
}

// Equal reports whether two numberings of one state type have the same domains.
func (d Numbering) Equal(other Numbering) bool {
	return slices.EqualFunc(d.Variables, other.Variables, func(a, b Variable) bool {
		return a.Name == b.Name && a.Min == b.Min && a.Last == b.Last
	})
}

// Convert carries a state over to the same type's domains at another size. It
// wraps the values that those lack.
func (d Numbering) Convert(state uint64, to Numbering) uint64 {
	offsets := d.Offsets(state)
	for i, offset := range offsets {
		offsets[i] = to.Variables[i].Wrap(d.Variables[i].Min + int64(offset))
	}
	return to.State(offsets)
}

// Intersect returns a numbering of the states that two numberings of one type both have,
// if there are any.
func (d Numbering) Intersect(other Numbering) (_ Numbering, found bool) {
	variables := slices.Clone(d.Variables)
	for i := range variables {
		v, w := &variables[i], &other.Variables[i]
		low, high := uint64(v.Min), uint64(v.Max())
		if v.less(low, uint64(w.Min)) {
			low = uint64(w.Min)
		}
		if v.less(uint64(w.Max()), high) {
			high = uint64(w.Max())
		}
		if v.less(high, low) {
			return Numbering{}, false
		}
		v.setRange(low, high)
	}
	common := numberDigits(variables)
	common.Layout = d.Layout
	return common, true
}
