// Package core holds the insides of the opaque types of ring and properties,
// so that the engine can see what users cannot.
package core

import (
	"errors"
	"fmt"
)

// ErrMalformed marks a mistake in a protocol or property itself.
var ErrMalformed = errors.New("malformed")

type malformed struct{ message string }

func (m malformed) Error() string        { return m.message }
func (m malformed) Is(target error) bool { return target == ErrMalformed }

// Malformed returns an error that matches ErrMalformed.
//
//go:noinline
func Malformed(format string, args ...any) error {
	return malformed{fmt.Sprintf(format, args...)}
}

// Errorf is fmt.Errorf, kept out of line for generic code: whatever is inlined there
// is compiled again for every state type.
//
//go:noinline
func Errorf(format string, args ...any) error { return fmt.Errorf(format, args...) }

// View is what one process sees.
type View[S comparable] struct {
	// Comparing views would read the right neighbour unnoticed.
	_ [0]func()

	left, self, right S
	n, role           int
	readRight         *bool
}

// NewView returns a view. If readRight is not nil, Right sets it.
func NewView[S comparable](left, self, right S, n, role int, readRight *bool) View[S] {
	return View[S]{left: left, self: self, right: right, n: n, role: role, readRight: readRight}
}

// Left returns the left neighbour's state.
func (v *View[S]) Left() S { return v.left }

// Self returns the process's own state.
func (v *View[S]) Self() S { return v.self }

// Right returns the right neighbour's state, and notes that it was read.
func (v *View[S]) Right() S {
	if v.readRight != nil {
		*v.readRight = true
	}
	return v.right
}

// N returns the ring size.
func (v *View[S]) N() int { return v.n }

// Role returns the process's role.
func (v *View[S]) Role() int { return v.role }

// States returns the three states without noting a read of the right one.
func (v *View[S]) States() (left, self, right *S) { return &v.left, &v.self, &v.right }

// Project returns a view of part of v's states. Reading its right neighbour
// counts as reading v's.
func Project[S, T comparable](v *View[S], left, self, right T, role int) View[T] {
	return NewView(left, self, right, v.n, role, v.readRight)
}

// String describes the view, and so counts as reading the right neighbour.
func (v View[S]) String() string {
	text := fmt.Sprintf("N=%d, left=%+v, self=%+v, right=%+v", v.n, v.left, v.self, v.Right())
	if v.role != 0 {
		text += fmt.Sprintf(", role=%d", v.role)
	}
	return "view (" + text + ")"
}

// Config is the state of a whole ring.
type Config[S comparable] struct {
	states []S
	role   func(index, n int) int
}

// NewConfig returns a configuration that shares states. role may be nil.
func NewConfig[S comparable](states []S, role func(index, n int) int) Config[S] {
	return Config[S]{states, role}
}

// States returns the states themselves, not a copy.
func (c Config[S]) States() []S { return c.states }

// Role returns the role of process p, which must be in range.
func (c Config[S]) Role(p int) int {
	if c.role == nil {
		return 0
	}
	return c.role(p, len(c.states))
}

// Index returns p mod N.
func (c Config[S]) Index(p int) int {
	n := len(c.states)
	if uint(p) < uint(n) {
		return p
	}
	return (p%n + n) % n
}

// View returns what process p mod N sees.
func (c Config[S]) View(p int) View[S] {
	p = c.Index(p)
	return View[S]{
		left: c.states[c.Index(p-1)], self: c.states[p], right: c.states[c.Index(p+1)],
		n: len(c.states), role: c.Role(p),
	}
}

// String describes the configuration, briefly, for error messages.
func (c Config[S]) String() string {
	const shown = 16
	if len(c.states) > shown {
		return fmt.Sprintf("configuration (N=%d) %+v...", len(c.states), c.states[:shown])
	}
	return fmt.Sprintf("configuration (N=%d) %+v", len(c.states), c.states)
}
