package turns

import (
	"slices"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

// link is the Transport that a node is given in tests.
type link struct{ network.Port[Message] }

func (l link) Forward(m Message) error { l.Send(network.Right, m); return nil }

var cluster = network.Ring[*Node, Message]{
	Name: "turns",
	New:  func(p network.Port[Message]) *Node { return NewNode(p.Index() == 0, link{p}, func(string) {}) },
	// A node may start with any values in these fields, and a link with any message.
	State: func(n *Node, f *network.Fields) {
		network.OneOf(f, "phase", &n.phase, Waiting, Working)
		network.Any(f, "lap", &n.lap)
		jobs := len(n.jobs)
		network.Between(f, "jobs", &jobs, 0, 2)
		n.jobs = slices.Repeat([]string{"compact"}, jobs)
	},
	Message:   func(m *Message, f *network.Fields) { network.Any(f, "lap", &m.Lap) },
	OnMessage: func(n *Node, _ network.Side, m Message) { n.OnMessage(m) },
	OnTick:    (*Node).OnTick,
}

// quiet holds between two laps: all wait, agree on the lap, and have nothing in flight.
var quiet = properties.Where("quiet", func(c ring.Config[network.State]) bool {
	for p := range c.N() {
		n := cluster.NodeAt(c, p)
		if n.HasTurn() || n.lap != cluster.NodeAt(c, 0).lap || len(cluster.InFlight(c, p, network.Right)) > 0 {
			return false
		}
	}
	return true
})

var (
	hasTurn = cluster.Node((*Node).HasTurn)
	alone   = properties.AtMost(1, "turn", hasTurn)
	suite   = fuzz.Suite[network.State]{Protocol: cluster.Protocol(), Properties: []properties.Property[network.State]{
		properties.Always(quiet, alone),        // without a fault, no two have the turn
		properties.Stabilizes(alone),           // after any fault, that holds again for good
		properties.Circulates("turn", hasTurn), // and every node keeps getting it
	}}
)

func TestNode(t *testing.T) { suite.Test(t) }
func FuzzNode(f *testing.F) { suite.Fuzz(f) }
