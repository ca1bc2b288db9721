package core

import "fmt"

// Atom is a named predicate on one process's view.
type Atom[S comparable] struct {
	Name string
	Test func(View[S]) bool
}

// Holds calls the atom, turning a panic into an error.
func (a *Atom[S]) Holds(v View[S]) (holds bool, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = Malformed("predicate %q panics in %v: %v", a.Name, v, r)
		}
	}()
	return a.Test(v), nil
}

// Holders lists the processes at which the atom holds.
func (a *Atom[S]) Holders(c Config[S]) ([]int, error) {
	var holders []int
	for p := range c.states {
		holds, err := a.Holds(c.View(p))
		if err != nil {
			return nil, err
		}
		if holds {
			holders = append(holders, p)
		}
	}
	return holders, nil
}

// Op is the operator at the root of a Formula.
type Op uint8

// The operators. The zero Op is that of a predicate that was never built.
const (
	OpExactly Op = iota + 1
	OpAll
	OpWhere
	OpAnd
	OpOr
	OpNot
)

// Formula is a predicate on configurations, as a tree.
type Formula[S comparable] struct {
	Op    Op
	Name  string
	Count int                  // OpExactly
	Atom  *Atom[S]             // OpExactly, OpAll
	Test  func(Config[S]) bool // OpWhere
	Parts []Formula[S]         // OpAnd, OpOr, OpNot
}

// Holds evaluates the formula by its definition.
func (f Formula[S]) Holds(c Config[S]) (holds bool, err error) {
	switch f.Op {
	case OpExactly:
		holders, err := f.Atom.Holders(c)
		return len(holders) == f.Count, err
	case OpAll:
		holders, err := f.Atom.Holders(c)
		return len(holders) == len(c.states), err
	case OpNot:
		holds, err = f.Parts[0].Holds(c)
		return !holds, err
	case OpAnd, OpOr:
		decisive := f.Op == OpOr
		for _, part := range f.Parts {
			if holds, err = part.Holds(c); err != nil || holds == decisive {
				return holds, err
			}
		}
		return !decisive, nil
	}
	defer func() {
		if r := recover(); r != nil {
			err = Malformed("predicate %q panics in %v: %v", f.Name, c, r)
		}
	}()
	return f.Test(c), nil
}

// Validate rejects a formula that cannot be evaluated.
func (f Formula[S]) Validate() error {
	switch {
	case f.Op == 0:
		return fmt.Errorf("a predicate is the zero value: build it with Exactly, All, Where, And, Or or Not")
	case f.Op == OpWhere && f.Test == nil, f.Atom != nil && f.Atom.Test == nil:
		return fmt.Errorf("predicate %q has a nil function", f.Name)
	case f.Name == "", f.Atom != nil && f.Atom.Name == "":
		return fmt.Errorf("a predicate has no name")
	case f.Count < 0:
		return fmt.Errorf("predicate %q counts a negative number of processes", f.Name)
	}
	for _, part := range f.Parts {
		if err := part.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// Atoms lists the formula's atoms, with repeats.
func (f Formula[S]) Atoms() []*Atom[S] {
	if f.Atom != nil {
		return []*Atom[S]{f.Atom}
	}
	var atoms []*Atom[S]
	for _, part := range f.Parts {
		atoms = append(atoms, part.Atoms()...)
	}
	return atoms
}

// MapFormula rebuilds a formula with its callbacks replaced. Nil ones stay nil.
func MapFormula[S, T comparable](
	f Formula[S],
	local func(*Atom[S]) func(View[T]) bool,
	global func(Formula[S]) func(Config[T]) bool,
) Formula[T] {
	mapped := Formula[T]{Op: f.Op, Name: f.Name, Count: f.Count}
	if f.Atom != nil {
		mapped.Atom = &Atom[T]{Name: f.Atom.Name}
		if f.Atom.Test != nil {
			mapped.Atom.Test = local(f.Atom)
		}
	}
	if f.Test != nil {
		mapped.Test = global(f)
	}
	for _, part := range f.Parts {
		mapped.Parts = append(mapped.Parts, MapFormula(part, local, global))
	}
	return mapped
}

// Predicate hides a Formula from the users of properties.Predicate.
type Predicate[S comparable] struct{ formula Formula[S] }

// NewPredicate wraps a formula.
func NewPredicate[S comparable](f Formula[S]) Predicate[S] { return Predicate[S]{f} }

// Formula unwraps the predicate.
func (p Predicate[S]) Formula() Formula[S] { return p.formula }
