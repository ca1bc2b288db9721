package fuzz_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// allocated counts the bytes that work allocates, which unlike its time is steady.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestPastALimitTheRefusalCostsNothing(t *testing.T) {
	inEmptyFolder(t)
	require.NoError(t, os.Truncate(write(t, "large.json", ""), 256<<20+1))
	ctx := t.Context()
	for want, refuse := range map[string]func() error{
		"size 2147483647 is past the limit of 1000000": func() error { return second(levelling(3).Simulate(ctx, fuzz.Scenario[int]{Size: huge})) },
		"size 1000001 is past the limit":               func() error { return second(levelling(3).Worst(ctx, 1_000_001, level)) },
		"K must be a whole number in 1..1048576":       func() error { s := levelling(3); s.Daemon = ring.Bounded(huge); return second(s.Run(ctx)) },
		"large.json: too large: the limit is 256 MiB":  func() error { return second(fuzz.LoadTranscript("large.json")) },
		"too large: the limit is 256 MiB":              func() error { return second(fuzz.LoadReport("large.json")) },
		"more sizes than the limit of 10000": func() error {
			t.Setenv("RINGCHECK_SIZES", "2..1000000")
			return second(levelling(3).WithEnv())
		},
	} {
		assert.Less(t, allocated(func() { assert.ErrorContains(t, refuse(), want) }), 1e6, want)
	}
	assert.Less(t, allocated(func() {
		report, err := opaqueLevelling(3, 50, 60).Prove(ctx)
		require.NoError(t, err)
		assert.Equal(t, fuzz.Inconclusive, report.Verdict())
	}), 1e6)
}

func TestARunTooLongToKeepIsAnError(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	s := suiteOf(doing(1, idle), nil, properties.NoDeadlock[int]())
	s.Daemon = ring.Synchronous
	start := make([]int, 1000)
	assert.ErrorContains(t, second(s.Try(fuzz.Case[int]{Start: start, Steps: huge})), "more moves than the limit of 2097152")
	assert.ErrorContains(t, second(s.Simulate(t.Context(), fuzz.Scenario[int]{Start: start, Steps: huge, Record: true})), "only up to 2097152 moves")
}

// saveAndReplay takes a trace of so many steps from the search to a file and back.
func saveAndReplay(t *testing.T, steps int) {
	s := suiteOf(protocols.DTC(), []int{3}, properties.ConvergesWithin("ever", properties.Or[token](), func(int) int { return steps }))
	cx := refute(t, s)
	require.Equal(t, steps, cx.Steps)
	path := filepath.Join(t.TempDir(), "long.json")
	require.NoError(t, cx.Save(path))
	result, err := s.Replay(t.Context(), load(t, path))
	require.NoError(t, err)
	assert.Equal(t, steps, result.Counterexample.Steps)
	assert.Less(t, len(result.String()), 5000, "it is drawn on one screen")
}

func TestATraceOf100000StepsSavesLoadsAndReplays(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	const steps = 100_000
	usual, long := allocated(func() { saveAndReplay(t, steps/10) }), allocated(func() { saveAndReplay(t, steps) })
	assert.Less(t, long/usual, 14.0)
}

func TestSimulationGrowsNoFasterThanTheRing(t *testing.T) {
	for _, daemon := range []ring.Daemon{ring.Central, ring.Distributed, ring.Bounded(2)} {
		s := fairDTC()
		s.Daemon = daemon
		cost := func(n int) float64 {
			return allocated(func() {
				assert.Equal(t, 10, simulate(t, s, fuzz.Scenario[token]{Size: n, Steps: 10, Check: true}).Steps)
			})
		}
		assert.Less(t, cost(100_001)/cost(10_001), 14.0, daemon)
	}
}

func TestSearchCostsNoMoreOnALargerDomain(t *testing.T) {
	cost := func(most int) float64 {
		return allocated(func() {
			report, err := levelling(most, 10).Run(context.Background())
			require.NoError(t, err)
			assert.Equal(t, fuzz.Passed, report.Verdict())
		})
	}
	assert.Less(t, cost(huge)/cost(100_000), 2.0)
}
