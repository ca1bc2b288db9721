package core

import (
	"fmt"
	"strings"
)

// Side is the direction in which a link carries messages.
type Side int

// The sides. A network whose links go one way has only the first.
const (
	Right Side = iota
	Left
)

// Opposite returns the other side.
func (s Side) Opposite() Side { return 1 - s }

// String returns "right" or "left".
func (s Side) String() string {
	if s == Left {
		return "left"
	}
	return "right"
}

// Of returns the neighbour on this side of node p, on a ring of n.
func (s Side) Of(p, n int) int {
	if s == Left {
		return (p + n - 1) % n
	}
	return (p + 1) % n
}

// MaxCapacity is the most messages that a link may hold.
const MaxCapacity = 64

// Links is how a network's links and timers behave. Package network says what each
// setting means. Capacity is at least 1.
type Links struct {
	Capacity                                         int
	BothWays, Reliable, Duplicate, Reorder, Lockstep bool
}

// String lists every setting, since a verdict holds for these alone.
func (l Links) String() string {
	either := func(set bool, yes, no string) string {
		if set {
			return yes
		}
		return no
	}
	return strings.Join([]string{
		fmt.Sprint("capacity ", l.Capacity),
		either(l.BothWays, "both ways", "one way"),
		either(l.Reliable, "reliable", "lossy"),
		either(l.Duplicate, "duplicating", "no duplicates"),
		either(l.Reorder, "reordering", "in order"),
		either(l.Lockstep, "ticks in lockstep", "ticks at any time"),
	}, ", ")
}

// Sides returns the number of links that leave a node. Their sides count from 0.
func (l Links) Sides() Side {
	if l.BothWays {
		return 2
	}
	return 1
}

// Places returns how many of a link's messages, from the oldest on, may leave next.
func (l Links) Places() int {
	if l.Reorder {
		return l.Capacity
	}
	return 1
}

// Verb is what an action of a network does.
type Verb uint8

// A process owns the links that leave it, so a delivery is two moves in one step: the
// receiver's Receives, and the sender's Drops.
const (
	// Ticks runs the node's timer.
	Ticks Verb = iota
	// Receives hands the node a message from a neighbour's link, and leaves it there.
	Receives
	// Drops takes a message out of one of the process's own links.
	Drops
)

// Part is an action of a network: one process's part in an event. Unless it ticks, it
// is about the message at a place, 0 for the oldest, of a link that runs towards Side.
type Part struct {
	Verb  Verb
	Side  Side
	Place int
}

// String returns the action's name. A receiver names the side that the message is from.
func (p Part) String() string {
	switch p.Verb {
	case Receives:
		return fmt.Sprintf("receive-%v[%d]", p.Side.Opposite(), p.Place)
	case Drops:
		return fmt.Sprintf("drop-%v[%d]", p.Side, p.Place)
	case Ticks:
	}
	return "tick"
}

// Actions returns the number of actions.
func (l Links) Actions() int { return 1 + 2*int(l.Sides())*l.Places() }

// Action returns the index of an action.
func (l Links) Action(p Part) int {
	if p.Verb == Ticks {
		return 0
	}
	return 1 + (int(p.Verb-Receives)*int(l.Sides())+int(p.Side))*l.Places() + p.Place
}

// Part returns the action with an index.
func (l Links) Part(action int) Part {
	if action == 0 {
		return Part{}
	}
	link, sides := (action-1)/l.Places(), int(l.Sides())
	return Part{Verb: Receives + Verb(link/sides), Side: Side(link % sides), Place: (action - 1) % l.Places()}
}

// EventKind is what happens in one step of a network.
type EventKind uint8

// The kinds of event.
const (
	// Tick is one node's timer, and TickAll every node's, in lockstep.
	Tick EventKind = iota
	TickAll
	// Deliver hands a message to a node. So does Duplicate, but the link keeps it.
	Deliver
	Duplicate
	// Lose takes a message out of a link, and no node sees it.
	Lose
)

// Event is one step of a network.
type Event struct {
	Kind EventKind
	// Node ticks, or is at the far end of the link.
	Node int
	// The message is at Place in the link that leaves node From towards Side.
	From  int
	Side  Side
	Place int

	// Message and Sent are set only by [Layout.Describe].
	Message []uint64
	Sent    []Send
}

// Send is a message that a handler sent.
type Send struct {
	From    int
	To      Side
	Message []uint64
	// Dropped is set, by [Layout.Describe], if the link was full.
	Dropped bool
}

// Mover is a process with the index of the action that it takes.
type Mover struct{ Process, Action int }

// Moves returns the moves of an event on a ring of n, ascending by process.
func (l Links) Moves(n int, e Event) []Mover {
	receive := Mover{e.Node, l.Action(Part{Receives, e.Side, e.Place})}
	drop := Mover{e.From, l.Action(Part{Drops, e.Side, e.Place})}
	switch e.Kind {
	case Tick:
		return []Mover{{Process: e.Node}}
	case TickAll:
		all := make([]Mover, n)
		for p := range all {
			all[p].Process = p
		}
		return all
	case Duplicate:
		return []Mover{receive}
	case Lose:
		return []Mover{drop}
	case Deliver:
	}
	if drop.Process < receive.Process {
		return []Mover{drop, receive}
	}
	return []Mover{receive, drop}
}

// EventOf undoes Moves, for the moves of a legal step in any order.
func (l Links) EventOf(n int, moves []Mover) Event {
	p, part := moves[0].Process, l.Part(moves[0].Action)
	e := Event{Node: p, From: p, Side: part.Side, Place: part.Place}
	switch {
	case part.Verb == Ticks && l.Lockstep:
		return Event{Kind: TickAll}
	case part.Verb == Ticks:
		return Event{Kind: Tick, Node: p}
	case part.Verb == Receives:
		e.Kind = Duplicate
		e.From = part.Side.Opposite().Of(p, n)
	default:
		e.Kind = Lose
		e.Node = part.Side.Of(p, n)
	}
	if len(moves) > 1 {
		e.Kind = Deliver
	}
	return e
}
