package drive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

// K-state with too few values has one kind of cycle, which no shape of start spells in disguise.
func TestABurstFindsWhatTheCasesAloneMiss(t *testing.T) {
	suite := disguise.Suite(disguise.Random(1), faults.KState()[0].Suite(14))
	suite.SearchOnly = true
	runner, err := suite.Runner()
	require.NoError(t, err)
	cases := ringrapid.Cases(suite)
	for seed := range 30 {
		run, err := runner.Try(cases.Example(seed))
		require.NoError(t, err)
		require.Empty(t, run.Violated, "Try runs the case and no other")
	}
	eachDriver(t, func(t driver) {
		log, failed := check(t, suite, 100)
		require.True(t, failed, log)
		assert.NotContains(t, log, "flaky")
		_, err := suite.Replay(t.Context(), saved(t))
		assert.NoError(t, err)
	})
}

// BenchmarkPassing compares the drivers, at their defaults, with the search of Suite.Test.
func BenchmarkPassing(b *testing.B) {
	benchmarkPassing(b, protocols.DTCClaims())
	benchmarkPassing(b, protocols.CTCClaims())
	benchmarkPassing(b, protocols.SSLEClaims())
	benchmarkPassing(b, protocols.KStateClaims())
}

func benchmarkPassing[S comparable](b *testing.B, claims []properties.Claim[S]) {
	suite := fuzz.Suite[S]{Protocol: claims[0].Protocol, Daemon: claims[0].Daemon, Sizes: sizes.Range(2, 24), SearchOnly: true}
	for _, claim := range claims {
		suite.Properties = append(suite.Properties, claim.Property)
	}
	for name, check := range map[string]func(testing.TB, fuzz.Suite[S]){
		"test": func(t testing.TB, s fuzz.Suite[S]) { s.Test(t) }, "rapid": ringrapid.Check[S], "gopter": ringgopter.Check[S],
	} {
		b.Run(suite.Protocol.Name+"/"+name, func(b *testing.B) {
			for b.Loop() {
				check(b, suite)
			}
		})
	}
}
