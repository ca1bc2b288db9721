package search

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/modeltest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

func compile[S comparable](t *testing.T, c properties.Claim[S], tableViews int) *engine.Claim[S] {
	t.Helper()
	claim, err := engine.NewCompiler(c.Protocol, tableViews).Claim(c.Daemon, c.Property)
	require.NoError(t, err)
	return claim
}

func hunt[S comparable](t *testing.T, claim *engine.Claim[S], s Sweep, sizes ...int) *Hunt {
	t.Helper()
	h := &Hunt{Problem: claim.At, Sizes: sizes}
	require.NoError(t, s.Run(t.Context(), h))
	return h
}

func TestTheSearchNeverContradictsTheNaiveSolver(t *testing.T) {
	seeds, violated, found := 1260, 0, 0
	switch {
	case os.Getenv("RINGCHECK_LONG") == "1":
		seeds *= 24
	case testing.Short():
		seeds /= 10
	}
	for seed := range seeds {
		c := modeltest.Example(seed)
		model, err := c.Model()
		require.NoError(t, err)
		truth, plan := model.Solve(), Plan{Seed: uint64(seed), Cases: BatchSize}
		if truth.Verdict != modeltest.Holds {
			plan.Cases = DefaultCases(c.N)
			violated++
		}
		claim := compile(t, c.Claim(), []int{0, engine.TableViews, engine.TableViews, engine.TableViews}[seed%4])
		h := hunt(t, claim, Sweep{Plan: plan}, c.N)
		if truth.Verdict == modeltest.Holds {
			require.Nil(t, h.Witness, "%d: %v", seed, c)
			assert.Empty(t, h.Stalls, "%d: %v", seed, c)
			assert.False(t, truth.Vacuous && h.Tested > 0, "%d: %v", seed, c)
			continue
		}
		if h.Witness == nil {
			t.Logf("%d: missed %v in %v", seed, truth, c)
			continue
		}
		found++
		_, err = claim.Certify(t.Context(), h.Witness)
		require.NoError(t, err, "%d: %v", seed, c)
		if len(h.Witness.Trap) == 0 {
			require.Equal(t, modeltest.Trace, truth.Verdict, "%d: %v", seed, c)
			require.GreaterOrEqual(t, len(h.Witness.Steps), truth.Steps, "%d: %v", seed, c)
		}
	}
	t.Logf("found %d of %d", found, violated)
	assert.GreaterOrEqual(t, 100*found, 99*violated)
}

// Over every configuration of a small ring, the sampler draws all and only those
// that a plain scan finds in the predicate.
func TestTheSamplerCoversExactlyThePredicate(t *testing.T) {
	sampled, empty := 0, 0
	for seed := range 300 {
		c := modeltest.Cases(modeltest.Closed, "").Example(seed)
		p, err := compile(t, c.Claim(), engine.TableViews).At(t.Context(), c.N)
		require.NoError(t, err)
		r, f := NewRunner(t.Context(), p), p.Goals[0].From
		s, want := newSampler(r.ring.Evaluator, f), members(r, f)
		if f.Opaque || s == nil || len(want) > 40 {
			continue
		}
		got, dice, states := map[string]bool{}, engine.NewDice(uint64(seed)), make([]engine.State, c.N)
		for i := 0; i < 50 || len(got) < len(want) && i < 100_000; i++ {
			if budget := solveBudget; s.sample(states, &dice, &budget) {
				got[fmt.Sprint(states)] = true
			}
		}
		require.Equal(t, want, got, "%d: %v", seed, c)
		sampled, empty = sampled+1, empty+count(len(want) == 0)
	}
	assert.Greater(t, sampled-empty, 50)
	assert.Positive(t, empty)
}

func members(r *Runner, f *engine.Formula) map[string]bool {
	inside, states := map[string]bool{}, make([]engine.State, r.ring.N)
	for p := 0; p < len(states); {
		if r.satisfies(f, states) {
			inside[fmt.Sprint(states)] = true
		}
		for p = 0; p < len(states); p++ {
			if states[p] = (states[p] + 1) % r.ring.States; states[p] > 0 {
				break
			}
		}
	}
	return inside
}

