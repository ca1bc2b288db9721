package netgraph

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// Violation returns a run in the graph that breaks the goal, or nil. A trace is a shortest
// one. Looking for a smaller trap than the first may take so much more work.
func (g *Graph) Violation(extraWork int64) *netsim.Run {
	switch demands := g.m.Goal; {
	case demands.Step != goal.AnyStep:
		return g.broken
	case demands.Target == goal.Kept:
		return g.escape()
	case demands.Trap == goal.VictimNeverHolds:
		return g.starvation(extraWork)
	case demands.Trap == goal.NeverSettles:
		return newAnalysis(g).smallestTrap(g.where(g.assumed), g.unsettled, extraWork)
	case demands.HasPremise:
		return g.trapAfterPremise(extraWork)
	}
	return newAnalysis(g).smallestTrap(g.where(g.goesOn), anyComponent, extraWork)
}

func (g *Graph) assumed(at int32) bool { return g.nodes[at].Assumed }

func (g *Graph) goesOn(at int32) bool { return !g.Ends(at) }

func (g *Graph) where(holds func(int32) bool) (nodes []int32) {
	for at := range int32(len(g.nodes)) {
		if holds(at) {
			nodes = append(nodes, at)
		}
	}
	return nodes
}

// arrival is a node in a breadth-first search, with the place of the one before it.
type arrival struct {
	at, parent int32
	edge       int32
}

// fromPremise lists, nearest first, the nodes that the premise leads to through those that pass.
func (g *Graph) fromPremise(passes func(int32) bool) (reached []arrival) {
	seen := make([]bool, len(g.nodes))
	for _, at := range g.where(func(at int32) bool { return g.nodes[at].Premise && g.nodes[at].Assumed }) {
		seen[at] = true
		reached = append(reached, arrival{at, none, none})
	}
	for i := 0; i < len(reached) && g.m.Spend(1); i++ {
		for e := g.nodes[reached[i].at].first; e != none && passes(reached[i].at); e = g.edges[e].next {
			if to := g.edges[e].to; !seen[to] {
				seen[to] = true
				reached = append(reached, arrival{to, int32(i), e})
			}
		}
	}
	return reached
}

// pathTo returns where the way to the i-th arrival begins, and its edges.
func pathTo(reached []arrival, i int32) (from int32, edges []int32) {
	for ; reached[i].parent != none; i = reached[i].parent {
		edges = append(edges, reached[i].edge)
	}
	slices.Reverse(edges)
	return reached[i].at, edges
}

func (g *Graph) traceTo(reached []arrival, i int) *netsim.Run {
	from, edges := pathTo(reached, int32(i))
	return &netsim.Run{Start: slices.Clone(g.Config(from)), Trace: g.events(edges)}
}

func (g *Graph) events(edges []int32) (events []netsim.Event) {
	for _, e := range edges {
		events = append(events, g.edges[e].event)
	}
	return events
}

// escape returns a shortest trace from the premise that ends outside the target.
func (g *Graph) escape() *netsim.Run {
	reached := g.fromPremise(g.assumed)
	outside := slices.IndexFunc(reached, func(a arrival) bool { return !g.nodes[a.at].Target })
	if outside < 0 {
		return nil
	}
	return g.traceTo(reached, outside)
}

func (g *Graph) trapAfterPremise(extraWork int64) *netsim.Run {
	reached := g.fromPremise(g.goesOn)
	var region []int32
	for _, a := range reached {
		if g.goesOn(a.at) {
			region = append(region, a.at)
		}
	}
	trap := newAnalysis(g).smallestTrap(region, anyComponent, extraWork)
	if trap == nil {
		return nil
	}
	// The trace enters the cycle where that is nearest.
	place, at := map[int32]int{}, g.Add(trap.Start)
	for i, event := range trap.Cycle {
		place[at] = i
		at = g.Follow(at, event)
	}
	nearest := slices.IndexFunc(reached, func(a arrival) bool {
		_, onCycle := place[a.at]
		return onCycle
	})
	run, entry := g.traceTo(reached, nearest), place[reached[nearest].at]
	run.Cycle = slices.Concat(trap.Cycle[entry:], trap.Cycle[:entry])
	run.Nodes = trap.Nodes
	return run
}

// starvation returns a trap in which some node never has the goal's atom.
func (g *Graph) starvation(extraWork int64) (best *netsim.Run) {
	a := newAnalysis(g)
	for victim := 0; victim < g.m.N && (best == nil || extraWork > 0); victim++ {
		region := g.where(func(at int32) bool { return g.assumed(at) && g.m.Spend(1) && !g.m.Holds(g.Config(at), victim) })
		trap := a.smallestTrap(region, anyComponent, extraWork/int64(g.m.N))
		if trap != nil && (best == nil || g.m.Compare(trap, best) < 0) {
			best = trap
		}
	}
	return best
}

// Settled reports, for a goal that must settle, whether the ring may stay at a node for ever.
func (g *Graph) Settled(at int32) bool {
	if g.m.Goal.HasHolders() {
		return g.nodes[at].Holder != none
	}
	return g.nodes[at].Target
}

// A flaw returns the nodes of a component from which a cycle can break the goal, if it goes
// on to one with another Holder wherever it begins at a settled node. No part of a component
// has any unless the whole has.
type flaw func(component []int32) []int32

func anyComponent(component []int32) []int32 { return component }

func (g *Graph) unsettled(component []int32) []int32 {
	if slices.ContainsFunc(component, func(at int32) bool { return !g.Settled(at) }) {
		return slices.DeleteFunc(slices.Clone(component), g.Settled)
	}
	if slices.ContainsFunc(component, func(at int32) bool { return g.nodes[at].Holder != g.nodes[component[0]].Holder }) {
		return component
	}
	return nil
}
