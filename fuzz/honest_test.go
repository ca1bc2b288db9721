package fuzz_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func TestTheRightNeighbourCannotBeReadUnnoticed(t *testing.T) {
	assert.False(t, reflect.TypeFor[view]().Comparable())
	p := doing(19, func(view, ring.Coins) int { return 0 })
	p.Actions[0].Guard = func(v view) bool { return strings.Contains(v.String(), "left=3, self=9, right=16") }
	report, err := suiteOf(p, []int{3}, properties.Closed(properties.All("set", func(v view) bool { return v.Self() > 0 }))).Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, report.Verdict())

	never := doing(19, idle)
	never.Actions[0].Guard = is(-1)
	assert.Equal(t, 1, diff(t, never, p, 3).Count)
}

const tooLong = "past the limit of 2097152 moves: lower the bound, or narrow the sizes"

// late breaks its bound, but only after so many steps of every process.
func late(steps int, sizes ...int) fuzz.Suite[int] {
	s := suiteOf(doing(1, idle), sizes, properties.ConvergesWithin("late", properties.All("done", is(0)), func(int) int { return steps }))
	s.Daemon = ring.Synchronous
	return s
}

func TestAViolationTooLongToKeepIsInconclusive(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	proof, err := late(3_000_000, 2).Prove(t.Context())
	require.NoError(t, err)
	reports := []fuzz.Report{proof}
	for _, s := range []fuzz.Suite[int]{late(huge, 2), late(600, 4000)} {
		merged, err := fuzz.Merge(shardsOf(t, s, 2)...)
		require.NoError(t, err)
		reports = append(reports, run(t, s), merged)
	}
	for i, report := range reports {
		assert.Equal(t, fuzz.Inconclusive, report.Verdict(), i)
		assert.Regexp(t, tooLong+"|the property is false: .* too large to list", report.Results[0].Reason, i)
	}
	assert.ErrorContains(t, second(late(huge, 2).Mutate(t.Context())), "within:late is inconclusive")

	sim := simulate(t, late(600), fuzz.Scenario[int]{Size: 4000, Steps: 1200, Check: true})
	assert.Nil(t, sim.Violation)
	require.NotNil(t, sim.Inconclusive)
	assert.Contains(t, sim.Inconclusive.Reason, tooLong)
}

func TestOneSizeIsMinimalOnlyIfTheSuiteHasNoSmaller(t *testing.T) {
	for minimal, sizes := range map[bool][]int{true: {5, 6}, false: {3, 5, 6}} {
		w, err := trappedCTC(sizes...).Worst(t.Context(), 5, protocols.CTCOnePrivilege())
		require.NoError(t, err)
		s := suiteOf(protocols.DTC(), sizes, fairness("n-5", 5))
		sim := simulate(t, s, fuzz.Scenario[token]{Size: 5, Steps: 1000, Check: true})
		require.NotNil(t, sim.Violation)
		for _, cx := range []*fuzz.Transcript{w.Trap, sim.Violation.Counterexample} {
			assert.Equal(t, []any{5, minimal, sizes[:len(sizes)-1]}, []any{cx.Size, cx.Minimal, cx.Sizes})
			label := map[fuzz.Kind]string{fuzz.Trace: "minimal at this size", fuzz.Trap: "the only ring size checked"}[cx.Kind]
			assert.Equal(t, minimal, strings.Contains(cx.String(), label))
		}
	}
}

func TestAnEstimateOwnsUpToRunsThatNeverArrived(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	s := unlucky()
	s.SearchOnly, s.Daemon = true, ring.Synchronous
	w, err := s.Worst(t.Context(), 2, properties.All("done", is(0)))
	require.NoError(t, err)
	assert.Equal(t, []any{true, w.Runs}, []any{w.Stalled, w.CutRuns})
	assert.Regexp(t, `(?s)400 of them had not arrived.*INCONCLUSIVE: a run stalled`, w.String())
	assert.NotContains(t, w.String(), "± 0.0")
	assert.Regexp(t, `"cut_runs": 400,\s+"stalled": true`, asJSON(t, w))
}

func TestRunningOutOfTimeIsNotBlamedOnAPremise(t *testing.T) {
	s := levelling(3, 40)
	s.SearchOnly = true
	s.Time = time.Nanosecond
	for _, r := range run(t, s).Results {
		assert.Equal(t, "no case tested the property at N=40: raise the time, the cases or the effort, or narrow the sizes", r.Reason)
	}
}

func TestAPassSaysWhyItIsNoProof(t *testing.T) {
	s := opaqueLevelling(3, 2, 40, 50)
	s.Cases = 5
	r := run(t, s).Results[0]
	assert.Regexp(t, "^at N=40, .*exhaustion has 40 processes", r.WhyNotProved)
	assert.Contains(t, r.String(), "- not proved: at N=40")
}
