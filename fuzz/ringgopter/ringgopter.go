// Package ringgopter checks a [fuzz.Suite] with github.com/leanovate/gopter, which
// draws and shrinks the cases: the ring size, the start and the schedule. It
// never picks the coins one by one, so it cannot raise a false alarm.
//
// One line checks the suite's properties:
//
//	func TestElection(t *testing.T) { ringgopter.Check(t, suite) }
//
// For assertions of your own, draw from [Cases] and look at the run:
//
//	checks := gopter.NewProperties(gopter.DefaultTestParametersWithSeed(1))
//	checks.Property("somebody leads", prop.ForAll(func(c fuzz.Case[State]) (bool, error) {
//		run, err := suite.Try(c)
//		return somebodyLeads(run), err
//	}, ringgopter.Cases(suite)))
//	checks.TestingRun(t)
//
// Assert only what must hold of every run. "It has converged by the last step"
// is false of some runs of a correct protocol: leave that to a property.
//
// gopter's Map keeps the generator's shrinker from a case to a case. Map to another type
// loses it, and so does FlatMap. Narrow the suite's Sizes rather than sieve.
package ringgopter

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"math/rand"
	randv2 "math/rand/v2"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

const (
	defaultCases = 1000
	// shrinkTries bounds the shrinking of one case, on which gopter sets no time limit.
	shrinkTries = 1000
)

// Cases returns a generator of legal values of [fuzz.Case] for the suite, at all
// its sizes but more often at the small ones. It discards nothing, and its
// shrinker makes the ring smaller too.
//
// A generator has no way to return an error. If the suite is malformed a draw
// panics with the cause, which prop.ForAll reports as the property's error.
func Cases[S comparable](suite fuzz.Suite[S]) gopter.Gen {
	runner, malformed := suite.Runner()
	return func(params *gopter.GenParameters) *gopter.GenResult {
		if malformed != nil {
			panic(fmt.Errorf("ringcheck: %w", malformed))
		}
		c, err := runner.Generate(choices(params))
		if err != nil {
			panic(fmt.Errorf("ringcheck: %w", err))
		}
		return shrinkable(c, runner.Simpler)
	}
}

// Check has gopter try cases against every property of the suite, at all sizes alike.
// A case is tried as it is, and then seeds a short burst of ringcheck's own search.
// Like [fuzz.Suite.Test] it first replays the saved counterexamples, and it minimizes,
// draws and saves a new one, after gopter has shrunk the case. It proves
// nothing, but it is inconclusive where Test would be.
//
// The suite's Seed decides the cases, not the clock. Its Cases is here their
// number in all, by default 1,000, and its Time is not used. A check that an
// interrupt or go test's deadline cuts short fails. The environment counts as for
// Test, but for RINGCHECK_TIME, which draws a warning.
func Check[S comparable](t testing.TB, suite fuzz.Suite[S]) {
	t.Helper()
	run(t, suite.Erased())
}

var library = drive.Library{Library: cases.Library{Name: "gopter", Usual: defaultCases}, Unused: []string{"TIME"}}

//go:noinline
func run(t testing.TB, suite check.Suite) {
	t.Helper()
	driver := drive.Begin(t, suite, library)
	settings := driver.Settings()
	// Parameters of its own, with one worker: gopter's share a random source.
	params := gopter.DefaultTestParametersWithSeed(int64(settings.Seed))
	params.Rng = rand.New(wideSource{randv2.NewPCG(settings.Seed, 0)})
	params.MinSuccessfulTests = cmp.Or(settings.Cases, defaultCases)
	generator := func(params *gopter.GenParameters) *gopter.GenResult {
		evenly := drive.Sparing(func(_ string, n int) int { return params.Rng.Intn(n) })
		return shrinkable(driver.Generate(evenly), driver.Simpler)
	}
	result := prop.ForAll(func(c cases.Case) bool { return driver.Violated(c) == "" }, generator).Check(params)
	switch result.Status {
	case gopter.TestPassed:
		t.Logf("[gopter] OK, passed %d cases", result.Succeeded)
	case gopter.TestFailed:
		c := result.Args[0]
		t.Errorf("[gopter] falsified after %d cases, by a %s\nshrunk %d times, to a %s", result.Succeeded, c.OrigArgFormatted, c.Shrinks, c.ArgFormatted)
	default:
		t.Errorf("[gopter] %v after %d cases: %v\n%s", result.Status, result.Succeeded, result.Error, result.ErrorStack)
	}
	driver.End()
}

// wideSource uses all of a seed. gopter's own source takes it modulo 2³¹−1.
type wideSource struct{ *randv2.PCG }

func (s wideSource) Int63() int64    { return int64(s.Uint64() >> 1) }
func (s wideSource) Seed(seed int64) { s.PCG.Seed(uint64(seed), 0) }

func choices(params *gopter.GenParameters) func(label string, n int) int {
	return drive.Sparing(func(label string, n int) int {
		number := params.Rng.Intn(n)
		if label == "size" && params.NextBool() {
			// Small rings are quick, and most faults show on them.
			return number >> params.Rng.Intn(bits.Len(uint(n)))
		}
		return number
	})
}

// shrinkable gives a case its shrinker. The candidates are listed at once, since
// gopter drops a shrink without telling it, and a pulled iterator would leak.
func shrinkable[C any](c C, simplerThan func(C) iter.Seq[C]) *gopter.GenResult {
	left := shrinkTries
	result := gopter.NewGenResult(c, func(value any) gopter.Shrink {
		var candidates []C
		if c, ok := value.(C); ok {
			for simpler := range simplerThan(c) {
				if len(candidates) == left {
					break
				}
				candidates = append(candidates, simpler)
			}
		}
		return func() (any, bool) {
			if len(candidates) == 0 || left == 0 {
				return nil, false
			}
			next := candidates[0]
			candidates = candidates[1:]
			left--
			return next, true
		}
	})
	result.Labels = []string{"case"}
	return result
}
