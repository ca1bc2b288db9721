package network

import (
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Ring is a ring of nodes of type N that send messages of type M. Every function is
// required. They may be called from several goroutines, each time on another node.
type Ring[N, M any] struct {
	// Name names the protocol in reports and files.
	Name string
	// New builds a node as production does. It is called for every event, so it must
	// start no goroutine or timer. What it sends is ignored: a link may start with any
	// messages anyway.
	New func(Port[M]) N
	// State lists the fields of a node that a fault can corrupt, with [OneOf], [Between]
	// and [Any], and those that don't matter, with [Ignore]. No handler may change any
	// other. Every node of a ring must list the same fields and ranges.
	State func(N, *Fields)
	// Message does the same for a message.
	Message func(*M, *Fields)
	// OnMessage hands a node a message from its neighbour on one side.
	OnMessage func(node N, from Side, message M)
	// OnTick runs a node's timer.
	OnTick func(N)
	// Links says how messages travel.
	Links Links
	// Lockstep makes all nodes tick at once, and only when every link is empty. That is
	// how to say that a timeout outlasts a message. Otherwise a node may tick at any time.
	Lockstep bool
	// Description, if set, is a few sentences on what the nodes do. Pages show it.
	Description string
}

// Links says how messages travel. The zero value carries one message at a time, to the
// right, and may lose it.
type Links struct {
	// Capacity is the most messages that a link holds, up to 64; 0 means 1. A send to a
	// full link drops the new message.
	Capacity int
	// BothWays adds links to the left. Reliable keeps the adversary from losing messages.
	// Duplicate lets it deliver a message and keep it, and Reorder lets it take any
	// message of a link, and not only the oldest.
	BothWays, Reliable, Duplicate, Reorder bool
}

// Port is a node's place in the ring.
type Port[M any] interface {
	// Index returns the node's position, in 0..N-1. Its right neighbour has the next.
	Index() int
	// N returns the number of nodes.
	N() int
	// Send puts a message on the link to a neighbour. A handler must call it before it
	// returns, and at most Capacity times for each link.
	Send(to Side, message M)
}

// Side is [Left] or [Right].
type Side int

// The sides of a node.
const (
	Right = Side(core.Right)
	Left  = Side(core.Left)
)

// String returns "left" or "right".
func (s Side) String() string { return core.Side(s).String() }

// State is the state of one process: a node's listed fields, and the messages that it has
// sent and that are still on their way. [Ring.Node], [Ring.NodeAt] and [Ring.InFlight]
// read it.
type State core.Packed

// String lists the node's fields and each link's messages, by their own labels, as in
// "{phase=waiting lap=3 right=[{lap=2}]}".
func (s State) String() string { return core.Packed(s).String() }

// Protocol returns the ring as a protocol. Leave its suite's Daemon unset, and its
// Actions, Max and Role as they are. A mistake in r is reported by whatever checks it.
func (r Ring[N, M]) Protocol() ring.Protocol[State] {
	links := core.Links{
		Capacity: r.Links.Capacity, BothWays: r.Links.BothWays, Reliable: r.Links.Reliable,
		Duplicate: r.Links.Duplicate, Reorder: r.Links.Reorder, Lockstep: r.Lockstep,
	}
	p := newProtocol(r.Name, links, r.missing(), r.erased())
	p.Description = r.Description
	return p
}

// Node turns a test of one node into a predicate for package properties.
func (r Ring[N, M]) Node(holds func(N) bool) func(ring.View[State]) bool {
	if holds == nil {
		return nil
	}
	code := r.erased()
	return nodeTest(func(v ring.View[State]) bool { return holds(nodeOf[N](code.restore(v))) })
}

// NodeAt returns a new node in the state of process p, for a predicate on the whole ring.
func (r Ring[N, M]) NodeAt(c ring.Config[State], p int) N {
	return nodeOf[N](r.erased().restore(c.View(p)))
}

// InFlight returns the messages on the link that leaves process p to one side, oldest first.
func (r Ring[N, M]) InFlight(c ring.Config[State], p int, to Side) []M {
	var messages []M
	for _, message := range r.erased().inFlight(c.View(p), core.Side(to)) {
		messages = append(messages, *message.(*M))
	}
	return messages
}

func (r Ring[N, M]) missing() error {
	names := [...]string{"New", "State", "Message", "OnMessage", "OnTick"}
	for i, isNil := range [...]bool{r.New == nil, r.State == nil, r.Message == nil, r.OnMessage == nil, r.OnTick == nil} {
		if isNil {
			return errors.New("the network's " + names[i] + " is nil")
		}
	}
	if r.Links.Capacity < 0 || r.Links.Capacity > core.MaxCapacity {
		return fmt.Errorf("the links' Capacity, %d, is outside 0..%d", r.Links.Capacity, core.MaxCapacity)
	}
	return nil
}

// code is a Ring without its types, so that the logic is compiled only once. A node is
// a *N, and a message a *M.
type code struct {
	newNode    func(*port) any
	newMessage func() any
	state      func(node any, f *Fields)
	message    func(message any, f *Fields)
	onMessage  func(node any, from Side, message any)
	onTick     func(node any)
}

func nodeOf[N any](node any) N { return *node.(*N) }

func (r Ring[N, M]) erased() *code {
	return &code{
		newNode: func(p *port) any {
			node := r.New(typedPort[M]{p})
			return &node
		},
		newMessage: func() any { return new(M) },
		state:      func(node any, f *Fields) { r.State(nodeOf[N](node), f) },
		message:    func(message any, f *Fields) { r.Message(message.(*M), f) },
		onMessage:  func(node any, from Side, message any) { r.OnMessage(nodeOf[N](node), from, *message.(*M)) },
		onTick:     func(node any) { r.OnTick(nodeOf[N](node)) },
	}
}

type typedPort[M any] struct{ *port }

func (p typedPort[M]) Send(to Side, message M) { p.send(core.Side(to), &message) }
