package record

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// The actions of a network's document: the two handlers of a node.
const (
	OnTick    = "tick"
	OnMessage = "receive"
)

// Network describes the links of nodes that send messages. The document's Variables
// are then the fields of a node, and each of its steps and picks has an Event.
type Network struct {
	Settings
	// Message has the fields of a message.
	Message []Variable `json:"message"`
}

// Settings is core.Links, with its keys.
type Settings struct {
	Capacity  int  `json:"capacity"`
	BothWays  bool `json:"both_ways"`
	Reliable  bool `json:"reliable"`
	Duplicate bool `json:"duplicate"`
	Reorder   bool `json:"reorder"`
	Lockstep  bool `json:"lockstep"`
}

// Message has a value for each field of a message.
type Message []int64

// Side is one of a node's two neighbours.
type Side string

// The sides.
const (
	Right Side = "right"
	Left  Side = "left"
)

// Core returns the side as the engine knows it.
func (s Side) Core() core.Side {
	if s == Left {
		return core.Left
	}
	return core.Right
}

// Link is the messages that a node has sent to one side and that are on their way,
// oldest first. Empty links are left out.
type Link struct {
	Node     int       `json:"node"`
	To       Side      `json:"to"`
	Messages []Message `json:"messages"`
}

// EventKind is what happens in a step of a network.
type EventKind string

// The kinds of event.
const (
	// Tick is one node's timer, and TickAll every node's.
	Tick    EventKind = "tick"
	TickAll EventKind = "tick-all"
	// Deliver hands a message to a node. So does Duplicate, but the link keeps it.
	Deliver   EventKind = "deliver"
	Duplicate EventKind = "duplicate"
	// Lose takes a message from its link, and no node sees it.
	Lose EventKind = "lose"
)

// Event is a step of a network.
type Event struct {
	Kind EventKind `json:"kind"`
	// Node ticks, or is the one that Message is for. It is 0 in a TickAll.
	Node int `json:"node"`
	// Message comes From a side of Node, and has Place older ones before it in its link.
	From    Side    `json:"from,omitzero"`
	Place   int     `json:"place,omitzero"`
	Message Message `json:"message,omitzero"`
	// Sent is all that the handlers send, in order.
	Sent []Send `json:"sent,omitempty"`
}

// Send is a message that a handler sends.
type Send struct {
	Node    int     `json:"node"`
	To      Side    `json:"to"`
	Message Message `json:"message"`
	// Dropped is set if the link is full.
	Dropped bool `json:"dropped,omitzero"`
}

// HasMessage reports whether the event is about a message in a link.
func (e *Event) HasMessage() bool { return e.Kind != Tick && e.Kind != TickAll }

// Link returns the sender of the event's message, and the side that it sent it to.
func (e *Event) Link(size int) (sender int, to core.Side) {
	return e.From.Core().Of(e.Node, size), e.From.Core().Opposite()
}

// Handlers lists the nodes that run a handler in the event, and names it.
func (e *Event) Handlers(size int) (nodes []int, action string) {
	switch e.Kind {
	case Tick:
		return []int{e.Node}, OnTick
	case TickAll:
		for node := range size {
			nodes = append(nodes, node)
		}
		return nodes, OnTick
	case Deliver, Duplicate:
		return []int{e.Node}, OnMessage
	case Lose:
	}
	return []int{}, ""
}

// Traffic has the messages on every link, by sender and core.Side, oldest first.
type Traffic [][2][]Message

// TrafficOf spreads a list of links over a ring.
func TrafficOf(size int, links []Link) Traffic {
	t := make(Traffic, size)
	t.fill(links)
	return t
}

func (t Traffic) fill(links []Link) {
	for _, l := range links {
		t[l.Node][l.To.Core()] = slices.Clone(l.Messages)
	}
}

// Take changes the links as a valid step does.
func (t Traffic) Take(s *Step) {
	if s.Fault {
		for _, m := range s.Moves {
			t[m.Process] = [2][]Message{}
		}
		t.fill(s.Links)
		return
	}
	e := s.Event
	if e.Kind == Deliver || e.Kind == Lose {
		sender, to := e.Link(len(t))
		t[sender][to] = slices.Delete(t[sender][to], e.Place, e.Place+1)
	}
	for _, send := range e.Sent {
		if link := &t[send.Node][send.To.Core()]; !send.Dropped {
			*link = append(*link, send.Message)
		}
	}
}

// Equal reports whether the links have the same messages.
func (t Traffic) Equal(other Traffic) bool {
	return slices.EqualFunc(t, other, func(a, b [2][]Message) bool {
		return slices.EqualFunc(a[0], b[0], slices.Equal) && slices.EqualFunc(a[1], b[1], slices.Equal)
	})
}
