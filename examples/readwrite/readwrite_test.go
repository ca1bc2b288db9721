package readwrite

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func suite(k func(n int) int, sizes ...int) fuzz.Suite[State] {
	return fuzz.Suite[State]{
		Protocol:   Protocol(k),
		Properties: []properties.Property[State]{properties.Converges(Legitimate()), properties.Closed(Legitimate())},
		Daemon:     ring.Central,
		Sizes:      sizes,
	}
}

func enough(n int) int { return 2*n - 1 }

func TestEnoughValues(t *testing.T) { suite(enough, 2, 3).Test(t) }

func TestTheWorstCaseOnARingOfThree(t *testing.T) {
	worst, err := suite(enough).Worst(t.Context(), 3, Legitimate())
	require.NoError(t, err)
	assert.Equal(t, 38.0, worst.Expected)
}

// Breaking the tie between the guards with a priority or a coin would hide these.
func TestTooFewValuesCycle(t *testing.T) {
	for k := 2; k < enough(3); k++ {
		requireCycle(t, 3, k)
	}
}

func requireCycle(t *testing.T, n, k int) {
	report, err := suite(func(int) int { return k }, n).Run(t.Context())
	require.NoError(t, err)
	converges := report.Results[0]
	require.Equal(t, fuzz.Violated, converges.Verdict, "N=%d, K=%d", n, k)
	assert.Equal(t, fuzz.Trap, converges.Counterexample.Kind)
}
