package fuzz_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// stored returns a report as another machine would read it.
func stored(t testing.TB, report fuzz.Report) (read fuzz.Report) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(asJSON(t, report)), &read))
	return read
}

func shardsOf[S comparable](t *testing.T, s fuzz.Suite[S], count int) (reports []fuzz.Report) {
	t.Helper()
	for i := range count {
		s.Shard = fuzz.Shard{Index: i + 1, Count: count}
		reports = append(reports, stored(t, run(t, s)))
	}
	return reports
}

func checkMerge[S comparable](t *testing.T, s fuzz.Suite[S], count int, want ...fuzz.Verdict) {
	t.Helper()
	whole, shards := run(t, s), shardsOf(t, s, count)
	require.Equal(t, want, verdicts(whole))
	slices.Reverse(shards)
	merged, err := fuzz.Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, whole.Warnings, merged.Warnings)
	for i, r := range whole.Results {
		m := merged.Results[i]
		if r.Verdict == fuzz.Proved || r.Verdict == fuzz.Passed {
			assert.Equal(t, asJSON(t, r), asJSON(t, m))
			continue
		}
		// Other shards ran on past the end of the whole run, so only the tallies differ.
		assert.Equal(t, []any{r.Verdict, r.Reason, r.ProvedSizes}, []any{m.Verdict, m.Reason, m.ProvedSizes})
		assert.Equal(t, r.Counterexample.String(), m.Counterexample.String())
	}
}

func TestMergedShardsEqualTheWholeRun(t *testing.T) {
	skipIfShort(t)
	checkMerge(t, fairDTC(2, 3), 1, fuzz.Proved, fuzz.Proved)
	checkMerge(t, unfairDTC(3, 40), 2, fuzz.Violated)
	if !sample.Whole() {
		return
	}
	mixed := mixedSuite()
	checkMerge(t, mixed, 3, fuzz.Violated, fuzz.Passed, fuzz.Passed)
	mixed.SearchOnly = true
	checkMerge(t, mixed, 3, fuzz.Violated, fuzz.Passed, fuzz.Passed)

	idleAction := opaqueLevelling(3, 2, 40, 41)
	idleAction.Protocol.Actions = append(idleAction.Protocol.Actions, ring.Action[int]{Name: "spare", Guard: is(-1), Do: idle})
	checkMerge(t, idleAction, 5, fuzz.Passed, fuzz.Passed)

	unmet := suiteOf(spread(1), []int{40, 41}, properties.Closed(oneStep))
	unmet.SearchOnly = true
	checkMerge(t, unmet, 2, fuzz.Inconclusive)

	stalling := unlucky(2, 3)
	stalling.SearchOnly = true
	checkMerge(t, stalling, 2, fuzz.Inconclusive)
}

// The fault is rare enough to fall in different shards for different seeds, and too
// far from the simplest start for shrinking to make the counterexamples alike.
func TestTheLowestNumberedViolationWinsAMerge(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	s := suiteOf(doing(huge, idle), []int{2}, properties.Preserves("common", properties.And[int](), func(before, _ config) bool { return before.State(0)%61 != 37 }))
	s.Cases = 1000
	for s.Seed = range 6 {
		checkMerge(t, s, 3, fuzz.Violated)
	}
}

