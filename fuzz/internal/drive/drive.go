// Package drive joins package fuzz to its rapid and gopter drivers, without the
// state type, and without adding to what fuzz exports.
package drive

import (
	"fmt"
	"iter"
	"testing"

	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

// Library describes a source of cases.
type Library struct {
	Name string
	// Cases is how many it draws by default.
	Cases int
	// Unused are the variables, without their RINGCHECK_, that it cannot honour.
	Unused []string
}

// Begin starts a check of a *fuzz.Suite. It ends the test if the suite is malformed,
// or a saved counterexample is damaged or still applies. Package fuzz sets it.
var Begin func(t testing.TB, suite any, library Library) Check

// Check follows one library's cases, on the test's goroutine.
//
// An error, an interrupt or the deadline ends the test there and then: a library
// would try to shrink an error, and cannot be told to stop.
type Check interface {
	// Settings are the suite's, as the environment has changed them.
	Settings() check.Settings
	// Generate and Simpler are those of fuzz.Runner.
	Generate(choose func(label string, n int) int) Case
	Simpler(c Case) iter.Seq[Case]
	// Violated returns the property that a case violates, or "". Once one has failed
	// only that one counts, so that shrinking cannot slip to another failure.
	Violated(c Case) string
	// End reports, and minimizes, saves and draws the last failure, which is the
	// library's simplest. If the goroutine ends first, as rapid has it do on a
	// failure, a cleanup calls End: deferred, it would log under a line of panic.go.
	End()
}

// Case is a case without its state type, which prints as the fuzz.Case does.
type Case struct {
	Numbered check.Case
	// Typed returns the fuzz.Case.
	Typed func(check.Case) fmt.Stringer
}

// String is how gopter prints a case.
func (c Case) String() string { return c.Typed(c.Numbered).String() }

// GoString is how rapid prints one.
func (c Case) GoString() string { return fmt.Sprintf("%#v", c.Typed(c.Numbered)) }

// Sparing wraps the source of choices for one case, so that half of all cases have
// no edits or explicit picks, and the rest about eight. Uniform choices would give
// each case fifteen, and few starts would keep their shape. Zero stays simplest.
func Sparing(choose func(label string, n int) int) func(label string, n int) int {
	odds := 2
	return func(label string, n int) int {
		if label != "edit" {
			return choose(label, n)
		}
		if choose("more", odds) == 0 {
			return 0
		}
		odds = 8
		return 1 + choose(label, n-1)
	}
}
