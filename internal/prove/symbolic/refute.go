package symbolic

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/search/trap"
)

const (
	// trapStarts is how many configurations are drawn to look for a trap from.
	trapStarts = 16
	// mostTrapBudget is what they share for each order of picks, if the limit on work
	// allows workPerSuccessor for each unit of it.
	mostTrapBudget   = 1 << 20
	workPerSuccessor = 8
	// longBound is the bound past which a trap is preferred to a trace.
	longBound = 1 << 12
)

// failures says, by kind, what the daemon can do if something is left.
var failures = map[core.Kind]string{
	core.Converges:        "avoid the target for ever",
	core.Attracts:         "avoid the target for ever",
	core.ConvergesWithin:  "avoid the target for that long",
	core.ConvergesIn:      "avoid the target for that long",
	core.Always:           "lead out of the predicate",
	core.Stabilizes:       "keep the ring from settling in the predicate",
	core.EventuallyUnique: "put off a lasting leader for ever",
	core.Circulates:       "keep a process from ever being a holder",
}

// refute looks for a counterexample among suspects. Failing that, it finds out whether the
// goal is false all the same, so that one too large to list is never taken for none.
func (a *attempt) refute(ctx context.Context, left suspects) (proof.Answer, error) {
	if a.goal.Limit == goal.NoLimit || a.goal.Bound > longBound || !a.isExact() {
		if w, err := a.findTrap(ctx, left.victim, a.draw(left.set), false); w != nil || err != nil {
			return proof.Answer{Status: proof.Refuted, Witness: w}, err
		}
	}
	open := proof.Answer{Status: proof.GaveUp, Why: "could not rule out that the daemon can " + failures[a.goal.Kind]}
	if a.eval.Assume.IsOpaque() {
		open.Why = table.Unseen(a.eval.Assume)
		return open, nil
	}
	exact := a.isExact()
	if !exact {
		// The synchronous daemon keeps the promises of the others, but for Fair actions.
		if a.daemon.Single || a.daemon.Apart || len(a.eval.FairActions) > 0 {
			return open, nil
		}
		a.daemon = table.Daemon{Everyone: true}
		left = a.suspects()
	}
	left.set = a.guilty(left.set)
	switch {
	case a.meter.Stopped(), left.set == mdd.Empty && !exact:
		return open, nil
	case left.set == mdd.Empty:
		return proof.Answer{Status: proof.Proved}, nil
	}
	w, err := a.counterexample(ctx, left)
	if w != nil || err != nil {
		return proof.Answer{Status: proof.Refuted, Witness: w}, err
	}
	return proof.Unlisted("the daemon can " + failures[a.goal.Kind]), nil
}

// isExact reports whether the real daemon may do all that a counterexample has the unfair
// one do. Fairness forbids no trace.
func (a *attempt) isExact() bool {
	d := &a.eval.Daemon
	return d.Bound == 0 && (!d.Fair || !a.goal.RefutedByTrap())
}

// guilty narrows suspects to configurations from which the goal does fail, under the
// daemon of the space. It returns Empty only if the goal holds there.
func (a *attempt) guilty(left mdd.Node) mdd.Node {
	if left == mdd.Empty {
		return left
	}
	switch a.goal.Kind {
	case core.Always: // a way out of the assumption is no way out of the predicate
		reached := a.reachable(a.starts, a.assumed)
		escapes := a.forest.Or(a.starts, a.successors(reached, movers{}))
		return a.forest.Without(escapes, a.where(a.goal.To))
	case core.Stabilizes:
		return a.meeting(a.astray())
	case core.EventuallyUnique:
		return a.withoutLastingLeader()
	default:
		return left
	}
}

// meeting returns Empty unless some trap has a configuration of a set.
func (a *attempt) meeting(set mdd.Node) mdd.Node {
	if resting := a.resting(set); resting != mdd.Empty {
		return resting
	}
	return a.recurring(a.assumed, set)
}

// withoutLastingLeader returns Empty unless some trap has a configuration without exactly
// one leader, or a process that leads only at times.
func (a *attempt) withoutLastingLeader() mdd.Node {
	unique := a.satisfying(table.Exactly(1, a.goal.Atom))
	found := a.meeting(a.forest.Without(a.assumed, unique))
	for p := 0; p < a.unlikeProcesses() && found == mdd.Empty && !a.meter.Stopped(); p++ {
		leads := a.labelled(p, a.goal.Atom)
		found = a.recurring(a.assumed, leads, a.outside(leads))
	}
	return found
}

// counterexample lists one for a goal that is known to be false, or returns nil.
func (a *attempt) counterexample(ctx context.Context, left suspects) (*engine.Witness, error) {
	switch a.goal.Kind {
	case core.Always:
		return a.replay(ctx, a.shortestRun(a.starts, a.assumed, left.set))
	case core.ConvergesWithin, core.ConvergesIn:
		if a.goal.Bound >= engine.MaxTraceMoves {
			return nil, nil
		}
		return a.replay(ctx, a.slowRun(a.astray(), a.goal.Bound))
	case core.Attracts:
		way := a.shortestRun(a.starts, a.astray(), left.set)
		if w, err := a.replay(ctx, way); w != nil || err != nil {
			return w, err // it ends at rest
		}
		steps, ok := way.steps(a.eval, a.daemon.Everyone)
		if way == nil || !ok {
			return nil, nil
		}
		return a.findTrap(ctx, 0, []*engine.Witness{{Start: way[0], Steps: steps}}, true)
	default:
		return a.findTrap(ctx, left.victim, a.draw(left.set)[:1], true)
	}
}

// replay returns the first violation that a run shows, or nil.
func (a *attempt) replay(ctx context.Context, r run) (*engine.Witness, error) {
	steps, ok := r.steps(a.eval, a.daemon.Everyone)
	if r == nil || !ok {
		return nil, nil
	}
	ring := a.eval.NewRing(ctx)
	ring.Reset(r[0])
	monitor := ring.NewMonitor(0)
	w := monitor.Start()
	for i := 0; i < len(steps) && w == nil; i++ {
		ring.Apply(steps[i])
		w = monitor.Observe()
	}
	return w, ring.Err()
}

// draw returns distinct configurations of x as traces of no steps, the least first.
func (a *attempt) draw(x mdd.Node) (starts []*engine.Witness) {
	dice := rand.New(rand.NewPCG(uint64(a.n), 0))
	choose := first
	for range trapStarts {
		start := a.word(x, choose)
		if !slices.ContainsFunc(starts, func(w *engine.Witness) bool { return slices.Equal(w.Start, start) }) {
			starts = append(starts, &engine.Witness{Start: start})
		}
		choose = dice.IntN
	}
	return starts
}

// findTrap looks for one from the end of each trace in turn.
func (a *attempt) findTrap(ctx context.Context, victim int, traces []*engine.Witness, anyPick bool) (*engine.Witness, error) {
	o := trap.Options{Budget: a.trapBudget / len(traces), Victim: victim, AnyPick: anyPick}
	if anyPick {
		o.Budget /= int(trap.Orders)
	}
	for _, trace := range traces {
		if !a.goal.RefutedByTrap() || !table.Satisfies(a.eval, a.goal.From, trace.Start) {
			continue
		}
		for o.Order = range trap.Orders {
			if w, _, err := trap.Find(ctx, a.eval, trace, o); w != nil || err != nil {
				return w, err
			}
		}
	}
	return nil, nil
}
