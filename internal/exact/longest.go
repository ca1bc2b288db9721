package exact

import (
	"context"
	"math"

	"github.com/ringcheck/ringcheck/internal/engine"
)

// endless is the depth of a node that can reach a cycle.
const endless = math.MaxUint32

// depths returns, by live node, the most steps that a run can take from it
// without reaching To.
func (g *graph) depths(ctx context.Context) ([]uint32, error) {
	depth := make([]uint32, g.Nodes())
	return depth, g.part(g.live).StrongComponents(ctx, func(nodes []uint32) {
		for _, v := range nodes {
			depth[v] = endless
		}
		if v := nodes[0]; len(nodes) == 1 {
			var most uint32
			for _, to := range g.Edges(v) {
				if g.live.Has(to) {
					most = max(most, min(depth[to], endless-1)+1)
				}
			}
			depth[v] = most
		}
	})
}

// slowRun finds a run that takes a ConvergesWithin goal's steps outside To.
func (g *graph) slowRun(ctx context.Context) (finding, error) {
	depth, err := g.depths(ctx)
	if err != nil {
		return nil, err
	}
	lasts := func(v uint32, steps int) bool { return depth[v] == endless || int(depth[v]) >= steps }
	// Picks with fewer processes tend to come first.
	onward := func(v uint32, steps int) (h hop) {
		for h.pick = g.FirstPick[v]; ; h.pick++ {
			for _, h.to = range g.Successors(h.pick) {
				if g.live.Has(h.to) && lasts(h.to, steps) {
					return h
				}
			}
		}
	}
	for start := range g.starts.All() {
		if !lasts(start, g.goal.Bound) {
			continue
		}
		return func(ctx context.Context) (*engine.Witness, error) {
			if g.goal.Bound > engine.MaxTraceMoves {
				return nil, errLongTrace()
			}
			path := make([]hop, g.goal.Bound)
			for i, v := 0, start; i < len(path); i, v = i+1, path[i].to {
				path[i] = onward(v, len(path)-i-1)
			}
			return g.traceOf(start, path)(ctx)
		}, nil
	}
	return nil, nil
}
