package table

import (
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Read copies the table of a problem that has one. It returns nil if the
// meter stops.
func Read(e *engine.Evaluator, meter *proof.Meter) *Table {
	if e.States > math.MaxUint16 {
		meter.Stop("has too many local states")
		return nil
	}
	t := &Table{Class: e.Class, Classes: len(e.Roles), Letters: int(e.States), TwoWay: e.ReadsRight()}
	for _, v := range e.Variables {
		if v.Values > 1 {
			t.variables = append(t.variables, variable{stride: int(v.Stride), values: int(v.Values)})
		}
	}
	b := newBuilder(t, meter)
	if b == nil {
		return nil
	}
	rows := map[engine.Cell]int32{} // in a table, equal cells have the same rules
	for at, view := range t.views {
		cell := e.Cell(view.Numbered())
		row, ok := rows[cell]
		if !ok {
			row = b.add(readRow(e, view.Numbered(), cell))
			rows[cell] = row
		}
		t.cells[at] = row
		if !meter.Spend(2) {
			return nil
		}
	}
	return t
}

func readRow(e *engine.Evaluator, view engine.View, cell engine.Cell) Row {
	row := Row{Labels: Labels(cell.Labels()), Idle: !cell.Enabled()}
	if row.Idle {
		return row
	}
	row.Labels |= Enabled
	for _, rule := range e.Rules(view, cell) {
		var outcomes []Letter
		for _, branch := range rule.Branches {
			outcomes = append(outcomes, Letter(branch.Next))
		}
		row.Actions = append(row.Actions, outcomes)
	}
	row.Next = sortedSet(slices.Concat(row.Actions...))
	return row
}

// Numbered returns the engine's form of a view in which nothing is hidden.
func (v View) Numbered() engine.View {
	return engine.View{Class: v.Class, Left: engine.State(v.Left), Self: engine.State(v.Self), Right: engine.State(v.Right)}
}

// States returns the engine's form of a configuration in which nothing is hidden.
func States(letters []Letter) []engine.State {
	states := make([]engine.State, len(letters))
	for p, l := range letters {
		states[p] = engine.State(l)
	}
	return states
}

// Atom returns the label of an atom's bit.
func Atom(bit int) Labels { return 1 << bit }

// DaemonOf returns the rule for the picks of a problem.
func DaemonOf(p *engine.Problem) Daemon {
	return Daemon{Single: p.Daemon.Single, Apart: p.Daemon.Apart, Everyone: p.Daemon.Everyone}
}

// Satisfies evaluates a formula of the problem, opaque parts and all. A nil one always holds.
func Satisfies(e *engine.Evaluator, f *engine.Formula, states []engine.State) bool {
	var tally engine.Tally
	e.Scan(states, make([]engine.Cell, len(states)), &tally)
	return f == nil || e.Satisfies(f, states, &tally)
}
