// Package core holds the insides of the opaque types of ring and properties,
// so that the engine can see what users cannot.
package core

import (
	"errors"
	"fmt"
	"sync"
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
// A table leaves out a neighbour, and serves many ring sizes, for as long as no callback
// reads them. So every read must go through a method that notes it. They lie behind untyped
// pointers, which neither package reflect nor package fmt follows.
type View[S comparable] struct {
	_     [0]func() // forbids ==
	sight sight[S]
}

// sight has four words, the most that the compiler keeps in registers. With a fifth, every
// call of a method copies the view.
type sight[S comparable] struct {
	left, self, right unsafe.Pointer // each an *S, or nil if the view is open
	seat              *seat[S]
}

// seat is the rest of a view. Its layout is the same for every S.
type seat[S comparable] struct {
	role int
	size unsafe.Pointer // a *Size
	// open holds the states in a view of an open configuration.
	open *[3]S
}

// NewView returns a view. The states must not change while it is in use.
func NewView[S comparable](left, self, right *S, role int, size *Size) View[S] {
	return View[S]{sight: sight[S]{unsafe.Pointer(left), unsafe.Pointer(self), unsafe.Pointer(right), (*seat[S])(size.seatOf(role))}}
}

// Left returns the left neighbour's state, and notes that it was read.
func (v View[S]) Left() S {
	if v.sight.left == nil {
		return v.sight.seat.open[0]
	}
	if reads := (*Size)(v.sight.seat.size).reads; reads != nil {
		reads.Left = true
	}
	return *(*S)(v.sight.left)
}

// Self returns the process's own state.
func (v View[S]) Self() S {
	if v.sight.self == nil {
		return v.sight.seat.open[1]
	}
	return *(*S)(v.sight.self)
}

// Right returns the right neighbour's state, and notes that it was read.
func (v View[S]) Right() S {
	if v.sight.right == nil {
		return v.sight.seat.open[2]
	}
	if reads := (*Size)(v.sight.seat.size).reads; reads != nil {
		reads.Right = true
	}
	return *(*S)(v.sight.right)
}

// N returns the ring size, and notes that it was read.
func (v View[S]) N() int {
	size := (*Size)(v.sight.seat.size)
	if size.reads != nil {
		size.reads.N = true
	}
	return size.n
}

// SmallestNonDivisor returns that of the ring size, and notes that it was read.
func (v View[S]) SmallestNonDivisor() int {
	size := (*Size)(v.sight.seat.size)
	if size.reads != nil {
		size.reads.NonDivisor = true
	}
	return size.nonDivisor
}

// Size returns the size of the ring.
func (v View[S]) Size() *Size { return (*Size)(v.sight.seat.size) }

// Role returns the process's role.
func (v View[S]) Role() int { return v.sight.seat.role }

// States returns the three states without noting any read.
func (v View[S]) States() (left, self, right *S) {
	if open := v.sight.seat.open; open != nil {
		return &open[0], &open[1], &open[2]
	}
	return (*S)(v.sight.left), (*S)(v.sight.self), (*S)(v.sight.right)
}

// Project returns a view of part of v's states. What is read of it counts as read of v.
func Project[S, T comparable](v *View[S], left, self, right *T, role int) View[T] {
	return NewView(left, self, right, role, v.Size())
}

// Relates applies a test to the views of one process before and after a step.
//
// The test may compare them with reflect.DeepEqual, which can't see whether their states
// are equal. Where that could turn on the right neighbours alone, the test is tried both
// ways, and they are read only if it matters.
func Relates[S comparable](before, after View[S], test func(before, after View[S]) bool) bool {
	asGiven := test(before, after)
	if before.Self() != after.Self() || before.Left() != after.Left() {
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
	if v.sight.seat == nil {
		return "no view"
	}
	text := fmt.Sprintf("N=%d, left=%+v, self=%+v, right=%+v", v.N(), v.Left(), v.Self(), v.Right())
	if v.Role() != 0 {
		text += fmt.Sprintf(", role=%d", v.Role())
	}
	return "view (" + text + ")"
}

// Config is the state of a whole ring. Two are equal to reflect.DeepEqual if their states are.
// It is one pointer, since callbacks copy it for every process that they look at.
type Config[S comparable] struct {
	_    [0]func() // == would compare the pointers
	ring *wholeRing[S]
}

type wholeRing[S comparable] struct {
	states []S
	size   *Size
	// unseen is empty, and never nil. The extras, if there are any, lie just past its end,
	// where reflect.DeepEqual does not look.
	unseen []extras[S]
}

type extras[S comparable] struct {
	role func(index, n int) int
	// open is nil unless the configuration is open.
	open *openSeats[S]
}

func (c Config[S]) extras() extras[S] {
	if cap(c.ring.unseen) == 0 {
		return extras[S]{}
	}
	return c.ring.unseen[:1][0]
}

// openSeats holds the views of an open configuration. They are filled together when the
// first is asked for, since an allocation for each would cost more than most callbacks.
type openSeats[S comparable] struct {
	fill sync.Once
	all  []openSeat[S]
}

type openSeat[S comparable] struct {
	seat   seat[S]
	states [3]S
}

// NewConfig returns a configuration that shares states. role may be nil.
func NewConfig[S comparable](states []S, role func(index, n int) int) Config[S] {
	ring := &wholeRing[S]{states: states, size: sharedSize(len(states)), unseen: []extras[S]{}}
	if role != nil {
		ring.unseen = []extras[S]{{role: role}}[:0]
	}
	return Config[S]{ring: ring}
}

// Open returns the same configuration, with views that hide nothing from
// reflect.DeepEqual. It is for callbacks on whole configurations, which no table covers.
// While it is in use, the states may change only through [Config.Set].
func (c Config[S]) Open() Config[S] {
	if c.ring == nil || c.extras().open != nil {
		return c
	}
	opened := *c.ring
	opened.unseen = []extras[S]{{role: c.extras().role, open: new(openSeats[S])}}[:0]
	return Config[S]{ring: &opened}
}

// Set changes the state of process p, which must be in range.
func (c Config[S]) Set(p int, state S) {
	c.ring.states[p] = state
	open := c.extras().open
	if open == nil || open.all == nil {
		return
	}
	open.all[c.Index(p+1)].states[0] = state
	open.all[p].states[1] = state
	open.all[c.Index(p-1)].states[2] = state
}

// States returns the states themselves, not a copy.
func (c Config[S]) States() []S {
	if c.ring == nil {
		return nil
	}
	return c.ring.states
}

// Role returns the role of process p, which must be in range.
func (c Config[S]) Role(p int) int {
	role := c.extras().role
	if role == nil {
		return 0
	}
	return role(p, len(c.ring.states))
}

// Index returns p mod N.
func (c Config[S]) Index(p int) int {
	n := len(c.ring.states)
	if uint(p) < uint(n) {
		return p
	}
	return (p%n + n) % n
}

// View returns what process p mod N sees. The view shares the configuration's states.
func (c Config[S]) View(p int) View[S] {
	p = c.Index(p)
	open := c.extras().open
	if open == nil {
		return NewView(&c.ring.states[c.Index(p-1)], &c.ring.states[p], &c.ring.states[c.Index(p+1)], c.Role(p), c.ring.size)
	}
	open.fill.Do(c.fillSeats)
	return View[S]{sight: sight[S]{seat: &open.all[p].seat}}
}

func (c Config[S]) fillSeats() {
	open := c.extras().open
	open.all = make([]openSeat[S], len(c.ring.states))
	for p := range open.all {
		s := &open.all[p]
		s.states = [3]S{c.ring.states[c.Index(p-1)], c.ring.states[p], c.ring.states[c.Index(p+1)]}
		s.seat = seat[S]{role: c.Role(p), size: unsafe.Pointer(c.ring.size), open: &s.states}
	}
}

// String describes the configuration, briefly, for error messages.
func (c Config[S]) String() string {
	const shown = 16
	states := c.States()
	if len(states) > shown {
		return fmt.Sprintf("configuration (N=%d) %+v...", len(states), states[:shown])
	}
	return fmt.Sprintf("configuration (N=%d) %+v", len(states), states)
}
