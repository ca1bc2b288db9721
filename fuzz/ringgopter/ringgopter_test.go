package ringgopter_test

import (
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
	"github.com/ringcheck/ringcheck/protocols"
)

type token = protocols.Token

func forAll(suite fuzz.Suite[token], cases int, holds func(fuzz.Case[token]) bool) *gopter.TestResult {
	params := gopter.DefaultTestParametersWithSeed(1)
	params.MinSuccessfulTests = cases
	return prop.ForAll(holds, ringgopter.Cases(suite)).Check(params)
}

func TestTheSeedDecidesTheCasesNotTheClock(t *testing.T) {
	testlog.Isolate(t)
	logOf := func(seed uint64) string {
		suite := faults.DTC()[0].Suite(3, 4, 5, 6)
		suite.Seed = seed
		log, _ := testlog.Run("TestIt", func(t testing.TB) { ringgopter.Check(t, suite) })
		require.Regexp(t, `falsified after \d+ cases, by a ring of .*\nshrunk \d+ times, to a ring of`, log)
		require.NoError(t, os.RemoveAll("testdata"))
		return log
	}
	first, other := logOf(0), logOf(7)
	assert.Equal(t, first, logOf(0))
	assert.NotEqual(t, first, other)
	assert.NotEqual(t, other, logOf(7+math.MaxInt32), "gopter's own source takes these for one seed")

	t.Setenv("RINGCHECK_SEED", "7")
	assert.Equal(t, other[:80], logOf(0)[:80])
}

func TestCasesReachEverySizeDiscardNothingAndPrintShort(t *testing.T) {
	seen := map[int]bool{}
	result := forAll(faults.DTC()[0].Suite(), 1000, func(c fuzz.Case[token]) bool {
		seen[len(c.Start)] = true
		return len(fmt.Sprintf("%+v", c)) < 80
	})
	assert.Equal(t, []any{gopter.TestPassed, 1000, 0}, []any{result.Status, result.Succeeded, result.Discarded})
	assert.Len(t, seen, 63)
}

func TestShrinkingReachesTheRingSizeThroughLegalCases(t *testing.T) {
	suite := faults.DTC()[0].Suite(2, 3, 7, 12, 60)
	runner, err := suite.Runner()
	require.NoError(t, err)
	failing := false
	result := forAll(suite, 100, func(c fuzz.Case[token]) bool {
		_, err := runner.Try(c)
		assert.NoError(t, err)
		assert.Contains(t, suite.Sizes, len(c.Start))
		failing = failing || len(c.Start) == 60 && len(c.Picks) > 0
		return !failing || len(c.Start) < 7
	})
	require.Equal(t, gopter.TestFailed, result.Status)
	shrunk := result.Args[0].Arg.(fuzz.Case[token])
	assert.Equal(t, "ring of 7, 0 picks, then uniform, seed 0", shrunk.String())
	assert.Equal(t, make([]token, 7), shrunk.Start)
}

func TestShrinkingIsBounded(t *testing.T) {
	tries := 0
	result := forAll(faults.DTC()[0].Suite(5000), 100, func(c fuzz.Case[token]) bool {
		// Only the first case with a long start to clear fails.
		if tries > 0 || c.Start[2500].DT != 0 && c.Start[2501].DT != c.Start[2500].DT {
			tries++
		}
		return tries != 1
	})
	assert.Equal(t, gopter.TestFailed, result.Status)
	assert.Equal(t, 1+1000, tries)
}

func TestWorkersMayShareTheGenerator(t *testing.T) {
	params := gopter.DefaultTestParametersWithSeed(1)
	params.Workers = 4
	result := prop.ForAll(func(c fuzz.Case[token]) (bool, error) {
		run, err := suite.Try(c)
		return run.Violated == "", err
	}, ringgopter.Cases(suite)).Check(params)
	assert.Equal(t, gopter.TestPassed, result.Status, result.Error)
}

func TestADrawFromAMalformedSuiteNamesTheCause(t *testing.T) {
	wrongAtThree := faults.DTC()[0].Suite(2, 3)
	wrongAtThree.Protocol.Max = func(n int) token { return token{DT: 8 - 3*n} }
	for want, suite := range map[string]fuzz.Suite[token]{
		"has no properties": {Protocol: protocols.DTC()},
		"at N=3":            wrongAtThree,
	} {
		result := forAll(suite, 100, func(fuzz.Case[token]) bool { return true })
		assert.Equal(t, gopter.TestError, result.Status)
		assert.ErrorContains(t, result.Error, want)
	}
}
