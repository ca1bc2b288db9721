// Package disguise spells a suite differently without changing what is true of it,
// so that tests and the benchmark can tell a search that follows the rule from one
// that leans on the numbers, on process 0 or on the direction of the ring.
package disguise

import (
	"slices"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Disguise says what to change. The zero value changes nothing.
type Disguise struct {
	// Mirror swaps left and right. Process 0 stays where it is.
	Mirror bool
	// Turn moves the roles round the ring, by 1 to N-1 places.
	Turn bool
	// Shuffle permutes the values of each variable that has at most [MaxShuffled].
	Shuffle bool
	// Seed decides how far the roles move, and the permutations.
	Seed uint64
}

// Random returns a disguise that turns and shuffles, and mirrors for odd seeds.
func Random(seed uint64) Disguise {
	return Disguise{Mirror: seed%2 == 1, Turn: true, Shuffle: true, Seed: seed}
}

// Suite returns the suite in disguise. Every verdict and worst case stays the same.
func Suite[S comparable](d Disguise, s fuzz.Suite[S]) fuzz.Suite[S] {
	if !d.Mirror && !d.Turn && !d.Shuffle {
		return s
	}
	m := newMask(d, s.Protocol)
	s.Protocol = m.protocol()
	s.Assume = m.predicate(s.Assume)
	s.Properties = slices.Clone(s.Properties)
	for i, p := range s.Properties {
		s.Properties[i] = m.property(p)
	}
	return s
}

// Predicate returns p as it reads on the disguised form of a protocol. Pass the
// protocol as it was.
func Predicate[S comparable](d Disguise, original ring.Protocol[S], p properties.Predicate[S]) properties.Predicate[S] {
	return newMask(d, original).predicate(p)
}

func (m *mask[S]) predicate(p properties.Predicate[S]) properties.Predicate[S] {
	formula := m.formula(core.Predicate[S](p).Optional())
	return properties.Predicate[S](core.NewPredicate(formula))
}

func (m *mask[S]) protocol() ring.Protocol[S] {
	p := m.original
	if p.Role != nil {
		p.Role = func(index, n int) int { return m.original.Role(m.originalIndex(index, n), n) }
	}
	p.Actions = slices.Clone(p.Actions)
	for i, a := range m.original.Actions {
		p.Actions[i].Guard = func(v ring.View[S]) bool {
			return a.Guard(ring.View[S](m.view(core.View[S](v))))
		}
		p.Actions[i].Do = func(v ring.View[S], coins ring.Coins) S {
			next := a.Do(ring.View[S](m.view(core.View[S](v))), coins)
			return m.namesAt(v.N()).hide(next)
		}
	}
	return p
}

func (m *mask[S]) property(p properties.Property[S]) properties.Property[S] {
	spec := *core.SpecOf(core.Property[S](p))
	spec.From = m.formula(spec.From)
	spec.To = m.formula(spec.To)
	spec.Atom = m.atom(spec.Atom)
	if allows := spec.Step; allows != nil {
		spec.Step = func(before, after core.Config[S]) bool { return allows(m.config(before), m.config(after)) }
	}
	if allows := spec.StepEach; allows != nil {
		spec.StepEach = func(before, after core.View[S]) bool { return allows(m.view(before), m.view(after)) }
	}
	if weight := spec.Weight; weight != nil {
		spec.Weight = func(v core.View[S]) int { return weight(m.view(v)) }
	}
	return properties.Property[S](core.NewProperty(spec))
}

func (m *mask[S]) formula(original *core.Formula[S]) *core.Formula[S] {
	if original == nil {
		return nil
	}
	f := *original
	if f.Op == core.OpDistinct && m.disguise.Shuffle {
		// A key is not told the ring size, on which the names of the values depend.
		f.Op = core.OpWhere
		f.Key = nil
		distinct := properties.Predicate[S](core.NewPredicate(original))
		f.Test = func(c core.Config[S]) bool { return distinct.Holds(ring.Config[S](c)) }
	}
	f.Atom = m.atom(f.Atom)
	if holds := f.Test; holds != nil {
		f.Test = func(c core.Config[S]) bool { return holds(m.config(c)) }
	}
	f.Parts = slices.Clone(f.Parts)
	for i, part := range f.Parts {
		f.Parts[i] = m.formula(part)
	}
	return &f
}

// atom disguises each atom once, so that those which were shared still are.
func (m *mask[S]) atom(original *core.Atom[S]) *core.Atom[S] {
	if original != nil && m.atoms[original] == nil {
		disguised := *original
		disguised.Test = func(v core.View[S]) bool { return original.Test(m.view(v)) }
		m.atoms[original] = &disguised
	}
	return m.atoms[original]
}
