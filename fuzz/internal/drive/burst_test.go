package drive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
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
