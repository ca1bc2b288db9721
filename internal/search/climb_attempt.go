package search

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// play runs the next attempt, after the script if there is one, and writes down its
// moves and its score.
func (c *climber) play(ctx context.Context) {
	r, a := c.runner, &c.next
	c.runs++
	c.witness = r.begin(Case{Start: a.start, Strategy: a.strategy, Seed: a.seed}, engine.FairCoins)
	c.cycle.begin(r.ring)
	a.moves = a.moves[:0]
	end := max(c.end, r.work()+r.budget.lastRunWork)
	leastEnabled := count(c.screening) * (len(r.ring.Enabled())*7/8 - 1)
	for c.witness == nil && c.holdsOut() && len(r.ring.Enabled()) >= leastEnabled {
		if r.ring.Moves >= c.longestRun() || r.pollDue() && (r.work() >= end || ctx.Err() != nil) {
			c.searchEndlessRun(ctx)
			break
		}
		if !c.takeStep() {
			break
		}
		if c.witness == nil && c.cycle.closed() && c.cycleRefutes() {
			c.followCycle(ctx)
			break
		}
	}
	c.script.left = nil
	a.score = c.score()
}

// longestRun is the moves after which a run is taken to be endless.
func (c *climber) longestRun() int {
	if c.next.allowsCoins && c.unit == "" {
		return 4 * c.runner.budget.lasting
	}
	return engine.MaxTraceMoves
}

// searchEndlessRun looks for a trap when a run hits its move limit. With coins, a trapped
// run may never repeat a configuration.
func (c *climber) searchEndlessRun(ctx context.Context) {
	r := c.runner
	c.stuck = true
	if c.unit != "" || r.ring.Moves < c.longestRun() {
		return
	}
	c.witness, c.err = r.unfoldedTrap(ctx, c.workForTrap()/2)
	if c.witness == nil && c.err == nil {
		r.trapBudget = int(c.workForTrap() / trapCost)
		c.witness, c.err = r.findTrapNearRun(ctx, true)
	}
}

// workForTrap returns what may be spent on a run that did not end.
func (c *climber) workForTrap() int64 {
	const mostBoost = 32
	return min(max(0, c.end-c.runner.work()), mostBoost*trapCost*int64(c.runner.budget.traps))
}

// takeStep takes the next step, unless that needs a toss that the attempt may not make.
func (c *climber) takeStep() (taken bool) {
	r, a := c.runner, &c.next
	scripted := len(c.script.left) > 0
	var pick daemon.Pick
	if scripted {
		pick = r.ring.Legalize(c.script.nextWish())
	} else {
		pick = r.player.pick()
	}
	if len(pick) == 0 {
		return true
	}
	states := r.ring.Config()
	certain := true
	c.step = c.step[:0]
	for i, m := range pick {
		rule := r.ring.RuleOf(m)
		if rule == nil {
			return false // user code is impure, and Err says so
		}
		branch := 0
		if len(rule.Branches) > 1 {
			var sure bool
			branch, sure = c.branchOf(m.Process, rule, scripted)
			certain = certain && sure && len(pick) == 1
			c.metCoins = true
		}
		c.step = append(c.step, engine.Move{Process: m.Process, Action: m.Action, Next: rule.Branches[branch].Next})
		a.moves = append(a.moves, scheduled{m, int32(branch), i > 0})
	}
	if !certain && !a.allowsCoins {
		return false
	}
	c.cycle.note(states, c.step)
	r.ring.Apply(c.step)
	c.witness = r.monitor.Observe()
	c.cycle.advance(r.ring, certain)
	return true
}

// branchOf decides the coins of a move, and says whether the daemon can be sure of
// that. Against a bound it may choose them; otherwise it can only wait for a change.
func (c *climber) branchOf(p int, rule *engine.Rule, scripted bool) (branch int, sure bool) {
	ring, branches := c.runner.ring, len(rule.Branches)
	if c.unit == "" {
		branch, sure = changingBranch(rule, ring.Config()[p])
		if sure {
			return branch, true
		}
	}
	const coinModes = 4
	switch mode := c.next.seed % coinModes; {
	case scripted:
		return int(c.script.branches[p]) % branches, false
	case c.unit != "" && mode == 0:
		return 0, false
	case c.unit != "" && mode == 1:
		return branches - 1, false
	}
	return ring.Coins.IntN(branches), false
}

// holdsOut reports whether the daemon is still holding out.
func (c *climber) holdsOut() bool {
	r := c.runner
	ring, m, victim := r.ring, r.monitor, c.next.strategy.Victim
	grace := 2 * ring.N // the moves in which a run may come into the premise, or unsettle again
	if len(ring.Enabled()) == 0 || m.Escaped {
		return false
	}
	switch r.goal.Trap {
	case goal.NeverSettles:
		return !m.Settled() || ring.Moves-m.Changed < grace
	case goal.VictimNeverActs:
		for _, move := range c.step {
			if move.Process == victim && ring.Steps > 1 {
				return false
			}
		}
		return true
	case goal.VictimNeverHolds:
		return !ring.CellOf(victim).Has(r.goal.Atom)
	case goal.AvoidsTarget, goal.NoTrap:
	}
	return m.Owed || r.goal.HasPremise && m.Premise == 0 && ring.Moves < grace
}

// score returns for how long the daemon held out in the run that has just ended.
func (c *climber) score() int {
	r := c.runner
	switch {
	case r.monitor.Escaped, r.goal.HasPremise && r.monitor.Premise == 0:
		return 0
	case c.unit != "":
		return r.ring.Cost().In(c.unit)
	case r.monitor.Settled():
		return r.monitor.Changed
	}
	return r.ring.Moves
}
