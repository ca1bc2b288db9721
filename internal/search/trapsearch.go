package search

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/trap"
)

// findTrapNearRun spends up to half of the trap budget on the run that has just ended.
// One that stalled may be in a trap. One that did not may have missed a trap narrowly
// just before it arrived, or have begun in one that its strategy left.
func (r *Runner) findTrapNearRun(ctx context.Context, stalled bool) (*engine.Witness, error) {
	dice := engine.NewDice(r.current.Seed, 3)
	o := trap.Options{
		Budget: r.trapBudget / 2, Victim: r.current.Strategy.Victim,
		Order: trap.Order(dice.IntN(int(trap.Orders))), AvoidSettled: dice.IntN(4) > 0,
	}
	leastBudget := 2 * r.ring.N
	if !r.goal.RefutedByTrap() || !stalled && o.Budget < leastBudget {
		return nil, nil
	}
	var lead, violation *engine.Witness
	if stalled {
		lead, violation = r.leadToStall(ctx, &o)
	} else {
		lead = r.leadIntoRun(&o, &dice)
	}
	if violation != nil || lead == nil || o.Budget < leastBudget {
		return violation, nil
	}
	return r.findTrap(ctx, lead, o)
}

// leadIntoRun draws a configuration of a finished run from which to look for a trap, and
// fits the options to it.
func (r *Runner) leadIntoRun(o *trap.Options, dice *engine.Dice) *engine.Witness {
	switch {
	case r.goal.HasPremise:
		return r.leadFromPremise(oneIn(dice, 2))
	case len(r.beforeArrival) > 0 && !oneIn(dice, 3):
		o.AvoidSettled = true
		return &engine.Witness{Start: r.beforeArrival}
	case r.goal.Trap != goal.AvoidsTarget && oneIn(dice, 2):
		o.AvoidSettled = false
		return &engine.Witness{Start: r.ring.Config()}
	}
	return &engine.Witness{Start: r.current.Start}
}

// findTrap runs the trap solver, and pays for it.
func (r *Runner) findTrap(ctx context.Context, lead *engine.Witness, o trap.Options) (*engine.Witness, error) {
	w, spent, err := trap.Find(ctx, r.ring.Evaluator, lead, o)
	r.trapBudget = max(0, r.trapBudget-spent)
	r.spent += int64(spent) * trapCost
	return w, err
}

// nodeCost is roughly what the trap solver spends on a node.
func (r *Runner) nodeCost() int { return 4 + r.ring.N/8 }

// leadFromPremise returns a configuration of the finished run that is in From.
func (r *Runner) leadFromPremise(late bool) *engine.Witness {
	inPremise := func(states []engine.State) bool { return len(states) > 0 && r.shapes.Satisfies(r.goal.From, states) }
	if late && inPremise(r.beforeArrival) {
		return &engine.Witness{Start: r.beforeArrival}
	}
	if inPremise(r.current.Start) {
		return &engine.Witness{Start: r.current.Start}
	}
	return nil
}

// leadToStall returns the way to where the run is, and fits the options to it: the
// solver is to try the strategy's own next picks first, in case they go round.
// Taking those picks may itself show a violation.
func (r *Runner) leadToStall(ctx context.Context, o *trap.Options) (lead, violation *engine.Witness) {
	if r.goal.HasPremise && !r.monitor.Owed {
		return nil, nil
	}
	if r.awaitingService {
		o.Victim = r.monitor.Unserved()
	}
	const guideStepsPerPair = 32 // a run with coins needs long to meet most of its trap
	nodeCost := r.nodeCost()
	guideSteps := int(min(int64(o.Budget/nodeCost), guideStepsPerPair*int64(r.ring.N)*int64(r.ring.N)))
	period, violation := r.period(ctx, r.budget.stalledTraps/nodeCost)
	switch {
	case period > 0:
		guideSteps = period
		o.Budget = max(o.Budget, 2*r.cycleCost(period))
	case r.player.Tactic == Lockstep:
		// The solver has this tactic in a form that depends on the node alone.
		guideSteps = 0
		o.Order = trap.HarmlessFirst
		o.Budget = max(o.Budget, r.budget.traps)
	}
	o.AvoidSettled = o.AvoidSettled && !r.monitor.Settled()
	lead = r.monitor.LeadIn()
	for range guideSteps {
		if len(r.ring.Enabled()) == 0 || violation != nil || r.pollDue() && ctx.Err() != nil {
			break
		}
		states, pick := slices.Clone(r.ring.Config()), r.nextPick()
		if r.Err() != nil {
			break
		}
		o.Preferred = append(o.Preferred, engine.Node{States: states, Picks: []daemon.Pick{pick.Sorted()}})
		r.ring.Step(pick)
		violation = r.monitor.Observe()
	}
	if r.player.Tactic <= AnyOne && r.current.Choose == nil {
		o.Preferred = nil // random picks are no guide
	}
	return lead, violation
}

// period runs on for as long as no coin matters, and returns the length of the cycle
// that it is then on (Brent, 1980), or 0. Such a cycle is nearly always a trap, and
// so is worth whatever it costs.
func (r *Runner) period(ctx context.Context, longest int) (_ int, violation *engine.Witness) {
	const workPerMove = 8 // a strategy that looks ahead costs more than its moves
	ring := r.ring
	if r.player.Tactic <= AnyOne && r.current.Choose == nil || r.isUnfair(ring.Steps/2) {
		return 0, nil
	}
	tossesCoins := func(m daemon.Mover) bool { return len(ring.RuleOf(m).Branches) > 1 }
	lastMove := ring.Moves + r.budget.moves
	end := r.work() + workPerMove*int64(r.budget.moves)*r.budget.moveCost
	mark := slices.Clone(ring.Config())
	for steps, leap := 1, 1; leap <= longest && ring.Moves < lastMove && len(ring.Enabled()) > 0; steps++ {
		pick := r.nextPick()
		if r.Err() != nil || r.pollDue() && (ctx.Err() != nil || r.work() >= end) || slices.ContainsFunc(pick, tossesCoins) {
			break
		}
		ring.Step(pick)
		violation = r.monitor.Observe()
		if violation != nil || r.shown() {
			break
		}
		if slices.Equal(mark, ring.Config()) {
			return steps, nil
		}
		if steps == leap {
			steps = 0
			leap *= 2
			copy(mark, ring.Config())
		}
	}
	return 0, violation
}

// isUnfair reports whether the daemon is a fair one, and the run has kept a process waiting
// for more than some steps. The run's cycle, if it has one, is then no trap.
func (r *Runner) isUnfair(steps int) bool {
	waits := func(p int) bool { return r.ring.Steps-r.ring.Since(p) > steps }
	return r.ring.Daemon.Fair && slices.ContainsFunc(r.ring.Enabled(), waits)
}

// searchStalledRun looks hard for the trap in which even a random daemon seems caught.
func (r *Runner) searchStalledRun(ctx context.Context) (*engine.Witness, error) {
	lead := r.monitor.LeadIn()
	if lead == nil && r.goal.HasPremise && r.shapes.Satisfies(r.goal.From, r.current.Start) {
		lead = &engine.Witness{Start: r.current.Start}
	}
	if lead == nil || !r.goal.RefutedByTrap() {
		return nil, nil
	}
	o := trap.Options{Budget: r.budget.stalledTraps}
	if r.awaitingService {
		o.Victim = max(0, r.monitor.Unserved())
	}
	for o.Order = range trap.Orders {
		if w, err := r.findTrap(ctx, lead, o); w != nil || err != nil {
			return w, err
		}
	}
	return nil, nil
}
