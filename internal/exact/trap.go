package exact

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/mdp"
	"github.com/ringcheck/ringcheck/internal/trap"
)

// suspects is how many processes, from 0, must be tried as the victim of Fair or
// Circulates. On a ring that looks the same from everywhere, one will do.
func (g *graph) suspects() int {
	if g.goal.Kind != core.Fair && g.goal.Kind != core.Circulates || g.Anonymous() && !g.plain {
		return 1
	}
	return g.N
}

// trap finds a trap that refutes the goal and that a run can reach.
func (g *graph) trap(ctx context.Context) (finding, error) {
	r, err := g.reach(ctx)
	if err != nil {
		return nil, err
	}
	for _, v := range r.order {
		if g.failsAtRest(g.classAt(v)) {
			return func(ctx context.Context) (*engine.Witness, error) { return g.rest(ctx, r, v) }, nil
		}
	}
	for victim := range g.suspects() {
		if victim > 0 {
			if err := g.budget.spend(g.Nodes()+len(g.To)/2, 0); err != nil {
				return nil, err
			}
		}
		part := g.arena(r.nodes, victim)
		components, err := part.EndComponents(ctx)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(components, func(a, b []uint32) int { return cmp.Compare(len(a), len(b)) })
		c := g.newCursor(ctx)
		for _, nodes := range components {
			refutes := g.isFair(part, nodes) && (g.goal.Kind != core.EventuallyUnique || g.unsettled(c, part, nodes))
			if err := cmp.Or(c.eval.Err(), ctx.Err()); err != nil {
				return nil, err
			}
			if refutes {
				return func(ctx context.Context) (*engine.Witness, error) { return g.lift(ctx, r, part, nodes, victim) }, nil
			}
		}
	}
	return nil, nil
}

// arena returns the nodes and picks that a trap may use.
func (g *graph) arena(nodes mdp.Set, victim int) mdp.Part {
	part := g.part(nodes)
	switch g.goal.Kind {
	case core.Fair:
		for k, movers := range g.movers {
			if movers.has(victim) {
				part.PickSet.Remove(uint32(k))
			}
		}
	case core.Circulates:
		for v := range part.NodeSet.All() {
			if g.holders[g.classAt(v)].has(victim) {
				part.NodeSet.Remove(v)
			}
		}
	}
	return part
}

// isFair reports whether the daemon may stay in an end component for ever. If it
// starves a process, so does every part of it.
func (g *graph) isFair(part mdp.Part, nodes []uint32) bool {
	if g.Daemon.Kind != core.WeaklyFair {
		return true
	}
	starved := ^group(0)
	for _, v := range nodes {
		starved &= g.enabled[v]
		for k := range part.PicksOf(v) {
			starved &^= g.movers[k]
		}
	}
	return starved == 0
}

// unsettled reports whether an end component lacks one fixed leader. A leader can
// move along an edge from a node to itself, so each successor is looked at as it
// is before it is turned.
func (g *graph) unsettled(c *cursor, part mdp.Part, nodes []uint32) bool {
	if slices.ContainsFunc(nodes, func(v uint32) bool { return g.holders[g.classAt(v)].len() != 1 }) {
		return true
	}
	for _, v := range nodes {
		g.loadNode(c, v)
		for i, pick := range c.picks() {
			if !part.PickSet.Has(g.FirstPick[v] + uint32(i)) {
				continue
			}
			for _, code := range c.successors(pick) {
				if class, turn := g.classOf(code); g.holders[class].turned(turn, g.N) != g.holders[g.classAt(v)] {
					return true
				}
			}
		}
	}
	return false
}

// rest spells out the trap that a terminal node is.
func (g *graph) rest(ctx context.Context, r reach, v uint32) (*engine.Witness, error) {
	start, path := g.pathTo(r, v)
	w, err := g.play(ctx, start, path)
	if err != nil {
		return nil, err
	}
	w.trace.Trap = []engine.Node{{States: slices.Clone(w.ring.Config())}}
	return w.trace, nil
}

// lift turns an end component into a trap of concrete configurations. The local
// solver, given the component's picks, cannot lose, and takes few of them.
func (g *graph) lift(ctx context.Context, r reach, part mdp.Part, nodes []uint32, victim int) (*engine.Witness, error) {
	inside := func(v uint32) bool {
		_, found := slices.BinarySearch(nodes, v)
		return found
	}
	start, path := g.pathTo(r, r.order[slices.IndexFunc(r.order, inside)])
	w, err := g.play(ctx, start, path)
	if err != nil {
		return nil, err
	}
	oracle := func(states []engine.State, counts engine.Counts) (lists [][]int) {
		v, picks := w.locate(states, counts)
		if !inside(v) {
			return nil
		}
		movers := func(k uint32) group { return picks[k-g.FirstPick[v]] }
		for _, k := range slices.SortedStableFunc(part.PicksOf(v), func(a, b uint32) int {
			return cmp.Or(cmp.Compare(len(g.Successors(a)), len(g.Successors(b))), cmp.Compare(movers(a).len(), movers(b).len()))
		}) {
			lists = append(lists, movers(k).list())
		}
		return lists
	}
	found, _, err := trap.Find(ctx, g.NewEvaluator(ctx), w.trace, trap.Options{Budget: trap.Unlimited, Victim: victim, Picks: oracle})
	if err = cmp.Or(w.err(), err); err != nil {
		return nil, err
	}
	if found == nil {
		return nil, g.impure()
	}
	return found, nil
}
