package core

import "strings"

// Kind is the form of a property.
type Kind uint8

// The kinds of property. The zero Kind is that of one that was never built.
const (
	Closed Kind = iota + 1
	Preserves
	NoDeadlock
	Fair
	Converges
	Attracts
	ConvergesWithin
	EventuallyUnique
	Circulates
)

// HasPremise reports whether the property speaks only of starts in From.
func (k Kind) HasPremise() bool { return k == Closed || k == Preserves || k == Attracts }

// HasTarget reports whether the property promises that To is reached.
func (k Kind) HasTarget() bool { return k == Converges || k == Attracts || k == ConvergesWithin }

// RefutedByTrap reports whether a trap can be a certificate.
func (k Kind) RefutedByTrap() bool {
	return k == Fair || k == Converges || k == Attracts || k == EventuallyUnique || k == Circulates
}

// Spec is what a property states.
type Spec[S comparable] struct {
	Kind  Kind
	Name  string
	From  Formula[S]                         // if Kind.HasPremise
	To    Formula[S]                         // if Kind.HasTarget
	Atom  *Atom[S]                           // EventuallyUnique, Circulates
	Step  func(before, after Config[S]) bool // Preserves
	Bound func(n int) int                    // Fair, ConvergesWithin
}

// Validate rejects a property that cannot be checked.
func (s Spec[S]) Validate() error {
	var err error
	if s.Kind.HasPremise() {
		err = s.From.Validate()
	}
	if s.Kind.HasTarget() && err == nil {
		err = s.To.Validate()
	}
	switch {
	case s.Kind == 0:
		return Malformed("a property is the zero value: build it with a function of package properties")
	case err != nil:
		return Malformed("property %q: %v", s.Name, err)
	case s.Kind == Preserves && s.Step == nil,
		(s.Kind == Fair || s.Kind == ConvergesWithin) && s.Bound == nil,
		s.Atom != nil && s.Atom.Test == nil:
		return Malformed("property %q has a nil function", s.Name)
	case strings.HasSuffix(s.Name, ":"):
		return Malformed("property %q has no name", s.Name)
	}
	return nil
}

// BoundAt returns the k of Fair or the steps of ConvergesWithin, or 0.
func (s Spec[S]) BoundAt(n int) (bound int, err error) {
	if s.Bound == nil {
		return 0, nil
	}
	defer func() {
		if r := recover(); r != nil {
			err = Malformed("the bound of property %q panics at N=%d: %v", s.Name, n, r)
		}
	}()
	if bound = s.Bound(n); bound < 0 {
		return 0, Malformed("the bound of property %q is negative at N=%d: %d", s.Name, n, bound)
	}
	if s.Bound(n) != bound {
		return 0, Malformed("the bound of property %q is impure: it gives different answers for N=%d", s.Name, n)
	}
	return bound, nil
}

// Allows reports whether a step keeps a Closed or Preserves property, given
// that before satisfies its premise.
func (s Spec[S]) Allows(before, after Config[S]) (ok bool, err error) {
	if s.Kind == Closed {
		return s.From.Holds(after)
	}
	defer func() {
		if r := recover(); r != nil {
			err = Malformed("property %q panics on a step from %v: %v", s.Name, before, r)
		}
	}()
	return s.Step(before, after), nil
}

// Atoms lists the property's atoms, with repeats.
func (s Spec[S]) Atoms() []*Atom[S] {
	atoms := append(s.From.Atoms(), s.To.Atoms()...)
	if s.Atom != nil {
		atoms = append(atoms, s.Atom)
	}
	return atoms
}

// Property hides a Spec from the users of properties.Property.
type Property[S comparable] struct{ spec Spec[S] }

// NewProperty wraps a spec.
func NewProperty[S comparable](s Spec[S]) Property[S] { return Property[S]{s} }

// Spec unwraps the property.
func (p Property[S]) Spec() Spec[S] { return p.spec }
