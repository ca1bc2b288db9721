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

func TestATimerAgreesWithARecordedRun(t *testing.T) {
	const moves = 200
	var reached, trapped, cut int
	daemons := modeltest.Daemons()
	for seed := range 150 {
		c := modeltest.Cases(modeltest.Converges, daemons[seed%len(daemons)]).Example(seed)
		if c.Assumes() { // a random start need not be inside
			continue
		}
		p := enginetest.At(t, enginetest.Claim(t, c.Claim(), engine.TableViews), c.N)
		timer := simulate.NewTimer(t.Context(), p)
		for run := range uint64(4) {
			dice, start := engine.NewDice(run), make([]engine.State, c.N)
			for i := range start {
				start[i] = p.RandomState(&dice)
			}
			got, err := timer.Time(t.Context(), start, run, moves)
			require.NoError(t, err)
			plain, err := simulate.Run(t.Context(), p, simulate.Options{Seed: run, Start: start, Steps: got.Cost.Steps, Record: true})
			require.NoError(t, err)
			want := plain.Recoveries[0].Cost
			require.Equal(t, want.Steps >= 0, got.Reached, c)
			require.Equal(t, plain.Violation, got.Trap, c)
			switch {
			case got.Reached:
				require.Equal(t, want, got.Cost, c)
				reached++
			case got.Trap != nil:
				trapped++
			default:
				require.InDelta(t, moves, got.Cost.Moves, float64(c.N-1), c)
				cut++
			}
		}
	}
	assert.Greater(t, min(reached, trapped, cut), 5)
}
