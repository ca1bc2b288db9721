package engine

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/ring"
)

// WatchProtocol returns a copy of p whose callbacks show on the probe.
func WatchProtocol[S comparable](probe *watch.Probe, p ring.Protocol[S], n int) ring.Protocol[S] {
	name := func(what string) string { return fmt.Sprintf("protocol %s at N=%d: %s", p.Name, n, what) }
	p.Max = watch.Func1(probe, name("Max"), p.Max)
	p.Supports = watch.Func1(probe, name("Supports"), p.Supports)
	p.Role = watch.Func2(probe, name("Role"), p.Role)
	p.Actions = slices.Clone(p.Actions)
	for i, a := range p.Actions {
		p.Actions[i].Guard = watch.Func1(probe, name(fmt.Sprintf("the guard of action %q", a.Name)), a.Guard)
		p.Actions[i].Do = watch.Func2(probe, name(fmt.Sprintf("the statement of action %q", a.Name)), a.Do)
	}
	return p
}

// WatchAtom returns a copy of a whose callback shows on the probe.
func WatchAtom[S comparable](probe *watch.Probe, a *core.Atom[S], n int) *core.Atom[S] {
	return &core.Atom[S]{Name: a.Name, Test: watch.Func1(probe, predicateName(a.Name, n), a.Test)}
}

func watchFormula[S comparable](probe *watch.Probe, f core.Formula[S], n int) core.Formula[S] {
	return core.MapFormula(f,
		func(a *core.Atom[S]) func(core.View[S]) bool { return WatchAtom(probe, a, n).Test },
		func(f core.Formula[S]) func(core.Config[S]) bool {
			return watch.Func1(probe, predicateName(f.Name, n), f.Test)
		})
}

func watchSpec[S comparable](probe *watch.Probe, s core.Spec[S], n int) core.Spec[S] {
	name := fmt.Sprintf("property %q at N=%d", s.Name, n)
	s.From, s.To = watchFormula(probe, s.From, n), watchFormula(probe, s.To, n)
	s.Step, s.Bound = watch.Func2(probe, name, s.Step), watch.Func1(probe, "the bound of "+name, s.Bound)
	if s.Atom != nil {
		s.Atom = WatchAtom(probe, s.Atom, n)
	}
	return s
}

func predicateName(name string, n int) string { return fmt.Sprintf("predicate %q at N=%d", name, n) }
