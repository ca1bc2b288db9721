package drive_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

func liveDTC() fuzz.Suite[protocols.Token] {
	return fuzz.Suite[protocols.Token]{
		Protocol: protocols.DTC(), Sizes: []int{2, 3}, Properties: []properties.Property[protocols.Token]{properties.NoDeadlock[protocols.Token]()},
	}
}

func (t driver) check() func(testing.TB, fuzz.Suite[protocols.Token]) {
	if t.library == "rapid" {
		return ringrapid.Check
	}
	return ringgopter.Check
}

func reports(t driver) (all []fuzz.Report) {
	t.Helper()
	files, err := filepath.Glob("reports/*")
	require.NoError(t, err)
	for _, file := range files {
		report, err := fuzz.LoadReport(file)
		require.NoError(t, err)
		all = append(all, report)
	}
	return all
}

type withDeadline struct {
	testing.TB
	deadline time.Time
}

func (t withDeadline) Deadline() (time.Time, bool) { return t.deadline, true }

func TestACheckThatMeetsTheDeadlineSaysSoAndFails(t *testing.T) {
	eachDriver(t, func(t driver) {
		t.Setenv("RINGCHECK_REPORT", "reports")
		testlog.SetFlag(t.T, "rapid.checks", "100000000")
		suite := liveDTC()
		suite.Cases = 100_000_000
		log, failed := testlog.Run("TestIt", func(tb testing.TB) { t.check()(withDeadline{tb, time.Now().Add(200 * time.Millisecond)}, suite) })
		assert.True(t, failed)
		assert.Regexp(t, `stopped after [\d,]+ cases?, by an interrupt or ahead of go test's deadline`, log)
		assert.Contains(t, log, "INCONCLUSIVE dtc: no-deadlock")
		assert.NotContains(t, log, "OK, passed")
		assert.Equal(t, fuzz.Inconclusive, reports(t)[0].Verdict())
	})
}

func TestACheckRunsInsideABubble(t *testing.T) {
	eachDriver(t, func(t driver) {
		t.Setenv("RINGCHECK_REPORT", "reports")
		suite := liveDTC()
		suite.Cases = 10
		synctest.Test(t.T, func(inside *testing.T) { t.check()(inside, suite) })
		assert.Equal(t, fuzz.Passed, reports(t)[0].Verdict())
	})
}

func TestShardsShareTheCasesAndMerge(t *testing.T) {
	eachDriver(t, func(t driver) {
		t.Setenv("RINGCHECK_REPORT", "reports")
		check(t, liveDTC(), 20)
		whole := reports(t)[0].Results[0]
		require.Equal(t, []any{fuzz.Passed, 20, []int{2, 3}}, []any{whole.Verdict, whole.Cases, whole.SearchedSizes})
		require.Positive(t, whole.Moves)

		faulty := faults.DTC()[0].Suite(3, 4)
		faulty.Properties = append(faulty.Properties, liveDTC().Properties...)
		for _, suite := range []fuzz.Suite[protocols.Token]{liveDTC(), faulty} {
			testlog.MoveHome(t.T, t.TempDir())
			for shard := range 3 { // the later ones replay what the first saved
				t.Setenv("RINGCHECK_SHARD", fmt.Sprintf("%d/3", shard+1))
				check(t, suite, 20)
			}
			merged, err := fuzz.Merge(reports(t)...)
			require.NoError(t, err)
			if len(suite.Properties) == 1 {
				assert.Equal(t, whole, merged.Results[0])
			} else {
				assert.Equal(t, []any{fuzz.Violated, fuzz.Inconclusive}, []any{merged.Results[0].Verdict, merged.Results[1].Verdict})
			}
		}
	})
}

func TestAVariableThatCannotBeHonouredDrawsAWarning(t *testing.T) {
	eachDriver(t, func(t driver) {
		t.Setenv("RINGCHECK_TIME", "1s")
		t.Setenv("RINGCHECK_SEED", "1")
		log, failed := check(t, liveDTC(), 5)
		assert.False(t, failed)
		assert.Contains(t, log, "warning   "+t.library+" does not use RINGCHECK_TIME")
		if t.library == "rapid" {
			assert.Contains(t, log, "rapid does not use RINGCHECK_SEED")
		} else {
			assert.NotContains(t, log, "RINGCHECK_SEED")
		}
	})
}
