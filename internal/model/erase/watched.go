package erase

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// watchedProtocol returns a copy of p whose callbacks show on the probe.
func watchedProtocol[S comparable](probe *watch.Probe, p ring.Protocol[S], n int) ring.Protocol[S] {
	names := engine.Callbacks{Protocol: p.Name, N: n}
	network := core.NetworkOf(p.Max)
	p.Min = watch.Func1(probe, names.Function("Min"), p.Min)
	p.Max = watch.Func1(probe, names.Function("Max"), p.Max)
	p.Supports = watch.Func1(probe, names.Function("Supports"), p.Supports)
	p.Role = watch.Func2(probe, names.Function("Role"), p.Role)
	p.Actions = append([]ring.Action[S](nil), p.Actions...)
	for i := range p.Actions {
		a := &p.Actions[i]
		a.Guard = watch.Func1(probe, names.Guard(a.Name), a.Guard)
		if network != nil {
			a.Do = namingHandler(probe, names, network.Part(i), a.Do)
		}
		a.Do = watch.Func2(probe, names.Statement(a.Name), a.Do)
	}
	return p
}

// namingHandler returns a network's statement, which shows on the probe as the handler that it calls.
func namingHandler[S comparable](probe *watch.Probe, names engine.Callbacks, part core.Part, do func(ring.View[S], ring.Coins) S) func(ring.View[S], ring.Coins) S {
	return func(v ring.View[S], coins ring.Coins) S {
		names.EnterPart(probe, part, v.Role(), core.AsPacked(v.Left()), core.AsPacked(v.Self()), core.AsPacked(v.Right()))
		return do(v, coins)
	}
}

// watchedClaim returns a claim, without its daemon, whose callbacks show on the probe.
func watchedClaim[S comparable](probe *watch.Probe, p ring.Protocol[S], assume *core.Formula[S], spec core.Spec[S], n int) properties.Claim[S] {
	names := engine.Callbacks{Protocol: p.Name, N: n}
	watched := core.Mapping[S, S]{
		Atom: func(name string, test func(core.View[S]) bool) func(core.View[S]) bool {
			return watch.Func1(probe, names.Predicate(name), test)
		},
		Key: func(name string, key func(S) int) func(S) int { return watch.Func1(probe, names.Predicate(name), key) },
		Where: func(name string, test func(core.Config[S]) bool) func(core.Config[S]) bool {
			return watch.Func1(probe, names.Predicate(name), test)
		},
	}
	spec.Statement = names.Watched(probe, spec.Statement)
	spec.From = core.MapFormula(spec.From, watched)
	spec.To = core.MapFormula(spec.To, watched)
	spec.Step = watch.Func2(probe, names.Property(spec.Name), spec.Step)
	spec.StepEach = watch.Func2(probe, names.Property(spec.Name), spec.StepEach)
	spec.Weight = watch.Func1(probe, names.Property(spec.Name), spec.Weight)
	if a := spec.Atom; a != nil {
		spec.Atom = &core.Atom[S]{Name: a.Name, Test: watched.Atom(a.Name, a.Test)}
	}
	return properties.Claim[S]{
		Protocol: watchedProtocol(probe, p, n),
		Property: properties.Property[S](core.NewProperty(spec)),
		Assume:   properties.Predicate[S](core.NewPredicate(core.MapFormula(assume, watched))),
	}
}
