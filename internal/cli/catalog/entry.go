package catalog

import (
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// This file is the command's only code that knows a state type. It is compiled
// again for each one, so it decides nothing: it is told what to build, by index.

// typed is an entry of any state type.
type typed interface {
	numbering(n int) (core.Numbering, error)
	// program has the properties of some recipes, and any query with those related to it.
	program(recipes []recipe, query ...recipe) *engine.Program
}

// entry holds the values that a Protocol has the names of, in the same order.
type entry[S comparable] struct {
	suite      fuzz.Suite[S]
	declared   []properties.Property[S]
	predicates []properties.Predicate[S]
	marks      []*core.Atom[S]
}

// New returns the protocol of a suite. Its claims are the closure of the suite's
// assumption, if any, and the suite's properties; the others are checked only on
// request. Its predicates are those given, and then those that the suite's properties
// reach or keep. Its marks are what these count.
func New[S comparable](suite fuzz.Suite[S], predicates []properties.Predicate[S], others ...properties.Property[S]) *Protocol {
	e := &entry[S]{suite: suite, declared: claimsOf(&suite)}
	p := &Protocol{Name: suite.Protocol.Name, supports: suite.Protocol.Supports, claims: len(e.declared), typed: e}
	p.Defaults = suite.Erased().Settings
	for _, predicate := range predicates {
		p.given = append(p.given, predicate.Name())
		e.addPredicate(p, core.Predicate[S](predicate).Formula())
	}
	e.declared = append(e.declared, others...)
	for i, property := range e.declared {
		spec := *core.SpecOf(core.Property[S](property))
		p.declared = append(p.declared, spec.Name)
		p.targets = append(p.targets, core.NewPredicate(spec.To).Formula().Name)
		if i < p.claims && spec.Kind != core.Always {
			e.addPredicate(p, spec.To)
		}
	}
	// What is reached comes before what is only kept, since the first is the default.
	for _, property := range suite.Properties {
		spec := *core.SpecOf(core.Property[S](property))
		if spec.Kind == core.Closed {
			e.addPredicate(p, spec.From)
		}
		e.addPredicate(p, spec.To)
		e.addMark(p, spec.Atom)
	}
	return p
}

// claimsOf returns what a suite checks. It adds the closure of its assumption by
// itself, and ignores a second copy among its properties.
func claimsOf[S comparable](suite *fuzz.Suite[S]) []properties.Property[S] {
	var claims []properties.Property[S]
	assumed := core.Predicate[S](suite.Assume).Optional()
	if assumed != nil {
		claims = append(claims, properties.Closed(suite.Assume))
	}
	for _, property := range suite.Properties {
		spec := *core.SpecOf(core.Property[S](property))
		if assumed == nil || spec.Kind != core.Closed || spec.From != assumed {
			claims = append(claims, property)
		}
	}
	return claims
}

func (e *entry[S]) addPredicate(p *Protocol, f *core.Formula[S]) {
	if f == nil || !isNew(f.Name, p.predicates) {
		return
	}
	p.predicates = append(p.predicates, f.Name)
	e.predicates = append(e.predicates, properties.Predicate[S](core.NewPredicate(f)))
	e.addMarks(p, f)
}

func (e *entry[S]) addMarks(p *Protocol, f *core.Formula[S]) {
	e.addMark(p, f.Atom)
	for _, part := range f.Parts {
		e.addMarks(p, part)
	}
}

func (e *entry[S]) addMark(p *Protocol, atom *core.Atom[S]) {
	if atom != nil && isNew(atom.Name, p.marks) {
		p.marks = append(p.marks, atom.Name)
		e.marks = append(e.marks, atom)
	}
}

func (e *entry[S]) numbering(n int) (core.Numbering, error) {
	if err := e.suite.Protocol.Validate(n); err != nil {
		return core.Numbering{}, err
	}
	domain, err := core.NewDomain(e.suite.Protocol.Min, e.suite.Protocol.Max, n)
	return core.Numbering(domain), err
}

func (e *entry[S]) build(r recipe) properties.Property[S] {
	holds := func(v ring.View[S]) bool { return e.marks[r.mark].Test(core.View[S](v)) }
	switch r.kind {
	case closed:
		return properties.Closed(e.predicates[r.to])
	case converges:
		return properties.Converges(e.predicates[r.to])
	case stabilizes:
		return properties.Stabilizes(e.predicates[r.to])
	case always:
		return properties.Always(e.predicates[r.from], e.predicates[r.to])
	case attracts:
		return properties.Attracts(e.predicates[r.from], e.predicates[r.to])
	case within:
		if r.unit != "" {
			return properties.ConvergesIn(r.argument, e.predicates[r.to], r.unit, r.bound)
		}
		return properties.ConvergesWithin(r.argument, e.predicates[r.to], r.bound)
	case fair:
		return properties.Fair[S](r.argument, r.bound)
	case unique:
		return properties.EventuallyUnique(r.argument, holds)
	case circulates:
		return properties.Circulates(r.argument, holds)
	case noDeadlock:
		return properties.NoDeadlock[S]()
	case declared:
		return e.declared[r.index]
	}
	return properties.Property[S]{} // which every suite refuses
}

func (e *entry[S]) program(recipes []recipe, query ...recipe) *engine.Program {
	var checked, asked []properties.Property[S]
	for _, r := range recipes {
		checked = append(checked, e.build(r))
	}
	// Pictures show the marks of all the claims, whichever properties are checked.
	for _, claim := range e.suite.Properties {
		spec := *core.SpecOf(core.Property[S](claim))
		spec.OnlyMarks = true
		checked = append(checked, properties.Property[S](core.NewProperty(spec)))
	}
	for _, r := range query {
		asked = append(asked, e.build(r))
	}
	return erase.Program(e.suite.Protocol, e.suite.Assume, checked, asked...)
}
