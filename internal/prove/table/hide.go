package table

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Projection is a table without the variables on which some labels do not depend.
// Those labels are exact. Every step of the whole table is a step of this one, which
// may have more.
type Projection struct {
	*Table
	// Letter gives what is left of each state of the whole table, and State the least
	// state of which each letter is left.
	Letter, State Renaming
}

// Hides reports whether any variable was left out.
func (p Projection) Hides() bool { return len(p.State) < len(p.Letter) }

// Whole returns the projection that hides nothing.
func (t *Table) Whole() Projection {
	same := t.renaming(func(l Letter) Letter { return l })
	return Projection{Table: t, Letter: same, State: same}
}

// Project hides every variable that the labels do not need. If the meter stops, it
// hides nothing.
func (t *Table) Project(labels Labels, meter *proof.Meter) Projection {
	small := &Table{Class: t.Class, Classes: t.Classes, Letters: 1, TwoWay: t.TwoWay}
	letter := make(Renaming, t.Letters)
	for _, v := range slices.Backward(t.variables) {
		if !t.dependsOn(labels, v, meter) {
			continue
		}
		for state := range letter {
			letter[state] += Letter(v.get(Letter(state)) * small.Letters)
		}
		small.variables = append(small.variables, variable{stride: small.Letters, values: v.values})
		small.Letters *= v.values
	}
	if small.Letters == t.Letters || !small.merge(t, letter, labels, meter) {
		return t.Whole()
	}
	state := make(Renaming, small.Letters)
	for s, l := range slices.Backward(letter) {
		state[l] = Letter(s)
	}
	return Projection{Table: small, Letter: letter, State: state}
}

// dependsOn reports whether clearing a variable, at all three processes of a view,
// can change one of the labels.
func (t *Table) dependsOn(labels Labels, v variable, meter *proof.Meter) bool {
	cleared := t.renaming(func(l Letter) Letter { return v.set(l, 0) })
	for cell, view := range t.views {
		differing := t.Rows[t.cells[cell]].Labels ^ t.Row(cleared.View(view)).Labels
		if differing&labels != 0 || !meter.Spend(1) {
			return true
		}
	}
	return false
}

// merge gives each view of t all that the views of whole behind it can do. It reports
// whether that fitted.
func (t *Table) merge(whole *Table, letter Renaming, labels Labels, meter *proof.Meter) bool {
	b := newBuilder(t, meter)
	if b == nil {
		return false
	}
	rows := make([]int32, len(whole.Rows))
	for i, row := range whole.Rows {
		rows[i] = b.add(Row{Labels: row.Labels & labels, Idle: row.Idle, Next: letter.Set(row.Next)})
	}
	const unset = -1
	for cell := range t.cells {
		t.cells[cell] = unset
	}
	unions := map[[2]int32]int32{}
	for cell, view := range whole.views {
		if !meter.Spend(2) {
			return false
		}
		merged := &t.cells[t.cell(letter.View(view))]
		row := rows[whole.cells[cell]]
		if *merged == unset || *merged == row {
			*merged = row
			continue
		}
		pair := [2]int32{*merged, row}
		union, ok := unions[pair]
		if !ok {
			union = b.add(t.Rows[*merged].or(t.Rows[row]))
			unions[pair] = union
			meter.Hold(unionBytes)
		}
		*merged = union
	}
	return true
}

const unionBytes = 32

// or returns the row that can do what either can. They have the same labels.
func (r Row) or(other Row) Row {
	return Row{Labels: r.Labels, Idle: r.Idle || other.Idle, Next: sortedSet(slices.Concat(r.Next, other.Next))}
}
