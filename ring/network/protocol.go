package network

import (
	"fmt"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// maxPlaces is the most nodes and messages in a ring. The search stores them all for each event.
const maxPlaces = 2000

// protocol states a network as guarded actions. They are its reference semantics: the
// checker confirms a counterexample by running them.
type protocol struct {
	name    string
	network *core.Network
	code    *code
	// flaw is a mistake in the Ring itself.
	flaw error
	// layouts holds a *core.Layout for each ring size.
	layouts sync.Map
}

func newProtocol(name string, links core.Links, flaw error, c *code) ring.Protocol[State] {
	links.Capacity = min(max(1, links.Capacity), core.MaxCapacity)
	p := &protocol{name: name, code: c, flaw: flaw}
	p.network = &core.Network{Links: links, NodeTest: core.CodeOf(nodeTest(nil))}
	actions := make([]ring.Action[State], links.Actions())
	for i := range actions {
		part := links.Part(i)
		actions[i] = ring.Action[State]{
			Name:  part.String(),
			Guard: func(v ring.View[State]) bool { return p.enabled(part, v) },
			Do:    func(v ring.View[State], _ ring.Coins) State { return p.do(part, v) },
		}
	}
	made := ring.Protocol[State]{Name: name, Max: p.max, Actions: actions, Overlap: true, Role: func(index, _ int) int { return index }}
	p.network.Unchanged = func(given any) bool {
		other, ok := given.(ring.Protocol[State])
		return ok && other.Overlap && core.CodeOf(other.Role) == core.CodeOf(made.Role) && slices.EqualFunc(other.Actions, actions, sameAction)
	}
	handedOut := made
	handedOut.Actions = slices.Clone(actions)
	return handedOut
}

func sameAction(a, b ring.Action[State]) bool {
	return a.Name == b.Name && a.Fair == b.Fair && core.CodeOf(a.Guard) == core.CodeOf(b.Guard) && core.CodeOf(a.Do) == core.CodeOf(b.Do)
}

// nodeTest gives every predicate of Ring.Node the same code address, by which the engine
// knows that it reads one node alone. Inlining would give each caller a copy.
//
//go:noinline
func nodeTest(holds func(ring.View[State]) bool) func(ring.View[State]) bool {
	return func(v ring.View[State]) bool { return holds(v) }
}

func (p *protocol) max(n int) State {
	if n < 2 {
		return State(core.PackedMax(p.network, nil, nil))
	}
	layout, err := p.layout(n)
	return State(core.PackedMax(p.network, layout, err))
}

func (p *protocol) layout(n int) (*core.Layout, error) {
	if known, ok := p.layouts.Load(n); ok {
		return known.(*core.Layout), nil
	}
	if p.flaw != nil {
		return nil, p.flaw
	}
	if places := n * (1 + int(p.network.Sides())*p.network.Capacity); places > maxPlaces {
		return nil, fmt.Errorf("the nodes and the messages that their links can hold come to %d, past the limit of %d: check smaller rings", places, maxPlaces)
	}
	nodes := &nodes{code: p.code, name: p.name, links: p.network.Links, n: n}
	if err := nodes.describe(); err != nil {
		return nil, err
	}
	layout, err := core.NewLayout(p.network, nodes, nodes.nodeFields, nodes.messageFields)
	if err != nil {
		return nil, err
	}
	known, _ := p.layouts.LoadOrStore(n, layout)
	return known.(*core.Layout), nil
}

// look returns the layout, and the link that an action is about.
func (p *protocol) look(part core.Part, v ring.View[State]) (*core.Layout, [][]uint64) {
	layout, err := p.layout(v.N())
	if err != nil {
		panic(core.Fault{Err: core.Malformed("protocol %s: %v", p.name, err)})
	}
	owner := v.Self()
	if part.Verb == core.Receives && part.Side == core.Right {
		owner = v.Left()
	} else if part.Verb == core.Receives {
		owner = v.Right()
	}
	return layout, layout.Split(core.Packed(owner).Values()).Out[part.Side]
}

func (p *protocol) enabled(part core.Part, v ring.View[State]) bool {
	_, link := p.look(part, v)
	return part.Verb == core.Ticks || part.Place < len(link)
}

func (p *protocol) do(part core.Part, v ring.View[State]) State {
	layout, link := p.look(part, v)
	self := layout.Split(core.Packed(v.Self()).Values())
	in := core.Input{Tick: true}
	switch part.Verb {
	case core.Drops:
		self.Out[part.Side] = slices.Delete(link, part.Place, part.Place+1)
		return State(layout.Pack(layout.Join(self)))
	case core.Receives:
		in = core.Input{From: part.Side.Opposite(), Message: link[part.Place]}
	case core.Ticks:
	}
	reaction, err := layout.Handle(v.Role(), self.Fields, in)
	if err != nil {
		panic(core.Fault{Err: err})
	}
	self.Fields = reaction.Fields
	for _, send := range reaction.Sent {
		if len(self.Out[send.To]) < layout.Capacity {
			self.Out[send.To] = append(self.Out[send.To], send.Message)
		}
	}
	return State(layout.Pack(layout.Join(self)))
}

// restore builds the node of a view, for a predicate. What it sends goes nowhere.
func (c *code) restore(v ring.View[State]) any {
	node := c.newNode(&port{index: v.Role(), n: v.N()})
	fill(c.state, node, v.N(), core.Packed(v.Self()).Station().Fields)
	return node
}

// inFlight builds the messages on one of the links that leave a process.
func (c *code) inFlight(v ring.View[State], to core.Side) (messages []any) {
	for _, values := range core.Packed(v.Self()).Station().Out[to] {
		message := c.newMessage()
		fill(c.message, message, v.N(), values)
		messages = append(messages, message)
	}
	return messages
}

// fill sets the fields of a node or a message on a ring of n. Whoever called the predicate
// reports its panic.
func fill(list func(any, *Fields), owner any, n int, values []uint64) {
	f := Fields{mode: writing, n: n, values: values}
	list(owner, &f)
	if f.err != nil {
		panic(f.err)
	}
}
