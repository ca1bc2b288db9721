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

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// kind is the form of a property, as far as the walk tells them apart.
type kind uint8

const (
	// other is any kind that the walk can prove only by finding its premise empty.
	other kind = iota
	closed
	preservesEach
	always
	noDeadlock
)

// claim is a goal in terms of its table.
type claim struct {
	kind kind
	// from always holds if the goal has no premise, and assume if there is no assumption.
	assume, from, to table.Formula
	hasPremise       bool
	each             condition
}

// user is the code that the table does not cover.
type user interface {
	// starts reports whether a configuration satisfies the assumption and the premise.
	starts(configuration []table.Letter) bool
	// refutation returns the answer of which an example is the witness.
	refutation(e *example) proof.Answer
}

// attempt is the work on one claim.
type attempt struct {
	claim  claim
	solver *solver
	user   user
}

const oneStepOnly = "covers only Closed, PreservesEach, Always, NoDeadlock and empty premises"

func (a *attempt) decide() proof.Answer {
	c := a.claim
	premise := table.And(c.assume, c.from)
	var start *example
	if c.hasPremise {
		start = a.solver.configuration(a.widened(premise))
		if start == nil {
			return proof.Answer{Status: proof.Proved, Vacuous: true}
		}
	}
	var answer proof.Answer
	switch c.kind {
	case noDeadlock:
		answer = a.conclude(a.solver.configuration(table.And(a.widened(premise), table.Terminal())))
	case closed:
		answer = a.keeps(premise, c.from)
	case preservesEach:
		answer = a.conclude(a.solver.breach(a.widened(premise), c.each))
	case always:
		answer = a.always(premise)
	case other:
		return proof.Decline(oneStepOnly)
	}
	// The start that was found may fail a Where or a Distinct.
	answer.MaybeVacuous = answer.Status == proof.Proved && start != nil && len(premise.Opaque()) > 0 && !a.user.starts(start.before)
	return answer
}

// widened returns a formula without opaque parts that holds wherever a premise does.
func (a *attempt) widened(premise table.Formula) table.Formula {
	for _, part := range premise.Conjuncts() {
		keys := slices.Compact(slices.Sorted(slices.Values(part.Keys)))
		if part.Keys != nil && len(keys) < a.solver.table.N() {
			return table.Or() // too few keys to go round
		}
	}
	return premise.Widened()
}

// conclude turns the search for a counterexample into an answer.
func (a *attempt) conclude(found *example) proof.Answer {
	if found == nil || a.solver.meter.Stopped() { // the meter then overrules the answer
		return proof.Answer{Status: proof.Proved}
	}
	opaque := table.And(a.claim.assume, a.claim.from).Opaque()
	if len(opaque) > 0 && !a.user.starts(found.before) {
		return proof.Decline("%s", opaque[0].Unseen())
	}
	return a.user.refutation(found)
}

// keeps decides whether every step from a premise ends in a target.
func (a *attempt) keeps(premise, target table.Formula) proof.Answer {
	target = a.withoutIdentifiers(target, premise)
	if opaque := target.Opaque(); len(opaque) > 0 {
		return proof.Decline("%s", opaque[0].Unseen())
	}
	return a.conclude(a.solver.step(a.widened(premise), table.Not(target)))
}

// always looks for a counterexample of no steps, then for an invariant between the
// premise and the target, then for a counterexample of one step.
func (a *attempt) always(premise table.Formula) proof.Answer {
	c := a.claim
	target := a.withoutIdentifiers(c.to, premise)
	if opaque := target.Opaque(); len(opaque) > 0 {
		return proof.Decline("%s", opaque[0].Unseen())
	}
	if found := a.solver.configuration(table.And(a.widened(premise), table.Not(target))); found != nil {
		return a.conclude(found)
	}
	for _, invariant := range []table.Formula{target, table.And(c.from.Widened(), target)} {
		if a.solver.step(table.And(c.assume.Widened(), invariant), table.Not(invariant)) == nil {
			return proof.Answer{Status: proof.Proved}
		}
	}
	if found := a.solver.step(a.widened(premise), table.Not(target)); found != nil {
		return a.conclude(found)
	}
	return proof.Answer{Status: proof.GaveUp, Why: "needs the premise or the predicate to be closed: widen the premise to a closed set"}
}

// withoutIdentifiers drops the conjuncts of a target that hold in every run from a
// premise: those that say, as the premise does, that keys which never change are distinct.
func (a *attempt) withoutIdentifiers(target, premise table.Formula) table.Formula {
	given := premise.Conjuncts()
	holds := func(part table.Formula) bool {
		same := func(f table.Formula) bool { return slices.Equal(f.Keys, part.Keys) }
		return part.Keys != nil && slices.ContainsFunc(given, same) && a.solver.table.Keeps(part.Keys, a.solver.meter)
	}
	return table.And(slices.DeleteFunc(target.Conjuncts(), holds)...)
}
