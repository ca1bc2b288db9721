package properties

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// network is the checker's own reading of the events of a protocol from package network.
// The protocol's actions say what each part of an event does, by the user's handlers.
type network struct {
	*core.Layout
	n int
}

// stations returns the nodes and links of a network's configuration.
func (k *checker[S]) stations(c ring.Config[S]) []core.Station {
	stations := make([]core.Station, k.n)
	for p := range stations {
		stations[p] = k.domain.Layout.Split(core.AsPacked(c.State(p)).Values())
	}
	return stations
}

// event returns the one event that some enabled moves make up, if the network allows it.
func (w network) event(before []core.Station, step ring.Step) (e core.Event, _ error) {
	byVerb := map[core.Verb][]core.Event{}
	for _, m := range step {
		part := w.Part(m.Action)
		about := core.Event{Node: m.Process, From: m.Process, Side: part.Side, Place: part.Place}
		switch part.Verb {
		case core.Receives:
			about.From = part.Side.Opposite().Of(m.Process, w.n)
		case core.Drops:
			about.Node = part.Side.Of(m.Process, w.n)
		case core.Ticks:
		}
		byVerb[part.Verb] = append(byVerb[part.Verb], about)
	}
	ticks, receives, drops := byVerb[core.Ticks], byVerb[core.Receives], byVerb[core.Drops]
	switch {
	case len(ticks) == len(step) && w.Lockstep:
		return core.Event{Kind: core.TickAll}, expectLockstep(before, len(ticks))
	case len(step) == 1 && len(ticks) == 1:
		return core.Event{Kind: core.Tick, Node: ticks[0].Node}, nil
	case len(step) == 1 && len(receives) == 1:
		if !w.Duplicate {
			return e, errors.New("the links do not duplicate, so a message that is received must leave its link")
		}
		return withKind(receives[0], core.Duplicate), nil
	case len(step) == 1 && len(drops) == 1:
		if w.Reliable {
			return e, errors.New("the links are reliable, so a message that leaves its link must be received")
		}
		return withKind(drops[0], core.Lose), nil
	case len(step) == 2 && len(receives) == 1 && len(drops) == 1 && sameMessage(receives[0], drops[0]):
		return withKind(receives[0], core.Deliver), nil
	}
	return e, errors.New("the moves are not one event: a tick, a delivery or a loss")
}

func withKind(e core.Event, kind core.EventKind) core.Event {
	e.Kind = kind
	return e
}

func sameMessage(a, b core.Event) bool {
	return a.From == b.From && a.Side == b.Side && a.Place == b.Place
}

func expectLockstep(before []core.Station, ticks int) error {
	if ticks < len(before) {
		return errors.New("in lockstep all nodes tick at once")
	}
	for p, s := range before {
		if len(s.Out[core.Right])+len(s.Out[core.Left]) > 0 {
			return fmt.Errorf("in lockstep nodes tick only when every link is empty, but node %d has a message on its way", p)
		}
	}
	return nil
}

// link is the one that leaves a node to one side, and carried is a message value on one.
type (
	link struct {
		from int
		to   core.Side
	}
	carried struct {
		link
		message string
	}
)

// traffic is all that happens in a trap.
type traffic struct {
	network
	mayTick    bool
	ticked     map[int]bool
	oldestLeft map[link]bool
	delivered  map[carried]bool
	// occupied and sent are lists, so that the error is the same each time.
	occupied []link
	sent     []core.Send
}

// expectFairTraffic checks the three promises of a network, in a trap whose picks are legal.
func (k *checker[S]) expectFairTraffic(trap []Node[S], nodes []position[S]) error {
	t := &traffic{network: k.network(), ticked: map[int]bool{}, oldestLeft: map[link]bool{}, delivered: map[carried]bool{}}
	for i, node := range trap {
		stations := k.stations(nodes[i].config)
		t.addNode(stations)
		for j := range node.Picks {
			choices, err := k.choices(nodes[i].config, node, j)
			if err == nil {
				err = t.addStep(stations, slices.Concat(choices...))
			}
			if err != nil {
				return err
			}
		}
	}
	return t.expectFair()
}

func (k *checker[S]) network() network { return network{k.domain.Layout, k.n} }

func (t *traffic) addNode(stations []core.Station) {
	t.mayTick = t.mayTick || !t.Lockstep || expectLockstep(stations, t.n) == nil
	for p, s := range stations {
		for side, messages := range s.Out {
			if len(messages) > 0 {
				t.occupied = append(t.occupied, link{p, core.Side(side)})
			}
		}
	}
}

func (t *traffic) addStep(before []core.Station, step ring.Step) error {
	e, err := t.event(before, step)
	if err == nil {
		e, err = t.Describe(t.n, e, func(p int) core.Station { return before[p] })
	}
	if err != nil {
		return err
	}
	if e.Kind == core.Tick || e.Kind == core.TickAll {
		for _, m := range step {
			t.ticked[m.Process] = true
		}
	}
	if e.Kind == core.Deliver || e.Kind == core.Duplicate {
		t.delivered[carried{link{e.From, e.Side}, fmt.Sprint(e.Message)}] = true
	}
	if (e.Kind == core.Deliver || e.Kind == core.Lose) && e.Place == 0 {
		t.oldestLeft[link{e.From, e.Side}] = true
	}
	// A message counts as sent even if its link is full.
	t.sent = append(t.sent, e.Sent...)
	return nil
}

func (t *traffic) expectFair() error {
	for p := range t.n {
		if t.mayTick && !t.ticked[p] {
			return fmt.Errorf("the trap is not fair: node %d may tick, and never does", p)
		}
	}
	for _, l := range t.occupied {
		if !t.oldestLeft[l] {
			return fmt.Errorf("the trap is not fair: the oldest message from node %d to the %v never leaves its link", l.from, l.to)
		}
	}
	for _, s := range t.sent {
		if !t.delivered[carried{link{s.From, s.To}, fmt.Sprint(s.Message)}] {
			message := core.FieldsText(t.Message, s.Message)
			return fmt.Errorf("the trap is not fair: node %d sends the message %s to the %v, and it is never delivered", s.From, message, s.To)
		}
	}
	return nil
}

// admitNetwork rejects a claim that has no meaning for a network.
func admitNetwork(d ring.Daemon, s core.Statement) error {
	if d != "" {
		return core.Malformed("a network takes no daemon, but %q is set", d)
	}
	switch s.Kind {
	case core.Closed, core.Preserves, core.PreservesEach, core.Always,
		core.Converges, core.Attracts, core.Stabilizes, core.EventuallyUnique, core.Circulates:
		return nil
	default:
		return core.Malformed("property %q cannot be checked on a network", s.Name)
	}
}
