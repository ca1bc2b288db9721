// Package netsim runs a network fast, for its prover and its search. It numbers the node
// states and the messages that it meets, whatever their width, and calls a handler only
// once for each pair of them. The checker shares none of it.
package netsim

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// The work of calling the user's code, in units of about 10 ns.
const (
	// HandlerWork is that of building a node, running a handler and checking what it changed.
	HandlerWork = 300
	// predicateWork is that of the predicates on one view.
	predicateWork = 100
	// pollWork is how much may pass between two looks at the context.
	pollWork = 1 << 15
)

// Config is a configuration: the number of each node's state and then, for each link, the
// numbers of its messages, oldest first, and NoMessage in each free place.
type Config []int32

// NoMessage fills a free place of a link.
const NoMessage = -1

// Carried is a message value on a link.
type Carried struct{ Link, Message int32 }

// Machine runs the network of a problem, on one goroutine. Faults are sticky: nothing that
// it said may be trusted until Err is known to be nil.
type Machine struct {
	*engine.Problem
	// Goal is nil if the problem has none.
	Goal *engine.Goal
	// Links is the number of links, and Width the length of a Config.
	Links, Width int
	// Work is what has been spent so far.
	Work int64
	// Sent lists what the last event sent, whether or not there was room for it.
	Sent []Carried

	ctx       context.Context
	evaluator *engine.Evaluator
	nextPoll  int64
	stopped   bool

	sides, places, capacity int
	events                  []core.Event

	// A row of nodes is a node's fields and then its index.
	nodes, messages *Table[uint64]
	// A row of inputs is a node state, a side or -1 for a tick, and a message.
	inputs    *Table[int32]
	reactions []reaction

	// row and allowed are scratch.
	row     []uint64
	allowed []Event

	judge
}

type reaction struct {
	node int32
	sent []Carried
}

// New returns a machine for the goroutine that was given ctx.
func New(ctx context.Context, p *engine.Problem) *Machine {
	p = p.Scratch()
	layout := p.Layout
	m := &Machine{
		Problem: p, ctx: ctx, evaluator: p.NewEvaluator(ctx),
		sides: int(layout.Sides()), places: layout.Places(), capacity: layout.Capacity,
		nodes: NewTable[uint64](len(layout.Node) + 1), messages: NewTable[uint64](len(layout.Message)), inputs: NewTable[int32](3),
	}
	if len(p.Goals) > 0 {
		m.Goal = &p.Goals[0]
	}
	m.Links = p.N * m.sides
	m.Width = p.N + m.Links*m.capacity
	m.listEvents()
	m.judge = newJudge(m)
	return m
}

// Err returns the first fault in user code, or the end of the context.
func (m *Machine) Err() error { return cmp.Or(m.evaluator.Err(), m.ctx.Err()) }

// Spend counts work, and reports whether to go on.
func (m *Machine) Spend(work int) bool {
	m.Work += int64(work)
	if m.Work >= m.nextPoll {
		m.nextPoll = m.Work + pollWork
		m.stopped = m.Err() != nil
	}
	return !m.stopped
}

// Node returns the number of a state of node p.
func (m *Machine) Node(p int, fields []uint64) int32 {
	m.row = append(append(m.row[:0], fields...), uint64(p))
	number, _ := m.nodes.Number(m.row)
	return number
}

// Fields undoes Node. The result must not be changed.
func (m *Machine) Fields(node int32) []uint64 {
	row := m.nodes.Row(node)
	return row[: len(row)-1 : len(row)-1]
}

// Message returns the number of a message.
func (m *Machine) Message(fields []uint64) int32 {
	number, _ := m.messages.Number(fields)
	return number
}

// MessageFields undoes Message. The result must not be changed.
func (m *Machine) MessageFields(message int32) []uint64 { return m.messages.Row(message) }

// LinkFrom returns the number of the link that leaves node p to one side.
func (m *Machine) LinkFrom(p int, to core.Side) int { return p*m.sides + int(to) }

// Places returns the part of a configuration that is one link.
func (m *Machine) Places(c Config, link int) []int32 {
	from := m.N + link*m.capacity
	return c[from : from+m.capacity : from+m.capacity]
}

// Queue returns the messages in a link, oldest first.
func (m *Machine) Queue(c Config, link int) []int32 {
	places := m.Places(c, link)
	if free := slices.Index(places, NoMessage); free >= 0 {
		return places[:free]
	}
	return places
}

// Push adds a message to a link, unless that is full.
func (m *Machine) Push(c Config, link int, message int32) {
	places := m.Places(c, link)
	if free := slices.Index(places, NoMessage); free >= 0 {
		places[free] = message
	}
}

// Remove takes the message at a place out of a link.
func (m *Machine) Remove(c Config, link, place int) {
	places := m.Places(c, link)
	copy(places[place:], places[place+1:])
	places[len(places)-1] = NoMessage
}

// Blank returns a configuration with empty links, whose nodes are still to be set.
func (m *Machine) Blank() Config { return slices.Repeat(Config{NoMessage}, m.Width) }

// ConfigOf returns the configuration with these states.
func (m *Machine) ConfigOf(states []engine.State) Config {
	c := m.Blank()
	for p, state := range states {
		station := m.Station(state)
		c[p] = m.Node(p, station.Fields)
		for side, messages := range station.Out {
			for _, message := range messages {
				m.Push(c, m.LinkFrom(p, core.Side(side)), m.Message(message))
			}
		}
	}
	return c
}

// react returns what node p does with a tick, if from is negative, or with a message.
func (m *Machine) react(p int, node, from, message int32) reaction {
	number, isNew := m.inputs.Number([]int32{node, from, message})
	if !isNew {
		return m.reactions[number]
	}
	in := core.Input{Tick: true}
	if from >= 0 {
		in = core.Input{From: core.Side(from), Message: m.MessageFields(message)}
	}
	m.Spend(HandlerWork)
	done := m.evaluator.Caller().Handle(p, m.Fields(node), in)
	r := reaction{node: m.Node(p, done.Fields)}
	for _, send := range done.Sent {
		r.sent = append(r.sent, Carried{int32(m.LinkFrom(p, send.To)), m.Message(send.Message)})
	}
	m.reactions = append(m.reactions, r)
	return r
}
