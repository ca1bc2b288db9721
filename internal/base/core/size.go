package core

import (
	"fmt"
	"sync"
	"unsafe"
)

// Reads is what callbacks have read of their views, besides the process's own state
// and its role.
type Reads struct {
	Left, Right bool
	// N is set by a read of the size itself, and NonDivisor by one of its smallest
	// non-divisor.
	N, NonDivisor bool
	// Modulus is the least common multiple of every k for which N mod k was read, or 0.
	Modulus int
}

// Add takes in what others have read.
func (r *Reads) Add(other Reads) {
	r.Left = r.Left || other.Left
	r.Right = r.Right || other.Right
	r.N = r.N || other.N
	r.NonDivisor = r.NonDivisor || other.NonDivisor
	if other.Modulus != 0 {
		r.addModulus(other.Modulus)
	}
}

// addModulus takes a modulus past the largest ring for a read of N, which it tells.
func (r *Reads) addModulus(k int) {
	modulus := max(r.Modulus, 1)
	divisor := k
	for rest := modulus; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	if k/divisor > MaxSize/modulus {
		r.N = true
		return
	}
	r.Modulus = k / divisor * modulus
}

// Size is the size of a ring, as a view gives it out.
type Size struct {
	n, nonDivisor int
	reads         *Reads // nil if nobody takes note
	lift          *Lift  // of the last lifted predicate that was called
	// seats has one for each small role, which includes all that cross-overs make of Ends.
	seats [25]seat[struct{}]
}

// NewSize returns the size n. If reads is not nil, the views that share the size note
// there what is read of them, and must stay on one goroutine.
func NewSize(n int, reads *Reads) *Size {
	s := &Size{n: n, nonDivisor: SmallestNonDivisor(n), reads: reads}
	for role := range s.seats {
		s.seats[role] = seat[struct{}]{role: role, size: unsafe.Pointer(s)}
	}
	return s
}

// seatOf returns the seat of a view that hides its states.
func (s *Size) seatOf(role int) unsafe.Pointer {
	if uint(role) < uint(len(s.seats)) {
		return unsafe.Pointer(&s.seats[role])
	}
	return unsafe.Pointer(&seat[struct{}]{role: role, size: unsafe.Pointer(s)})
}

var sharedSizes sync.Map

// sharedSize returns the size n for views of which nobody takes note. It is always the same
// pointer, so that it makes no two views differ.
func sharedSize(n int) *Size {
	size, known := sharedSizes.Load(n)
	if !known {
		size, _ = sharedSizes.LoadOrStore(n, NewSize(n, nil))
	}
	return size.(*Size)
}

// Unnoted returns the size to code that uses it only to look up the domains.
func (s *Size) Unnoted() int { return s.n }

// Mod returns the size modulo k, and notes that it was read. It panics if k is below 1.
func (s *Size) Mod(k int) int {
	if k < 1 {
		panic(fmt.Sprintf("NMod(%d): the modulus must be at least 1", k))
	}
	if s.reads != nil && s.reads.Modulus != k {
		s.reads.addModulus(k)
	}
	return s.n % k
}

// SmallestNonDivisor returns the least integer from 2 up that does not divide n, or 0
// for n = 0.
func SmallestNonDivisor(n int) int {
	if n&1 == 1 {
		return 2
	}
	if n == 0 {
		return 0
	}
	m := 3
	for n%m == 0 {
		m++
	}
	return m
}
