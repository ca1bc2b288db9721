package table_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
)

func read(t *testing.T, c prooftest.Case) (*table.Table, *proof.Meter) {
	_, problem := c.Compile(t)
	meter := proof.NewMeter(t.Context(), proof.Quick)
	return table.Read(problem.NewEvaluator(t.Context()), meter), meter
}

func TestSSLEIsProjectedToWhatItsPredicateReads(t *testing.T) {
	whole, meter := read(t, prooftest.Claims(t, "ssle")[0].At(4))
	require.Equal(t, 54, whole.Letters)
	assert.Len(t, whole.Shifts(meter).All, 54)

	privilege := whole.Project(table.Atom(0), meter)
	require.Equal(t, 3, privilege.Letters)
	assert.Len(t, privilege.Shifts(meter).All, 3)
	for left := range table.Letter(whole.Letters) {
		for self := range table.Letter(whole.Letters) {
			view := table.View{Left: left, Self: self}
			row, small := whole.Row(view), privilege.Row(privilege.Letter.View(view))
			require.Equal(t, row.Labels&table.Atom(0), small.Labels)
			require.Subset(t, small.Next, privilege.Letter.Set(row.Next))
			require.True(t, small.Idle, "some value of the hidden token disables a process")
		}
	}
}

func TestACounterAgreesWithCounting(t *testing.T) {
	for n := 2; n <= 6; n++ {
		for least := 0; least <= n+1; least++ {
			for most := 0; most <= n+1; most++ {
				c := table.CounterOf(verify.Formula{Op: verify.Count, Least: least, Most: most}, n)
				for holders := range 1 << n {
					count, plain := 0, 0
					for p := range n {
						plain += holders >> p & 1
					}
					want := least <= plain && plain <= most
					for p := range n {
						if c.Settled(count) && c.Holds(count) != want {
							require.Fail(t, "settled too soon", "%d..%d of %d: %b", least, most, n, holders)
						}
						count = c.Add(count, table.Labels(holders>>p&1))
					}
					require.Equal(t, want, c.Holds(count), "%d..%d of %d: %b", least, most, n, holders)
				}
			}
		}
	}
}

func TestAProjectionThatDoesNotFitHidesNothing(t *testing.T) {
	whole, _ := read(t, prooftest.Claims(t, "ssle")[0].At(4))
	meter := proof.NewMeter(t.Context(), proof.Limits{Work: proof.Quick.Work})
	assert.False(t, whole.Project(table.Atom(0), meter).Hides())
	assert.True(t, meter.Stopped())
}
