package prooftest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Case is a claim at one ring size.
type Case struct {
	// Program has the property as its Query.
	Program *engine.Program
	Daemon  ring.Daemon
	N       int
}

// Of returns the case of a claim on a ring of n.
func Of[S comparable](c properties.Claim[S], n int) Case {
	return Case{Program: erase.Claim(c), Daemon: c.Daemon, N: n}
}

// String describes the case for a failure message.
func (c Case) String() string {
	return fmt.Sprintf("%s, N=%d, %s, %s", c.Program.Name, c.N, c.Daemon, c.Program.Query.Name)
}

// Claim returns the case's claim, for tables of up to tableViews views.
func (c Case) Claim(t testing.TB, tableViews int) *engine.Claim {
	t.Helper()
	return enginetest.Query(t, c.Program, c.Daemon, tableViews)
}

// Compile returns the case's claim, and its problem.
func (c Case) Compile(t testing.TB) (*engine.Claim, *engine.Problem) {
	t.Helper()
	claim := c.Claim(t, engine.TableViews)
	problem, err := claim.At(t.Context(), c.N)
	require.NoError(t, err, c)
	return claim, problem
}

// Decide returns a prover's answer, once the checker has confirmed any witness.
func (c Case) Decide(t testing.TB, prover proof.Prover, l proof.Limits) proof.Answer {
	t.Helper()
	return c.DecideEach(t, l, prover)[0]
}

// DecideEach is Decide for several provers, each alone, on tables that are compiled once.
func (c Case) DecideEach(t testing.TB, l proof.Limits, provers ...proof.Prover) (answers []proof.Answer) {
	t.Helper()
	claim, problem := c.Compile(t)
	for _, prover := range provers {
		answers = append(answers, c.decide(t, claim, problem, prover, l))
	}
	return answers
}

func (c Case) decide(t testing.TB, claim *engine.Claim, problem *engine.Problem, prover proof.Prover, l proof.Limits) proof.Answer {
	t.Helper()
	answer, err := proof.Ask(t.Context(), prover, problem, l)
	require.NoError(t, err, c)
	if answer.Witness != nil {
		_, err := claim.Certify(t.Context(), answer.Witness)
		require.NoError(t, err, c)
	}
	return answer
}

// parts is what properties of every kind are made from.
type parts[S comparable] struct {
	from, to properties.Predicate[S]
	atom     func(ring.View[S]) bool
	bound    func(n int) int
	unit     ring.Unit
}

// property returns one of a kind. Preserves and PreservesEach ask that no process gain
// or lose the atom.
func (p parts[S]) property(kind core.Kind) properties.Property[S] {
	switch kind {
	case core.Closed:
		return properties.Closed(p.from)
	case core.Preserves:
		return properties.Preserves("first-holder", p.from, func(before, after ring.Config[S]) bool {
			return p.atom(before.View(0)) == p.atom(after.View(0))
		})
	case core.PreservesEach:
		return properties.PreservesEach("holders", p.from, func(before, after ring.View[S]) bool {
			return p.atom(before) == p.atom(after)
		})
	case core.NeverGrows:
		return properties.NeverGrows("holders", p.from, func(v ring.View[S]) int {
			if p.atom(v) {
				return 1
			}
			return 0
		})
	case core.Always:
		return properties.Always(p.from, p.to)
	case core.NoDeadlock:
		return properties.NoDeadlock[S]()
	case core.Fair:
		return properties.Fair[S]("bound", p.bound)
	case core.Converges:
		return properties.Converges(p.to)
	case core.Attracts:
		return properties.Attracts(p.from, p.to)
	case core.ConvergesWithin:
		return properties.ConvergesWithin("bound", p.to, p.bound)
	case core.ConvergesIn:
		return properties.ConvergesIn("bound", p.to, p.unit, p.bound)
	case core.Stabilizes:
		return properties.Stabilizes(p.to)
	case core.EventuallyUnique:
		return properties.EventuallyUnique("holder", p.atom)
	case core.Circulates:
		return properties.Circulates("holder", p.atom)
	}
	return properties.Property[S]{}
}

// Opaque reports whether the property or the assumption has a Where or a Distinct.
func (c Case) Opaque() bool {
	assumption := engine.Spec{From: c.Program.Assume}
	return slices.ContainsFunc(slices.Concat(c.Program.Query.Predicates(), assumption.Predicates()), func(p *engine.Predicate) bool {
		return p.Op == core.OpWhere || p.Op == core.OpDistinct
	})
}
