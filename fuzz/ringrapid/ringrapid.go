// Package ringrapid checks a [fuzz.Suite] with pgregory.net/rapid, which draws
// and shrinks the cases: the ring size, the start and the schedule. It never
// picks the coins one by one, so it cannot raise a false alarm.
//
// One line checks the suite's properties:
//
//	func TestElection(t *testing.T) { ringrapid.Check(t, suite) }
//
// For assertions of your own, draw from [Cases] and look at the run:
//
//	cases := ringrapid.Cases(suite)
//	rapid.Check(t, func(t *rapid.T) {
//		run, err := suite.Try(cases.Draw(t, "case"))
//		require.NoError(t, err)
//		for _, config := range run.Configs() { ... }
//	})
//
// Assert only what must hold of every run. "It has converged by the last step"
// is false of some runs of a correct protocol: leave that to a property.
//
// For Go's fuzzer use [fuzz.Suite.Fuzz], not rapid.MakeFuzz, which silently skips
// the inputs that are too short for a case.
package ringrapid

import (
	"flag"
	"math/bits"
	"testing"

	"pgregory.net/rapid"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

// Cases returns a generator of legal cases for the suite, at all its sizes but
// more often at the small ones. If the suite is malformed, a draw fails the test.
func Cases[S comparable](suite fuzz.Suite[S]) *rapid.Generator[fuzz.Case[S]] {
	runner, malformed := suite.Runner()
	return rapid.Custom(func(t *rapid.T) fuzz.Case[S] {
		if malformed != nil {
			t.Fatalf("ringcheck: %v", malformed)
		}
		c, err := runner.Generate(choices(t))
		if err != nil {
			t.Fatalf("ringcheck: %v", err)
		}
		return c
	})
}

// Check has rapid try cases against every property of the suite, at all sizes alike.
// A case is tried as it is, and then seeds a short burst of ringcheck's own search.
// Like [fuzz.Suite.Test] it first replays the saved counterexamples, and it minimizes,
// draws and saves a new one, after rapid has shrunk the case. It proves
// nothing, but it is inconclusive where Test would be.
//
// rapid's flags decide how many cases there are and which: -rapid.checks and
// -rapid.seed, not the suite's Cases, Time and Seed. A check that tries no case
// fails, as does one that an interrupt or go test's deadline cuts short. The
// environment counts as for Test, but for those three, which draw a warning.
func Check[S comparable](t testing.TB, suite fuzz.Suite[S]) {
	t.Helper()
	run(t, suite.Erased())
}

// library describes rapid as its flags have set it up.
func library() drive.Library {
	seed := flagValue[uint64]("rapid.seed")
	checks := flagValue[int]("rapid.checks")
	if testing.Short() {
		checks /= 5
	}
	return drive.Library{
		Library: cases.Library{Name: "rapid", Usual: 100, Unseeded: seed == 0},
		Unused:  []string{"SEED", "CASES", "TIME"},
		Override: func(s *settings.Settings) {
			s.Seed = seed
			s.Cases = max(0, checks)
			s.Time = 0
		},
	}
}

// flagValue returns one of the flags that importing rapid has registered.
func flagValue[T any](name string) T { return flag.Lookup(name).Value.(flag.Getter).Get().(T) }

// withoutDeadline hides a test's deadline from rapid, which would pass the test when
// that comes near, and panics if it asks inside synctest.Test.
type withoutDeadline struct{ testing.TB }

//go:noinline
func run(t testing.TB, suite check.Suite) {
	t.Helper()
	if t.Failed() {
		t.Fatal("ringcheck: rapid cannot run in a test that has already failed")
	}
	driver := drive.Begin(t, suite, library())
	generator := rapid.Custom(func(t *rapid.T) cases.Case { return driver.Generate(evenSizes(t)) })
	rapid.Check(withoutDeadline{t}, func(t *rapid.T) {
		if property := driver.Violated(generator.Draw(t, "case")); property != "" {
			// rapid stops shrinking if the message varies, so it tells nothing of the case.
			t.Fatalf("%s is violated", property)
		}
	})
	driver.End()
}

// choices draws from rapid. Its integers lean to small values, which suits sizes
// and places on the ring, but makes poor seeds and subsets: those come from its
// booleans, which are fair.
func choices(t *rapid.T) func(label string, n int) int {
	return drive.Sparing(func(label string, n int) int {
		if label == "size" || label == "victim" || label == "process" {
			return rapid.IntRange(0, n-1).Draw(t, label)
		}
		// Drawing again would be fairer, but would shift every later choice in shrinking.
		return fairBits(t, label, bits.Len(uint(n-1))) % n
	})
}

// evenSizes is choices, but with every size alike: a fault may show at only one, and
// a hundred cases are few.
func evenSizes(t *rapid.T) func(label string, n int) int {
	const spareBits = 3
	choose := choices(t)
	return func(label string, n int) int {
		if label != "size" {
			return choose(label, n)
		}
		width := bits.Len(uint(n)) + spareBits
		return int(int64(fairBits(t, label, width)) * int64(n) >> width)
	}
}

var coin = rapid.Bool()

func fairBits(t *rapid.T, label string, width int) (number int) {
	for range width {
		number <<= 1
		if coin.Draw(t, label) {
			number++
		}
	}
	return number
}
