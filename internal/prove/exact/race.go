package exact

import (
	"context"
	"iter"
	"slices"

	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// stage is a point in a race: how it was reached, and the weight so far.
type stage struct {
	hop
	previous, weight int32
}

const (
	stageBytes = 16 * growth
	maxStages  = 1 << 30
	// stagesPerPayment is how many stages pass between two looks at the budget.
	stagesPerPayment = 256
)

// race searches breadth first for the shortest run that weighs enough, after one of
// some first hops, which are free. A node is visited again only with more weight
// than before. depth, if given, rules out the nodes that cannot add enough. The
// course must end anywhere, and ask for no more than longBound allows.
func (g *graph) race(ctx context.Context, c course, first iter.Seq[hop], depth []uint32) ([]hop, error) {
	if err := g.budget.spend(g.Picks(), 4*g.Nodes()); err != nil {
		return nil, err
	}
	var stages []stage
	seen := make([]int32, g.Nodes()) // one more than the most weight there
	visit := func(s stage) {
		if g.live.Has(s.to) && seen[s.to] <= s.weight && (depth == nil || suffices(depth[s.to], c.enough-int64(s.weight))) {
			seen[s.to] = s.weight + 1
			stages = append(mdp.Room(stages, 1), s)
		}
	}
	for h := range first {
		visit(stage{h, -1, 0})
	}
	for i, edges, paid := 0, 0, 0; ; i++ {
		if i%stagesPerPayment == 0 || i == len(stages) {
			if err := g.budget.spend(edges/2, (len(stages)-paid)*stageBytes); err != nil {
				return nil, err
			}
			if ctx.Err() != nil || i == len(stages) {
				return nil, ctx.Err()
			}
			if len(stages) > maxStages {
				return nil, tooLarge("has too many runs to follow")
			}
			edges = 0
			paid = len(stages)
		}
		at := stages[i]
		edges += 8 + len(g.Edges(at.to))
		for k := g.FirstPick[at.to]; k < g.FirstPick[at.to+1]; k++ {
			weight := c.weight(k)
			if weight == barred {
				continue
			}
			total := at.weight + int32(weight)
			if int64(total) >= c.enough {
				return pathOf(stages, stage{hop{k, g.Successors(k)[0]}, int32(i), total}), nil
			}
			for _, to := range g.Successors(k) {
				visit(stage{hop{k, to}, int32(i), total})
			}
		}
	}
}

func pathOf(stages []stage, last stage) []hop {
	path := []hop{last.hop}
	for back := last.previous; back >= 0; back = stages[back].previous {
		path = append(path, stages[back].hop)
	}
	slices.Reverse(path)
	return path
}
