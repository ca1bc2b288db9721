// Package netgraph finds violations in a graph of a network's configurations and events:
// all of them for the prover, or those that some runs went through for the search.
//
// A network has no coins, so a trap is a strongly connected set of events that is fair.
// Fairness to message values is strong fairness, so components are refined as for a Streett
// condition (Emerson and Lei, "Modalities for model checking", 1987).
//
// A claim never holds for want of a fair run. No event sends more than a link holds, and a
// link can be emptied without running its sender, so whatever can be sent can be delivered
// too. Every component that no event leaves is therefore fair.
package netgraph

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// Numbering numbers configurations from 0, and leaves no gaps.
type Numbering interface {
	Number(c []int32) (node int32, isNew bool)
	// Row returns a configuration, which is valid until the next call.
	Row(node int32) []int32
}

// Graph holds some configurations, and some of the events between them. No event begins
// outside the assumption.
type Graph struct {
	m       *netsim.Machine
	configs Numbering
	// kind, unless nil, gives one number to the messages that fairness is to count as one value.
	kind  func(message int32) int32
	nodes []node
	edges []edge
	// broken is the first step that breaks the goal's rule on steps.
	broken *netsim.Run

	before, after netsim.Config
	allowed       []netsim.Event
}

type node struct {
	netsim.Standing
	// first is the node's latest edge, or none.
	first int32
}

type edge struct {
	event    netsim.Event
	to, next int32
}

const none = -1

// The memory that a graph and its analysis take.
const (
	NodeBytes = 64
	EdgeBytes = 13
)

// New returns an empty graph.
func New(m *netsim.Machine) *Graph {
	return &Graph{m: m, configs: netsim.NewTable[int32](m.Width), before: m.Blank(), after: m.Blank()}
}

// Blurred returns an empty graph in which one node may stand for many configurations, and
// one kind for many messages. What it shows is only a guess.
func Blurred(m *netsim.Machine, configs Numbering, kind func(message int32) int32) *Graph {
	g := New(m)
	g.configs = configs
	g.kind = kind
	return g
}

// Numbered returns a graph of so many configurations, with room for so many events.
func Numbered(m *netsim.Machine, configs Numbering, nodes, edges int) *Graph {
	g := New(m)
	g.configs = configs
	g.nodes = make([]node, 0, nodes)
	g.edges = make([]edge, 0, edges)
	for i := 0; i < nodes && m.Spend(m.Width); i++ {
		g.nodes = append(g.nodes, node{m.Standing(configs.Row(int32(i))), none})
	}
	return g
}

// Len returns the number of configurations.
func (g *Graph) Len() int { return len(g.nodes) }

// Config returns a configuration. It is valid until the next call, and must not be changed.
func (g *Graph) Config(at int32) netsim.Config { return g.configs.Row(at) }

// Standing returns what the goal asks about a configuration.
func (g *Graph) Standing(at int32) netsim.Standing { return g.nodes[at].Standing }

// Add returns the node of a configuration.
func (g *Graph) Add(c netsim.Config) int32 {
	at, isNew := g.configs.Number(c)
	if isNew {
		g.m.Spend(len(c))
		g.nodes = append(g.nodes, node{g.m.Standing(c), none})
	}
	return at
}

// Follow returns the node that an allowed event leads to, from inside the assumption.
func (g *Graph) Follow(from int32, event netsim.Event) int32 {
	for e := g.nodes[from].first; e != none; e = g.edges[e].next {
		if g.edges[e].event == event {
			g.m.Spend(1)
			return g.edges[e].to
		}
	}
	copy(g.before, g.Config(from))
	return g.link(from, event)
}

// link adds an edge from the node whose configuration is in g.before.
func (g *Graph) link(from int32, event netsim.Event) int32 {
	const edgeWork = 6
	g.m.Spend(edgeWork + len(g.after)/2)
	copy(g.after, g.before)
	g.m.Apply(g.after, event)
	to := g.Add(g.after)
	g.edges = append(g.edges, edge{event, to, g.nodes[from].first})
	g.nodes[from].first = int32(len(g.edges) - 1)
	if g.nodes[from].Premise && g.broken == nil && g.m.Breaks(g.before, g.after, g.nodes[to].Standing) {
		g.broken = &netsim.Run{Start: slices.Clone(g.before), Trace: []netsim.Event{event}}
	}
	return to
}

// Broken reports whether some step of the graph breaks the goal's rule on steps.
func (g *Graph) Broken() bool { return g.broken != nil }

// Expand adds every event of a node inside the assumption, and returns them until the next call.
func (g *Graph) Expand(from int32) []netsim.Event {
	copy(g.before, g.Config(from))
	g.allowed = g.m.AppendAllowed(g.allowed[:0], g.before)
	isBare := g.nodes[from].first == none
	for _, event := range g.allowed {
		if isBare {
			g.link(from, event)
		} else {
			g.Follow(from, event)
		}
	}
	return g.allowed
}

// Explore expands, breadth first, what some nodes lead to, until the machine's work passes
// a limit. It goes on from no node that ends a run, and reports whether it got to the end.
func (g *Graph) Explore(from []int32, limit int64) (complete bool) {
	queue, seen := slices.Clone(from), map[int32]bool{}
	for _, at := range from {
		seen[at] = true
	}
	for i := 0; i < len(queue); i++ {
		if g.m.Work > limit || !g.m.Spend(1) {
			return false
		}
		if g.Ends(queue[i]) {
			continue
		}
		g.Expand(queue[i])
		for e := g.nodes[queue[i]].first; e != none; e = g.edges[e].next {
			if to := g.edges[e].to; !seen[to] {
				seen[to] = true
				queue = append(queue, to)
			}
		}
	}
	return true
}

// Ends reports whether a run has nothing more to show at a node: it has left the assumption,
// or reached what it was to reach.
func (g *Graph) Ends(at int32) bool {
	s := g.nodes[at]
	return !s.Assumed || g.m.Goal.Target == goal.Reached && s.Target
}

// AddWitness adds the steps and the picks of a witness whose events are legal.
func (g *Graph) AddWitness(w *engine.Witness) {
	at := g.Add(g.m.ConfigOf(w.Start))
	for _, step := range w.Steps {
		at = g.Follow(at, g.m.Number(g.m.PickEvent(engine.PickOf(step))))
	}
	for _, trapped := range w.Trap {
		at = g.Add(g.m.ConfigOf(trapped.States))
		for _, pick := range trapped.Picks {
			g.Follow(at, g.m.Number(g.m.PickEvent(pick)))
		}
	}
}
