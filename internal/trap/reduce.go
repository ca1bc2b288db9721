package trap

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/mdp"
)

// component is an end component of the game: its nodes and picks, ascending.
type component struct{ nodes, picks []uint32 }

func (c *component) size() int { return len(c.nodes) + len(c.picks) }

func smaller(a, b *component) bool {
	return a != nil && (b == nil || cmp.Or(cmp.Compare(len(a.nodes), len(b.nodes)), cmp.Compare(len(a.picks), len(b.picks))) < 0)
}

// reduceWork bounds the nodes and picks that making one trap smaller may visit.
const reduceWork = 1 << 21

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
	if g.Smallest {
		roots = min(len(whole.nodes), 1+reduceWork/whole.size(), 256)
	}
	for i := range roots {
		if c := g.around(whole, whole.nodes[i*len(whole.nodes)/roots]); smaller(c, best) && g.refutes(c) {
			best = c
		}
	}
	if g.Smallest {
		best = g.whittle(ctx, best)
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
		if slices.Sort(c.picks); smaller(c, best) && g.refutes(c) {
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
	if g.goal.Kind == core.EventuallyUnique {
		leader := g.nodes[c.nodes[0]].leader
		if leader >= 0 && !slices.ContainsFunc(c.nodes, func(v uint32) bool { return g.nodes[v].leader != leader }) {
			return false
		}
	}
	if g.Daemon.Kind != core.WeaklyFair {
		return true
	}
	waits := make([]int, g.N)
	for _, v := range c.nodes {
		for _, p := range g.nodes[v].enabled {
			waits[p]++
		}
	}
	for _, k := range c.picks {
		for _, p := range g.picks[k].processes {
			waits[p] = 0
		}
	}
	return !slices.Contains(waits, len(c.nodes))
}

// around returns an end component inside c with one pick a node: each heads back
// to start, and adds as few nodes as it can. Without coins that is the shortest
// cycle through start.
func (g *game) around(c *component, start uint32) *component {
	graph, picks := g.graph(*c)
	home := g.place[start]
	distance := distancesTo(graph, home)
	in, queue := mdp.NewSet(len(c.nodes)), []uint32{home}
	in.Add(home)
	found := new(component)
	for i := 0; i < len(queue); i++ {
		v, best, bestCost := queue[i], uint32(0), []int(nil)
		for k := graph.FirstPick[v]; k < graph.FirstPick[v+1]; k++ {
			nearest, added := len(c.nodes), 0
			for _, to := range graph.Successors(k) {
				if to != v || len(graph.Successors(k)) == 1 {
					nearest = min(nearest, distance[to])
				}
				if !in.Has(to) {
					added++
				}
			}
			cost := []int{added, nearest, len(g.picks[picks[k]].processes)}
			if (v == home || nearest < distance[v]) && (bestCost == nil || slices.Compare(cost, bestCost) < 0) {
				best, bestCost = k, cost
			}
		}
		found.nodes, found.picks = append(found.nodes, c.nodes[v]), append(found.picks, picks[best])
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

// distancesTo returns the fewest edges from each node to home, in a strongly
// connected graph.
func distancesTo(graph *mdp.Graph, home uint32) []int {
	before := make([][]uint32, graph.Nodes())
	for v := range before {
		for _, to := range graph.To[graph.FirstEdge[graph.FirstPick[v]]:graph.FirstEdge[graph.FirstPick[v+1]]] {
			before[to] = append(before[to], uint32(v))
		}
	}
	distance, queue := make([]int, len(before)), []uint32{home}
	for i := 0; i < len(queue); i++ {
		for _, v := range before[queue[i]] {
			if v != home && distance[v] == 0 {
				distance[v], queue = distance[queue[i]]+1, append(queue, v)
			}
		}
	}
	return distance
}

// whittle drops nodes and then picks, many at a time and then singly, for as
// long as a trap remains.
func (g *game) whittle(ctx context.Context, c *component) *component {
	work := reduceWork
	for _, byPicks := range []bool{false, true} {
		list := func(c *component) *[]uint32 {
			if byPicks {
				return &c.picks
			}
			return &c.nodes
		}
		for run := (len(*list(c)) + 7) / 8; run > 0; run /= 2 {
			for at := len(*list(c)); at > 0 && work > 0; at = min(at-run, len(*list(c))) {
				fewer := *c
				*list(&fewer) = slices.Delete(slices.Clone(*list(c)), max(0, at-run), at)
				work -= c.size()
				if found, err := g.trapWithin(ctx, fewer); err != nil {
					return c
				} else if found != nil {
					c = found
				}
			}
		}
	}
	return c
}
