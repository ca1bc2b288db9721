// Package walk decides one-step properties on a ring of any size, by walking round it.
//
// A counting predicate is read by a small automaton, and a step is a choice at each
// process that depends only on its neighbours. So the walk goes from process to process,
// and keeps only the latest states before and after the step, the counts on both sides,
// and what the daemon's rule must know. A path that joins up with its own beginning is a
// step that breaks the property. If there is none, the property is proved.
package walk

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// attempt is the work on one goal, at one size.
type attempt struct {
	eval *engine.Evaluator
	goal *engine.Goal
	// premise includes the assumption.
	premise *engine.Formula
	each    condition
	solver  *solver
}

func (a *attempt) decide() proof.Answer {
	starts := a.starts()
	var start *example
	if a.goal.HasPremise {
		if start = a.solver.configuration(starts); start == nil {
			return proof.Answer{Status: proof.Proved, Vacuous: true}
		}
	}
	var answer proof.Answer
	switch a.goal.Kind {
	case core.NoDeadlock:
		answer = a.conclude(a.solver.configuration(starts.And(table.Terminal())))
	case core.Closed:
		answer = a.closed(starts)
	case core.PreservesEach:
		answer = a.conclude(a.solver.breach(starts, a.each))
	case core.Always:
		answer = a.always(starts)
	case core.Preserves:
		return proof.Decline("cannot see into a Preserves: state it with PreservesEach, if one process's views can tell")
	default:
		return proof.Decline("covers %s only where its premise is empty", engine.Kinds(a.goal.Kind)[0])
	}
	answer.MaybeVacuous = answer.Status == proof.Proved && start != nil && !a.isStart(start.before)
	return answer
}

func (a *attempt) widened(f *engine.Formula) verify.Formula { return table.Widened(f, a.eval.N) }

// starts returns a formula without opaque parts that holds wherever the premise does.
func (a *attempt) starts() verify.Formula {
	for _, keys := range a.distinctKeys() {
		if len(slices.Compact(slices.Sorted(slices.Values(keys)))) < a.eval.N {
			return table.Never() // too few keys to go round
		}
	}
	return a.widened(a.premise)
}

// distinctKeys lists, for each Distinct that the premise requires, the key of every state.
func (a *attempt) distinctKeys() (all [][]int) {
	for _, part := range a.premise.Conjuncts() {
		if part.Op == core.OpDistinct {
			all = append(all, a.keys(part))
		}
	}
	return all
}

func (a *attempt) keys(distinct *engine.Formula) []int {
	keys := make([]int, a.eval.States)
	for state := range a.eval.States {
		keys[state] = a.eval.Key(distinct, state)
	}
	return keys
}

// conclude turns the search for a counterexample into an answer.
func (a *attempt) conclude(found *example) proof.Answer {
	if found == nil || a.solver.meter.Stopped() { // the meter then overrules the answer
		return proof.Answer{Status: proof.Proved}
	}
	if !a.isStart(found.before) {
		return proof.Decline("%s", table.Unseen(a.premise))
	}
	return a.refutation(found)
}

// closed decides whether every step from the premise ends in it.
func (a *attempt) closed(starts verify.Formula) proof.Answer {
	kept := a.withoutIdentifiers(a.goal.From)
	if kept.IsOpaque() {
		return proof.Decline("%s", table.Unseen(kept))
	}
	return a.conclude(a.solver.step(starts, a.widened(kept).Not()))
}

// always looks for a counterexample of no steps, then for an invariant between the
// premise and the target, then for a counterexample of one step.
func (a *attempt) always(starts verify.Formula) proof.Answer {
	kept := a.withoutIdentifiers(a.goal.To)
	if kept.IsOpaque() {
		return proof.Decline("%s", table.Unseen(kept))
	}
	target := a.widened(kept)
	if found := a.solver.configuration(starts.And(target.Not())); found != nil {
		return a.conclude(found)
	}
	for _, invariant := range []verify.Formula{target, a.widened(a.goal.From).And(target)} {
		if a.solver.step(a.widened(a.eval.Assume).And(invariant), invariant.Not()) == nil {
			return proof.Answer{Status: proof.Proved}
		}
	}
	if found := a.solver.step(starts, target.Not()); found != nil {
		return a.conclude(found)
	}
	return proof.Answer{Status: proof.GaveUp, Why: "needs the premise or the predicate to be closed: widen the premise to a closed set"}
}

// withoutIdentifiers drops the conjuncts of a target that hold in every run from the
// premise: those that say, as the premise does, that keys which never change are distinct.
func (a *attempt) withoutIdentifiers(target *engine.Formula) (rest *engine.Formula) {
	given := a.distinctKeys()
	alwaysHolds := func(distinct *engine.Formula) bool {
		keys := a.keys(distinct)
		isGiven := slices.ContainsFunc(given, func(other []int) bool { return slices.Equal(other, keys) })
		return isGiven && a.solver.table.Keeps(keys, a.solver.meter)
	}
	for _, part := range target.Conjuncts() {
		if part.Op != core.OpDistinct || !alwaysHolds(part) {
			rest = engine.Both(rest, part)
		}
	}
	return rest
}
