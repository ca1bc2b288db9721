package drive_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// tossing has every process toss a coin in every step, so that none ever holds a 2.
func tossing(p properties.Property[int], sizes ...int) fuzz.Suite[int] {
	toss := ring.Action[int]{
		Name:  "toss",
		Guard: func(ring.View[int]) bool { return true },
		Do:    func(_ ring.View[int], c ring.Coins) int { return c.IntN(2) },
	}
	return fuzz.Suite[int]{
		Protocol: ring.Protocol[int]{Name: "tossing", Max: func(int) int { return 2 }, Actions: []ring.Action[int]{toss}},
		Daemon:   ring.Synchronous, Sizes: sizes, Properties: []properties.Property[int]{p},
	}
}

func holding(value int) properties.Predicate[int] {
	return properties.All(fmt.Sprint(value), func(v ring.View[int]) bool { return v.Self() == value })
}

// firstFuzzFailure returns what Go's fuzzer would be told of its first inputs.
func firstFuzzFailure(t *testing.T, suite fuzz.Suite[int]) string {
	t.Helper()
	s, err := suite.Erased().Open(engine.TableViews)
	require.NoError(t, err)
	var sources []search.Chooser
	for _, input := range drive.SeedInputs() {
		sources = append(sources, drive.ChooseFrom(input))
	}
	unfounded, err := cases.Unfounded(t.Context(), s, sources)
	require.NoError(t, err)
	if len(unfounded) > 0 {
		return unfounded[0].String()
	}
	target := drive.NewTarget(s, "TestIt", false)
	for _, input := range drive.SeedInputs() {
		if failure := target.Run(t.Context(), input); failure != "" {
			return failure
		}
	}
	return ""
}

func TestEveryDriverRefusesToPassWithoutGrounds(t *testing.T) {
	// The trap has 2²⁰ nodes, which is too many to list.
	stalling := tossing(properties.Converges(holding(2)), 20)
	stalling.SearchOnly = true
	for why, suite := range map[string]fuzz.Suite[int]{
		"a run stalled even under a random strategy":         stalling,
		"no configuration satisfies its premise at any size": tossing(properties.Closed(holding(3)), 3, 4),
		"too large for the search to follow":                 searchOnly(tossing(properties.Converges(properties.Not(holding(2))), 5001)),
	} {
		t.Run(why, func(t *testing.T) {
			if suite.SearchOnly {
				sample.SkipUnlessWhole(t)
			}
			testlog.Isolate(t)
			logs := map[string]string{"fuzzer": firstFuzzFailure(t, suite)}
			logs["test"], _ = testlog.Run("TestIt", suite.Test)
			for _, library := range []string{"rapid", "gopter"} {
				var failed bool
				logs[library], failed = check(driver{t, library}, suite, 3)
				assert.True(t, failed, library)
			}
			for name, log := range logs {
				assert.Contains(t, log, "INCONCLUSIVE tossing", name)
				assert.Contains(t, log, why, name)
			}
		})
	}
}

func searchOnly(suite fuzz.Suite[int]) fuzz.Suite[int] {
	suite.SearchOnly = true
	suite.Cases = 1
	return suite
}

func TestAStallOnALargeRingLeadsToTheTrapOnASmallOne(t *testing.T) {
	sample.SkipUnlessWhole(t)
	testlog.Isolate(t)
	log, failed := testlog.Run("TestIt", func(tb testing.TB) {
		suite := tossing(properties.Converges(holding(2)), 2, 20)
		d := drive.Begin(tb, suite.Erased(), drive.Library{Library: cases.Library{Usual: 100}})
		defer d.End()
		onTheLargeRing := d.Generate(func(label string, _ int) int { return map[string]int{"size": 1}[label] })
		assert.Empty(t, d.Violated(onTheLargeRing))
	})
	assert.True(t, failed)
	assert.Contains(t, log, "VIOLATED")
	assert.Contains(t, log, "ring of 2,")
}

func TestASizeThatALibraryNeverDrawsIsTriedAllTheSame(t *testing.T) {
	eachDriver(t, func(t driver) {
		notAtSeven := properties.All("not-at-7", func(v ring.View[int]) bool { return v.N() != 7 })
		log, failed := check(t, tossing(properties.Always(properties.And[int](), notAtSeven), sizes.Range(2, 9)...), 1)
		assert.True(t, failed, log)
		assert.Equal(t, 7, saved(t).Size)
	})
}

func TestRapidsShardsMergeOnlyIfTheyDrewTheSameCases(t *testing.T) {
	testlog.Isolate(t)
	suite := tossing(properties.Stabilizes(properties.Not(holding(2))), 3)
	shard := func(index int, seed, checks string) fuzz.Report {
		dir := t.TempDir()
		t.Setenv("RINGCHECK_REPORT", dir)
		testlog.SetFlag(t, "rapid.seed", seed)
		testlog.SetFlag(t, "rapid.checks", checks)
		suite.Shard = fuzz.Shard{Index: index, Count: 2}
		log, failed := testlog.Run("TestIt", func(t testing.TB) { ringrapid.Check(t, suite) })
		require.False(t, failed, log)
		files, err := filepath.Glob(filepath.Join(dir, "*"))
		require.NoError(t, err)
		report, err := fuzz.LoadReport(files[0])
		require.NoError(t, err)
		return report
	}
	first := shard(1, "7", "10")
	merged, err := fuzz.Merge(first, shard(2, "7", "10"))
	require.NoError(t, err)
	assert.EqualValues(t, 7, merged.Results[0].Seed)
	for want, shards := range map[string][]fuzz.Report{
		"seed 8":                  {first, shard(2, "8", "10")},
		"are from different runs": {first, shard(2, "7", "20")},
		"the same -rapid.seed":    {shard(1, "0", "10"), shard(2, "0", "10")},
	} {
		_, err := fuzz.Merge(shards...)
		assert.ErrorContains(t, err, want)
	}
}
