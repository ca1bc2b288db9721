package table

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// AnySize stands for the size of a ring in formulas that are to hold for all sizes. No
// count that can be followed comes near it.
const AnySize = 1 << 30

// OfClass returns the table of a class of sizes, or nil if the meter stops. Its Class has
// four processes: the first, two that stand for all in the middle, and the last.
func OfClass(whole *verify.Table, variables []core.Variable, meter *proof.Meter) *Table {
	t := &Table{Class: make([]int32, 4), Classes: 1, Letters: whole.States, TwoWay: whole.TwoWay}
	if whole.Roles {
		t.Class, t.Classes = []int32{int32(verify.First), int32(verify.Middle), int32(verify.Middle), int32(verify.Last)}, 3
	}
	for _, v := range variables {
		if v.Values > 1 {
			t.variables = append(t.variables, variable{stride: int(v.Stride), values: int(v.Values)})
		}
	}
	b := newBuilder(t, meter)
	if b == nil || !meter.Spend(2*t.size()) {
		return nil
	}
	type content struct {
		rule   int32
		labels uint32
	}
	rows := map[content]int32{}
	for cell := range t.cells { // both tables number their views alike
		c := content{rule: whole.Rule[cell], labels: whole.Labels[cell]}
		if _, known := rows[c]; !known {
			rows[c] = b.add(rowOf(whole.Rules[c.rule], c.labels))
		}
		t.cells[cell] = rows[c]
	}
	return t
}

func rowOf(actions []verify.Action, labels uint32) Row {
	row := Row{Labels: Labels(labels), Idle: len(actions) == 0}
	for _, action := range actions {
		row.Labels |= Enabled
		var outcomes []Letter
		for _, next := range action.Next {
			outcomes = append(outcomes, Letter(next))
		}
		row.Actions = append(row.Actions, outcomes)
	}
	row.Next = sortedSet(slices.Concat(row.Actions...))
	return row
}
