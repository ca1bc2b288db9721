// Package sample sizes the seeded comparisons in the project's own tests. Plain go
// test runs a tenth of each, the gate runs each whole, and make long runs far more.
package sample

import (
	"maps"
	"os"
	"slices"
	"testing"
)

const (
	wholeVariable = "RINGCHECK_WHOLE"
	longVariable  = "RINGCHECK_LONG"
)

// These are read at the start, since some tests hide every RINGCHECK_ variable.
var (
	isWhole = os.Getenv(wholeVariable) == "1"
	isLong  = os.Getenv(longVariable) == "1"
)

// Whole reports whether comparisons run whole, as in the gate or in make long.
func Whole() bool {
	showToTestCache(wholeVariable)
	return Long() || isWhole
}

// Long reports whether this is make long.
func Long() bool {
	showToTestCache(longVariable)
	return isLong
}

// showToTestCache keeps go test from taking a cached tenth for the whole. Its cache
// knows only of the variables that are read while a test runs, so call this package's
// functions in tests, and not in the initializer of a variable.
func showToTestCache(variable string) { _ = os.Getenv(variable) }

// Size returns how many cases to run of a comparison that has whole in the gate, and
// long in make long.
func Size(whole, long int) int {
	switch {
	case Long():
		return long
	case Whole():
		return whole
	}
	return (whole + 9) / 10
}

// Of is [Size] for a comparison that make long runs ten times over.
func Of(whole int) int { return Size(whole, 10*whole) }

// Floor scales a number that some count of cases must exceed, so that a comparison is
// known to have compared something. A tenth varies more, so it is held to a twentieth.
func Floor(whole int) int {
	if Whole() {
		return whole
	}
	return whole / 20
}

// Some returns the cases to run of a list: all of them in the gate, and otherwise every
// tenth, beginning with the first.
func Some[T any](cases []T) []T {
	if Whole() {
		return cases
	}
	var some []T
	for i := 0; i < len(cases); i += 10 {
		some = append(some, cases[i])
	}
	return some
}

// SomeKeys is [Some] for the keys of a map, in order.
func SomeKeys[V any](cases map[string]V) []string { return Some(slices.Sorted(maps.Keys(cases))) }

// Either returns small under plain go test, and whole otherwise. It is for a cost that
// is no count of cases, such as the size of a ring.
func Either[T any](small, whole T) T {
	if Whole() {
		return whole
	}
	return small
}

// SkipUnlessWhole leaves to the gate a test that has no smaller form, as of a limit.
func SkipUnlessWhole(t testing.TB) {
	t.Helper()
	if !Whole() {
		t.Skip("it runs with " + wholeVariable + "=1")
	}
}
