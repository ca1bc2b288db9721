package nettest

import (
	"fmt"
	"math/rand/v2"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

// Settings is the number of ways to set a network's links and timers, for Random.
const Settings = 1 << 6

// Kinds lists the kinds of property that a network can have.
var Kinds = []string{"closed", "preserves", "preserves-each", "always", "converges", "attracts", "stabilizes", "unique", "circulates"}

// Table is a network at one size whose handlers and predicates are random tables.
type Table struct {
	N, States, Messages int
	Links               network.Links
	Lockstep            bool
	// Assumes makes it an assumption that node 0's state is not the last.
	Assumes bool
	// OnLinks makes the target depend on the links too: it needs fewer than two messages in all.
	OnLinks bool
	// CountsTicks gives each node a 64-bit counter that nothing reads. That changes no verdict,
	// but no run comes back to where it was.
	CountsTicks bool

	reactions map[input]reaction
	// marked and premised are by node and state.
	marked, premised [][]bool
}

type input struct {
	node, state int
	// message is -1 for a tick.
	message int
	from    network.Side
}

type reaction struct {
	state int
	sent  []sending
}

type sending struct {
	to      network.Side
	message int
}

// Random returns a network with a few thousand configurations at most. Each bit of settings
// is one choice about its links or timers.
func Random(seed uint64, settings int) *Table {
	random := rand.New(rand.NewPCG(seed, uint64(settings)))
	has := func(bit int) bool { return settings>>bit&1 == 1 }
	t := &Table{
		Links:    network.Links{Capacity: 1 + settings&1, BothWays: has(1), Reliable: has(2), Duplicate: has(3), Reorder: has(4)},
		Lockstep: has(5), Assumes: random.IntN(8) == 0, OnLinks: random.IntN(8) == 0, reactions: map[input]reaction{},
	}
	for t.N == 0 || t.count() > 1400 {
		t.N, t.States, t.Messages = 2+random.IntN(2), 2+random.IntN(2), 1+random.IntN(3)
	}
	for node := range t.N {
		t.marked, t.premised = append(t.marked, nil), append(t.premised, nil)
		for state := range t.States {
			// Handlers lean to state 0, which is marked at node 0 alone, so that claims often hold.
			t.marked[node] = append(t.marked[node], (node == 0 && state == 0) != (random.IntN(4) == 0 || state == 1))
			t.premised[node] = append(t.premised[node], state == 0 || random.IntN(3) == 0)
			t.drawReaction(random, input{node, state, -1, network.Left})
			for message := range t.Messages {
				t.drawReaction(random, input{node, state, message, network.Left})
				t.drawReaction(random, input{node, state, message, network.Right})
			}
		}
	}
	return t
}

func (t *Table) sides() []network.Side {
	if t.Links.BothWays {
		return []network.Side{network.Right, network.Left}
	}
	return []network.Side{network.Right}
}

func (t *Table) count() int {
	perNode := t.States
	for range t.sides() {
		perNode *= len(t.contents())
	}
	total := 1
	for range t.N {
		total *= perNode
	}
	return total
}

func (t *Table) drawReaction(random *rand.Rand, in input) {
	r := reaction{state: [...]int{0, 0, in.state, in.state, random.IntN(t.States)}[random.IntN(5)]}
	for _, to := range t.sides() {
		for range t.Links.Capacity {
			if random.IntN(2*t.Links.Capacity) == 0 {
				r.sent = append(r.sent, sending{to, random.IntN(t.Messages)})
			}
		}
	}
	t.reactions[in] = r
}

// String describes the network's shape.
func (t *Table) String() string {
	return fmt.Sprintf("N=%d, %d states, %d messages, %+v, lockstep %t, assumes %t, on links %t",
		t.N, t.States, t.Messages, t.Links, t.Lockstep, t.Assumes, t.OnLinks)
}

func (t *Table) ring() Ring {
	handle := func(n *Node, message int, from network.Side) {
		r := t.reactions[input{n.Port.Index(), int(n.Value), message, from}]
		n.Value = uint64(r.state)
		for _, s := range r.sent {
			n.Port.Send(s.to, Message{Value: uint64(s.message)})
		}
	}
	return Ring{
		Name: "random", New: NewNode, Links: t.Links, Lockstep: t.Lockstep,
		State: func(n *Node, f *network.Fields) {
			network.Between(f, "state", &n.Value, 0, uint64(t.States-1))
			if t.CountsTicks {
				network.Any(f, "ticks", &n.Ticks)
			}
		},
		Message:   func(m *Message, f *network.Fields) { network.Between(f, "value", &m.Value, 0, uint64(t.Messages-1)) },
		OnMessage: func(n *Node, from network.Side, m Message) { handle(n, int(m.Value), from) },
		OnTick: func(n *Node) {
			handle(n, -1, network.Left)
			if t.CountsTicks {
				n.Ticks++
			}
		},
	}
}

// Program returns the network with a property of each of Kinds, in that order, after the
// closure of its assumption if it has one.
func (t *Table) Program() *engine.Program {
	type config = ring.Config[network.State]
	r := t.ring()
	marked := r.Node(func(n *Node) bool { return t.marked[n.Port.Index()][n.Value] })
	premise := properties.All("premised", r.Node(func(n *Node) bool { return t.premised[n.Port.Index()][n.Value] }))
	target := properties.AtMost(1, "marked", marked)
	if t.OnLinks {
		target = properties.And(target, properties.Where("quiet", func(c config) bool {
			messages := 0
			for p := range c.N() {
				messages += len(r.InFlight(c, p, network.Left)) + len(r.InFlight(c, p, network.Right))
			}
			return messages < 2
		}))
	}
	var assume properties.Predicate[network.State]
	if t.Assumes {
		assume = properties.Where("assumed", func(c config) bool { return int(r.NodeAt(c, 0).Value) < t.States-1 })
	}
	return erase.Program(r.Protocol(), assume, []properties.Property[network.State]{
		properties.Closed(premise),
		properties.Preserves("falling", premise, func(before, after config) bool { return r.NodeAt(after, 1).Value <= r.NodeAt(before, 1).Value }),
		properties.PreservesEach("marks", premise, func(before, after ring.View[network.State]) bool { return marked(before) || !marked(after) }),
		properties.Always(premise, target),
		properties.Converges(target),
		properties.Attracts(premise, target),
		properties.Stabilizes(target),
		properties.EventuallyUnique("marked", marked),
		properties.Circulates("marked", marked),
	})
}
