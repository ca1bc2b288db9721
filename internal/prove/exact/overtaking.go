package exact

import (
	"context"
	"iter"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// overtaking finds a trace in which a process acts, and then another acts more
// often than the goal allows. Up to longBound it is a shortest one.
func (g *graph) overtaking(ctx context.Context) (finding, error) {
	if g.goal.Bound > longBound {
		return g.longOvertaking(ctx)
	}
	var best []hop
	for victim := range g.suspects() {
		held, paths := g.budget.bytes.Load(), make([][]hop, g.problem.N)
		err := watch.Each(ctx, g.problem.N, func(ctx context.Context) func(int) error {
			return func(rival int) (err error) {
				if rival != victim {
					paths[rival], err = g.race(ctx, g.rivalry(victim, rival), g.actionsOf(ctx, victim), nil)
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
	return g.traceOf(g.NodeOf(best[0].pick), best, true), nil
}

// longOvertaking needs no more memory for a larger bound, as a race would.
func (g *graph) longOvertaking(ctx context.Context) (finding, error) {
	for pair := range g.suspects() * g.problem.N {
		victim, rival := pair/g.problem.N, pair%g.problem.N
		if err := g.budget.spend(g.Picks()+len(g.To), 0); err != nil {
			return nil, err
		}
		d, err := g.depths(ctx, g.rivalry(victim, rival))
		if err != nil {
			return nil, err
		}
		for first := range g.actionsOf(ctx, victim) {
			if g.live.Has(first.to) && suffices(d.of[first.to], d.course.enough) {
				return d.traceAfter(first), nil
			}
		}
	}
	return nil, ctx.Err()
}

// traceAfter is the finding that a hop begins a run which is deep enough. That the
// run is too long to keep must not show sooner, since a stricter daemon may forbid it.
func (d depths) traceAfter(first hop) finding {
	return func(ctx context.Context) (*engine.Witness, bool, error) {
		rest, err := d.path(first.to)
		if err != nil {
			return nil, false, err
		}
		return d.graph.traceOf(d.graph.NodeOf(first.pick), append([]hop{first}, rest...), false)(ctx)
	}
}

// rivalry counts the actions of the rival while the victim has none.
func (g *graph) rivalry(victim, rival int) course {
	weight := func(k uint32) int {
		if g.movers[k].Has(victim) {
			return barred
		}
		return int(g.movers[k] >> rival & 1)
	}
	return course{weight: weight, enough: pastBound(g.goal.Bound), endsAnywhere: true}
}

// actionsOf yields the first steps in which a process acts. It ends early if ctx does.
func (g *graph) actionsOf(ctx context.Context, p int) iter.Seq[hop] {
	return func(yield func(hop) bool) {
		for v := range g.starts.All() {
			if ctx.Err() != nil {
				return
			}
			for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
				if !g.movers[k].Has(p) {
					continue
				}
				for _, to := range g.Successors(k) {
					if !yield(hop{k, to}) {
						return
					}
				}
			}
		}
	}
}
