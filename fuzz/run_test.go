package fuzz_test

import (
	"context"
	"encoding/json"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func asJSON(t testing.TB, value any) string {
	t.Helper()
	data, err := json.MarshalIndent(value, "", "  ")
	require.NoError(t, err)
	return string(data) + "\n"
}

func TestSmallSizesAreProvedAndTheRestSearched(t *testing.T) {
	assert.Equal(t, fuzz.Proved, run(t, fairDTC(2, 3, 4)).Verdict())

	s := opaqueDTC(41, 3, 40, 2, 3)
	s.Cases = 30
	report := run(t, s)
	assert.Empty(t, report.Warnings)
	for _, r := range report.Results {
		assert.Equal(t, fuzz.Passed, r.Verdict)
		assert.Equal(t, []int{2, 3}, r.ProvedSizes)
		assert.Equal(t, []int{40, 41}, r.SearchedSizes)
		assert.Equal(t, 60, r.Cases)
		assert.Positive(t, r.Configurations)
		assert.Greater(t, r.Fired["A"], r.Moves)
	}
}

func TestTheDefaultsAreSizes2To64AndAtLeastAHundredCases(t *testing.T) {
	sample.SkipUnlessWhole(t)
	s := levelling(huge)
	s.Cases, s.Properties = 0, s.Properties[1:]
	r := run(t, s).Results[0]
	assert.Equal(t, ring.Distributed, r.Daemon)
	assert.Len(t, r.SearchedSizes, 63)
	assert.Equal(t, 64, slices.Max(r.SearchedSizes))
	assert.GreaterOrEqual(t, r.Cases, 63*100)
}

func TestSearchOnlyProvesNothing(t *testing.T) {
	s := fairDTC(2, 3)
	s.SearchOnly = true
	report := run(t, s)
	assert.Equal(t, fuzz.Passed, report.Verdict())
	assert.Empty(t, report.Results[0].ProvedSizes)
}

func TestUnsupportedSizesAreLeftOut(t *testing.T) {
	s := unfairDTC(2, 3, 4, 5)
	s.Protocol.Supports = func(n int) bool { return n > 3 }
	cx := refute(t, s)
	assert.Equal(t, 4, cx.Size)
	assert.True(t, cx.Minimal)
}

func TestAViolationIsMinimalAmongTheSuitesSizes(t *testing.T) {
	inEmptyFolder(t)
	cx := refute(t, unfairDTC(5, 6, 7, 8, 9))
	assert.Equal(t, []any{fuzz.Trace, 5, 5, true}, []any{cx.Kind, cx.Size, cx.Steps, cx.Minimal})

	r := run(t, trappedCTC()).Results[0]
	cx = r.Counterexample
	assert.Equal(t, []any{fuzz.Trap, 4, 0, true}, []any{cx.Kind, cx.Size, cx.Steps, cx.Minimal})
	assert.Equal(t, []int{2, 3}, r.ProvedSizes)
	assert.Empty(t, filesIn(t, "."), "Run writes no file")
}

func TestMinimalIsFalseWhileASmallerSizeIsOpen(t *testing.T) {
	s := suiteOf(spread(huge), []int{3, 4}, properties.Closed(properties.Where("rare", func(c config) bool { return c.N() == 3 || c.State(0) < c.State(3) })))
	cx := refute(t, s)
	assert.Equal(t, 4, cx.Size)
	assert.False(t, cx.Minimal)
	assert.Contains(t, cx.Open, "3")
}

func TestOneViolationDoesNotHideTheOtherVerdicts(t *testing.T) {
	s := opaqueDTC(3, 40)
	s.Properties = append(s.Properties, fairness("n-2", 2))
	report := run(t, s)
	assert.Equal(t, fuzz.Violated, report.Verdict())
	assert.Equal(t, []fuzz.Verdict{fuzz.Passed, fuzz.Passed, fuzz.Violated}, verdicts(report))
}

func verdicts(report fuzz.Report) (all []fuzz.Verdict) {
	for _, r := range report.Results {
		all = append(all, r.Verdict)
	}
	return all
}

func TestTheGravestVerdictIsTheReports(t *testing.T) {
	var report fuzz.Report
	assert.Equal(t, fuzz.Inconclusive, report.Verdict())
	for _, v := range []fuzz.Verdict{fuzz.Proved, fuzz.Passed, fuzz.Inconclusive, fuzz.Violated} {
		report.Results = append(report.Results, fuzz.Result{Verdict: v}, fuzz.Result{Verdict: fuzz.Proved})
		assert.Equal(t, v, report.Verdict())
	}
}

// oneStep is empty: where every process but one equals its left neighbour, so does that one.
var oneStep = properties.Exactly(1, "step", func(v view) bool { return v.Left() != v.Self() })

func TestAPremiseThatIsEmptyAtEverySizeIsInconclusive(t *testing.T) {
	s := suiteOf(spread(1), []int{2, 3, 40}, properties.Closed(oneStep), properties.Attracts(oneStep, level))
	for _, r := range run(t, s).Results {
		assert.Equal(t, fuzz.Inconclusive, r.Verdict)
		assert.Contains(t, r.Reason, "no configuration satisfies its premise at any size")
		assert.Equal(t, []int{2, 3, 40}, r.VacuousSizes)
		assert.Contains(t, r.String(), "vacuous at N=2, 3, 40")
	}
	s.Sizes = []int{40}
	s.SearchOnly = true
	for _, r := range run(t, s).Results {
		assert.Equal(t, fuzz.Inconclusive, r.Verdict)
		assert.Contains(t, r.Reason, "no case tested the property at N=40")
	}
}

// unlucky is correct, but takes billions of tosses a process, and has no trap.
func unlucky(sizes ...int) fuzz.Suite[int] {
	p := doing(1, func(_ view, c ring.Coins) int {
		if c.Chance(1, huge) {
			return 0
		}
		return 1
	})
	p.Actions[0].Guard = is(1)
	return suiteOf(p, sizes, properties.Converges(properties.All("done", is(0))))
}

func TestARunThatStallsWithoutATrapIsInconclusiveNotViolated(t *testing.T) {
	skipIfShort(t)
	s := unlucky(2)
	assert.Equal(t, fuzz.Proved, run(t, s).Verdict())

	s.SearchOnly = true
	r := run(t, s).Results[0]
	assert.Equal(t, fuzz.Inconclusive, r.Verdict)
	assert.Contains(t, r.Reason, "at N=2 a run stalled even under a random strategy, and no trap was found: to find one, check small rings")
	assert.Positive(t, r.SlowRuns)

	tried, err := s.Try(fuzz.Case[int]{Start: []int{1, 1}})
	require.NoError(t, err)
	assert.Empty(t, tried.Violated, "a fuzzer must not hunt for unlucky coins")

	inEmptyFolder(t)
	test := asTest(s.Test)
	assert.True(t, test.failed)
	assert.Contains(t, test.log, "INCONCLUSIVE toy: converges:all-done")
}

func TestTheReportSaysWhatWasExercised(t *testing.T) {
	s := opaqueLevelling(3, 3, 40)
	s.Protocol.Actions = append(s.Protocol.Actions, ring.Action[int]{Name: "spare", Guard: is(-1), Do: idle})
	report := run(t, s)
	assert.Equal(t, []string{"spread: action spare never fired"}, report.Warnings)
	converges, closed := report.Results[0], report.Results[1]
	assert.Positive(t, converges.Moves)
	assert.GreaterOrEqual(t, converges.Fired["copy"], converges.Moves)
	assert.Contains(t, converges.Fired, "spare")
	assert.Zero(t, converges.PremiseHeld)
	assert.Positive(t, closed.PremiseHeld)
}

func TestProveNeverSearches(t *testing.T) {
	s := fairDTC(3, 5)
	s.SearchOnly = true
	report, err := s.Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Proved, report.Verdict())

	s = opaqueDTC(15)
	s.Memory = 1 << 15
	report, err = s.Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Inconclusive, report.Results[0].Verdict)
	assert.Regexp(t, `no proof at N=15 \(.*exhaustion needs .* limit of 32 KiB.*\): narrow the sizes`, report.Results[0].Reason)
	assert.Zero(t, report.Results[0].Cases)
	assert.NotContains(t, report.String(), "fired")
}

