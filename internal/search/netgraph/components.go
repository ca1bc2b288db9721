package netgraph

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// analysis splits a graph into components. The graph must not grow meanwhile.
type analysis struct {
	*Graph
	// group is the same for the nodes of one region or component, and for no others.
	group  []int32
	groups int32
	// order and low are as in Tarjan's algorithm. An order of 0 means not yet visited.
	order, low []int32
	// banned marks, by edge, those that no fair run takes infinitely often.
	banned []bool
	// seen is the same as searches at the nodes that the latest breadth-first search has met.
	seen     []int32
	searches int32
}

func newAnalysis(g *Graph) *analysis {
	perNode := func() []int32 { return make([]int32, len(g.nodes)) }
	return &analysis{Graph: g, group: perNode(), order: perNode(), low: perNode(), seen: perNode(), banned: make([]bool, len(g.edges))}
}

// regroup gives some nodes a group of their own.
func (a *analysis) regroup(nodes []int32) {
	a.groups++
	for _, at := range nodes {
		a.group[at] = a.groups
		a.order[at] = 0
	}
}

// inner reports whether an edge from a node stays in its group, and may be taken.
func (a *analysis) inner(from, e int32) bool {
	return a.group[a.edges[e].to] == a.group[from] && !a.banned[e]
}

// components finds the strongly connected components that some roots lead to within their
// group. Each gets its own group, and is passed to visit, which must not keep the slice.
func (a *analysis) components(roots []int32, visit func(component []int32)) {
	type frame struct{ at, edge int32 }
	var (
		path    []frame
		open    []int32
		visited int32
	)
	enter := func(at int32) {
		visited++
		a.order[at], a.low[at] = visited, visited
		open = append(open, at)
		path = append(path, frame{at, a.nodes[at].first})
	}
	region := a.groups
	for _, root := range roots {
		if a.group[root] == region {
			enter(root)
		}
		for len(path) > 0 {
			if !a.m.Spend(1) {
				return
			}
			top := &path[len(path)-1]
			at, e := top.at, top.edge
			if e != none {
				top.edge = a.edges[e].next
				if to := a.edges[e].to; a.inner(at, e) && a.order[to] == 0 {
					enter(to)
				} else if a.inner(at, e) {
					a.low[at] = min(a.low[at], a.order[to])
				}
				continue
			}
			path = path[:len(path)-1]
			if a.low[at] < a.order[at] {
				parent := path[len(path)-1].at
				a.low[parent] = min(a.low[parent], a.low[at])
				continue
			}
			first := len(open) - 1
			for open[first] != at {
				first--
			}
			a.regroup(open[first:])
			visit(open[first:])
			open = open[:first]
		}
	}
}

// fairComponents returns the largest parts of a region that have a flaw, and in which a run
// that takes every inner edge is fair. Each keeps its group.
func (a *analysis) fairComponents(region []int32, flawed flaw) (fair [][]int32) {
	for _, at := range region {
		for e := a.nodes[at].first; e != none; e = a.edges[e].next {
			a.banned[e] = false
		}
	}
	served := make([]bool, a.m.N+a.m.Links)
	for pending := [][]int32{region}; len(pending) > 0; {
		nodes := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		a.regroup(nodes)
		a.components(nodes, func(component []int32) {
			switch {
			case !a.servesNodesAndLinks(component, served) || len(flawed(component)) == 0:
			case a.banUndelivered(component):
				pending = append(pending, slices.Clone(component))
			default:
				fair = append(fair, slices.Clone(component))
			}
		})
	}
	return fair
}

// duty returns what an event serves: a node's timer, by its index, or the oldest message of
// a link, by N plus its number. Otherwise it returns none.
func (a *analysis) duty(event netsim.Event) int {
	switch e := a.m.Describe(event); {
	case e.Kind == core.Tick:
		return e.Node
	case (e.Kind == core.Deliver || e.Kind == core.Lose) && e.Place == 0:
		return a.m.N + a.m.LinkFrom(e.From, e.Side)
	}
	return none
}

// owes reports whether a duty is due in a configuration. In lockstep no tick ever is: where
// one is allowed, nothing else is.
func (a *analysis) owes(c netsim.Config, duty int) bool {
	if duty < a.m.N {
		return !a.m.Layout.Lockstep
	}
	return a.m.Places(c, duty-a.m.N)[0] != netsim.NoMessage
}

// servesNodesAndLinks reports whether a component has an event, and serves every duty that
// is due in it. If it does not, neither does any part: a duty that is never served is due
// everywhere or nowhere, since a link can't empty unless its oldest message leaves.
func (a *analysis) servesNodesAndLinks(component []int32, served []bool) bool {
	hasEvent := false
	for _, at := range component {
		for e := a.nodes[at].first; e != none; e = a.edges[e].next {
			if !a.inner(at, e) {
				continue
			}
			if !hasEvent {
				clear(served)
				hasEvent = true
			}
			if duty := a.duty(a.edges[e].event); duty != none {
				served[duty] = true
			}
		}
	}
	if !hasEvent || !a.m.Layout.Lockstep && slices.Contains(served[:a.m.N], false) {
		return false
	}
	c := a.Config(component[0])
	for duty, isServed := range served {
		if !isServed && a.owes(c, duty) {
			return false
		}
	}
	return true
}

// delivers returns the message that an event hands to a node, if it does.
func (a *analysis) delivers(c netsim.Config, event netsim.Event) (_ netsim.Carried, ok bool) {
	if a.m.IsTick(event) || a.m.Describe(event).Kind == core.Lose {
		return netsim.Carried{}, false
	}
	return a.valueOf(a.m.Taken(c, event)), true
}

// sends returns what an event sends, until the next one.
func (a *analysis) sends(c netsim.Config, event netsim.Event) []netsim.Carried {
	copy(a.after, c)
	a.m.Apply(a.after, event)
	for i, sent := range a.m.Sent {
		a.m.Sent[i] = a.valueOf(sent)
	}
	return a.m.Sent
}

func (a *analysis) valueOf(carried netsim.Carried) netsim.Carried {
	if a.kind != nil {
		carried.Message = a.kind(carried.Message)
	}
	return carried
}

// banUndelivered bans the inner edges that send a value which no inner edge delivers, and
// reports whether there were any.
func (a *analysis) banUndelivered(component []int32) (banned bool) {
	delivered := map[netsim.Carried]bool{}
	a.eachInner(component, func(c netsim.Config, e int32) {
		if carried, ok := a.delivers(c, a.edges[e].event); ok {
			delivered[carried] = true
		}
	})
	a.eachInner(component, func(c netsim.Config, e int32) {
		for _, sent := range a.sends(c, a.edges[e].event) {
			if !delivered[sent] {
				a.banned[e], banned = true, true
			}
		}
	})
	return banned
}

func (a *analysis) eachInner(component []int32, visit func(c netsim.Config, e int32)) {
	const edgeWork = 4
	for _, at := range component {
		c := a.Config(at)
		for e := a.nodes[at].first; e != none && a.m.Spend(edgeWork); e = a.edges[e].next {
			if a.inner(at, e) {
				visit(c, e)
			}
		}
	}
}
