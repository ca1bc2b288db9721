package fuzz_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func TestWorstComesNearTheTrueFigureInDisguise(t *testing.T) {
	sample.SkipUnlessWhole(t)
	const n = 12
	for seed := range uint64(2) {
		d := disguise.Disguise{Mirror: seed == 0, Turn: true, Shuffle: true, Seed: seed}
		s := fuzz.Suite[int]{Protocol: protocols.KState(), Seed: seed, Cases: 25, SearchOnly: true}
		to := disguise.Predicate(d, s.Protocol, protocols.KStateOnePrivilege())
		for unit, truth := range map[ring.Unit]float64{ring.Steps: 3*n*(n-1)/2 - n - 1, ring.Rounds: 2*n - 3} {
			worst, err := disguise.Suite(d, s).WorstIn(t.Context(), unit, n, to)
			require.NoError(t, err)
			assert.LessOrEqual(t, worst.Expected, truth, unit)
			assert.GreaterOrEqual(t, worst.Expected, 0.95*truth, unit)
		}
	}
}

func searchedColouring(sizes ...int) fuzz.Suite[int] {
	return fuzz.Suite[int]{
		Protocol: protocols.Colouring(), Daemon: ring.Central, Sizes: sizes, Cases: 2, SearchOnly: true,
		Properties: []properties.Property[int]{properties.Converges(protocols.ColouringLegitimate())},
	}
}

func TestARingTooLargeForTrapsIsInconclusive(t *testing.T) {
	sample.SkipUnlessWhole(t)
	s := searchedColouring(8, 2000, 2001)
	whole, err := s.Run(t.Context())
	require.NoError(t, err)
	require.Equal(t, fuzz.Inconclusive, whole.Results[0].Verdict)
	assert.Contains(t, whole.Results[0].Reason, "at N=2000, 2001 a trap would be too large for the search to follow")

	var shards []fuzz.Report
	for index := 1; index <= 3; index++ {
		s.Shard = fuzz.Shard{Index: index, Count: 3}
		report, err := s.Run(t.Context())
		require.NoError(t, err)
		shards = append(shards, report)
	}
	merged, err := fuzz.Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, whole.Results[0].Reason, merged.Results[0].Reason)
}

func TestALegitimateStartIsNoTestOfConvergence(t *testing.T) {
	for seed := range uint64(30) {
		s := searchedColouring(9)
		s.Cases = 1
		s.Seed = seed
		report, err := s.Run(t.Context())
		require.NoError(t, err)
		r := report.Results[0]
		assert.Equal(t, fmt.Sprint(fuzz.Passed, 1, true), fmt.Sprint(r.Verdict, r.Cases, r.Moves > 0), "seed %d", seed)
	}
}
