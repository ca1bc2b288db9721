// Package nettest has networks whose verdicts are known, random networks, and a naive solver
// with real queues that shares nothing with the engine.
package nettest

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring/network"
)

// Claim is a claim about a network.
type Claim = properties.Claim[network.State]

// Node serves every network here, since each further type costs time to compile.
type Node struct {
	Port  network.Port[Message]
	Value uint64
	Flag  bool
	Ticks uint64
}

// Message serves every network here.
type Message struct {
	Value uint64
	Flag  bool
}

// Ring is a network of those.
type Ring = network.Ring[*Node, Message]

// NewNode is the New of a Ring.
func NewNode(port network.Port[Message]) *Node { return &Node{Port: port} }

// Flushing is counter flushing, after Varghese, with numbers in 0..Greatest.
type Flushing struct {
	Greatest uint64
	Links    network.Links

	// The rest disguises it. Root is the node that counts, and Mirrored sends to the left.
	Root     int
	Mirrored bool
	// Next, if set, replaces adding 1. It must go through every number in turn.
	Next func(uint64) uint64
}

// Ring returns the network. A node's Flag says that it holds the token.
func (c Flushing) Ring() Ring {
	onward := network.Right
	if c.Mirrored {
		onward = network.Left
		c.Links.BothWays = true
	}
	next := c.Next
	if next == nil {
		next = func(number uint64) uint64 {
			if number == c.Greatest {
				return 0
			}
			return number + 1
		}
	}
	return Ring{
		Name: "counter-flushing", New: NewNode, Links: c.Links,
		State: func(n *Node, f *network.Fields) {
			network.Between(f, "number", &n.Value, 0, c.Greatest)
			network.Any(f, "holding", &n.Flag)
		},
		Message: func(m *Message, f *network.Fields) { network.Between(f, "number", &m.Value, 0, c.Greatest) },
		OnMessage: func(n *Node, from network.Side, m Message) {
			if isRoot := n.Port.Index() == c.Root; from != onward && isRoot == (m.Value == n.Value) {
				n.Value = m.Value
				n.Flag = true
			}
		},
		OnTick: func(n *Node) {
			if n.Flag && n.Port.Index() == c.Root {
				n.Value = next(n.Value)
			}
			n.Flag = false
			n.Port.Send(onward, Message{Value: n.Value})
		},
	}
}

// Disguised returns the same protocol for a ring of n, mirrored, with its root in the middle,
// and with the even numbers before the odd.
func (c Flushing) Disguised(n int) Flushing {
	c.Mirrored, c.Root = true, n/2
	c.Next = func(number uint64) uint64 {
		if number+2 <= c.Greatest {
			return number + 2
		}
		return (number + 1) % 2
	}
	return c
}

func flagged(n *Node) bool { return n.Flag }

// Stabilizes claims that in the end at most one node holds the token.
func (c Flushing) Stabilizes() Claim {
	r := c.Ring()
	return Claim{Protocol: r.Protocol(), Property: properties.Stabilizes(properties.AtMost(1, "token", r.Node(flagged)))}
}

// Circulates claims that every node holds the token again and again.
func (c Flushing) Circulates() Claim {
	r := c.Ring()
	return Claim{Protocol: r.Protocol(), Property: properties.Circulates("token", r.Node(flagged))}
}

// Election is an election with timeouts, after Chang and Roberts. A node counts ticks, up to
// the timeout, since it last passed on a number below its own. At the timeout it leads, and
// sends its own on each tick. The claim is that in the end node 0 alone leads.
func Election(timeout uint64, lockstep bool, links network.Links) Claim {
	r := Ring{
		Name: "election", New: NewNode, Links: links, Lockstep: lockstep,
		State:   func(n *Node, f *network.Fields) { network.Between(f, "ticks", &n.Value, 0, timeout) },
		Message: func(m *Message, f *network.Fields) { network.Between(f, "leader", &m.Value, 0, uint64(f.N()-1)) },
		OnMessage: func(n *Node, _ network.Side, m Message) {
			if m.Value < uint64(n.Port.Index()) {
				n.Value = 0
				n.Port.Send(network.Right, m)
			}
		},
		OnTick: func(n *Node) {
			n.Value = min(n.Value+1, timeout)
			if n.Value == timeout {
				n.Port.Send(network.Right, Message{Value: uint64(n.Port.Index())})
			}
		},
	}
	asItShould := r.Node(func(n *Node) bool { return (n.Value == timeout) == (n.Port.Index() == 0) })
	return Claim{Protocol: r.Protocol(), Property: properties.Stabilizes(properties.All("in-place", asItShould))}
}

// TwoKinds sends a heartbeat and then its bit on each tick. Nodes but 0 copy a bit that they
// receive. The claim is that the bits come to agree.
func TwoKinds(links network.Links) Claim {
	r := Ring{
		Name: "two-kinds", New: NewNode, Links: links,
		State: func(n *Node, f *network.Fields) { network.Any(f, "bit", &n.Flag) },
		Message: func(m *Message, f *network.Fields) {
			network.OneOf(f, "kind", &m.Value, heartbeat, update)
			network.Any(f, "bit", &m.Flag)
		},
		OnMessage: func(n *Node, _ network.Side, m Message) {
			if m.Value == update && n.Port.Index() > 0 {
				n.Flag = m.Flag
			}
		},
		OnTick: func(n *Node) {
			n.Port.Send(network.Right, Message{Value: heartbeat})
			n.Port.Send(network.Right, Message{Value: update, Flag: n.Flag})
		},
	}
	set := r.Node(flagged)
	agreed := properties.Or(properties.All("set", set), properties.Exactly(0, "set", set))
	return Claim{Protocol: r.Protocol(), Property: properties.Stabilizes(agreed)}
}

// The kinds of message of TwoKinds.
const heartbeat, update uint64 = 0, 1
