// Package symbolic decides, at one ring size, whether a trap breaks a property. It works on
// sets of configurations, kept as decision diagrams with a level for each process.
//
// Each property names a region that no trap may lie in. With coins, the game shrinks the
// region to where the daemon can stay for ever. Without them, rounds first shrink it to
// what a cycle can come back to, which takes far fewer iterations. If nothing is left, the
// property is proved. Otherwise what is left is where to look for a counterexample.
//
// Fair and bounded daemons are taken to be unfair, which only gives them more runs.
package symbolic

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// attempt is the work on one goal.
type attempt struct {
	*space
	eval       *engine.Evaluator
	goal       *engine.Goal
	trapBudget int

	// assumed holds the configurations of the assumption, and starts those of the premise too.
	assumed, starts mdd.Node
}

// decide proves or refutes the goal. Unless it is refuted, a meter that has stopped
// overrules the answer.
func (a *attempt) decide(ctx context.Context) (proof.Answer, error) {
	a.assumed = a.where(a.eval.Assume)
	a.starts = a.forest.And(a.assumed, a.where(a.goal.From))
	if a.starts == mdd.Empty {
		return proof.Answer{Status: proof.Proved, Vacuous: a.goal.HasPremise}, nil
	}
	left := a.suspects()
	if left.set == mdd.Empty {
		return proof.Answer{Status: proof.Proved}, nil
	}
	return a.refute(ctx, left)
}

// suspects is where a goal may fail. The set is Empty if it holds.
type suspects struct {
	set mdd.Node
	// victim is the process that may be starved, if the goal has one.
	victim int
}

// where returns the configurations of a formula, and more if it has opaque parts.
func (a *attempt) where(f *engine.Formula) mdd.Node { return a.satisfying(table.Widened(f, a.n)) }

// astray returns the assumed configurations outside the target.
func (a *attempt) astray() mdd.Node { return a.forest.Without(a.assumed, a.where(a.goal.To)) }

// suspects looks for them. No counterexample goes on from a configuration that is not assumed.
func (a *attempt) suspects() suspects {
	astray := a.astray()
	target := a.forest.Without(a.assumed, astray)
	switch a.goal.Kind {
	case core.Converges:
		return suspects{set: a.trapped(astray, true)}
	case core.Attracts:
		reached := a.reachable(a.forest.And(a.starts, astray), astray)
		return suspects{set: a.trapped(reached, true)}
	case core.ConvergesWithin, core.ConvergesIn:
		return suspects{set: a.lasting(astray, a.goal.Bound)}
	case core.Always:
		return suspects{set: a.forest.Without(a.starts, a.core(target))}
	case core.Stabilizes: // a trap that meets a closed set lies within it
		return suspects{set: a.trapped(a.forest.Without(a.assumed, a.core(target)), true)}
	case core.EventuallyUnique:
		return suspects{set: a.trapped(a.forest.Without(a.assumed, a.elected(a.goal.Atom, a.assumed)), true)}
	case core.Circulates:
		return a.starved(a.goal.Atom, a.assumed)
	default:
		return suspects{set: a.assumed} // nothing is proved
	}
}

// elected returns those of some configurations in which one process leads, and always will.
func (s *space) elected(leader int, among mdd.Node) mdd.Node {
	unique := s.forest.And(among, s.satisfying(table.Exactly(1, leader)))
	result := mdd.Empty
	scope := s.forest.Scope(s.slack)
	for p := 0; p < s.n && !s.meter.Stopped(); p++ {
		lasting := s.core(s.forest.And(unique, s.labelled(p, leader)))
		result = s.forest.Or(result, lasting)
		scope.Tidy(&result)
	}
	return result
}

// starved is trapped for the regions in which some one process is not a holder.
func (s *space) starved(holder int, among mdd.Node) suspects {
	scope := s.forest.Scope(s.slack)
	for p := 0; p < s.unlikeProcesses() && !s.meter.Stopped(); p++ {
		left := s.trapped(s.forest.Without(among, s.labelled(p, holder)), false)
		if left != mdd.Empty {
			return suspects{set: left, victim: p}
		}
		scope.Tidy()
	}
	return suspects{set: mdd.Empty}
}

// unlikeProcesses is how many processes, from 0, stand for all. Without roles, a trap can
// be rotated so that any one process becomes process 0.
func (s *space) unlikeProcesses() int {
	if s.table.Classes == 1 {
		return 1
	}
	return s.n
}
