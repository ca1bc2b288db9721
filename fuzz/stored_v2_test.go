package fuzz_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// The release that brought format version 2 wrote the files in testdata/v2. Like those
// in testdata/v1, nothing rewrites them.
func v2(name string) string { return filepath.Join(testdata, "v2", name) }

// K-state takes up to 13 steps on a ring of 4.
func twelve(int) int { return 12 }

func kStateAt4(p property) fuzz.Suite[int] { return suiteOf(protocols.KState(), []int{4}, p) }

func kStateIn(unit ring.Unit, bound int) fuzz.Suite[int] {
	return kStateAt4(properties.ConvergesIn("short", protocols.KStateOnePrivilege(), unit, func(int) int { return bound }))
}

// storedV2 is a stored counterexample, the suite that it refutes, and what it holds.
type storedV2 struct {
	suite        fuzz.Suite[int]
	property     string
	kind         fuzz.Kind
	steps, nodes int
}

func counterexamplesV2() map[string]storedV2 {
	leaving := anchored(ring.FairCentral, 2, 3)
	leaving.Assume = properties.AtLeast(1, "lowest", is(-2))
	unfair := anchored(ring.FairCentral, 2)
	unfair.Protocol.Actions[0].Fair = false
	within := kStateAt4(properties.ConvergesWithin("short", protocols.KStateOnePrivilege(), twelve))
	return map[string]storedV2{
		"trap-overlap.json":      {anchored(ring.Central, 2, 3), "converges:all-risen", fuzz.Trap, 0, 1},
		"trap-fair-central.json": {unfair, "converges:all-risen", fuzz.Trap, 0, 1},
		"trace-assumption.json":  {leaving, "closed:at-least-one-lowest", fuzz.Trace, 1, 0},
		"within.json":            {within, "within:short", fuzz.Trace, 12, 0},
		"in-steps.json":          {kStateIn(ring.Steps, 12), "within:short-steps", fuzz.Trace, 13, 0},
		"in-moves.json":          {kStateIn(ring.Moves, 16), "within:short-moves", fuzz.Trace, 5, 0},
		"in-rounds.json":         {kStateIn(ring.Rounds, 4), "within:short-rounds", fuzz.Trace, 5, 0},
	}
}

// A file that went stale would pass, and so switch off a user's regression test.
func TestStoredCounterexamplesOfVersion2StillFailTheirSuites(t *testing.T) {
	for name, want := range counterexamplesV2() {
		t.Run(name, func(t *testing.T) {
			cx := load(t, v2(name))
			assert.Equal(t, []any{want.property, want.kind, want.steps, want.nodes}, []any{cx.Property, cx.Kind, cx.Steps, cx.Nodes})
			certificate(t, want.suite, v2(name))

			inEmptyFolder(t)
			write(t, saved+name, read(t, v2(name)))
			user := asTest(want.suite.Test)
			assert.True(t, user.failed)
			assert.Contains(t, user.log, "replayed  "+saved+name)
		})
	}
}

// shardedV2 has a violation, a proof, and a property that is partly searched.
func shardedV2() fuzz.Suite[int] {
	s := anchored(ring.Central, 2, 3, 30)
	s.Seed = 1<<53 + 1
	s.Properties = append(s.Properties, properties.Closed(opaque(risen)))
	return s
}

func TestStoredReportsOfVersion2KeepTheirMeaning(t *testing.T) {
	whole := loadReport(t, v2("report.json"))
	merged, err := fuzz.Merge(loadReport(t, v2("shard-1.json")), loadReport(t, v2("shard-2.json")))
	require.NoError(t, err)
	for _, report := range []fuzz.Report{whole, merged} {
		require.Equal(t, []fuzz.Verdict{fuzz.Proved, fuzz.Violated, fuzz.Passed}, verdicts(report))
		assert.Equal(t, map[string][]int{"exhaustion": {2, 3}, "walk": {30}}, report.Results[0].ProvedBy)
		searched := report.Results[2]
		assert.Equal(t, []any{shardedV2().Seed, []int{2, 3}, []int{30}, 25}, []any{searched.Seed, searched.ProvedSizes, searched.SearchedSizes, searched.Cases})
	}
	assert.NoError(t, second(shardedV2().Replay(t.Context(), merged.Results[1].Counterexample)))
}
