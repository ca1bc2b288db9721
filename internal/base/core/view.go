// Package core holds the insides of the opaque types of ring and properties,
// so that the engine can see what users cannot.
package core

import (
	"errors"
	"fmt"
	"unsafe"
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
//
// A table leaves out the right neighbour, and serves many ring sizes, for as long as no
// callback reads them. So every read must go through a method that notes it. Both lie
// behind untyped pointers, which neither package reflect nor package fmt follows.
type View[S comparable] struct {
	_ [0]func() // forbids ==

	left, self S
	role       int
	right      unsafe.Pointer // an *S
	size       unsafe.Pointer // a *Size

	// These two replace right and size in a view of an open configuration.
	openRight *S
	openN     int
}

// NewView returns a view. The right neighbour must not change while it is in use.
func NewView[S comparable](left, self S, right *S, role int, size *Size) View[S] {
	return View[S]{left: left, self: self, role: role, right: unsafe.Pointer(right), size: unsafe.Pointer(size)}
}

// Left returns the left neighbour's state, and notes that it was read.
func (v *View[S]) Left() S {
	if size := (*Size)(v.size); size != nil && size.reads != nil {
		size.reads.Left = true
	}
	return v.left
}

// Self returns the process's own state.
func (v *View[S]) Self() S { return v.self }

// Right returns the right neighbour's state, and notes that it was read.
func (v *View[S]) Right() S {
	if v.size == nil {
		return *v.unnotedRight()
	}
	if reads := (*Size)(v.size).reads; reads != nil {
		reads.Right = true
	}
	return *(*S)(v.right)
}

func (v *View[S]) unnotedRight() *S {
	switch {
	case v.right != nil:
		return (*S)(v.right)
	case v.openRight != nil:
		return v.openRight
	}
	return new(S) // of the zero View
}

// Size returns the size of the ring, whose methods note what is read of it.
func (v *View[S]) Size() Size {
	if v.size == nil {
		return Size{n: v.openN}
	}
	return *(*Size)(v.size)
}

// Role returns the process's role.
func (v *View[S]) Role() int { return v.role }

// States returns the three states without noting a read of the right one.
func (v *View[S]) States() (left, self S, right *S) { return v.left, v.self, v.unnotedRight() }

// Project returns a view of part of v's states. What is read of it counts as read of v.
func Project[S, T comparable](v *View[S], left, self T, right *T, role int) View[T] {
	if v.size == nil {
		return View[T]{left: left, self: self, role: role, openRight: right, openN: v.openN}
	}
	return NewView(left, self, right, role, (*Size)(v.size))
}

// Relates applies a test to the views of one process before and after a step.
//
// The test may compare them with reflect.DeepEqual, which can't see whether the right
// neighbours are equal. Where that is all that it could depend on, the test is tried
// both ways, and the neighbours are read only if it matters.
func Relates[S comparable](before, after View[S], test func(before, after View[S]) bool) bool {
	asGiven := test(before, after)
	if before.left != after.left || before.self != after.self {
		return asGiven
	}
	ifUnchanged := test(before, before)
	if asGiven != ifUnchanged && before.Right() == after.Right() {
		return ifUnchanged
	}
	return asGiven
}

// String describes the view, and so counts as reading all of it.
func (v View[S]) String() string {
	text := fmt.Sprintf("N=%d, left=%+v, self=%+v, right=%+v", v.Size().N(), v.Left(), v.self, v.Right())
	if v.role != 0 {
		text += fmt.Sprintf(", role=%d", v.role)
	}
	return "view (" + text + ")"
}

// Config is the state of a whole ring.
type Config[S comparable] struct {
	states []S
	role   func(index, n int) int
	size   *Size // nil if the configuration is open
}

// NewConfig returns a configuration that shares states. role may be nil.
func NewConfig[S comparable](states []S, role func(index, n int) int) Config[S] {
	return Config[S]{states: states, role: role, size: NewSize(len(states), nil)}
}

// Open returns the same configuration, with views that hide nothing from
// reflect.DeepEqual. It is for callbacks on whole configurations, which no table covers.
func (c Config[S]) Open() Config[S] { return Config[S]{states: c.states, role: c.role} }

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

// View returns what process p mod N sees. The view shares the configuration's states.
func (c Config[S]) View(p int) View[S] {
	p = c.Index(p)
	left, self, right := c.states[c.Index(p-1)], c.states[p], &c.states[c.Index(p+1)]
	if c.size == nil {
		return View[S]{left: left, self: self, role: c.Role(p), openRight: right, openN: len(c.states)}
	}
	return NewView(left, self, right, c.Role(p), c.size)
}

// String describes the configuration, briefly, for error messages.
func (c Config[S]) String() string {
	const shown = 16
	if len(c.states) > shown {
		return fmt.Sprintf("configuration (N=%d) %+v...", len(c.states), c.states[:shown])
	}
	return fmt.Sprintf("configuration (N=%d) %+v", len(c.states), c.states)
}