func TestProveGoesAsFarUpAsItCan(t *testing.T) {
	sample.SkipUnlessWhole(t)
	s := opaqueDTC(2, 13, 63, 64)
	report, err := s.Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int{2, 13}, report.Results[0].ProvedSizes, "N=13 fits, but is not cheap")
	assert.Regexp(t, `^stopped with no proof at N=63 \(.*exhaustion has 63 processes.*; N=64 failed too`, report.Results[0].Reason)

	report, err = trappedCTC().Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, report.Verdict())
	assert.True(t, report.Results[0].Counterexample.Minimal)
}

// mixedSuite has proofs, searches that pass, and a trap on a ring past exhaustion.
func mixedSuite() fuzz.Suite[protocols.Privilege] {
	one := opaque(protocols.CTCOnePrivilege())
	some := opaque(properties.AtLeast(1, "privilege", protocols.HasPrivilege))
	s := trappedCTC(3, 33, 35)
	s.Properties = append(s.Properties, properties.Closed(one), properties.Closed(some))
	s.Cases, s.Seed = 75, 7
	return s
}

func TestProgressIsHeardOneCallAtATime(t *testing.T) {
	var (
		stages []string
		inside atomic.Bool
	)
	s := mixedSuite()
	s.Progress = func(p fuzz.Progress) {
		assert.False(t, inside.Swap(true))
		defer inside.Store(false)
		runtime.Gosched()
		stages = append(stages, string(p.Stage))
	}
	run(t, s)
	assert.Equal(t, []string{"proving", "searching", "shrinking"}, slices.Compact(stages))
}

// cutShort cancels a suite's work once it has reported some stage so many times.
func cutShort[S comparable](t *testing.T, s *fuzz.Suite[S], stage fuzz.Stage, times int) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	s.Progress = func(p fuzz.Progress) {
		if p.Stage == stage {
			if times--; times == 0 {
				cancel()
			}
		}
	}
	return ctx
}

