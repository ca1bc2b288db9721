package properties

import (
	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Property is a statement about every run of a protocol.
type Property[S comparable] core.Property[S]

// Name returns the name used in reports and files, such as
// "closed:one-privilege".
func (p Property[S]) Name() string { return p.spec().Name }

// Closed holds when no step leads from p to not-p. It is called "closed:" +
// p's name, and is refuted by a trace of one step.
func Closed[S comparable](p Predicate[S]) Property[S] {
	return property(core.Spec[S]{Kind: core.Closed, Name: "closed:" + p.Name(), From: p.formula()})
}

// Preserves holds when every step from a configuration in given satisfies ok.
// It is called "preserves:" + name, and is refuted by a trace of one step.
func Preserves[S comparable](name string, given Predicate[S], ok func(before, after ring.Config[S]) bool) Property[S] {
	spec := core.Spec[S]{Kind: core.Preserves, Name: "preserves:" + name, From: given.formula()}
	if ok != nil {
		spec.Step = func(before, after core.Config[S]) bool { return ok(ring.Config[S](before), ring.Config[S](after)) }
	}
	return property(spec)
}

// NoDeadlock holds when some process is enabled in every configuration. It is
// called "no-deadlock", and is refuted by a trace of no steps.
func NoDeadlock[S comparable]() Property[S] {
	return property(core.Spec[S]{Kind: core.NoDeadlock, Name: "no-deadlock"})
}

// Fair holds when, with probability 1, every process acts infinitely often, and
// in the steps strictly between two actions of a process no other acts more
// than k(N) times. Steps before a process's first action are free. It is called
// "fair:" + name, and is refuted by a trace that overtakes a process too often
// or a trap in which one never acts.
func Fair[S comparable](name string, k func(n int) int) Property[S] {
	return property(core.Spec[S]{Kind: core.Fair, Name: "fair:" + name, Bound: k})
}

// Converges holds when p is reached with probability 1. It is called
// "converges:" + p's name, and is refuted by a trap outside p.
func Converges[S comparable](p Predicate[S]) Property[S] {
	return property(core.Spec[S]{Kind: core.Converges, Name: "converges:" + p.Name(), To: p.formula()})
}

// Attracts holds when, from any configuration in from, to is reached with
// probability 1. It is called "attracts:FROM-to-TO", and is refuted by a trace
// from from that avoids to and enters a trap outside it.
func Attracts[S comparable](from, to Predicate[S]) Property[S] {
	name := "attracts:" + from.Name() + "-to-" + to.Name()
	return property(core.Spec[S]{Kind: core.Attracts, Name: name, From: from.formula(), To: to.formula()})
}

// ConvergesWithin holds when p is reached within steps(N) steps, whatever the
// coins. It is called "within:" + name, and is refuted by a trace that never
// meets p, and has that many steps or ends in a terminal configuration.
func ConvergesWithin[S comparable](name string, p Predicate[S], steps func(n int) int) Property[S] {
	return property(core.Spec[S]{Kind: core.ConvergesWithin, Name: "within:" + name, To: p.formula(), Bound: steps})
}

// EventuallyUnique holds when, with probability 1, from some point on exactly
// one process satisfies holds, always the same one. It is called "unique:" +
// name, and is refuted by a trap that has a configuration without exactly one
// such process, or a step that changes which it is.
func EventuallyUnique[S comparable](name string, holds func(ring.View[S]) bool) Property[S] {
	return property(core.Spec[S]{Kind: core.EventuallyUnique, Name: "unique:" + name, Atom: atom(name, holds)})
}

// Circulates holds when, with probability 1, every process satisfies holds
// infinitely often. It is called "circulates:" + name, and is refuted by a trap
// in which some process never does.
func Circulates[S comparable](name string, holds func(ring.View[S]) bool) Property[S] {
	return property(core.Spec[S]{Kind: core.Circulates, Name: "circulates:" + name, Atom: atom(name, holds)})
}

func (p Property[S]) spec() core.Spec[S] { return core.Property[S](p).Spec() }

func property[S comparable](s core.Spec[S]) Property[S] { return Property[S](core.NewProperty(s)) }
