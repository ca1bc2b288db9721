package core

import (
	"slices"
	"strings"
)

// Kind is the form of a property. Package goal says what each demands, and the
// checker in package properties says it again, independently.
type Kind uint8

// The kinds of property. The zero Kind is that of one that was never built.
const (
	Closed Kind = iota + 1
	Preserves
	PreservesEach
	Always
	NoDeadlock
	Fair
	Converges
	Attracts
	ConvergesWithin
	ConvergesIn
	Stabilizes
	EventuallyUnique
	Circulates
	NeverGrows
)

// Statement is the part of a Spec that does not depend on the state type.
type Statement struct {
	Kind Kind
	Name string
	// Bound is the k of Fair, or the cost that convergence may have, in Unit.
	Bound func(n int) int
	Unit  string
	// Flaw says why one of the property's arguments cannot be used.
	Flaw error
}

// Spec is what a property states. What its kind does not need is nil.
type Spec[S comparable] struct {
	Statement
	// From is the premise, and To the target.
	From, To *Formula[S]
	Atom     *Atom[S]
	Step     func(before, after Config[S]) bool
	StepEach func(before, after View[S]) bool
	Weight   func(View[S]) int
	// OnlyMarks keeps the property from being checked. It lends pictures its marks.
	OnlyMarks bool
}

// Validate rejects a property that cannot be checked.
func (s Statement) Validate() error {
	switch {
	case s.Kind == 0:
		return Malformed("a property is the zero value: build it with a function of package properties")
	case s.Flaw != nil:
		return s.Flaw
	case strings.HasSuffix(s.Name, ":"):
		return Malformed("property %q has no name", s.Name)
	case !slices.Contains([]string{"", "steps", "moves", "rounds"}, s.Unit):
		return Malformed("property %q: unknown unit %q: use steps, moves or rounds", s.Name, s.Unit)
	}
	return nil
}

// BoundAt returns the property's bound on a ring of n, or 0 if it has none.
func (s Statement) BoundAt(n int) (bound int, err error) {
	if s.Bound == nil {
		return 0, nil
	}
	defer func() {
		if r := recover(); r != nil {
			err = Malformed("the bound of property %q panics at N=%d: %v", s.Name, n, r)
		}
	}()
	bound = s.Bound(n)
	if bound < 0 {
		return 0, Malformed("the bound of property %q is negative at N=%d: %d", s.Name, n, bound)
	}
	if s.Bound(n) != bound {
		return 0, Malformed("the bound of property %q is impure: it gives different answers for N=%d", s.Name, n)
	}
	return bound, nil
}

// Property hides a Spec from the users of properties.Property.
type Property[S comparable] struct{ spec *Spec[S] }

// NewProperty wraps a spec.
func NewProperty[S comparable](s Spec[S]) Property[S] { return Property[S]{&s} }

// SpecOf unwraps a property. The zero value has no Kind. The spec must not be changed.
func SpecOf[S comparable](p Property[S]) *Spec[S] {
	if p.spec == nil {
		return new(Spec[S])
	}
	return p.spec
}