func TestARunThatIsCutShortNeverPasses(t *testing.T) {
	for name, check := range map[string]func(fuzz.Suite[token], context.Context) (fuzz.Report, error){
		"Run": fuzz.Suite[token].Run, "Prove": fuzz.Suite[token].Prove,
	} {
		for done := range 3 {
			s := fairDTC(2, 3, 4)
			s.Properties = s.Properties[:1]
			ctx := cutShort(t, &s, "proving", done+1)
			report, err := check(s, ctx)
			require.NoError(t, err, name)
			r := report.Results[0]
			assert.Equal(t, fuzz.Inconclusive, r.Verdict, name)
			assert.Equal(t, s.Sizes[:done], r.ProvedSizes, name)
			assert.Contains(t, r.Reason, "cut short", name)
		}
	}
	s := fairDTC(40)
	s.Cases = 1_000_000
	s.SearchOnly = true
	ctx := cutShort(t, &s, "searching", 6)
	report, err := s.Run(ctx)
	require.NoError(t, err)
	assert.Equal(t, []fuzz.Verdict{fuzz.Inconclusive, fuzz.Inconclusive}, verdicts(report))
	assert.GreaterOrEqual(t, report.Results[0].Cases, 100)
}

// A protocol may be in any of its callbacks when the context ends.
func TestCancellationAtAnyCallLeavesASoundReport(t *testing.T) {
	for limit := int64(1); ; limit += 1 + limit/3 {
		ctx, cancel := context.WithCancel(t.Context())
		var calls atomic.Int64
		s := trappedCTC(3, 5)
		s.Protocol.Actions[0].Guard = func(v ring.View[protocols.Privilege]) bool {
			if calls.Add(1) == limit {
				cancel()
			}
			return protocols.HasPrivilege(v)
		}
		report, err := s.Run(ctx)
		cancel()
		require.NoError(t, err, "at call %d", limit)
		require.Contains(t, []fuzz.Verdict{fuzz.Inconclusive, fuzz.Violated}, report.Verdict(), "at call %d", limit)
		if calls.Load() < limit {
			require.Equal(t, fuzz.Violated, report.Verdict())
			return
		}
	}
}

func TestTheBestCounterexampleSoFarOutlivesCancellation(t *testing.T) {
	for _, n := range []int{5, 33} {
		s := trappedCTC(n)
		ctx := cutShort(t, &s, "shrinking", 1)
		report, err := s.Run(ctx)
		require.NoError(t, err)
		require.Equal(t, fuzz.Violated, report.Verdict())
		cx := report.Results[0].Counterexample
		assert.False(t, cx.Minimal)
		assert.Equal(t, "shrinking was cut short", cx.Open)
		assert.NoError(t, second(trappedCTC().Replay(t.Context(), cx)))
	}
}

// pacedSuite takes a millisecond a predicate, of the time in a bubble.
func pacedSuite() fuzz.Suite[int] {
	s := suiteOf(spread(1), []int{3}, properties.Converges(properties.Where("slow", func(config) bool {
		time.Sleep(time.Millisecond)
		return true
	})))
	s.SearchOnly, s.Cases = true, 0
	return s
}

func TestATimeBudgetSearchesUntilItEnds(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		s, start := pacedSuite(), time.Now()
		s.Time = 20 * time.Second
		r := run(t, s).Results[0]
		assert.Equal(t, fuzz.Passed, r.Verdict)
		assert.Greater(t, r.Cases, 2000)
		assert.WithinDuration(t, start.Add(s.Time), time.Now(), time.Second)

		s.Time = time.Microsecond
		r = run(t, s).Results[0]
		assert.Equal(t, fuzz.Inconclusive, r.Verdict)
		assert.Contains(t, r.Reason, "raise the time, the cases or the effort")
	})
}

func TestATimeBudgetIsRefusedWhereTheClockStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := levelling(3, 40)
		s.SearchOnly = true
		s.Cases = 0
		s.Time = time.Second
		assert.ErrorContains(t, second(s.Run(t.Context())), "the clock stands still")
	})
}

// A bubble fails if a goroutine in it still waits at its end, and a callback that
// ran later would be counted.
func TestNoGoroutineOutlivesRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		s := levelling(huge, 3, 9)
		guard(func(v view) bool { calls.Add(1); return v.Left() > v.Self() })(&s)
		violated, malformed, cancelled := s, s, s
		violated.Properties = []property{properties.NoDeadlock[int]()}
		malformed.Properties = append(s.Properties, properties.Closed(properties.Where("p", func(config) bool { panic("boom") })))
		ctx := cutShort(t, &cancelled, "searching", 1)
		for _, s := range []fuzz.Suite[int]{s, violated, malformed, cancelled} {
			_, _ = s.Run(ctx)
			made := calls.Swap(0)
			time.Sleep(time.Minute)
			assert.Positive(t, made)
			assert.Zero(t, calls.Load())
		}
	})
}
