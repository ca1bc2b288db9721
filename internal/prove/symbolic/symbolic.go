// Package symbolic proves, at one ring size, that no trap breaks a property. It works on
// sets of configurations, kept as decision diagrams with a level for each process.
//
// Each property names a region that no trap may lie in. With coins, the game shrinks the
// region to where the daemon can stay for ever. Without them, rounds first shrink it to
// what a cycle can come back to, which takes far fewer iterations. If nothing is left, the
// property is proved. Otherwise what is left is where to look for a trap.
//
// Fair and bounded daemons are taken to be unfair, which only gives them more runs.
package symbolic

import (
	"math/rand/v2"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// claim is a goal in terms of its table. Only assume may have opaque parts.
type claim struct {
	kind core.Kind
	// from always holds if the goal has no premise, and assume if there is no assumption.
	assume, from, to table.Formula
	hasPremise       bool
	atom             table.Labels
	steps            int
}

// unseen lists the opaque parts that stand in the way of a proof. Those of an assumption
// can be ignored, unless they may leave a premise empty, which a proof has to tell.
func (c claim) unseen() []table.Formula {
	if c.hasPremise {
		return table.And(c.from, c.to, c.assume).Opaque()
	}
	return c.to.Opaque()
}

// decide proves a claim, or says where it may fail.
func (s *space) decide(c claim) proof.Answer {
	assumed := s.satisfying(c.assume.Widened())
	starts := s.forest.And(assumed, s.satisfying(c.from))
	if starts == mdd.Empty {
		return proof.Answer{Status: proof.Proved, Vacuous: c.hasPremise}
	}
	left := s.suspects(c, assumed, starts)
	if left == mdd.Empty {
		return proof.Answer{Status: proof.Proved}
	}
	why := failures[c.kind]
	if opaque := c.assume.Opaque(); len(opaque) > 0 {
		why = opaque[0].Unseen()
	}
	return proof.Answer{Status: proof.GaveUp, Why: why, Leads: s.leads(left)}
}

// failures says, by kind, what it means that something is left.
var failures = map[core.Kind]string{
	core.Converges:        "found that an unfair daemon can avoid the target for ever",
	core.Attracts:         "found that an unfair daemon can avoid the target for ever",
	core.ConvergesWithin:  "found that an unfair daemon can avoid the target for that long",
	core.ConvergesIn:      "found that an unfair daemon can avoid the target for that long",
	core.Always:           "found that an unfair daemon can lead out of the predicate",
	core.Stabilizes:       "found that an unfair daemon can avoid every closed part of the predicate for ever",
	core.EventuallyUnique: "found that an unfair daemon can put off a lasting leader for ever",
	core.Circulates:       "found that an unfair daemon can keep a process from ever being a holder",
}

// suspects returns Empty if the claim holds, and otherwise configurations from which it
// may fail. No counterexample goes on from a configuration that is not assumed.
func (s *space) suspects(c claim, assumed, starts mdd.Node) mdd.Node {
	target := s.forest.And(assumed, s.satisfying(c.to))
	astray := s.forest.Without(assumed, target)
	switch c.kind {
	case core.Converges:
		return s.trapped(astray, true)
	case core.Attracts:
		reached := s.reachable(s.forest.And(starts, astray), astray)
		return s.trapped(reached, true)
	case core.ConvergesWithin, core.ConvergesIn:
		return s.lasting(astray, c.steps)
	case core.Always:
		return s.forest.Without(starts, s.core(target))
	case core.Stabilizes: // a trap that meets a closed set lies within it
		return s.trapped(s.forest.Without(assumed, s.core(target)), true)
	case core.EventuallyUnique:
		return s.trapped(s.forest.Without(assumed, s.elected(c.atom, assumed)), true)
	case core.Circulates:
		return s.starved(c.atom, assumed)
	default:
		return assumed // nothing is proved
	}
}

// elected returns those of some configurations in which one process leads, and always will.
func (s *space) elected(leader table.Labels, among mdd.Node) mdd.Node {
	unique := s.forest.And(among, s.satisfying(table.Count(leader, 1, 1)))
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
func (s *space) starved(holder table.Labels, among mdd.Node) mdd.Node {
	processes := s.n
	if s.table.Classes == 1 {
		processes = 1 // any trap can be rotated so that it starves process 0
	}
	scope := s.forest.Scope(s.slack)
	for p := 0; p < processes && !s.meter.Stopped(); p++ {
		left := s.trapped(s.forest.Without(among, s.labelled(p, holder)), false)
		if left != mdd.Empty {
			return left
		}
		scope.Tidy()
	}
	return mdd.Empty
}

// leadDraws is how many configurations are drawn from what is left.
const leadDraws = 16

// leads draws distinct configurations of x, the least of them first.
func (s *space) leads(x mdd.Node) [][]state {
	dice := rand.New(rand.NewPCG(uint64(s.n), 0))
	choose := func(int) int { return 0 }
	var leads [][]state
	for range leadDraws {
		var lead []state
		for _, letter := range s.forest.Word(x, choose) {
			lead = append(lead, state(letter))
		}
		if !slices.ContainsFunc(leads, func(other []state) bool { return slices.Equal(other, lead) }) {
			leads = append(leads, lead)
		}
		choose = dice.IntN
	}
	return leads
}
