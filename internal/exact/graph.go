package exact

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/mdp"
)

// graph is the game between the daemon and the coins. A run ends in the goal's
// To: an edge into it leads to a node without picks, or to mdp.Outside.
type graph struct {
	*survey
	steps
	// live holds the nodes outside To, and starts those of them where a run begins.
	live, starts mdp.Set
	// table lists the nodes under a bounded daemon. Otherwise they are the classes.
	table *nodeTable
}

// steps is the picks and edges of some nodes.
type steps struct {
	*mdp.Graph
	movers []group   // by pick, if identities are needed
	chance []float64 // by edge, if chances are needed
}

func (s *survey) graph(ctx context.Context) (*graph, error) {
	g := &graph{survey: s}
	if s.Daemon.Kind == core.Bounded {
		return g, g.explore(ctx)
	}
	if err := s.budget.reserve(s.cost(float64(s.classes), s.total)); err != nil {
		return nil, err
	}
	if s.total.edges > maxIndex {
		return nil, tooLarge("has about %.3g transitions, past the limit of %.3g", s.total.edges, float64(maxIndex))
	}
	g.live, g.starts = mdp.NewSet(s.classes), mdp.NewSet(s.classes)
	for class, m := range s.marks {
		if m&inTo == 0 {
			g.live.Add(uint32(class))
		}
		if m&(inFrom|inTo) == inFrom {
			g.starts.Add(uint32(class))
		}
	}
	return g, g.fill(ctx)
}

// fill writes each chunk's steps at the places that the survey counted out.
func (g *graph) fill(ctx context.Context) error {
	picks, edges := int(g.total.picks), int(g.total.edges)
	g.Graph = &mdp.Graph{FirstPick: make([]uint32, g.classes+1), FirstEdge: make([]uint32, picks+1), To: make([]uint32, edges)}
	if g.identities {
		g.movers = make([]group, picks)
	}
	if g.chances {
		g.chance = make([]float64, edges)
	}
	offsets := make([]size, len(g.chunks)+1)
	for i, chunk := range g.chunks {
		offsets[i+1] = offsets[i]
		offsets[i+1].add(chunk)
	}
	return g.eachChunk(ctx, g.classes, func(c *cursor, chunk int, from, to uint32) error {
		k, edge := int(offsets[chunk].picks), int(offsets[chunk].edges)
		lastPick, lastEdge := int(offsets[chunk+1].picks), int(offsets[chunk+1].edges)
		firstEdge := edge
		for v := from; v < to; v++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			var picks []group
			if g.live.Has(v) {
				c.load(g.codeOf(v))
				picks = c.picks()
			}
			for _, pick := range picks {
				codes := c.successors(pick)
				if k == lastPick || edge+len(codes) > lastEdge {
					return g.impure()
				}
				if g.identities {
					g.movers[k] = pick
				}
				if g.chances {
					c.chances(g.chance[edge:edge], pick)
				}
				k, edge = k+1, edge+copy(g.To[edge:], codes)
				g.FirstEdge[k] = uint32(edge)
			}
			g.FirstPick[v+1] = uint32(k)
		}
		if k != lastPick || edge != lastEdge {
			return g.impure()
		}
		// In one tight loop, the cache misses overlap.
		g.toClasses(g.To[firstEdge:edge])
		return nil
	})
}

// classAt returns the class of a node's configuration.
func (g *graph) classAt(v uint32) uint32 {
	if g.table == nil {
		return v
	}
	return uint32(g.table.key(v)[0])
}

// loadNode points a cursor at a node.
func (g *graph) loadNode(c *cursor, v uint32) {
	if c.load(g.codeOf(g.classAt(v))); g.table != nil {
		c.setRows(g.table.key(v)[1:])
	}
}

// part returns some nodes with all their picks, to be cut down.
func (g *graph) part(nodes mdp.Set) mdp.Part {
	return mdp.Part{Graph: g.Graph, NodeSet: slices.Clone(nodes), PickSet: mdp.FullSet(g.Picks())}
}

// hop is a pick with the node that its coins lead to.
type hop struct{ pick, to uint32 }

// reach is a breadth-first search of the live nodes from the starts.
type reach struct {
	nodes mdp.Set
	order []uint32
	via   []uint32 // by node: the pick that first led to it
}

func (g *graph) reach(ctx context.Context) (reach, error) {
	r := reach{slices.Clone(g.starts), slices.AppendSeq(make([]uint32, 0, g.Nodes()), g.starts.All()), make([]uint32, g.Nodes())}
	for i, live := 0, g.live.Len(); i < len(r.order) && len(r.order) < live; i++ {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		for k := g.FirstPick[r.order[i]]; k < g.FirstPick[r.order[i]+1]; k++ {
			for _, to := range g.Successors(k) {
				if g.live.Has(to) && !r.nodes.Has(to) {
					r.nodes.Add(to)
					r.order, r.via[to] = append(r.order, to), k
				}
			}
		}
	}
	return r, nil
}

// pathTo returns a shortest path from a start to a node that was reached.
func (g *graph) pathTo(r reach, v uint32) (start uint32, path []hop) {
	for ; !g.starts.Has(v); v = g.NodeOf(r.via[v]) {
		path = append(path, hop{r.via[v], v})
	}
	slices.Reverse(path)
	return v, path
}