func TestShardsThatDoNotFitAreAnError(t *testing.T) {
	s := levelling(3, 2, 40)
	shards := shardsOf(t, s, 3)
	other := func(change func(*fuzz.Suite[int])) []fuzz.Report {
		s := levelling(3, 2, 40)
		s.Shard = fuzz.Shard{Index: 3, Count: 3}
		change(&s)
		return []fuzz.Report{shards[0], shards[1], run(t, s)}
	}
	for want, reports := range map[string][]fuzz.Report{
		"there is no result to merge":  nil,
		"shard 1/3 is missing":         shards[1:],
		"shard 2/3 is missing":         {shards[0], shards[2]},
		"shard 3/3 is missing":         shards[:2],
		"shard 2/3 is there twice":     {shards[0], shards[1], shards[1], shards[2]},
		"shard 3/3 is there twice":     {shards[0], shards[1], shards[2], shards[2]},
		"report 3 is not from a shard": other(func(s *fuzz.Suite[int]) { s.Shard = fuzz.Shard{} }),

		"closed:all-level under the distributed daemon: shard 3/3 is missing": other(only(s.Properties[0])),
		"distributed daemon: shard 3/3 is missing":                            other(func(s *fuzz.Suite[int]) { s.Daemon = ring.Central }),

		`and 3/4 .* are from different runs`:   other(func(s *fuzz.Suite[int]) { s.Shard.Count = 4 }),
		`seed 0.*seed 1.* different runs`:      other(func(s *fuzz.Suite[int]) { s.Seed = 1 }),
		`cases 25.*cases 26.* different runs`:  other(func(s *fuzz.Suite[int]) { s.Cases = 26 }),
		`sizes 2, 41.* different runs`:         other(func(s *fuzz.Suite[int]) { s.Sizes = []int{2, 41} }),
		`behaviour \w+\) are from different r`: other(statement(func(v view, _ ring.Coins) int { return v.Self() + 1 })),
	} {
		_, err := fuzz.Merge(reports...)
		require.Error(t, err, want)
		assert.Regexp(t, want, err.Error())
	}
}

func TestAShardThatWasCutShortSpoilsTheMerge(t *testing.T) {
	s := levelling(3, 40)
	s.SearchOnly = true
	s.Cases = 200
	s.SearchOnly = true
	shards := shardsOf(t, s, 2)
	s.Shard = fuzz.Shard{Index: 2, Count: 2}
	ctx := cutShort(t, &s, "searching", 1)
	cut, err := s.Run(ctx)
	require.NoError(t, err)
	var edited fuzz.Report
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(asJSON(t, cut), `"cut_short": true`, `"cut_short": false`)), &edited))
	early, err := s.Run(ctx)
	require.NoError(t, err)
	require.Contains(t, asJSON(t, early), "behaviour unknown")
	for i, report := range []fuzz.Report{edited, stored(t, cut), stored(t, early)} {
		merged, err := fuzz.Merge(shards[0], report)
		require.NoError(t, err)
		assert.Equal(t, []fuzz.Verdict{fuzz.Inconclusive, fuzz.Inconclusive}, verdicts(merged))
		if i > 0 {
			assert.Contains(t, merged.Results[0].Reason, "shard 2/2 was interrupted, so run it again")
		}
	}

	s.Seed++
	other, err := s.Run(ctx)
	require.NoError(t, err)
	assert.ErrorContains(t, second(fuzz.Merge(shards[0], other)), "different runs")
}

func TestShardedTestsLeaveReportsThatMerge(t *testing.T) {
	inEmptyFolder(t)
	t.Setenv("RINGCHECK_REPORT", "reports")
	require.NoError(t, refute(t, unfairDTC(3)).Save("testdata/ringcheck/TestSaved/a.json"))
	require.NoError(t, refute(t, unfairDTC(4)).Save("testdata/ringcheck/TestSaved/b.json"))
	for i := range 2 {
		t.Setenv("RINGCHECK_SHARD", fmt.Sprintf("%d/2", i+1))
		assert.Contains(t, (&fakeTest{name: "TestFair"}).run(opaqueDTC(40).Test).log, "only: merge the reports for the whole verdict")
		(&fakeTest{name: "TestFairToo"}).run(fairDTC(3).Test)
		(&fakeTest{name: "TestSaved"}).run(unfairDTC().Test)
	}
	require.Len(t, filesIn(t, "reports"), 6)
	merged := mergeFolder(t, "reports")
	require.Equal(t, []fuzz.Verdict{fuzz.Passed, fuzz.Passed, fuzz.Proved, fuzz.Proved, fuzz.Violated}, verdicts(merged))
	assert.Empty(t, merged.Results[4].Counterexample.File)
	require.NoError(t, merged.SaveCounterexamples("out"))
	assert.Equal(t, 3, load(t, merged.Results[4].Counterexample.File).Steps)
}

