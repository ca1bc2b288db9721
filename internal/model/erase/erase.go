// Package erase is where the state type ends. It turns states into numbers, and the
// user's callbacks into an [engine.Program] over numbers.
//
// Everything here is compiled again for each state type in each package of the
// user's, so it holds no logic that could be anywhere else.
package erase

import (
	"sync"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// source is the user's code, by the numbers that the program knows it by.
type source[S comparable] struct {
	protocol ring.Protocol[S]
	assume   *core.Formula[S]
	specs    []*core.Spec[S]
	atoms    []*core.Atom[S]
	erased   []*engine.Atom // the same atoms
	opaque   []*core.Formula[S]
	tables   *core.Tables
}

// Program erases a protocol with its assumption, which may be the zero value, its
// properties, and any query with those related to it.
//
//go:noinline
func Program[S comparable](
	p ring.Protocol[S], assume properties.Predicate[S], claimed []properties.Property[S], query ...properties.Property[S],
) *engine.Program {
	s := &source[S]{protocol: p, assume: core.Predicate[S](assume).Optional(), tables: new(core.Tables)}
	program := &engine.Program{Name: p.Name, Overlap: p.Overlap, Supports: p.Supports, Role: p.Role, Assume: s.predicate(s.assume), Source: s}
	program.RoleGoesByPlace = core.GoesByPlace(p.Role, ring.Rooted, ring.Ends)
	program.Description = p.Description
	program.Network = core.NetworkOf(p.Max)
	promises := make([][]string, len(p.Actions))
	for i := range p.Actions {
		a := &p.Actions[i]
		program.Actions = append(program.Actions, a.Name)
		promises[i] = core.Promises(a, a.Name, a.Fair)
	}
	program.FairActions = core.FairActions(promises)
	if s.assume != nil {
		program.Specs = append(program.Specs, s.spec(properties.Closed(assume)))
	}
	for _, property := range claimed {
		spec := core.SpecOf(core.Property[S](property))
		isAdded := spec.Kind == core.Closed && spec.From == s.assume
		if spec.OnlyMarks {
			program.Unchecked = append(program.Unchecked, s.spec(property))
		} else if !isAdded {
			program.Specs = append(program.Specs, s.spec(property))
		}
	}
	for i, property := range query {
		if i == 0 {
			program.Query = s.spec(property)
		} else {
			program.Related = append(program.Related, s.spec(property))
		}
	}
	return program
}

// Claim erases a claim. Its property is the program's Query.
func Claim[S comparable](c properties.Claim[S]) *engine.Program {
	return Program(c.Protocol, c.Assume, nil, c.Property)
}

// Property returns the user's own form of one of a program's properties.
func Property[S comparable](p *engine.Program, spec *engine.Spec) properties.Property[S] {
	return properties.Property[S](core.NewProperty(*p.Source.(*source[S]).specs[spec.ID]))
}

func (s *source[S]) spec(property properties.Property[S]) *engine.Spec {
	spec := core.SpecOf(core.Property[S](property))
	s.specs = append(s.specs, spec)
	return &engine.Spec{
		Statement: spec.Statement, From: s.predicate(spec.From), To: s.predicate(spec.To), Atom: s.atom(spec.Atom), ID: len(s.specs) - 1,
	}
}

func (s *source[S]) predicate(f *core.Formula[S]) *engine.Predicate {
	if f == nil {
		return nil
	}
	p := &engine.Predicate{Head: f.Head, Atom: s.atom(f.Atom)}
	if f.Test != nil || f.Key != nil {
		p.ID = len(s.opaque)
		s.opaque = append(s.opaque, f)
	}
	for _, part := range f.Parts {
		p.Parts = append(p.Parts, s.predicate(part))
	}
	return p
}

func (s *source[S]) atom(a *core.Atom[S]) *engine.Atom {
	if a == nil {
		return nil
	}
	for id, known := range s.atoms {
		if known == a {
			return s.erased[id]
		}
	}
	erased := &engine.Atom{Name: a.Name, ID: len(s.atoms), Code: a.Code}
	s.atoms = append(s.atoms, a)
	s.erased = append(s.erased, erased)
	return erased
}

func (s *source[S]) Numbering(probe *watch.Probe, n int) (_ core.Numbering, err error) {
	p := watchedProtocol(probe, s.protocol, n)
	if err := p.Validate(n); err != nil {
		return core.Numbering{}, err
	}
	defer func() {
		if recover() != nil {
			err = impureDomain(p.Name, p.Min != nil, n)
		}
	}()
	first, errFirst := core.NewDomain(p.Min, p.Max, n)
	second, errSecond := core.NewDomain(p.Min, p.Max, n)
	if errFirst != nil || errSecond != nil || !core.Numbering(first).Equal(core.Numbering(second)) {
		return core.Numbering{}, impureDomain(p.Name, p.Min != nil, n)
	}
	if first.Layout != nil && !first.Layout.Unchanged(s.protocol) {
		return core.Numbering{}, core.Malformed("protocol %s: a network's Actions, Role and Overlap cannot be changed: change its handlers", p.Name)
	}
	return s.tables.Share(core.Numbering(first)), nil
}

func (s *source[S]) SameDomains(n int) func(int) bool {
	least, most := s.protocol.Min, s.protocol.Max
	high := most(n)
	if least == nil {
		return func(other int) bool { return most(other) == high }
	}
	low := least(n)
	return func(other int) bool { return most(other) == high && least(other) == low }
}

func (s *source[S]) Crossover() *core.Crossover {
	actions := s.protocol.Actions
	if len(actions) == 0 {
		return nil
	}
	var functions []core.Closure
	for i := range actions {
		functions = append(functions, core.ClosureOf(&actions[i].Guard), core.ClosureOf(&actions[i].Do))
	}
	return core.CrossoverOf(&actions[0], functions)
}

func impureDomain(protocol string, hasMin bool, n int) error {
	what := "Max"
	if hasMin {
		what = "Min or Max"
	}
	return core.Malformed("protocol %s: %s is impure: it gives different answers for N=%d", protocol, what, n)
}

func (s *source[S]) Confirm(probe *watch.Probe, spec *engine.Spec, d ring.Daemon, numbering core.Numbering, cx engine.Certificate) error {
	claim := watchedClaim(probe, s.protocol, s.assume, *s.specs[spec.ID], len(cx.Start))
	claim.Daemon = d
	return claim.Confirm(DecodeCertificate[S](numbering, cx))
}

func (s *source[S]) Tampered(t engine.Tampering) engine.Source {
	tampered := *s
	p := &tampered.protocol
	p.Actions = append([]ring.Action[S](nil), p.Actions...)
	action := &p.Actions[t.Action]
	if t.Drop {
		action.Guard = func(ring.View[S]) bool { return false }
	}
	do := action.Do
	var domains sync.Map // by size
	action.Do = func(v ring.View[S], coins ring.Coins) S {
		if t.Coins != nil {
			coins = ring.Coins(t.Coins(core.Coins(coins)))
		}
		next := do(v, coins)
		if t.Write == nil {
			return next
		}
		n := (*core.View[S])(&v).Size().Unnoted()
		known, ok := domains.Load(n)
		if !ok {
			known, _ = core.NewDomain(p.Min, p.Max, n) // validated before any statement runs
			domains.Store(n, known)
		}
		domain := core.Domain[S](core.Numbering(known.(core.Domain[S])).Scratch())
		old, _ := domain.Encode(v.Self())
		if number, inDomain := domain.Encode(next); inDomain {
			return domain.Decode(t.Write(core.Numbering(domain), old, number))
		}
		return next
	}
	return &tampered
}
