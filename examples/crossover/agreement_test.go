package crossover

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func alone(daemon ring.Daemon) fuzz.Suite[Opinion] {
	return fuzz.Suite[Opinion]{
		Protocol:   Agreement(),
		Properties: []properties.Property[Opinion]{properties.Converges(Agreed())},
		Daemon:     daemon,
		Sizes:      []int{2, 3, 4, 15},
		Cases:      100,
	}
}

// 1. Alone, it works if no process is overtaken more than twice by any other.
func TestAgreementUnderABoundedDaemon(t *testing.T) { alone(ring.Bounded(2)).Test(t) }

// 2. Under the distributed daemon it does not, though any random schedule converges.
func TestAgreementHasATrapUnderAnUnfairDaemon(t *testing.T) {
	report, err := alone(ring.Distributed).Run(t.Context())
	require.NoError(t, err)
	require.Equal(t, fuzz.Violated, report.Verdict())
	trap := report.Results[0].Counterexample
	assert.Equal(t, 3, trap.Size)
	t.Log(trap)
}

// 3. Crossed with DTC, it works under the distributed daemon too.
func TestRobustAgreementUnderAnyDaemon(t *testing.T) {
	fuzz.Suite[State]{
		Protocol: Robust(),
		Properties: []properties.Property[State]{
			properties.Converges(RobustAgreed()),
			properties.Closed(RobustAgreed()),
			properties.Fair[State]("n-1", func(n int) int { return n - 1 }),
		},
		Sizes: []int{2, 3, 4, 15},
		Cases: 100,
	}.Test(t)
}
