// Package drive is what the rapid and gopter drivers share: the course of a
// check, from the saved counterexamples to the report.
package drive

import (
	"testing"

	"github.com/ringcheck/ringcheck/fuzz"
)

// Check follows one library's cases, on the test's goroutine.
type Check[S comparable] struct {
	// Suite is as the environment has changed it, and Runner is its runner.
	Suite  fuzz.Suite[S]
	Runner *fuzz.Runner[S]

	t       testing.TB
	tried   int
	failure fuzz.Trial[S]
}

// Begin ends the test if the suite is malformed, or a saved counterexample is
// damaged or still applies.
func Begin[S comparable](t testing.TB, declared fuzz.Suite[S]) *Check[S] {
	t.Helper()
	c := &Check[S]{t: t}
	// Sizes narrowed by the environment must not excuse a saved counterexample.
	replayer, err := declared.Runner()
	c.must(err)
	replayer.ReplaySaved(t)
	c.Suite, err = declared.WithEnv()
	c.must(err)
	c.Runner, err = c.Suite.Runner()
	c.must(err)
	return c
}

// Generate is [fuzz.Runner.Generate], but ends the test on an error.
func (c *Check[S]) Generate(choose func(label string, n int) int) fuzz.Case[S] {
	c.t.Helper()
	drawn, err := c.Runner.Generate(choose)
	c.must(err)
	return drawn
}

// Violated returns the property that a case violates, or "". Once one has failed
// only that one counts, so that shrinking cannot slip to another failure.
//
// A malformed protocol ends the test here and now: a library would try to shrink
// the error, and would wait for a callback that hangs again at every step.
func (c *Check[S]) Violated(drawn fuzz.Case[S]) string {
	c.t.Helper()
	run, err := c.Runner.Try(drawn)
	c.must(err)
	c.tried++
	if run.Violated == "" || c.failure.Violated != "" && run.Violated != c.failure.Violated {
		return ""
	}
	c.failure = run
	return run.Violated
}

// End minimizes, saves and draws the last failure, which is the library's
// simplest. Defer it: libraries end the goroutine when they fail.
func (c *Check[S]) End() {
	c.t.Helper()
	switch {
	case c.failure.Violated != "":
		c.Runner.Fail(c.t, c.failure)
	case c.tried == 0 && !c.t.Failed():
		c.t.Error("ringcheck: no case was tried, so nothing has passed: raise the number of checks, which -short divides by 5")
	}
}

func (c *Check[S]) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("ringcheck: %v", err)
	}
}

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
