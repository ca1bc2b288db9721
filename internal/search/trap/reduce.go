package trap

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// component is an end component of the game: its nodes and picks, ascending.
type component struct{ nodes, picks []uint32 }

func (c *component) size() int { return len(c.nodes) + len(c.picks) }

func smaller(a, b *component) bool {
	return a != nil && (b == nil || cmp.Or(cmp.Compare(len(a.nodes), len(b.nodes)), cmp.Compare(len(a.picks), len(b.picks))) < 0)
}

// reduceWork bounds the nodes and picks that making one trap smaller may visit.
const reduceWork = 1 << 18

// maxCentres is the most nodes round which a smaller trap is sought.
const maxCentres = 256

// smallestTrap returns a small trap among the picks taken so far, or nil.
func (g *game) smallestTrap(ctx context.Context) (*component, error) {
	var live component
	for v, n := range g.nodes {
		if !n.lost && n.live > 0 {
			live.nodes = append(live.nodes, uint32(v))
		}
	}
	for k, p := range g.picks {
		if !p.lost {
			live.picks = append(live.picks, uint32(k))
		}
	}
	best, err := g.trapWithin(ctx, live)
	if best == nil || err != nil {
		return nil, err
	}
	whole, roots := best, 1
	if g.options.Smallest {
		roots = min(len(whole.nodes), 1+reduceWork/whole.size(), maxCentres)
	}
	m := g.newComponentGraph(whole)
	for i := 0; i < roots && ctx.Err() == nil; i++ {
		if c := g.trapAround(m, uint32(i*len(whole.nodes)/roots)); smaller(c, best) && g.refutes(c) {
			best = c
		}
	}
	if g.options.Smallest {
		best = g.dropSpare(ctx, best)
	}
	return best, nil
}

// trapWithin returns the smallest maximal end component within some nodes and
// picks that refutes the goal. If none does, no smaller one can either.
func (g *game) trapWithin(ctx context.Context, within component) (best *component, err error) {
	graph, picks := g.graph(within)
	part := graph.Whole()
	found, err := part.EndComponents(ctx)
	for _, members := range found {
		c := new(component)
		for _, v := range members {
			c.nodes = append(c.nodes, within.nodes[v])
			for k := range part.PicksOf(v) {
				c.picks = append(c.picks, picks[k])
			}
		}
		slices.Sort(c.picks)
		if smaller(c, best) && g.refutes(c) {
			best = c
		}
	}
	return best, err
}

// graph renumbers a set of nodes and picks from 0, and lists the picks in their
// new order.
func (g *game) graph(c component) (graph *mdp.Graph, picks []uint32) {
	if len(g.place) < len(g.nodes) {
		g.place = make([]uint32, 2*len(g.nodes))
	}
	for i, v := range c.nodes {
		g.place[v] = uint32(i)
	}
	graph = mdp.NewGraph()
	var to []uint32
	for _, v := range c.nodes {
		for _, k := range g.nodes[v].picks {
			if !has(c.picks, k) {
				continue
			}
			to = to[:0]
			for _, next := range g.picks[k].to {
				place := g.place[next]
				if int(place) >= len(c.nodes) || c.nodes[place] != next {
					place = mdp.Outside
				}
				to = append(to, place)
			}
			graph.AddPick(to...)
			picks = append(picks, k)
		}
		graph.EndNode()
	}
	return graph, picks
}

func has(ascending []uint32, i uint32) bool {
	_, found := slices.BinarySearch(ascending, i)
	return found
}

// refutes reports whether an end component is a certificate. For most goals the
// rules of the game have already seen to that.
func (g *game) refutes(c *component) bool {
	on := g.nodes[c.nodes[0]].settledOn
	if on != unsettled && !slices.ContainsFunc(c.nodes, func(v uint32) bool { return g.nodes[v].settledOn != on }) {
		return false
	}
	if !g.eval.Daemon.Fair {
		return true
	}
	ledger := g.eval.NewLedger()
	for _, v := range c.nodes {
		ledger.AddNode(g.nodes[v].due)
	}
	var served []int32
	for _, k := range c.picks {
		served = g.eval.AppendServed(served[:0], g.picks[k].movers)
		ledger.Serve(served)
	}
	return ledger.Fair()
}

