package search

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/trap"
)

// cycleFinder notices when a run comes back to a configuration by steps whose outcome
// the daemon can be sure of (Brent, 1980). It compares hashes, at a constant cost a move.
type cycleFinder struct {
	hash, markHash uint64
	// mark is how far the run had come at the configuration to come back to.
	mark engine.Cost
	// steps counts those since, up to leap.
	steps, leap int
}

func (f *cycleFinder) begin(r *engine.Ring) { *f = cycleFinder{leap: r.N} }

// note takes account of a step that is about to change some states.
func (f *cycleFinder) note(states []engine.State, step []engine.Move) {
	for _, m := range step {
		f.hash += hashAt(m.Process, m.Next) - hashAt(m.Process, states[m.Process])
	}
}

func hashAt(p int, s engine.State) uint64 {
	const spread = 0x9e3779b97f4a7c15
	dice := engine.NewDice(s + uint64(p)*spread)
	return dice.Uint64()
}

// advance moves the mark up to the ring when it is time, or if coins have had a say.
func (f *cycleFinder) advance(r *engine.Ring, certain bool) {
	f.steps++
	if certain && f.steps <= f.leap {
		return
	}
	if certain {
		f.leap *= 2
	}
	f.steps = 0
	f.markHash = f.hash
	f.mark = engine.Cost{Steps: r.Steps, Moves: r.Moves, Rounds: r.Rounds}
}

func (f *cycleFinder) closed() bool { return f.steps > 0 && f.hash == f.markHash }

// cycleRefutes reports whether the cycle just closed looks like a certificate.
func (c *climber) cycleRefutes() bool {
	r, mark := c.runner, c.cycle.mark
	owesTurns := r.ring.Daemon.Fair || r.ring.Daemon.Bound > 0
	switch {
	case !r.goal.RefutedByTrap() || !c.holdsOut():
		return false
	case owesTurns && r.ring.Rounds < mark.Rounds+2: // two ends of rounds have a whole one between them
		return false
	case r.goal.Trap == goal.NeverSettles:
		return !r.monitor.Settled() || r.monitor.Changed > mark.Moves
	}
	return r.goal.Trap != goal.AvoidsTarget || r.monitor.Owed
}

// followCycle has the trap solver go round the cycle, to make a certificate of it.
func (c *climber) followCycle(ctx context.Context) {
	r := c.runner
	c.stuck = true
	lead := r.monitor.LeadIn()
	if lead == nil || c.cycle.steps > mostTrapStates/r.ring.N {
		r.trapSkipped = true
		return
	}
	o := trap.Options{Victim: c.next.strategy.Victim, Budget: r.budget.traps/4 + 2*r.cycleCost(c.cycle.steps)}
	states := slices.Clone(r.ring.Config())
	moves := c.next.moves[c.cycle.mark.Moves:]
	for _, pick := range picksOf(moves) {
		before := slices.Clone(states)
		o.Preferred = append(o.Preferred, engine.Node{States: before, Picks: []daemon.Pick{pick.Sorted()}})
		for i, m := range pick {
			view := r.ring.ViewOf(before, m.Process)
			rule := r.ring.RuleFor(view, r.ring.Cell(view), m.Action)
			if rule == nil {
				return // two configurations had one hash
			}
			states[m.Process] = rule.Branches[int(moves[i].branch)%len(rule.Branches)].Next
		}
		moves = moves[len(pick):]
	}
	c.witness, c.err = r.findTrap(ctx, lead, o)
}

// cycleCost is what the trap solver spends on going once round a cycle.
func (r *Runner) cycleCost(steps int) int {
	perStep := r.nodeCost() + r.ring.N/4
	if !r.ring.Tabled() || r.goal.Opaque() || r.ring.Assume.IsOpaque() {
		perStep += r.ring.N
	}
	return steps * perStep
}
