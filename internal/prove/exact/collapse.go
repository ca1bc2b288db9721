package exact

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// collapsed is a graph without its end components. A fair daemon may linger in one
// for as long as it likes, and that is free if it lets no round end. It can then
// leave by any node's way out, so the first node takes over those of all, and the
// others get one free pick that leads there.
type collapsed struct {
	graph  *mdp.Graph
	labels labels
	// origin gives, by pick, the one in the whole graph, or mdp.Outside.
	origin []uint32
	// inner is the end components, and first gives the first node of each member's.
	inner mdp.Part
	first map[uint32]uint32
}

// collapse returns nil if lingering in an end component has a cost.
func (g *graph) collapse(ctx context.Context, nodes mdp.Set) (*collapsed, error) {
	c := &collapsed{graph: mdp.NewGraph(), inner: g.part(nodes), first: map[uint32]uint32{}}
	components, err := c.inner.EndComponents(ctx)
	if err != nil {
		return nil, err
	}
	const mapBytes = 48
	bytes := growth*g.survey.graphBytes(size{2 * float64(g.Picks()), float64(len(g.To))}) + mapBytes*float64(c.inner.NodeSet.Len())
	if err := g.budget.reserve(float64(len(g.To)), bytes); err != nil {
		return nil, err
	}
	members := map[uint32][]uint32{}
	for _, component := range components {
		members[component[0]] = component
		for _, v := range component {
			c.first[v] = component[0]
			for k := range c.inner.PicksOf(v) {
				if g.costOf(k) > 0 {
					return nil, nil
				}
			}
		}
	}
	for v := range uint32(g.Nodes()) {
		switch first, isMember := c.first[v]; {
		case !isMember:
			c.addWaysOut(g, v)
		case first == v:
			for _, member := range members[v] {
				c.addWaysOut(g, member)
			}
		default:
			c.addPick(g, mdp.Outside, 0, []uint32{first}, []float64{1})
		}
		c.graph.EndNode()
	}
	return c, nil
}

func (c *collapsed) addWaysOut(g *graph, v uint32) {
	for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
		if c.inner.NodeSet.Has(v) && c.inner.PickSet.Has(k) {
			continue
		}
		var chance []float64
		if g.chance != nil {
			chance = g.chance[g.FirstEdge[k]:g.FirstEdge[k+1]]
		}
		c.addPick(g, k, uint8(g.costOf(k)), g.Successors(k), chance)
	}
}

func (c *collapsed) addPick(g *graph, origin uint32, cost uint8, to []uint32, chance []float64) {
	c.graph.AddPick(to...)
	c.origin = append(c.origin, origin)
	c.labels.cost = append(c.labels.cost, cost)
	if g.chance != nil {
		c.labels.chance = append(c.labels.chance, chance...)
	}
}

// worstPicks returns the pick of the whole graph that the worst strategy takes at each node.
// Inside an end component it heads for the best way out.
func (c *collapsed) worstPicks(ctx context.Context, e *expectation) (func(v uint32) uint32, error) {
	wayOut := func(v uint32) uint32 {
		_, best := e.best(v)
		return c.origin[best]
	}
	picks := map[uint32]uint32{}
	var open []uint32
	for v := range c.inner.NodeSet.All() {
		open = append(open, v)
		if c.first[v] == v {
			picks[c.inner.NodeOf(wayOut(v))] = wayOut(v)
		}
	}
	// A node takes a pick that may lead to one whose way is known.
	knowsWay := func(v uint32) bool {
		_, known := picks[v]
		return known
	}
	for len(open) > 0 && ctx.Err() == nil {
		open = slices.DeleteFunc(open, func(v uint32) bool {
			for k := range c.inner.PicksOf(v) {
				if !knowsWay(v) && slices.ContainsFunc(c.inner.Successors(k), knowsWay) {
					picks[v] = k
				}
			}
			return knowsWay(v)
		})
		slices.Reverse(open)
	}
	return func(v uint32) uint32 {
		if knowsWay(v) {
			return picks[v]
		}
		return wayOut(v)
	}, ctx.Err()
}
