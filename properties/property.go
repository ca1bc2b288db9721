package properties

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Property is a statement about every run of a protocol.
type Property[S comparable] core.Property[S]

// Name returns the name used in reports and files, such as
// "closed:one-privilege".
func (p Property[S]) Name() string { return core.SpecOf(core.Property[S](p)).Name }

// Closed holds when no step leads from p to not-p. It is called "closed:" +
// p's name, and is refuted by a trace of one step.
func Closed[S comparable](p Predicate[S]) Property[S] {
	return property(core.Spec[S]{Statement: stated(core.Closed, "closed:"+p.Name(), false), From: p.formula()})
}

// Preserves holds when every step from a configuration in given satisfies ok.
// It is called "preserves:" + name, and is refuted by a trace of one step. Prefer
// [PreservesEach], which can be proved on large rings.
func Preserves[S comparable](name string, given Predicate[S], ok func(before, after ring.Config[S]) bool) Property[S] {
	return property(core.Spec[S]{
		Statement: stated(core.Preserves, "preserves:"+name, ok == nil),
		From:      given.formula(),
		Step: func(before, after core.Config[S]) bool {
			return ok(ring.Config[S](before.Open()), ring.Config[S](after.Open()))
		},
	})
}

// PreservesEach holds when, in every step from a configuration in given, the views
// of each process before and after satisfy ok, whether it acts or not. It is
// called "preserves:" + name, and is refuted by a trace of one step.
func PreservesEach[S comparable](name string, given Predicate[S], ok func(before, after ring.View[S]) bool) Property[S] {
	test := func(before, after core.View[S]) bool { return ok(ring.View[S](before), ring.View[S](after)) }
	return property(core.Spec[S]{
		Statement: stated(core.PreservesEach, "preserves:"+name, ok == nil),
		From:      given.formula(),
		StepEach:  func(before, after core.View[S]) bool { return core.Relates(before, after, test) },
	})
}

// NeverGrows holds when no step from a configuration in given raises the sum of
// weight over the processes, such as the number of tokens. It is called
// "never-grows:" + name, and is refuted by a trace of one step.
func NeverGrows[S comparable](name string, given Predicate[S], weight func(ring.View[S]) int) Property[S] {
	return property(core.Spec[S]{
		Statement: stated(core.NeverGrows, "never-grows:"+name, weight == nil),
		From:      given.formula(),
		Weight:    func(v core.View[S]) int { return weight(ring.View[S](v)) },
	})
}

// Always holds when every run from a configuration in from stays in p, its start
// included. It is called "always:P-from-FROM", and is refuted by a trace from from
// that ends outside p.
func Always[S comparable](from, p Predicate[S]) Property[S] {
	name := "always:" + p.Name() + "-from-" + from.Name()
	return property(core.Spec[S]{Statement: stated(core.Always, name, false), From: from.formula(), To: p.formula()})
}

// NoDeadlock holds when some process is enabled in every configuration. It is
// called "no-deadlock", and is refuted by a trace of no steps.
func NoDeadlock[S comparable]() Property[S] {
	return property(core.Spec[S]{Statement: stated(core.NoDeadlock, "no-deadlock", false)})
}

// Fair holds when, with probability 1, every process acts infinitely often, and
// in the steps strictly between two actions of a process no other acts more
// than k(N) times. Steps before a process's first action are free. It is called
// "fair:" + name, and is refuted by a trace that overtakes a process too often
// or a trap in which one never acts.
func Fair[S comparable](name string, k func(n int) int) Property[S] {
	return property(core.Spec[S]{Statement: bounded(core.Fair, "fair:"+name, ring.Steps, k)})
}

// Converges holds when p is reached with probability 1. It is called
// "converges:" + p's name, and is refuted by a trap outside p.
func Converges[S comparable](p Predicate[S]) Property[S] {
	return property(core.Spec[S]{Statement: stated(core.Converges, "converges:"+p.Name(), false), To: p.formula()})
}

// Attracts holds when, from any configuration in from, to is reached with
// probability 1. It is called "attracts:FROM-to-TO", and is refuted by a trace
// from from that avoids to and enters a trap outside it.
func Attracts[S comparable](from, to Predicate[S]) Property[S] {
	name := "attracts:" + from.Name() + "-to-" + to.Name()
	return property(core.Spec[S]{Statement: stated(core.Attracts, name, false), From: from.formula(), To: to.formula()})
}

// ConvergesWithin holds when p is reached within steps(N) steps, whatever the
// coins. It is called "within:" + name, and is refuted by a trace that never
// meets p, and has that many steps or ends in a terminal configuration.
func ConvergesWithin[S comparable](name string, p Predicate[S], steps func(n int) int) Property[S] {
	return property(core.Spec[S]{Statement: bounded(core.ConvergesWithin, "within:"+name, ring.Steps, steps), To: p.formula()})
}

// ConvergesIn holds when p is reached in no more than bound(N) steps, moves or
// rounds, whatever the coins. It is called "within:" + name + "-" + unit, and is
// refuted by a trace whose steps all begin outside p and cost more, or by a trap
// outside p.
func ConvergesIn[S comparable](name string, p Predicate[S], unit ring.Unit, bound func(n int) int) Property[S] {
	if unit == "" {
		unit = ring.Steps
	}
	if name != "" {
		name += "-" + string(unit)
	}
	return property(core.Spec[S]{Statement: bounded(core.ConvergesIn, "within:"+name, unit, bound), To: p.formula()})
}

// Stabilizes holds when, with probability 1, from some point on p always holds.
// Unlike [Converges] with [Closed], it lets the ring leave p finitely often. It is
// called "stabilizes:" + p's name, and is refuted by a trap that has a
// configuration outside p.
func Stabilizes[S comparable](p Predicate[S]) Property[S] {
	return property(core.Spec[S]{Statement: stated(core.Stabilizes, "stabilizes:"+p.Name(), false), To: p.formula()})
}

// EventuallyUnique holds when, with probability 1, from some point on exactly
// one process satisfies holds, always the same one. It is called "unique:" +
// name, and is refuted by a trap that has a configuration without exactly one
// such process, or a step that changes which it is.
func EventuallyUnique[S comparable](name string, holds func(ring.View[S]) bool) Property[S] {
	return property(core.Spec[S]{Statement: stated(core.EventuallyUnique, "unique:"+name, holds == nil), Atom: atom(name, holds)})
}

// Circulates holds when, with probability 1, every process satisfies holds
// infinitely often. It is called "circulates:" + name, and is refuted by a trap
// in which some process never does.
func Circulates[S comparable](name string, holds func(ring.View[S]) bool) Property[S] {
	return property(core.Spec[S]{Statement: stated(core.Circulates, "circulates:"+name, holds == nil), Atom: atom(name, holds)})
}

//go:noinline
func stated(kind core.Kind, name string, nilFunction bool) core.Statement {
	s := core.Statement{Kind: kind, Name: name}
	if nilFunction {
		s.Flaw = core.Malformed("property %q has a nil function", name)
	}
	return s
}

func bounded(kind core.Kind, name string, unit ring.Unit, bound func(n int) int) core.Statement {
	s := stated(kind, name, bound == nil)
	s.Bound = bound
	s.Unit = string(unit)
	return s
}

// property takes over the flaw of a predicate, if there is one.
//
//go:noinline
func property[S comparable](s core.Spec[S]) Property[S] {
	for _, f := range [...]*core.Formula[S]{s.To, s.From} {
		if f != nil && f.Flaw != nil {
			s.Flaw = core.Malformed("property %q: %v", s.Name, f.Flaw)
		}
	}
	return Property[S](core.NewProperty(s))
}