func TestARunnerCarriesNothingFromOneBatchToTheNext(t *testing.T) {
	plan := Plan{Seed: 7, Cases: 3 * BatchSize}
	for _, c := range protocols.LEClaims() {
		p, err := compile(t, c, engine.TableViews).At(t.Context(), 10)
		require.NoError(t, err)
		reused := NewRunner(t.Context(), p)
		for batch := range Batches(plan.Cases) {
			want, err := NewRunner(t.Context(), p).Batch(t.Context(), plan, batch)
			require.NoError(t, err)
			got, err := reused.Batch(t.Context(), plan, batch)
			require.NoError(t, err)
			assert.Equal(t, want, got, c.Property.Name())
		}
	}
}

// Without tables there is no sampler, which a runner may not have found out yet.
func TestAFreshRunnerWithoutTablesRunsABatchAsAUsedOneDoes(t *testing.T) {
	plan := Plan{Seed: 7, Cases: 20 * BatchSize}
	p, err := compile(t, protocols.LEClaims()[1], 0).At(t.Context(), 10)
	require.NoError(t, err)
	used := NewRunner(t.Context(), p)
	for batch := range Batches(plan.Cases) {
		want, err := NewRunner(t.Context(), p).Batch(t.Context(), plan, batch)
		require.NoError(t, err)
		got, err := used.Batch(t.Context(), plan, batch)
		require.NoError(t, err)
		assert.Equal(t, want, got, "batch %d", batch)
	}
}

func TestShardsShareOutEveryBatchOnce(t *testing.T) {
	claim := compile(t, protocols.SSCTCClaims()[2], engine.TableViews)
	plan := Plan{Cases: 6*BatchSize + 3}
	whole := hunt(t, claim, Sweep{Plan: plan}, 5, 8, 9)
	var cases, moves int
	for shard := range 4 {
		h := hunt(t, claim, Sweep{Plan: plan, Shard: shard, Shards: 4}, 5, 8, 9)
		cases, moves = cases+h.Cases, moves+h.Moves
	}
	assert.Equal(t, 3*plan.Cases, whole.Cases)
	assert.Equal(t, [2]int{whole.Cases, whole.Moves}, [2]int{cases, moves})
}

// The exact worst case of SSCTC at N=7 is 37.7992237 steps.
func TestAnEstimateIsAUsefulLowerBound(t *testing.T) {
	p, err := compile(t, protocols.SSCTCClaims()[2], engine.TableViews).At(t.Context(), 7)
	require.NoError(t, err)
	e, err := Slowest(t.Context(), p, 0)
	require.NoError(t, err)
	assert.Less(t, e.Mean-e.Margin, 37.7992237)
	assert.Greater(t, e.Mean, 37.7992237/2)
}

// K-state's worst case at N=12 is 185 steps.
func TestClimbingComesNearTheWorstCase(t *testing.T) {
	one := protocols.KStateOnePrivilege()
	within := compile(t, properties.Claim[int]{
		Protocol: protocols.KState(), Property: properties.ConvergesWithin("120", one, func(int) int { return 120 }),
	}, engine.TableViews)
	plan := Plan{Cases: DefaultCases(12)}
	h := hunt(t, within, Sweep{Plan: plan}, 12)
	require.NotNil(t, h.Witness)
	_, err := within.Certify(t.Context(), h.Witness)
	require.NoError(t, err)
	plan.Without = Climbing
	assert.Nil(t, hunt(t, within, Sweep{Plan: plan}, 12).Witness)

	p, err := compile(t, properties.Claim[int]{Protocol: protocols.KState(), Property: properties.Converges(one)}, engine.TableViews).At(t.Context(), 12)
	require.NoError(t, err)
	e, err := Slowest(t.Context(), p, 0)
	require.NoError(t, err)
	assert.True(t, 120 < e.Mean && e.Mean <= 185 && e.Margin == 0, "%v ± %v", e.Mean, e.Margin)
}