func TestAReportThatCannotBeSavedFailsTheTest(t *testing.T) {
	inEmptyFolder(t)
	t.Setenv("RINGCHECK_REPORT", write(t, "file", ""))
	test := asTest(fairDTC(2).Test)
	assert.True(t, test.failed)
	assert.Contains(t, test.log, "ringcheck: saving file")
}

func mergeFolder(t *testing.T, dir string) fuzz.Report {
	t.Helper()
	var reports []fuzz.Report
	for _, name := range filesIn(t, dir) {
		report, err := fuzz.LoadReport(filepath.Join(dir, name))
		require.NoError(t, err)
		reports = append(reports, report)
	}
	merged, err := fuzz.Merge(reports...)
	require.NoError(t, err)
	return merged
}

func TestEverySuiteOfATestKeepsItsOwnReport(t *testing.T) {
	inEmptyFolder(t)
	t.Setenv("RINGCHECK_REPORT", "reports")
	t.Setenv("RINGCHECK_SHARD", "1/1")
	bounded := trappedCTC(4)
	bounded.Daemon = ring.Bounded(1)
	for range 2 {
		test := asTest(func(t testing.TB) { trappedCTC(4).Test(t); bounded.Test(t) })
		assert.Contains(t, test.log, "proved    ctc: converges:one-privilege under the bounded:1 daemon")
		assert.Equal(t, []fuzz.Verdict{fuzz.Violated, fuzz.Proved}, verdicts(mergeFolder(t, "reports")))
	}
	assert.Contains(t, read(t, filepath.Join("reports", filesIn(t, "reports")[0])), `/ringcheck/fuzz.TestUser, suite 1"`)
	for _, name := range []string{"TestUser/n+1", "TestUser/n-1"} {
		(&fakeTest{name: name}).run(bounded.Test)
	}
	assert.Len(t, mergeFolder(t, "reports").Results, 4)
}

func TestAShardThatReplaysAnothersFindStillMerges(t *testing.T) {
	inEmptyFolder(t)
	t.Setenv("RINGCHECK_REPORT", "reports")
	s := opaqueDTC(3, 40)
	s.Properties = slices.Insert(s.Properties, 1, fairness("n-2", 2))
	for i, verb := range []string{"saved    ", "replayed "} {
		t.Setenv("RINGCHECK_SHARD", fmt.Sprintf("%d/2", i+1))
		assert.Contains(t, asTest(s.Test).log, verb+" "+saved)
	}
	assert.Equal(t, []fuzz.Verdict{fuzz.Passed, fuzz.Violated, fuzz.Passed}, verdicts(mergeFolder(t, "reports")))
}

func TestShardsOfVersionsThatDifferAtOneSizeDoNotMerge(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	version := func(changed string) fuzz.Suite[int] {
		at := func(part string, n int) int {
			if part == changed && n == 20 {
				return 1
			}
			return 0
		}
		p := doing(0, func(v view, _ ring.Coins) int { return at("statement", v.N()) })
		p.Max = func(n int) int { return 1 + at("domain", n) }
		low := properties.All("low", func(v view) bool { return v.Self() <= at("predicate", v.N()) })
		s := suiteOf(p, []int{2, 3, 20, 23}, properties.ConvergesWithin("soon", low, func(n int) int { return 1 + at("bound", n) }))
		s.Daemon = ring.Synchronous
		return s
	}
	first := shardsOf(t, version(""), 2)[0]
	for _, changed := range []string{"statement", "domain", "predicate", "bound"} {
		assert.ErrorContains(t, second(fuzz.Merge(first, shardsOf(t, version(changed), 2)[1])), "different runs", changed)
	}
}
