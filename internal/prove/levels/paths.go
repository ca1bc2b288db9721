package levels

import (
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
)

// tolerance is the least rise that counts, where weights are not whole numbers.
const tolerance = 1e-5

// routes is each node's heaviest way to the sink.
type routes struct {
	graph  *walk.Graph
	weight []float64
	// first gives, by node, the first edge of that way.
	first []int32
	// cycles, if there are any, have a positive weight, and the rest means nothing.
	cycles [][]int32
}

const noEdge = -1

// heaviest finds the routes under some weights, which are given by edge.
func heaviest(meter *proof.Meter, g *walk.Graph, weights []float64) routes {
	r := routes{graph: g, weight: slices.Repeat([]float64{math.Inf(-1)}, g.Nodes), first: slices.Repeat([]int32{noEdge}, g.Nodes)}
	r.weight[walk.Sink] = 0
	for changed := true; changed && r.cycles == nil && meter.Spend(len(g.Edges)/3+g.Nodes/3); {
		changed = false
		for i := len(g.Edges) - 1; i >= 0; i-- {
			e := &g.Edges[i]
			if w := r.weight[e.To] + weights[i]; w > r.weight[e.From]+tolerance {
				r.weight[e.From], r.first[e.From], changed = w, int32(i), true
			}
		}
		r.findCycles()
	}
	return r
}

// findCycles looks for cycles among the first edges. Each has gained weight on its way round.
func (r *routes) findCycles() {
	const mostCycles = 200
	visitedFrom := make([]int32, r.graph.Nodes)
	for start := int32(walk.Sink + 1); int(start) < r.graph.Nodes && len(r.cycles) < mostCycles; start++ {
		n := start
		for ; r.first[n] != noEdge && visitedFrom[n] == 0; n = r.after(n) {
			visitedFrom[n] = start
		}
		if visitedFrom[n] != start {
			continue
		}
		cycle := []int32{r.first[n]}
		for m := r.after(n); m != n; m = r.after(m) {
			cycle = append(cycle, r.first[m])
		}
		r.cycles = append(r.cycles, cycle)
	}
}

func (r *routes) after(n int32) int32 { return r.graph.Edges[r.first[n]].To }

// appendWay appends the edges of a node's way to the sink.
func (r *routes) appendWay(path []int32, n int32) []int32 {
	for ; n != walk.Sink; n = r.after(n) {
		path = append(path, r.first[n])
	}
	return path
}

// weights is a level, by window. perIndex is nil if the level has no such part.
type weights struct{ plain, perIndex []float64 }

// changes returns how much each edge changes the sum of some weights.
func changes(g *walk.Graph, byWindow []float64) []float64 {
	byEdge := make([]float64, len(g.Edges))
	for i, e := range g.Edges {
		byEdge[i] = byWindow[e.After] - byWindow[e.Before]
	}
	return byEdge
}

// rises returns, by edge, numbers whose sum along a path is at least the level's rise in that
// step, with each move charged a toll. The sum of i*d(i) is the sum of all proper suffixes
// of d, and rest bounds each of them. If rest has cycles, there are no such numbers.
func (w weights) rises(meter *proof.Meter, g *walk.Graph, toll float64) (byEdge []float64, rest routes) {
	if w.perIndex != nil {
		if rest = heaviest(meter, g, changes(g, w.perIndex)); rest.cycles != nil {
			return nil, rest
		}
	}
	byEdge = changes(g, w.plain)
	for i, e := range g.Edges {
		byEdge[i] += float64(toll * float64(e.Moves))
		if w.perIndex != nil {
			byEdge[i] += rest.weight[e.To]
		}
	}
	meter.Spend(len(g.Edges) / 2)
	return byEdge, rest
}

// keptEqual returns the steps that keep a level of whole numbers equal, or nil if one raises it.
func (w weights) keptEqual(meter *proof.Meter, g *walk.Graph, toll float64) *walk.Graph {
	rises, _ := w.rises(meter, g, toll)
	if rises == nil && len(g.Edges) > 0 {
		return nil
	}
	best := heaviest(meter, g, rises)
	if best.cycles != nil || best.weight[walk.Source] > 0 || meter.Stopped() {
		return nil
	}
	best.weight[walk.Source] = 0
	tight := &walk.Graph{Nodes: g.Nodes, Windows: g.Windows}
	for i, e := range g.Edges {
		if best.weight[e.To]+rises[i] == best.weight[e.From] {
			tight.Edges = append(tight.Edges, e)
		}
	}
	meter.Spend(2 * len(g.Edges))
	return tight.Trim()
}
