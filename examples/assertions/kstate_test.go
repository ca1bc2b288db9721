package assertions

import (
	"fmt"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

var suite = fuzz.Suite[int]{
	Protocol: protocols.KState(),
	Properties: []properties.Property[int]{
		properties.Converges(protocols.KStateOnePrivilege()),
		properties.Closed(protocols.KStateOnePrivilege()),
	},
	Sizes: []int{3, 4, 5, 8, 16},
	Cases: 200,
}

// With no assertions of your own, each library takes one line.
func TestWithRapid(t *testing.T)  { ringrapid.Check(t, suite) }
func TestWithGopter(t *testing.T) { ringgopter.Check(t, suite) }

// privileges counts them in each configuration of a run.
func privileges(run fuzz.Trial[int]) (counts []int) {
	for step, config := range run.Configs() {
		counts = append(counts, 0)
		for p := range config.N() {
			if suite.Protocol.Enabled(config.View(p)) {
				counts[step]++
			}
		}
	}
	return counts
}

// complaint is our own assertion. It is true of every run, however unlucky: leave
// "in the end" to the suite's properties, which cannot raise a false alarm.
func complaint(run fuzz.Trial[int]) string {
	if run.Violated != "" {
		return run.Violated + " is violated"
	}
	counts := privileges(run)
	for step := 1; step < len(counts); step++ {
		if counts[step] > counts[step-1] {
			return fmt.Sprint("a privilege appears in step ", step)
		}
	}
	return ""
}

func TestNoPrivilegeAppearsWithRapid(t *testing.T) {
	// A runner keeps its compiled tables from case to case.
	runner, err := suite.Runner()
	require.NoError(t, err)
	cases := ringrapid.Cases(suite)
	rapid.Check(t, func(t *rapid.T) {
		run, err := runner.Try(cases.Draw(t, "case"))
		require.NoError(t, err)
		require.Empty(t, complaint(run))
	})
}

func TestNoPrivilegeAppearsWithGopter(t *testing.T) {
	runner, err := suite.Runner()
	require.NoError(t, err)
	checks := gopter.NewProperties(gopter.DefaultTestParametersWithSeed(1))
	checks.Property("no privilege appears", prop.ForAll(func(c fuzz.Case[int]) (string, error) {
		run, err := runner.Try(c)
		return complaint(run), err
	}, ringgopter.Cases(suite)))
	checks.TestingRun(t)
}

func TestACaseByHand(t *testing.T) {
	run, err := suite.Try(fuzz.Case[int]{
		Start:    []int{0, 1, 2, 3},
		Picks:    [][]int{{3}, {1, 2}},
		Strategy: fuzz.Strategy{Tactic: fuzz.Everyone},
		Steps:    4,
	})
	require.NoError(t, err)
	assert.Equal(t, []int{3, 2, 2, 1, 1}, privileges(run))
}

func TestAStrategyOfYourOwn(t *testing.T) {
	rightmost := func(_ ring.Config[int], enabled []int) []int { return enabled[len(enabled)-1:] }
	run, err := suite.Try(fuzz.Case[int]{Start: []int{0, 1, 2, 3}, Choose: rightmost, Steps: 5})
	require.NoError(t, err)
	assert.Empty(t, complaint(run))
	assert.Equal(t, []int{3, 2, 2, 1, 1, 1}, privileges(run))
}
