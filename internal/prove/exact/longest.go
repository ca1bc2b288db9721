package exact

import (
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// course says which runs break a bound: those whose picks weigh enough.
type course struct {
	// weight gives what a pick adds, or barred.
	weight func(pick uint32) int
	enough int64
	// endsAnywhere lets the last step lead to a node that is not live.
	endsAnywhere bool
}

// barred is the weight of a pick that a run may not take.
const barred = -1

// pastBound returns the least weight that is more than a bound.
func pastBound(bound int) int64 { return min(int64(bound), math.MaxInt64-1) + 1 }

// endless is the depth of a node that can reach a cycle with some weight.
const endless = math.MaxUint32

// depths holds, by live node, the most that a run from it can weigh.
type depths struct {
	graph  *graph
	course course
	of     []uint32
}

func (g *graph) depths(ctx context.Context, c course) (depths, error) {
	d := depths{g, c, make([]uint32, g.Nodes())}
	part, done := g.part(g.live), mdp.NewSet(g.Nodes())
	for k := range uint32(g.Picks()) {
		if c.weight(k) == barred {
			part.PickSet.Remove(k)
		}
	}
	return d, part.StrongComponents(ctx, func(nodes []uint32) {
		var most uint32
		for _, v := range nodes {
			for k := range part.PicksOf(v) {
				for _, to := range g.Successors(k) {
					if g.live.Has(to) && !done.Has(to) && c.weight(k) > 0 {
						most = endless // the edge stays in this component
					}
					most = max(most, d.via(hop{k, to}))
				}
			}
		}
		for _, v := range nodes {
			d.of[v] = most
			done.Add(v)
		}
	})
}

// via returns the most that a run which begins with a hop can weigh.
func (d depths) via(h hop) uint32 {
	weight := uint64(d.course.weight(h.pick))
	switch {
	case d.graph.live.Has(h.to):
		return uint32(min(endless, weight+uint64(d.of[h.to])))
	case d.course.endsAnywhere:
		return uint32(weight)
	}
	return 0
}

func suffices(depth uint32, weight int64) bool { return depth == endless || int64(depth) >= weight }

// path returns a run from a node that is deep enough, though not the shortest.
func (d depths) path(v uint32) (path []hop, _ error) {
	if d.course.enough > engine.MaxTraceMoves {
		return nil, errUnlisted
	}
	legs := map[uint32][]hop{} // from endless nodes, which a run meets again and again
	for missing := d.course.enough; missing > 0; {
		leg := legs[v]
		if leg == nil {
			leg = d.leg(v, missing)
		}
		last := leg[len(leg)-1]
		if d.via(last) == endless {
			legs[v] = leg
		}
		path = append(path, leg...)
		if len(path) > engine.MaxTraceMoves {
			return nil, errUnlisted
		}
		missing -= int64(d.course.weight(last.pick))
		v = last.to
	}
	return path, nil
}

// leg returns the fewest hops from a node that gain some weight, and leave the rest
// within reach. Picks with fewer processes tend to come first.
func (d depths) leg(from uint32, missing int64) (leg []hop) {
	g := d.graph
	via := map[uint32]uint32{}
	for queue := []uint32{from}; ; queue = queue[1:] {
		for k := g.FirstPick[queue[0]]; k < g.FirstPick[queue[0]+1]; k++ {
			for _, to := range g.Successors(k) {
				if d.course.weight(k) == barred || !suffices(d.via(hop{k, to}), missing) {
					continue
				}
				if d.course.weight(k) > 0 {
					leg = append(leg, hop{k, to})
					for v := queue[0]; v != from; v = g.NodeOf(via[v]) {
						leg = append(leg, hop{via[v], v})
					}
					slices.Reverse(leg)
					return leg
				}
				if _, seen := via[to]; !seen && to != from {
					via[to] = k
					queue = append(queue, to)
				}
			}
		}
	}
}

// slowRun finds a run that takes longer to reach the target than the goal allows.
func (g *graph) slowRun(ctx context.Context) (finding, error) {
	c := course{weight: g.costOf, enough: int64(g.goal.Bound)}
	if g.goal.Limit == goal.Cost {
		c = course{weight: g.costOf, enough: pastBound(g.goal.Bound), endsAnywhere: true}
	}
	d, err := g.depths(ctx, c)
	if err != nil {
		return nil, err
	}
	var slow []hop // as if a step had led to each start
	for v := range g.starts.All() {
		if suffices(d.of[v], c.enough) {
			slow = append(slow, hop{mdp.Outside, v})
		}
	}
	if slow == nil {
		return nil, nil
	}
	return func(ctx context.Context) (*engine.Witness, bool, error) {
		if g.cost != nil && g.goal.Bound <= longBound {
			path, err := g.race(ctx, c, slices.Values(slow), d.of)
			if err == nil {
				return g.traceOf(path[0].to, path[1:], true)(ctx)
			}
			if !isTooLarge(err) {
				return nil, false, err
			}
		}
		path, err := d.path(slow[0].to)
		if err != nil {
			return nil, false, err
		}
		return g.traceOf(slow[0].to, path, g.cost == nil)(ctx) // in steps, all are equally long
	}, nil
}
