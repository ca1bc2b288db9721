// Package sample sizes the seeded comparisons in the project's own tests. Plain go
// test runs a tenth of each, the gate runs each whole, and make long runs far more.
package sample

import "os"

// Whole reports whether comparisons run whole, as in the gate or in make long.
func Whole() bool { return Long() || os.Getenv("RINGCHECK_WHOLE") == "1" }

// Long reports whether this is make long.
func Long() bool { return os.Getenv("RINGCHECK_LONG") == "1" }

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
