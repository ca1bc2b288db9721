package netsim

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Weights says how likely each kind of event is beside the others. None may be 0.
type Weights struct{ Tick, Deliver, Duplicate, Lose int }

// Benign is for a ring of n without malice: messages are faster than timers, and one
// usually gets all the way round. Every allowed event can still come up.
func Benign(n int) Weights { return Weights{Tick: 2 * n, Deliver: 8 * n, Duplicate: 1, Lose: 1} }

func (w Weights) of(kind core.EventKind) int {
	switch kind {
	case core.Deliver:
		return w.Deliver
	case core.Duplicate:
		return w.Duplicate
	case core.Lose:
		return w.Lose
	case core.Tick, core.TickAll:
	}
	return w.Tick
}

// Draw returns a random event of those that a configuration allows.
func (m *Machine) Draw(c Config, w Weights, dice *engine.Dice) Event {
	m.Spend(len(m.events) / 2)
	m.allowed = m.AppendAllowed(m.allowed[:0], c)
	total := 0
	for _, e := range m.allowed {
		total += w.of(m.events[e].Kind)
	}
	at := 0
	for lot := dice.IntN(total); lot >= w.of(m.events[m.allowed[at]].Kind); at++ {
		lot -= w.of(m.events[m.allowed[at]].Kind)
	}
	return m.allowed[at]
}
