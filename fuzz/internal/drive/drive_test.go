package drive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// driver is a library's name, in a subtest of its own.
type driver struct {
	*testing.T
	library string
}

func eachDriver(t *testing.T, test func(driver)) {
	for _, library := range []string{"rapid", "gopter"} {
		t.Run(library, func(t *testing.T) {
			testlog.Isolate(t)
			test(driver{t, library})
		})
	}
}

// check runs a driver as the test "TestIt", from a fixed seed.
func check[S comparable](t driver, suite fuzz.Suite[S], cases int) (log string, failed bool) {
	if t.library == "gopter" {
		suite.Cases = cases
		return testlog.Run("TestIt", func(t testing.TB) { ringgopter.Check(t, suite) })
	}
	if testing.Short() {
		cases *= 5 // which rapid undoes
	}
	testlog.SetFlag(t.T, "rapid.seed", "1")
	testlog.SetFlag(t.T, "rapid.checks", strconv.Itoa(cases))
	return testlog.Run("TestIt", func(t testing.TB) { ringrapid.Check(t, suite) })
}

// saved returns the one counterexample that "TestIt" has saved.
func saved(t driver) *fuzz.Transcript {
	t.Helper()
	files, err := filepath.Glob("testdata/ringcheck/TestIt/*")
	require.NoError(t, err)
	require.Len(t, files, 1)
	cx, err := fuzz.LoadTranscript(files[0])
	require.NoError(t, err)
	return cx
}

func TestEveryFaultBelowSixIsCaughtWithoutExhaustion(t *testing.T) {
	caught(t, faults.DTC())
	caught(t, faults.CTC())
	caught(t, faults.KState())
}

func caught[S comparable](t *testing.T, all []faults.Fault[S]) {
	belowSix := slices.DeleteFunc(all, func(f faults.Fault[S]) bool { return f.Violated[0] >= 6 })
	for _, f := range sample.Some(belowSix) {
		t.Run(f.Name, func(t *testing.T) {
			eachDriver(t, func(t driver) {
				suite := f.Suite(2, 3, 4, 5)
				suite.SearchOnly = true
				log, failed := check(t, suite, 10_000)
				require.True(t, failed, log)
				require.Contains(t, log, "VIOLATED")
				cx := saved(t)
				assert.Equal(t, f.Violated[0], cx.Size)
				_, err := suite.Replay(t.Context(), cx)
				assert.NoError(t, err)
			})
		})
	}
}

func TestCorrectProtocolsPass(t *testing.T) {
	passes(t, protocols.DTCClaims(), 100, 2, 3, 4, 6, 9, 31)
	passes(t, protocols.CTCClaims(), 100, 2, 3, 4, 6, 9)
	passes(t, protocols.KStateClaims(), 100, 2, 3, 4, 6, 9)
	if sample.Tagged {
		passes(t, protocols.SSCTCClaims(), 100, 2, 3, 4, 6, 9)
		passes(t, protocols.LEClaims(), 50, 2, 3, 4, 5)
		passes(t, protocols.SSLEClaims(), 50, 2, 3, 4, 5, 9)
	}
}

// A library that could pick the coins would break these at once, by losing every
// toss: its simplest choices are all zeros.
func TestCoinsRaiseNoFalseAlarm(t *testing.T) {
	passes(t, protocols.CTCClaims(), 500, 2, 3)
}

func passes[S comparable](t *testing.T, claims []properties.Claim[S], cases int, sizes ...int) {
	suite := fuzz.Suite[S]{Protocol: claims[0].Protocol, Daemon: claims[0].Daemon, Sizes: sizes}
	for _, claim := range claims {
		suite.Properties = append(suite.Properties, claim.Property)
	}
	cases = sample.Size(cases/5, cases)
	t.Run(suite.Protocol.Name, func(t *testing.T) {
		eachDriver(t, func(t driver) {
			log, failed := check(t, suite, cases)
			assert.False(t, failed, log)
			assert.Contains(t, log, fmt.Sprint("OK, passed ", cases))
			assert.NoDirExists(t, "testdata")
		})
	})
}

func TestAFailureEndsInTheCounterexampleThatSuiteTestGives(t *testing.T) {
	endsAsTest(t, faults.DTC()[0].Suite(5, 6, 7, 8, 9))
	endsAsTest(t, faults.CTC()[0].Suite(2, 3, 4, 5, 7, 9))
}

