package trap_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/trap"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/ring"
)

// fromEveryStart plays from each configuration, against each victim, up to the first trap.
func fromEveryStart(t *testing.T, p *engine.Problem, o trap.Options) *engine.Witness {
	e, states, victims := p.NewEvaluator(t.Context()), make([]engine.State, p.N), 1
	if p.Goals[0].HasVictim() {
		victims = p.N
	}
	for carry := 0; carry < p.N; {
		for o.Victim = range victims {
			w, _, err := trap.Find(t.Context(), e, &engine.Witness{Start: states}, o)
			require.NoError(t, err)
			if w != nil {
				return w
			}
		}
		for carry = 0; carry < p.N && states[carry] == p.States-1; carry++ {
			states[carry] = 0
		}
		if carry < p.N {
			states[carry]++
		}
	}
	return nil
}

// On rings this small the solver tries every pick, so it must agree exactly.
func TestTheSolverFindsATrapJustWhereTheNaiveOneDoes(t *testing.T) {
	kinds := []modeltest.Kind{modeltest.Converges, modeltest.Stabilizes, modeltest.EventuallyUnique, modeltest.Circulates}
	daemons, seen := modeltest.Daemons(), map[modeltest.Verdict]int{}
	for seed := range sample.Of(256) {
		c := modeltest.Cases(kinds[seed%len(kinds)], daemons[seed/len(kinds)%len(daemons)]).Example(seed)
		if c.N > 3 {
			continue
		}
		model, err := c.Model()
		require.NoError(t, err)
		want := model.Solve().Verdict
		seen[want]++
		claim := enginetest.Claim(t, c.Claim(), engine.TableViews)
		p := enginetest.At(t, claim, c.N)
		w := fromEveryStart(t, p, trap.Options{Budget: trap.Unlimited, Order: trap.Order(seed % int(trap.HarmlessFirst))})
		require.Equal(t, want == modeltest.Trap, w != nil, "%d: %v", seed, c)
		if w == nil {
			continue
		}
		enginetest.Certify(t, claim, w)
		small, err := trap.Reduce(t.Context(), p.NewEvaluator(t.Context()), w, 1<<12)
		require.NoError(t, err)
		require.LessOrEqual(t, len(small.Trap), len(w.Trap), "%d: %v", seed, c)
		enginetest.Certify(t, claim, small)
	}
	assert.Greater(t, seen[modeltest.Trap], sample.Floor(30))
	assert.Greater(t, seen[modeltest.Holds], sample.Floor(20))
}

func ctcAt(t *testing.T, d ring.Daemon, n int) (*engine.Claim, *engine.Problem) {
	c := prooftest.Shipped(t, "ctc", "converges", n)
	c.Daemon = d
	return c.Compile(t)
}

func TestEveryOrderFindsTheTrapOfCTC(t *testing.T) {
	for _, d := range []ring.Daemon{ring.Distributed, ring.Central, ring.WeaklyFair, ring.FairCentral} {
		claim, p := ctcAt(t, d, 4)
		for order := range trap.Orders {
			enginetest.Certify(t, claim, fromEveryStart(t, p, trap.Options{Budget: 1 << 14, Order: order}))
		}
	}
}

func TestReducingLeavesTheSmallestTrapOfCTC(t *testing.T) {
	_, p := ctcAt(t, ring.Distributed, 4)
	w := fromEveryStart(t, p, trap.Options{Budget: 1 << 14, Order: trap.EveryoneFirst})
	small, err := trap.Reduce(t.Context(), p.NewEvaluator(t.Context()), w, 1<<17)
	require.NoError(t, err)
	assert.Len(t, small.Trap, 12)
}

func TestTheSolverKeepsToItsBudgetAndItsContext(t *testing.T) {
	_, p := ctcAt(t, ring.Synchronous, 11)
	lead := &engine.Witness{Start: make([]engine.State, p.N)}
	w, spent, err := trap.Find(t.Context(), p.NewEvaluator(t.Context()), lead, trap.Options{Budget: 100})
	require.NoError(t, err)
	assert.Nil(t, w)
	assert.LessOrEqual(t, spent, 200)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, p = ctcAt(t, ring.Central, 24)
	_, _, err = trap.Find(ctx, p.NewEvaluator(ctx), &engine.Witness{Start: make([]engine.State, p.N)}, trap.Options{Budget: trap.Unlimited})
	assert.ErrorIs(t, err, context.Canceled)
}
