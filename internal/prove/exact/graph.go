package exact

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// graph is the game between the daemon and the coins. Where a run has ended, an
// edge leads to a node without picks, or to mdp.Outside.
type graph struct {
	*mdp.Graph
	labels

	survey  *survey
	space   *space
	problem *engine.Problem
	goal    *engine.Goal
	budget  *budget

	// live holds the nodes where a run goes on, and starts those of them where one begins.
	live, starts mdp.Set
	// table lists the nodes if they have a past. Otherwise they are the classes.
	table *nodeTable
	// metAbsent is set if a step from such a node leads outside the assumption.
	metAbsent atomic.Bool
}

// labels is what is kept of picks and edges, where the solver needs it.
type labels struct {
	movers []daemon.Set // by pick
	cost   []uint8      // by pick
	chance []float64    // by edge
}

// costOf returns what a pick adds to the cost of a run.
func (l *labels) costOf(k uint32) int {
	if l.cost == nil {
		return 1
	}
	return int(l.cost[k])
}

func (j job) graph(ctx context.Context, wanted needs) (*graph, error) {
	s, err := j.survey(ctx, wanted)
	if err != nil {
		return nil, err
	}
	return s.graph(ctx)
}

func (s *survey) graph(ctx context.Context) (*graph, error) {
	g := &graph{survey: s, space: s.space, problem: s.job.problem, goal: s.job.goal, budget: s.job.budget}
	s.needs.chances = s.needs.chances && s.hasCoins
	if s.remembers() {
		return g, g.explore(ctx)
	}
	if err := g.budget.reserve(s.cost(float64(s.space.classes), s.steps)); err != nil {
		return nil, err
	}
	if s.steps.edges > maxIndex {
		return nil, tooLarge("has about %.3g transitions, past the limit of %.3g", s.steps.edges, float64(maxIndex))
	}
	g.markNodes(s.space.classes, s.space.classes)
	return g, g.fill(ctx)
}

// markNodes finds the live nodes, and the starts among the first few.
func (g *graph) markNodes(nodes, withoutPast int) {
	g.live = mdp.NewSet(nodes)
	g.starts = mdp.NewSet(nodes)
	for v := range uint32(nodes) {
		m := g.markAt(v)
		if m&ended != 0 {
			continue
		}
		g.live.Add(v)
		if m.isStart() && int(v) < withoutPast {
			g.starts.Add(v)
		}
	}
}

// fill writes each chunk's steps at the places that the survey counted out.
func (g *graph) fill(ctx context.Context) error {
	s := g.survey
	picks, edges := int(s.steps.picks), int(s.steps.edges)
	g.Graph = &mdp.Graph{FirstPick: make([]uint32, g.space.classes+1), FirstEdge: make([]uint32, picks+1), To: make([]uint32, edges)}
	if s.needs.identities {
		g.movers = make([]daemon.Set, picks)
	}
	if s.needs.costs() {
		g.cost = make([]uint8, picks)
	}
	if s.needs.chances {
		g.chance = make([]float64, edges)
	}
	offsets := make([]size, len(s.chunks)+1)
	for i, chunk := range s.chunks {
		offsets[i+1] = offsets[i]
		offsets[i+1].add(chunk)
	}
	return g.space.eachChunk(ctx, g.space.classes, func(c *cursor, chunk int, from, to uint32) error {
		return g.fillChunk(ctx, c, from, to, offsets[chunk], offsets[chunk+1])
	})
}

func (g *graph) fillChunk(ctx context.Context, c *cursor, from, to uint32, begin, end size) error {
	k, edge := int(begin.picks), int(begin.edges)
	endPick, endEdge := int(end.picks), int(end.edges)
	for v := from; v < to; v++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		var picks []pick
		if g.live.Has(v) {
			c.load(g.space.codeOf(v))
			picks = c.picks()
		}
		for _, pick := range picks {
			codes := c.successors(pick)
			if k == endPick || edge+len(codes) > endEdge {
				return impure(g.problem)
			}
			if g.movers != nil {
				g.movers[k] = pick.movers
			}
			if g.cost != nil {
				g.cost[k] = c.cost(pick, g.survey.needs.unit)
			}
			if g.chance != nil {
				c.chances(g.chance[edge:edge], pick)
			}
			edge += copy(g.To[edge:], codes)
			k++
			g.FirstEdge[k] = uint32(edge)
		}
		g.FirstPick[v+1] = uint32(k)
	}
	if k != endPick || edge != endEdge {
		return impure(g.problem)
	}
	// In one tight loop, the cache misses overlap.
	g.space.toClasses(g.To[int(begin.edges):edge])
	return nil
}

// classAt returns the class of a node's configuration.
func (g *graph) classAt(v uint32) uint32 {
	if g.table == nil {
		return v
	}
	return uint32(g.table.key(v)[0])
}

func (g *graph) markAt(v uint32) mark { return g.survey.marks[g.classAt(v)] }

// configAt returns the configuration that stands for a node.
func (g *graph) configAt(v uint32) []engine.State { return g.space.config(g.classAt(v)) }

// loadNode points a cursor at a node, and returns the node's picks. There are none
// if user code has changed its mind.
func (g *graph) loadNode(c *cursor, v uint32) []pick {
	c.load(g.space.codeOf(g.classAt(v)))
	if g.table != nil {
		c.recall(g.table.key(v))
	}
	picks := c.picks()
	if int(v) < g.Nodes() && len(picks) != int(g.FirstPick[v+1]-g.FirstPick[v]) {
		return nil
	}
	return picks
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
					r.order = append(r.order, to)
					r.via[to] = k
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

// escape finds a shortest run out of a target that must be kept.
func (g *graph) escape(ctx context.Context) (finding, error) {
	r, err := g.reach(ctx)
	if err != nil {
		return nil, err
	}
	for _, v := range r.order {
		for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
			for _, to := range g.Successors(k) {
				if to != mdp.Outside && g.survey.escapes(g.markAt(to)) {
					start, path := g.pathTo(r, v)
					return g.traceOf(start, append(path, hop{k, to}), true), nil
				}
			}
		}
	}
	return nil, nil
}