func endsAsTest[S comparable](t *testing.T, suite fuzz.Suite[S]) {
	eachDriver(t, func(t driver) {
		testlog.Run("TestIt", suite.Test)
		want := saved(t)
		require.True(t, want.Minimal)
		require.NoError(t, os.Remove(want.File))

		log, _ := check(t, suite, 1000)
		got := saved(t)
		assert.Equal(t, []any{want.File, want.Size, want.Kind, want.Steps, true}, []any{got.File, got.Size, got.Kind, got.Steps, got.Minimal})
		assert.Contains(t, log, " among sizes")
		assert.Contains(t, log, "go test -run '^TestIt$'")
	})
}

func TestSavedCounterexamplesComeFirst(t *testing.T) {
	eachDriver(t, func(t driver) {
		suite := faults.CTC()[0].Suite(4, 5)
		testlog.Run("TestIt", suite.Test)
		file := saved(t).File

		t.Setenv("RINGCHECK_SIZES", "5")
		log, failed := check(t, suite, 10)
		assert.True(t, failed)
		assert.Contains(t, log, "VIOLATED")
		assert.NotContains(t, log, "["+t.library+"]", "the library must not have run")

		suite.Daemon = ring.Synchronous
		log, failed = check(t, suite, 10)
		assert.False(t, failed, log)
		assert.Contains(t, log, "no longer applies")

		require.NoError(t, os.WriteFile(file, []byte("{"), 0o644))
		log, failed = check(t, suite, 10)
		assert.True(t, failed)
		assert.Contains(t, log, filepath.Base(file))
	})
}

func TestTheEnvironmentSetsTheSizes(t *testing.T) {
	eachDriver(t, func(t driver) {
		t.Setenv("RINGCHECK_SIZES", "7")
		check(t, faults.DTC()[0].Suite(), 1000)
		assert.Equal(t, 7, saved(t).Size)

		t.Setenv("RINGCHECK_SIZES", "seven")
		log, failed := check(t, faults.DTC()[0].Suite(2, 3), 1000)
		assert.True(t, failed)
		assert.Contains(t, log, "RINGCHECK_SIZES")
	})
}

func TestAMalformedProtocolIsNamedAndNotShrunk(t *testing.T) {
	panics := protocols.DTC()
	panics.Actions[0].Do = func(ring.View[protocols.Token], ring.Coins) protocols.Token { panic("oops") }
	live := []properties.Property[protocols.Token]{properties.NoDeadlock[protocols.Token]()}
	for want, suite := range map[string]fuzz.Suite[protocols.Token]{
		`action "A" panics`: {Protocol: panics, Properties: live},
		"has no properties": {Protocol: protocols.DTC()},
	} {
		eachDriver(t, func(t driver) {
			log, failed := check(t, suite, 10)
			assert.True(t, failed)
			assert.Contains(t, log, want)
			assert.NotContains(t, log, "["+t.library+"]")
			assert.NoDirExists(t, "testdata")
		})
	}
}

func TestShrinkingCannotSlipToAnotherProperty(t *testing.T) {
	testlog.Isolate(t)
	notAt := func(n int) properties.Property[protocols.Token] {
		elsewhere := properties.All(fmt.Sprint("not-at-", n), func(v ring.View[protocols.Token]) bool { return v.N() != n })
		return properties.ConvergesWithin(elsewhere.Name(), elsewhere, func(int) int { return 1 })
	}
	suite := fuzz.Suite[protocols.Token]{Protocol: protocols.DTC(), Properties: []properties.Property[protocols.Token]{notAt(2), notAt(5)}}
	log, _ := testlog.Run("TestIt", func(tb testing.TB) {
		check := drive.Begin(tb, suite.Erased(), drive.Library{Library: cases.Library{Usual: 100}})
		defer check.End()
		ringOf := func(n int) cases.Case {
			return check.Generate(func(label string, _ int) int { return map[string]int{"size": n - 2}[label] })
		}
		assert.Equal(t, "within:all-not-at-5", check.Violated(ringOf(5)))
		assert.Empty(t, check.Violated(ringOf(2)))
	})
	assert.Contains(t, log, "ring of 5")
}

func TestSparingEndsTheEditsOnZeroAndReachesEveryKind(t *testing.T) {
	script := []int{1, 0, 7, 14, 0}
	var ranges []int
	choose := drive.Sparing(func(_ string, n int) int {
		ranges = append(ranges, n)
		return script[len(ranges)-1]
	})
	assert.Equal(t, []int{1, 15, 0}, []int{choose("edit", 16), choose("edit", 16), choose("edit", 16)})
	assert.Equal(t, []int{2, 15, 8, 15, 8}, ranges)
}
