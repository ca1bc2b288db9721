package table

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Shifts is a group of symmetries of a table. Each adds constants to some variables,
// modulo their domains and at every process, and keeps Labels, Idle and Next.
type Shifts struct {
	// All lists the group, the identity first.
	All []Renaming
	// ToBase gives, for each letter, the shift that takes it to its base: the letter
	// that has 0 for each of those variables.
	ToBase []Renaming
}

// IsBase reports whether a letter stands for all those that it can be shifted to.
func (s Shifts) IsBase(l Letter) bool { return s.ToBase[l][l] == l }

// NoShifts returns the group of the identity alone.
func (t *Table) NoShifts() Shifts {
	same := t.renaming(func(l Letter) Letter { return l })
	return Shifts{All: []Renaming{same}, ToBase: slices.Repeat([]Renaming{same}, t.Letters)}
}

// Shifts finds the variables that can be shifted, by trying each in every view.
func (t *Table) Shifts(meter *proof.Meter) Shifts {
	group := t.NoShifts()
	for _, v := range t.variables {
		next := t.renaming(func(l Letter) Letter { return v.set(l, (v.get(l)+1)%v.values) })
		if !t.commutes(next, meter) {
			continue
		}
		// Each new shift is the one a whole group before it, taken one further.
		for i := range len(group.All) * (v.values - 1) {
			earlier := group.All[i]
			group.All = append(group.All, t.renaming(func(l Letter) Letter { return next[earlier[l]] }))
		}
	}
	meter.Hold(2 * int64(len(group.All)*t.Letters))
	meter.Spend(len(group.All) * t.Letters)
	for _, shift := range group.All {
		for l, image := range shift {
			if image < group.ToBase[l][l] {
				group.ToBase[l] = shift
			}
		}
	}
	return group
}

// commutes reports whether a permutation of the letters is a symmetry.
func (t *Table) commutes(r Renaming, meter *proof.Meter) bool {
	matched := make([]*Row, len(t.Rows)) // by row, the last one seen to be its image
	for cell, view := range t.views {
		if !meter.Spend(1) {
			return false
		}
		index := t.cells[cell]
		image := t.Row(r.View(view))
		if matched[index] == image {
			continue
		}
		row := &t.Rows[index]
		meter.Spend(rowWork + len(row.Next))
		if row.Labels != image.Labels || row.Idle != image.Idle || !slices.Equal(r.Set(row.Next), image.Next) {
			return false
		}
		matched[index] = image
	}
	return true
}

// Keeps reports whether no move changes a key, which is given for each letter.
func (t *Table) Keeps(keys []int, meter *proof.Meter) bool {
	for cell, view := range t.views {
		next := t.Rows[t.cells[cell]].Next
		changes := func(l Letter) bool { return keys[l] != keys[view.Self] }
		if !meter.Spend(1+len(next)/4) || slices.ContainsFunc(next, changes) {
			return false
		}
	}
	return true
}
