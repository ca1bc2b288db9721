package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

var errNoNetwork = errors.New(`: only a file with a "network" may have this`)

func (v *validator) network() error {
	if v.Network == nil {
		return nil
	}
	if c := v.Network.Capacity; c < 1 || c > core.MaxCapacity {
		return fmt.Errorf("network.capacity: %d is outside 1..%d", c, core.MaxCapacity)
	}
	return validateVariables("network.message", v.Network.Message)
}

func (v *validator) message(m Message) error { return validateValues(m, v.Network.Message, "message") }

// link checks that a node has a link to a side.
func (v *validator) link(node int, to Side) error {
	switch {
	case to != Right && to != Left:
		return under(".to", fault("%.60q is not left or right", to))
	case to == Left && !v.Network.BothWays:
		return under(".to", fault("the links go only to the right"))
	}
	return under(".node", v.process(node))
}

func (v *validator) links(links []Link) error {
	if len(links) == 0 {
		return nil
	}
	if v.Network == nil {
		return under(".links", errNoNetwork)
	}
	names := map[string]bool{}
	return each(".links", links, func(l Link) error {
		if len(l.Messages) > v.Network.Capacity {
			return under(".messages", fault("%d messages are more than the capacity, %d", len(l.Messages), v.Network.Capacity))
		}
		return cmp.Or(v.link(l.Node, l.To), declare(names, fmt.Sprint(l.Node, " ", l.To)), each(".messages", l.Messages, v.message))
	})
}

// event checks an event, which may be nil, against the links before it and the
// processes that its step or pick moves.
func (v *validator) event(e *Event, before Traffic, movers []int) error {
	switch {
	case e == nil && v.Network == nil:
		return nil
	case e == nil:
		return fault(`the key "event" is missing`)
	case v.Network == nil:
		return under(".event", errNoNetwork)
	case !slices.Contains([]EventKind{Tick, TickAll, Deliver, Duplicate, Lose}, e.Kind):
		return under(".event.kind", fault("%.60q is not tick, tick-all, deliver, duplicate or lose", e.Kind))
	}
	if err := v.process(e.Node); err != nil {
		return under(".event.node", err)
	}
	handlers, _ := e.Handlers(v.Size)
	if !slices.Equal(handlers, movers) {
		return under(".event", fault("its handlers are not those of the processes that move"))
	}
	if err := v.messageInLink(e, before); err != nil {
		return under(".event", err)
	}
	sent := map[[2]int]int{}
	return each(".event.sent", e.Sent, func(s Send) error {
		if err := cmp.Or(v.link(s.Node, s.To), under(".message", v.message(s.Message))); err != nil {
			return err
		}
		if _, handles := slices.BinarySearch(handlers, s.Node); !handles {
			return under(".node", fault("node %d runs no handler in this event", s.Node))
		}
		link := [2]int{s.Node, int(s.To.Core())}
		full := len(before[s.Node][s.To.Core()])+sent[link] >= v.Network.Capacity
		sent[link]++
		if s.Dropped != full {
			return under(".dropped", fault("it is %v, but a message is dropped just if its link is full", s.Dropped))
		}
		return nil
	})
}

func (v *validator) messageInLink(e *Event, before Traffic) error {
	if !e.HasMessage() {
		if e.Message != nil {
			return under(".message", fault("a tick has no message"))
		}
		return nil
	}
	if e.From != Right && e.From != Left {
		return under(".from", fault("%.60q is not left or right", e.From))
	}
	sender, to := e.Link(v.Size)
	link := before[sender][to]
	if e.Place < 0 || e.Place >= len(link) {
		return fault("the link from node %d has no message at place %d", sender, e.Place)
	}
	if !slices.Equal(link[e.Place], e.Message) {
		return under(".message", fault("the link from node %d has another message at place %d", sender, e.Place))
	}
	return nil
}

// networkStep checks a step's event or, in a fault, its links, and takes the step.
func (v *validator) networkStep(s *Step) error {
	if v.Network == nil && s.Event == nil && len(s.Links) == 0 {
		return nil
	}
	movers := make([]int, len(s.Moves))
	for i, m := range s.Moves {
		movers[i] = m.Process
	}
	var err error
	switch {
	case s.Fault && s.Event != nil:
		err = under(".event", fault("a fault is no event"))
	case s.Fault:
		err = v.links(s.Links)
	case len(s.Links) > 0:
		err = under(".links", fault("only a fault may set links"))
	default:
		err = v.event(s.Event, v.traffic, movers)
	}
	if err == nil {
		v.traffic.Take(s)
	}
	return err
}
