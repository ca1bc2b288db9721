package netsim

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Event is the number of an event. The ticks come first, and then, for each place of each
// link, its delivery, its duplication and its loss.
type Event int32

// perPlace is the number of events that are about one place of a link.
const perPlace = 3

func (m *Machine) listEvents() {
	for p := range m.N {
		tick := core.Event{Kind: core.Tick, Node: p}
		if m.Layout.Lockstep {
			tick = core.Event{Kind: core.TickAll}
		}
		m.events = append(m.events, tick)
	}
	for link := range m.Links {
		from, side := link/m.sides, core.Side(link%m.sides)
		for place := range m.places {
			for _, kind := range [perPlace]core.EventKind{core.Deliver, core.Duplicate, core.Lose} {
				m.events = append(m.events, core.Event{Kind: kind, Node: side.Of(from, m.N), From: from, Side: side, Place: place})
			}
		}
	}
}

// Events returns the number of events.
func (m *Machine) Events() int { return len(m.events) }

// Describe says what an event is. The result must not be changed.
func (m *Machine) Describe(e Event) *core.Event { return &m.events[e] }

// Tick returns the event in which node p ticks.
func (m *Machine) Tick(p int) Event {
	if m.Layout.Lockstep {
		return 0
	}
	return Event(p)
}

// Take returns the delivery, duplication or loss of the message at a place of a link.
func (m *Machine) Take(kind core.EventKind, link, place int) Event {
	return Event(m.N + (link*m.places+place)*perPlace + int(kind-core.Deliver))
}

// Number undoes Describe.
func (m *Machine) Number(e core.Event) Event {
	if e.Kind == core.Tick || e.Kind == core.TickAll {
		return m.Tick(e.Node)
	}
	return m.Take(e.Kind, m.LinkFrom(e.From, e.Side), e.Place)
}

// IsTick reports whether an event is a tick, and not about a message.
func (m *Machine) IsTick(e Event) bool { return int(e) < m.N }

// Taken returns the link and the message that an event is about, unless it is a tick.
func (m *Machine) Taken(c Config, e Event) Carried {
	about := &m.events[e]
	link := m.LinkFrom(about.From, about.Side)
	return Carried{int32(link), m.Places(c, link)[about.Place]}
}

// Allows reports whether an event may happen in a configuration.
func (m *Machine) Allows(c Config, e Event) bool {
	switch m.events[e].Kind {
	case core.Tick:
		return true
	case core.TickAll:
		return e == 0 && slices.Max(c[m.N:]) == NoMessage
	case core.Duplicate:
		return m.Layout.Duplicate && m.Taken(c, e).Message != NoMessage
	case core.Lose:
		return !m.Layout.Reliable && m.Taken(c, e).Message != NoMessage
	case core.Deliver:
	}
	return m.Taken(c, e).Message != NoMessage
}

// AppendAllowed appends the events that may happen in a configuration. There is always one.
func (m *Machine) AppendAllowed(events []Event, c Config) []Event {
	for e := range Event(len(m.events)) {
		if m.Allows(c, e) {
			events = append(events, e)
		}
	}
	return events
}

// Apply changes a configuration by an event that it allows.
func (m *Machine) Apply(c Config, e Event) {
	m.Sent = m.Sent[:0]
	about := &m.events[e]
	switch about.Kind {
	case core.Tick:
		m.handle(c, about.Node, -1, NoMessage)
	case core.TickAll:
		for p := range m.N {
			m.handle(c, p, -1, NoMessage)
		}
	case core.Deliver, core.Duplicate, core.Lose:
		taken := m.Taken(c, e)
		if about.Kind != core.Duplicate {
			m.Remove(c, int(taken.Link), about.Place)
		}
		if about.Kind != core.Lose {
			m.handle(c, about.Node, int32(about.Side.Opposite()), taken.Message)
		}
	}
}

func (m *Machine) handle(c Config, p int, from, message int32) {
	r := m.react(p, c[p], from, message)
	c[p] = r.node
	for _, sent := range r.sent {
		m.Push(c, int(sent.Link), sent.Message)
		m.Sent = append(m.Sent, sent)
	}
}

// Fired turns a count of each event into a count of each action's moves.
func (m *Machine) Fired(byEvent []int) []int {
	fired := make([]int, len(m.Actions))
	for e, times := range byEvent {
		if times == 0 {
			continue
		}
		for _, move := range m.Layout.Moves(m.N, m.events[e]) {
			fired[move.Action] += times
		}
	}
	return fired
}

// Draw returns a random event of those that a configuration allows.
func (m *Machine) Draw(c Config, w engine.Weights, dice *engine.Dice) Event {
	m.Spend(len(m.events) / 2)
	m.allowed = m.AppendAllowed(m.allowed[:0], c)
	total := 0
	for _, e := range m.allowed {
		total += w.Of(m.events[e].Kind)
	}
	at := 0
	for lot := dice.IntN(total); lot >= w.Of(m.events[m.allowed[at]].Kind); at++ {
		lot -= w.Of(m.events[m.allowed[at]].Kind)
	}
	return m.allowed[at]
}
