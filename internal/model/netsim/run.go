package netsim

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Run is a trace and, for a trap, a closed walk from its end. A network has no coins, so
// the configurations of such a walk, each with the events taken there, are a trap.
type Run struct {
	Start        Config
	Trace, Cycle []Event
	// Nodes counts the distinct configurations of the cycle.
	Nodes int
}

// Compare orders runs from simplest: by nodes, trace, cycle, and then start.
func (m *Machine) Compare(a, b *Run) int {
	if order := cmp.Or(cmp.Compare(a.Nodes, b.Nodes), cmp.Compare(len(a.Trace), len(b.Trace)), cmp.Compare(len(a.Cycle), len(b.Cycle))); order != 0 {
		return order
	}
	return slices.Compare(m.offsets(a.Start), m.offsets(b.Start))
}

// offsets lists how far each value of a configuration is from its least, process by process.
func (m *Machine) offsets(c Config) (offsets []uint64) {
	add := func(fields []core.Field, values []uint64) {
		for i, value := range values {
			offsets = append(offsets, value-fields[i].Least)
		}
	}
	for p := range m.N {
		add(m.Layout.Node, m.Fields(c[p]))
		for side := range m.Layout.Sides() {
			queue := m.Queue(c, m.LinkFrom(p, side))
			offsets = append(offsets, uint64(len(queue)))
			for _, message := range queue {
				add(m.Layout.Message, m.MessageFields(message))
			}
		}
	}
	return offsets
}

// Witness returns a run in the engine's terms. Nil stays nil.
func (m *Machine) Witness(r *Run) *engine.Witness {
	if r == nil {
		return nil
	}
	c := slices.Clone(r.Start)
	w := &engine.Witness{Start: m.States(c)}
	for _, e := range r.Trace {
		m.Apply(c, e)
		var step []engine.Move
		for _, mover := range m.EventPick(m.events[e]) {
			step = append(step, engine.Move{Process: mover.Process, Action: mover.Action, Next: m.Keep(m.state(c, mover.Process))})
		}
		w.Steps = append(w.Steps, step)
	}
	nodes, picked := NewTable[int32](m.Width), NewTable[int32](2)
	for _, e := range r.Cycle {
		node, isNew := nodes.Number(c)
		if isNew {
			w.Trap = append(w.Trap, engine.Node{States: m.States(c)})
		}
		if _, isNew := picked.Number([]int32{node, int32(e)}); isNew {
			w.Trap[node].Picks = append(w.Trap[node].Picks, m.EventPick(m.events[e]))
		}
		m.Apply(c, e)
	}
	return w
}
