package exact

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/mdp"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// overtaking finds a shortest trace in which a process acts, and then another
// acts more often than a Fair goal allows.
func (g *graph) overtaking(ctx context.Context) (finding, error) {
	var best []hop
	for victim := range g.suspects() {
		held, paths := g.budget.bytes.Load(), make([][]hop, g.N)
		err := watch.Each(ctx, g.N, func(ctx context.Context) func(int) error {
			return func(rival int) (err error) {
				if rival != victim {
					paths[rival], err = g.race(ctx, victim, rival)
				}
				return err
			}
		})
		if err != nil {
			return nil, err
		}
		g.budget.releaseTo(held)
		for _, path := range paths {
			if path != nil && (best == nil || len(path) < len(best)) {
				best = path
			}
		}
	}
	if best == nil {
		return nil, nil
	}
	return g.traceOf(g.NodeOf(best[0].pick), best), nil
}

// lap is a point in a race: how it was reached, and the rival's actions so far.
type lap struct {
	hop
	previous, actions int32
}

// race searches breadth first, from each action of the victim, for one action too
// many of the rival. A node is visited again only with more actions than before.
func (g *graph) race(ctx context.Context, victim, rival int) ([]hop, error) {
	const lapBytes = 16 * growth
	if err := g.budget.spend(g.Picks(), 4*g.Nodes()); err != nil {
		return nil, err
	}
	var laps []lap
	seen := make([]int32, g.Nodes()) // one more than the most actions there
	follow := func(k uint32, previous, actions int32) {
		for _, to := range g.Successors(k) {
			if seen[to] <= actions {
				seen[to], laps = actions+1, append(mdp.Room(laps, 1), lap{hop{k, to}, previous, actions})
			}
		}
	}
	for v := range g.starts.All() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
			if g.movers[k].has(victim) {
				follow(k, -1, 0)
			}
		}
	}
	for i, edges, paid := 0, 0, 0; ; i++ {
		if i%256 == 0 || i == len(laps) {
			if err := g.budget.spend(edges/2, (len(laps)-paid)*lapBytes); err != nil {
				return nil, err
			}
			if edges, paid = 0, len(laps); ctx.Err() != nil || i == len(laps) {
				return nil, ctx.Err()
			}
		}
		at := laps[i]
		// With more actions than nodes, the rival has a cycle, and will pass any bound.
		if g.goal.Bound >= engine.MaxTraceMoves && int(at.actions) > g.Nodes() {
			return nil, errLongTrace()
		}
		if len(laps) > 1<<30 {
			return nil, tooLarge("has too many runs to follow")
		}
		edges += 8 + len(g.Edges(at.to))
		for k := g.FirstPick[at.to]; k < g.FirstPick[at.to+1]; k++ {
			switch movers := g.movers[k]; {
			case movers.has(victim):
			case !movers.has(rival):
				follow(k, int32(i), at.actions)
			case int(at.actions) < g.goal.Bound:
				follow(k, int32(i), at.actions+1)
			default:
				path := []hop{{k, g.Successors(k)[0]}}
				for back := int32(i); back >= 0; back = laps[back].previous {
					path = append(path, laps[back].hop)
				}
				slices.Reverse(path)
				return path, nil
			}
		}
	}
}
