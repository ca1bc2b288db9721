package core

import (
	"errors"
	"math"
)

// Atom is a named predicate on one process's view.
type Atom[S comparable] struct {
	Name string
	Test func(View[S]) bool
	// Code is the code address of the user's function, or 0. See Network.NodeTest.
	Code uintptr
	// Part is set if the atom is known to read one part of a cross-over. Otherwise the
	// user's function may say so when it is called: see [Size.PartRead].
	Part    Component
	Closure Closure
}

// Holders lists the processes at which the atom holds. A panic becomes an error.
func (a *Atom[S]) Holders(c Config[S]) (holders []int, err error) {
	var v View[S]
	defer func() {
		if r := recover(); r != nil {
			err = Malformed("predicate %q panics in %v: %v", a.Name, v, r)
		}
	}()
	for p := range c.States() {
		v = c.View(p)
		if a.Test(v) {
			holders = append(holders, p)
		}
	}
	return holders, nil
}

// Op is the operator at the root of a Formula.
type Op uint8

// The operators.
const (
	// OpCount holds when from Least to Most processes satisfy the atom.
	OpCount Op = iota
	// OpAll holds when every process does.
	OpAll
	// OpDistinct holds when no two processes have the same Key.
	OpDistinct
	// OpWhere holds when Test says so.
	OpWhere
	OpAnd
	OpOr
	OpNot
)

// NoMost is the Most of a count that has no upper limit.
const NoMost = math.MaxInt

// Head is the part of a Formula that does not depend on the state type.
type Head struct {
	Op          Op
	Name        string
	Least, Most int
	// Flaw says why the formula, or one of its parts, cannot be evaluated.
	Flaw error
}

// Formula is a predicate on configurations, as a tree. It is immutable.
type Formula[S comparable] struct {
	Head
	Atom  *Atom[S]             // OpCount, OpAll
	Key   func(S) int          // OpDistinct
	Test  func(Config[S]) bool // OpWhere
	Parts []*Formula[S]        // OpAnd, OpOr, OpNot
}

var errUnbuilt = errors.New("a predicate is the zero value: build it with Exactly, All, Where, And, Or or Not")

// Holds evaluates the formula by its definition. A panic becomes an error.
func (f *Formula[S]) Holds(c Config[S]) (holds bool, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = Malformed("predicate %q panics in %v: %v", f.Name, c, r)
		}
	}()
	switch f.Op {
	case OpCount:
		holders, err := f.Atom.Holders(c)
		return f.Least <= len(holders) && len(holders) <= f.Most, err
	case OpAll:
		holders, err := f.Atom.Holders(c)
		return len(holders) == len(c.States()), err
	case OpDistinct:
		keys := map[int]bool{}
		for _, s := range c.States() {
			keys[f.Key(s)] = true
		}
		return len(keys) == len(c.States()), nil
	case OpWhere:
		return f.Test(c), nil
	case OpNot:
		holds, err = f.Parts[0].Holds(c)
		return !holds, err
	case OpAnd, OpOr:
		decisive := f.Op == OpOr
		for _, part := range f.Parts {
			holds, err = part.Holds(c)
			if err != nil || holds == decisive {
				return holds, err
			}
		}
		return !decisive, nil
	}
	return false, Errorf("predicate %q has an unknown operator", f.Name)
}

// Mapping says how to replace each kind of callback. It is given the name of the
// predicate, and never a nil function.
type Mapping[S, T comparable] struct {
	Atom  func(name string, test func(View[S]) bool) func(View[T]) bool
	Key   func(name string, key func(S) int) func(T) int
	Where func(name string, test func(Config[S]) bool) func(Config[T]) bool
	// Part is what the new atoms read, if the mapping lifts a formula to a cross-over.
	Part Component
}

// MapFormula rebuilds a formula with its callbacks replaced. Nil stays nil.
func MapFormula[S, T comparable](f *Formula[S], m Mapping[S, T]) *Formula[T] {
	if f == nil {
		return nil
	}
	mapped := &Formula[T]{Head: f.Head}
	switch {
	case f.Flaw != nil:
	case f.Atom != nil:
		mapped.Atom = &Atom[T]{Name: f.Atom.Name, Test: m.Atom(f.Atom.Name, f.Atom.Test), Part: m.Part}
	case f.Key != nil:
		mapped.Key = m.Key(f.Name, f.Key)
	case f.Test != nil:
		mapped.Test = m.Where(f.Name, f.Test)
	}
	for _, part := range f.Parts {
		mapped.Parts = append(mapped.Parts, MapFormula(part, m))
	}
	return mapped
}

// Predicate hides a Formula from the users of properties.Predicate.
type Predicate[S comparable] struct{ formula *Formula[S] }

// NewPredicate wraps a formula, which may be nil.
func NewPredicate[S comparable](f *Formula[S]) Predicate[S] { return Predicate[S]{f} }

// Optional unwraps the predicate. The zero value gives nil.
func (p Predicate[S]) Optional() *Formula[S] { return p.formula }

// Formula unwraps the predicate. The zero value gives a formula with a Flaw.
func (p Predicate[S]) Formula() *Formula[S] {
	if p.formula == nil {
		return &Formula[S]{Head: Head{Op: OpWhere, Flaw: errUnbuilt}}
	}
	return p.formula
}
