package exact

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
	"github.com/ringcheck/ringcheck/internal/search/trap"
)

// suspects is how many processes, from 0, must be tried as the goal's victim. On a
// ring that looks the same from everywhere, one will do.
func (g *graph) suspects() int {
	if !g.goal.HasVictim() || turnable(g.problem) {
		return 1
	}
	return g.problem.N
}

// trap finds a trap that refutes the goal and that a run can reach.
func (g *graph) trap(ctx context.Context) (finding, error) {
	r, err := g.reach(ctx)
	if err != nil {
		return nil, err
	}
	for _, v := range r.order {
		if g.survey.failsAtRest(g.classAt(v)) {
			return g.rest(r, v), nil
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
		c := g.space.newCursor(ctx)
		for _, nodes := range components {
			refutes := (g.goal.Trap != goal.NeverSettles || g.unsettled(ctx, c, part, nodes)) && g.isFair(ctx, c, part, nodes)
			if err := cmp.Or(c.eval.Err(), ctx.Err()); err != nil {
				return nil, err
			}
			if refutes {
				return g.lift(r, part, nodes, victim), nil
			}
		}
	}
	return nil, nil
}

// arena returns the nodes and picks that a trap may use.
func (g *graph) arena(nodes mdp.Set, victim int) mdp.Part {
	part := g.part(nodes)
	if g.goal.Trap == goal.VictimNeverActs {
		for k, movers := range g.movers {
			if movers.Has(victim) {
				part.PickSet.Remove(uint32(k))
			}
		}
	}
	if g.goal.Trap == goal.VictimNeverHolds {
		for v := range part.NodeSet.All() {
			if g.survey.holders[g.classAt(v)].Has(victim) {
				part.NodeSet.Remove(v)
			}
		}
	}
	return part
}

// picksIn loads a node, and returns those of its picks that are in a part.
func (g *graph) picksIn(c *cursor, part mdp.Part, v uint32) []pick {
	all := g.loadNode(c, v)
	kept := all[:0]
	for i, k := range all {
		if part.PickSet.Has(g.FirstPick[v] + uint32(i)) {
			kept = append(kept, k)
		}
	}
	return kept
}

// isFair reports whether the daemon may stay in an end component for ever.
func (g *graph) isFair(ctx context.Context, c *cursor, part mdp.Part, nodes []uint32) bool {
	if !g.problem.Daemon.Fair {
		return true
	}
	var duties []int32
	ledger, served := g.problem.NewLedger(), daemon.Set(0)
	for i := 0; i < len(nodes) && ctx.Err() == nil; i++ {
		for _, k := range g.picksIn(c, part, nodes[i]) {
			if k.movers&^served == 0 && len(g.problem.FairActions) == 0 {
				continue // it can serve nothing new
			}
			served |= k.movers
			duties = g.problem.AppendServed(duties[:0], c.spell(k, 0))
			ledger.Serve(duties)
		}
		duties = c.eval.AppendDue(duties[:0], c.states, c.cells)
		ledger.AddNode(duties)
	}
	return ledger.Fair()
}

// unsettled reports whether an end component has a node that is not settled, or a
// step that changes the holders. A holder can move along an edge from a node to
// itself, so each successor is looked at as it is before it is turned.
func (g *graph) unsettled(ctx context.Context, c *cursor, part mdp.Part, nodes []uint32) bool {
	if slices.ContainsFunc(nodes, func(v uint32) bool { return !g.goal.Settled(g.survey.standing(g.classAt(v))) }) {
		return true
	}
	holders := g.survey.holders
	for i := 0; i < len(nodes) && holders != nil && ctx.Err() == nil; i++ {
		for _, k := range g.picksIn(c, part, nodes[i]) {
			for _, code := range c.successors(k) {
				class, turn := g.space.classOf(code)
				if holders[class].Turned(turn, g.problem.N) != holders[g.classAt(nodes[i])] {
					return true
				}
			}
		}
	}
	return false
}

// rest is the finding that a terminal node is a trap.
func (g *graph) rest(r reach, v uint32) finding {
	return func(ctx context.Context) (*engine.Witness, bool, error) {
		start, path := g.pathTo(r, v)
		w, err := g.play(ctx, start, path)
		if err != nil {
			return nil, false, err
		}
		w.trace.Trap = []engine.Node{{States: slices.Clone(w.ring.Config())}}
		return w.trace, true, nil
	}
}

// lift turns an end component into a trap of concrete configurations. The local
// solver, given the component's picks, cannot lose, and takes few of them.
func (g *graph) lift(r reach, part mdp.Part, nodes []uint32, victim int) finding {
	inside := func(v uint32) bool {
		_, found := slices.BinarySearch(nodes, v)
		return found
	}
	return func(ctx context.Context) (*engine.Witness, bool, error) {
		start, path := g.pathTo(r, r.order[slices.IndexFunc(r.order, inside)])
		w, err := g.play(ctx, start, path)
		if err != nil {
			return nil, false, err
		}
		options := trap.Options{Budget: trap.Unlimited, Victim: victim}
		options.Picks = func(states []engine.State, counts daemon.Counts) []daemon.Pick {
			at := w.locate(states, counts)
			if !inside(at.node) {
				return nil
			}
			return w.simplestFirst(at, part)
		}
		witness, _, err := trap.Find(ctx, g.problem.NewEvaluator(ctx), w.trace, options)
		err = cmp.Or(w.err(), err)
		if witness == nil && err == nil {
			err = impure(g.problem)
		}
		return witness, true, err
	}
}

// simplestFirst lists the picks that a part has at a place: first those with fewer
// outcomes, then those with fewer movers.
func (w *walker) simplestFirst(at place, part mdp.Part) (picks []daemon.Pick) {
	g := w.graph
	movers := func(k uint32) int { return at.picks[k-g.FirstPick[at.node]].movers.Len() }
	bySize := func(a, b uint32) int {
		return cmp.Or(cmp.Compare(len(g.Successors(a)), len(g.Successors(b))), cmp.Compare(movers(a), movers(b)))
	}
	for _, k := range slices.SortedStableFunc(part.PicksOf(at.node), bySize) {
		picks = append(picks, w.spell(at, k))
	}
	return picks
}
