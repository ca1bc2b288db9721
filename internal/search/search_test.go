package search

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func runTask(t *testing.T, claim *engine.Claim, s Scheduler, sizes ...int) *Task {
	t.Helper()
	h := &Task{Problem: claim.At, Sizes: sizes}
	require.NoError(t, s.Run(t.Context(), h))
	return h
}

func TestTheSearchNeverContradictsTheNaiveSolver(t *testing.T) {
	seeds, violated, found := sample.Size(630, 48*630), 0, 0
	for seed := range seeds {
		c := modeltest.Example(seed)
		model, err := c.Model()
		require.NoError(t, err)
		truth, plan := model.Solve(), Plan{Seed: uint64(seed), Cases: BatchSize}
		if truth.Verdict != modeltest.Holds {
			plan.Cases = 0
			violated++
		}
		claim := enginetest.Claim(t, c.Claim(), []int{0, engine.TableViews, engine.TableViews, engine.TableViews}[seed%4])
		h := runTask(t, claim, Scheduler{Plan: plan}, c.N)
		if truth.Verdict == modeltest.Holds {
			require.Nil(t, h.Witness, "%d: %v", seed, c)
			assert.True(t, len(h.Stalls) == 0 || !model.Closed(), "%d: a run stalled in %v", seed, c)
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
	assert.GreaterOrEqual(t, found, 99*violated/100)
	assert.Positive(t, found)
}

func TestARunnerCarriesNothingFromOneBatchToTheNext(t *testing.T) {
	plan := Plan{Seed: 7, Cases: 3 * BatchSize}
	for _, c := range prooftest.Claims(t, "le") {
		p, err := c.Claim(t, engine.TableViews).At(t.Context(), 10)
		require.NoError(t, err)
		reused := NewRunner(t.Context(), p)
		for batch := range Batches(plan.Cases) {
			want, err := NewRunner(t.Context(), p).Batch(t.Context(), plan, batch)
			require.NoError(t, err)
			got, err := reused.Batch(t.Context(), plan, batch)
			require.NoError(t, err)
			assert.Equal(t, want, got, c)
		}
	}
}

// Without tables there is no sampler, which a runner may not have found out yet.
func TestAFreshRunnerWithoutTablesRunsABatchAsAUsedOneDoes(t *testing.T) {
	plan := Plan{Seed: 7, Cases: 20 * BatchSize}
	p, err := prooftest.Claims(t, "le")[1].Claim(t, 0).At(t.Context(), 10)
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
	claim := prooftest.Claims(t, "ssctc")[2].Claim(t, engine.TableViews)
	plan := Plan{Cases: 6*BatchSize + 3}
	whole := runTask(t, claim, Scheduler{Plan: plan}, 5, 8, 9)
	var cases, moves int
	for shard := range 4 {
		h := runTask(t, claim, Scheduler{Plan: plan, Shard: shard, Shards: 4}, 5, 8, 9)
		cases, moves = cases+h.Cases, moves+h.Moves
	}
	assert.Equal(t, 3*plan.Cases, whole.Cases)
	assert.Equal(t, [2]int{whole.Cases, whole.Moves}, [2]int{cases, moves})
}

// The exact worst case of SSCTC at N=7 is 37.7992237 steps.
func TestAnEstimateIsAUsefulLowerBound(t *testing.T) {
	p, err := prooftest.Claims(t, "ssctc")[2].Claim(t, engine.TableViews).At(t.Context(), 7)
	require.NoError(t, err)
	e, err := Slowest(t.Context(), p, ring.Steps, Plan{})
	require.NoError(t, err)
	assert.Less(t, e.Low, 37.7992237)
	assert.Greater(t, e.Low, 37.7992237/2)
}

// K-state's worst case at N=12 is 185 steps.
func TestClimbingComesNearTheWorstCase(t *testing.T) {
	sample.SkipUnlessWhole(t)
	one := protocols.KStateOnePrivilege()
	within := enginetest.Claim(t, properties.Claim[int]{
		Protocol: protocols.KState(), Property: properties.ConvergesWithin("120", one, func(int) int { return 120 }),
	}, engine.TableViews)
	plan := Plan{Cases: DefaultCases(12)}
	h := runTask(t, within, Scheduler{Plan: plan}, 12)
	require.NotNil(t, h.Witness)
	_, err := within.Certify(t.Context(), h.Witness)
	require.NoError(t, err)

	p, err := enginetest.Claim(t, properties.Claim[int]{Protocol: protocols.KState(), Property: properties.Converges(one)}, engine.TableViews).At(t.Context(), 12)
	require.NoError(t, err)
	e, err := Slowest(t.Context(), p, ring.Steps, Plan{})
	require.NoError(t, err)
	assert.True(t, 120 < e.Low && e.Low <= 185, "%v", e.Low)
}
