package simulate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
)

// A recorded run is looked at after every step, so it is the plain twin of one
// that runs in stretches.
func TestRecordingChangesNothing(t *testing.T) {
	violations, recoveries := 0, 0
	for seed := range 378 {
		c := modeltest.Example(seed)
		n := c.N
		if !c.Assumes() {
			n += seed % 4
		}
		claim := enginetest.Claim(t, c.Claim(), engine.TableViews)
		p := enginetest.At(t, claim, n)
		o := simulate.Options{Seed: uint64(seed), Steps: 90, Faults: []simulate.Fault{{Step: 40, Processes: 2}}}
		fast, err := simulate.Run(t.Context(), p, o)
		require.NoError(t, err)
		o.Record = true
		plain, err := simulate.Run(t.Context(), p, o)
		require.NoError(t, err)

		steps := 0
		for _, stretch := range plain.Stretches {
			steps += len(stretch.Steps)
		}
		require.Equal(t, plain.Steps, steps, c)
		plain.Stretches = nil
		require.Equal(t, plain, fast, c)
		if recoveries += len(fast.Recoveries); fast.Violation != nil {
			_, err := claim.Certify(t.Context(), fast.Violation)
			require.NoError(t, err, c)
			violations++
		} else {
			require.True(t, fast.Terminal || fast.Steps == o.Steps, c)
		}
	}
	assert.Greater(t, violations, 50)
	assert.Greater(t, recoveries, 50)
}
