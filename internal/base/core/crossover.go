package core

import (
	"slices"
	"strings"
	"unsafe"
)

// A proof about one part of a cross-over carries over to the whole only if the actions are
// still those that ring.Crossover made, and the predicates read nothing but that part.
// Users may replace any of these functions, so both are known by the identity of closures.

// Component is a part of a cross-over.
type Component uint8

// The parts.
const (
	// Whole is no one part.
	Whole Component = iota
	Weak
	Strong
)

// Closure identifies a function together with the variables that it has captured. Copies
// of one func value are equal, and no others that behave differently.
type Closure struct{ address unsafe.Pointer }

// ClosureOf returns the identity of the func value that a pointer leads to.
func ClosureOf[F any](function *F) Closure {
	return Closure{*(*unsafe.Pointer)(unsafe.Pointer(function))}
}

// Lift says that a predicate on the views of a cross-over reads only one part.
type Lift struct {
	Predicate Closure
	Part      Component
}

// NoteLift is how a lifted predicate makes itself known, when it is called.
func (v View[S]) NoteLift(lift *Lift) {
	if size := v.Size(); size.reads != nil {
		size.lift = lift
	}
}

// PartRead returns the part that a predicate reads, just after it was called on a view of
// this size.
func (s *Size) PartRead(predicate Closure) Component {
	if s.lift == nil || s.lift.Predicate != predicate {
		return Whole
	}
	return s.lift.Part
}

// Crossover is what the actions of a cross-over remember of how it was made. They come
// in a row for each action of the strong part: one with each action of the weak part, and
// one alone.
type Crossover struct {
	// Row is the number of actions in a row.
	Row int
	// Functions lists the guard and the statement of each action in turn.
	Functions []Closure
}

// MadeBy returns the same compound for an action of a cross-over.
func (c Compound) MadeBy(crossover *Crossover) Compound {
	c.crossover = crossover
	return c
}

func (c Compound) origin() *Crossover { return c.crossover }

// CrossoverOf returns the cross-over that an action came from, if it has just these
// functions, or else nil.
//
//go:noinline
func CrossoverOf(a Action, functions []Closure) *Crossover {
	if c := a.origin(); c != nil && slices.Equal(c.Functions, functions) {
		return c
	}
	return nil
}

// Parts splits the numbering of a cross-over's states, which must not be wide. A state is
// numbered weak*strong.States + strong.
func (d Numbering) Parts() (weak, strong Numbering) {
	strong.States = 1
	for _, v := range d.Variables {
		if strings.HasPrefix(v.Name, "Strong") {
			strong.Variables = append(strong.Variables, v)
			strong.States *= v.Values
		}
	}
	weak.States = d.States / strong.States
	for _, v := range d.Variables[:len(d.Variables)-len(strong.Variables)] {
		v.Stride /= strong.States
		weak.Variables = append(weak.Variables, v)
	}
	return weak, strong
}
