package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/trap"
)

// unfoldedTrap looks for a trap in which the round robin that is under way goes on as it
// does, however the coins fall. One run meets only some of such a trap, and at the
// first node that it missed, the solver would pick in its own order and lose the way.
func (r *Runner) unfoldedTrap(ctx context.Context, work int64) (*engine.Witness, error) {
	d := &r.ring.Daemon
	if r.player.Tactic != roundRobin || r.goal.Trap != goal.AvoidsTarget || d.Everyone || d.Bound > 0 {
		return nil, nil
	}
	lead := r.monitor.LeadIn()
	if lead == nil {
		return nil, nil
	}
	nodes := r.unfold(ctx, work)
	if nodes == nil {
		return nil, nil
	}
	return r.findTrap(ctx, lead, trap.Options{Preferred: nodes, Budget: r.budget.traps/4 + 4*r.cycleCost(len(nodes))})
}

// unfold returns every configuration that the round robin can come to, with its pick. It
// returns nil if one is terminal or in the target, or if they take more than some work.
func (r *Runner) unfold(ctx context.Context, work int64) (nodes []engine.Node) {
	type place struct {
		states []engine.State
		// hash is relative to the first configuration, and last is where the round robin has got to.
		hash uint64
		last int
	}
	ring := r.ring.NewRing(ctx)
	defer func() { r.err = cmp.Or(r.err, ring.Err()) }()
	follower := r.player
	follower.ring = ring
	follower.preference.everyAction = false // a node must decide its pick
	nodeWork := int64(ring.N)*r.budget.lookupCost + r.budget.moveCost
	most := int(min(work/nodeWork, int64(mostTrapStates/ring.N)))
	open := []place{{slices.Clone(r.ring.Config()), 0, r.player.last}}
	seen := map[uint64]bool{0: true}
	for len(open) > 0 {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		r.spent += nodeWork
		ring.Reset(at.states)
		if len(seen) > most || len(ring.Enabled()) == 0 || ring.Holds(r.goal.To) || cmp.Or(ring.Err(), ctx.Err()) != nil {
			return nil
		}
		follower.last = at.last
		m := follower.nextRoundRobinMove()
		rule := ring.RuleOf(m)
		if rule == nil {
			return nil // user code is impure
		}
		nodes = append(nodes, engine.Node{States: at.states, Picks: []daemon.Pick{{m}}})
		for _, branch := range rule.Branches {
			hash := at.hash + hashAt(m.Process, branch.Next) - hashAt(m.Process, at.states[m.Process])
			if seen[hash] {
				continue
			}
			seen[hash] = true
			states := slices.Clone(at.states)
			states[m.Process] = branch.Next
			open = append(open, place{states, hash, m.Process})
		}
	}
	return nodes
}