// componentGraph is an end component as a graph, with its edges reversed too.
type componentGraph struct {
	component *component
	graph     *mdp.Graph
	gamePicks []uint32
	before    [][]arc
}

// arc is an edge from a node. It costs as many nodes as its pick may lead to.
type arc struct {
	from uint32
	cost int
}

func (g *game) newComponentGraph(c *component) componentGraph {
	m := componentGraph{component: c, before: make([][]arc, len(c.nodes))}
	m.graph, m.gamePicks = g.graph(*c)
	for v := range uint32(len(c.nodes)) {
		for k := m.graph.FirstPick[v]; k < m.graph.FirstPick[v+1]; k++ {
			others := slices.DeleteFunc(slices.Clone(m.graph.Successors(k)), func(to uint32) bool { return to == v })
			for _, to := range others {
				m.before[to] = append(m.before[to], arc{v, len(others)})
			}
		}
	}
	return m
}

// trapAround returns an end component inside m with one pick a node: each heads back to
// the centre, and adds as few nodes as it can. Without coins that is the shortest cycle
// through the centre.
func (g *game) trapAround(m componentGraph, centre uint32) *component {
	c, graph, picks := m.component, m.graph, m.gamePicks
	distance := m.distancesTo(centre)
	in, queue := mdp.NewSet(len(c.nodes)), []uint32{centre}
	in.Add(centre)
	found := new(component)
	for i := 0; i < len(queue); i++ {
		v := queue[i]
		best := uint32(0)
		bestCost := [3]int{math.MaxInt}
		for k := graph.FirstPick[v]; k < graph.FirstPick[v+1]; k++ {
			nearest, added := math.MaxInt, 0
			for _, to := range graph.Successors(k) {
				if to != v || len(graph.Successors(k)) == 1 {
					nearest = min(nearest, distance[to])
				}
				if !in.Has(to) {
					added++
				}
			}
			cost := [...]int{added, nearest, len(g.picks[picks[k]].movers)}
			if (v == centre || nearest < distance[v]) && slices.Compare(cost[:], bestCost[:]) < 0 {
				best, bestCost = k, cost
			}
		}
		found.nodes = append(found.nodes, c.nodes[v])
		found.picks = append(found.picks, picks[best])
		for _, to := range graph.Successors(best) {
			if !in.Has(to) {
				in.Add(to)
				queue = append(queue, to)
			}
		}
	}
	slices.Sort(found.nodes)
	slices.Sort(found.picks)
	return found
}

// distancesTo returns the least cost from each node to the centre.
func (m componentGraph) distancesTo(centre uint32) []int {
	distance, queue := make([]int, len(m.before)), []uint32{centre}
	for i := 0; i < len(queue); i++ {
		for _, a := range m.before[queue[i]] {
			if via := distance[queue[i]] + a.cost; a.from != centre && (distance[a.from] == 0 || via < distance[a.from]) {
				distance[a.from] = via
				queue = append(queue, a.from)
			}
		}
	}
	return distance
}

// dropSpare drops nodes and then picks, many at a time and then singly, for as
// long as a trap remains. One with a single pick a node holds no other.
func (g *game) dropSpare(ctx context.Context, c *component) *component {
	work := reduceWork
	for _, byPicks := range []bool{false, true} {
		list := func(c *component) *[]uint32 {
			if byPicks {
				return &c.picks
			}
			return &c.nodes
		}
		for run := (len(*list(c)) + 7) / 8; run > 0; run /= 2 {
			for at := len(*list(c)); at > 0 && work > 0 && len(c.picks) > len(c.nodes); at = min(at-run, len(*list(c))) {
				fewer := *c
				*list(&fewer) = slices.Delete(slices.Clone(*list(c)), max(0, at-run), at)
				work -= c.size()
				found, err := g.trapWithin(ctx, fewer)
				if err != nil {
					return c
				}
				if found != nil {
					c = found
				}
			}
		}
	}
	return c
}
