package search

import (
	"context"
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

// found returns the confirmed witness that one batch or a few give.
func found[S comparable](t *testing.T, c properties.Claim[S], n, cases int) *engine.Witness {
	t.Helper()
	claim := enginetest.Claim(t, c, engine.TableViews)
	w := runTask(t, claim, Scheduler{Plan: Plan{Cases: cases}}, n).Witness
	require.NotNil(t, w)
	_, err := claim.Certify(t.Context(), w)
	require.NoError(t, err)
	return w
}

// Dijkstra's ring with three values, where a holder works for a random time before
// it passes. The daemon wins by waiting until all are done.
func TestATrapThatNeedsEveryoneToWaitForTheSlowest(t *testing.T) {
	type (
		state = modeltest.State // A is the counter, and B the phase
		view  = ring.View[state]
	)
	holds := func(v view) bool { return (v.Role() == 0) == (v.Self().A == v.Left().A) }
	p := ring.Protocol[state]{
		Name: "mutex",
		Max:  func(int) state { return state{A: 2, B: 2} },
		Role: func(index, _ int) int { return min(index, 1) },
		Actions: []ring.Action[state]{{Name: "work", Guard: holds, Do: func(v view, c ring.Coins) state {
			switch self := v.Self(); {
			case self.B == 2:
				return state{A: (v.Left().A + 1 - v.Role()) % 3}
			case c.Chance(2, 3):
				return state{A: self.A, B: self.B + 1}
			}
			return v.Self()
		}}},
	}
	for _, n := range sample.Some([]int{7, 31, 64}) {
		w := found(t, properties.Claim[state]{Protocol: p, Property: properties.Converges(properties.Exactly(1, "token", holds))}, n, 100)
		assert.NotEmpty(t, w.Trap)
	}
}

func TestACycleIsFollowedHoweverLongItIs(t *testing.T) {
	p := protocols.KStateWith(func(n int) int { return n - 2 })
	w := found(t, properties.Claim[int]{Protocol: p, Daemon: ring.Central, Property: properties.Converges(protocols.KStateOnePrivilege())}, 64, 4*BatchSize)
	assert.Len(t, w.Trap, 64*62)
}

func always(ring.View[int]) bool { return true }

func TestAStarvedProcessIsGivenTimeToBeOvertaken(t *testing.T) {
	idle := ring.Protocol[int]{Name: "idle", Max: func(int) int { return 1 }, Actions: []ring.Action[int]{
		{Name: "flip", Guard: always, Do: func(v ring.View[int], _ ring.Coins) int { return 1 - v.Self() }},
	}}
	cubic := properties.Fair[int]("n^3", func(n int) int { return n * n * n })
	n := sample.Either(10, 30)
	w := found(t, properties.Claim[int]{Protocol: idle, Daemon: ring.WeaklyFair, Property: cubic}, n, BatchSize)
	assert.Greater(t, len(w.Steps), n*n*n)
}

func TestASlowWayIntoAWhereIsFound(t *testing.T) {
	slow := ring.Protocol[int]{
		Name: "slow", Max: func(int) int { return 4 }, Role: func(i, _ int) int { return (7*i*i + i/3) % 5 },
		Actions: []ring.Action[int]{{Name: "fix", Guard: always, Do: func(v ring.View[int], c ring.Coins) int {
			if c.Chance(1, 1500) {
				return v.Role()
			}
			return v.Self()
		}}},
	}
	fixed := properties.All("fixed", func(v ring.View[int]) bool { return v.Self() == v.Role() })
	claim := properties.Claim[int]{Protocol: slow, Daemon: ring.Synchronous, Property: properties.Attracts(properties.Where("fixed", fixed.Holds), fixed)}
	h := runTask(t, enginetest.Claim(t, claim, engine.TableViews), Scheduler{Plan: Plan{Cases: BatchSize}}, 16)
	assert.Positive(t, h.Tested)
	assert.Empty(t, h.Stalls)
}

// A visit to a Where that lasts one step is easy to miss by glancing.
func TestGlancingRaisesNoAlarmOnAPredicateThatIsNotClosed(t *testing.T) {
	clock := ring.Protocol[int]{Name: "clock", Max: func(int) int { return 16 }, Actions: []ring.Action[int]{
		{Name: "tick", Guard: always, Do: func(v ring.View[int], _ ring.Coins) int { return (v.Self() + 1) % 17 }},
	}}
	noon := properties.Where("noon", func(c ring.Config[int]) bool { return c.State(0) == 12 })
	claim := properties.Claim[int]{Protocol: clock, Daemon: ring.Synchronous, Property: properties.Converges(noon)}
	h := runTask(t, enginetest.Claim(t, claim, engine.TableViews), Scheduler{Plan: Plan{Cases: 100}}, 2, 8, 25)
	assert.Nil(t, h.Witness)
	assert.Empty(t, h.Stalls)
}

// On small random protocols a probe finds only real steps out of the predicate, and
// under the central daemon it finds one wherever there is one.
func TestProbesAgreeWithTheNaiveSolver(t *testing.T) {
	violated := 0
	for seed := range sample.Of(400) {
		c := modeltest.Cases(modeltest.Closed, ring.Central).Example(seed)
		claim := enginetest.Claim(t, c.Claim(), engine.TableViews)
		p, err := claim.At(t.Context(), c.N)
		require.NoError(t, err)
		r, dice := NewRunner(t.Context(), p), engine.NewDice(uint64(seed))
		if p.Goals[0].Opaque() || r.shapes.LacksPremise() || c.N < 3 || p.ReadsRight() && c.N < 5 {
			continue
		}
		var w *engine.Witness
		for i := 0; i < 8 && w == nil; i++ {
			w = r.probe(t.Context(), &dice, 1)
		}
		model, err := c.Model()
		require.NoError(t, err)
		if require.Equal(t, model.Solve().Verdict == modeltest.Trace, w != nil, "%d: %v", seed, c); w != nil {
			_, err = claim.Certify(t.Context(), w)
			require.NoError(t, err)
			violated++
		}
	}
	assert.Greater(t, violated, sample.Floor(30))
}

func TestBurstsFindACycleAndDependOnTheCaseAlone(t *testing.T) {
	const n, work = 12, 1 << 15
	claim := enginetest.Claim(t, properties.Claim[int]{
		Protocol: protocols.KStateWith(func(n int) int { return n - 1 }), Property: properties.Converges(protocols.KStateOnePrivilege()),
	}, engine.TableViews)
	p, err := claim.At(t.Context(), n)
	require.NoError(t, err)
	used, found := NewRunner(t.Context(), p), 0
	for seed := range uint64(20) {
		c := Case{Start: make([]engine.State, n), Seed: seed}
		runner := NewRunner(t.Context(), p)
		want, err := runner.Burst(t.Context(), c, work)
		require.NoError(t, err)
		got, err := used.Burst(t.Context(), c, work)
		require.NoError(t, err)
		assert.Equal(t, want, got, "seed %d", seed)
		assert.Less(t, runner.work(), int64(3*work), "seed %d", seed)
		if want.Witness != nil {
			found++
			_, err = claim.Certify(t.Context(), want.Witness)
			require.NoError(t, err)
		}
	}
	assert.GreaterOrEqual(t, found, 5)
}

// endsAfter is a context that ends once it has been looked at so many times.
type endsAfter struct {
	context.Context
	looks *int
}

func (c endsAfter) Err() error {
	*c.looks--
	if *c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestAHugeRingNoticesTheEndOfTheContext(t *testing.T) {
	const n = 20_001
	p, err := prooftest.Claims(t, "ssctc")[2].Claim(t, engine.TableViews).At(t.Context(), n)
	require.NoError(t, err)
	for seed := range uint64(4) {
		looks := 20
		r := NewRunner(t.Context(), p)
		_, err := r.Batch(endsAfter{t.Context(), &looks}, Plan{Seed: seed, Cases: BatchSize}, 0)
		require.ErrorIs(t, err, context.Canceled)
		assert.Less(t, r.work(), int64(200*n), "seed %d", seed)
	}
}

func TestABoundCostsWorkInProportionToItsMoves(t *testing.T) {
	const n = 8000
	within := properties.ConvergesWithin("n", protocols.ColouringLegitimate(), func(n int) int { return n })
	claim := properties.Claim[int]{Protocol: protocols.Colouring(), Daemon: ring.Central, Property: within}
	p, err := enginetest.Claim(t, claim, engine.TableViews).At(t.Context(), n)
	require.NoError(t, err)
	for tactic := range Tactics {
		r := NewRunner(t.Context(), p)
		_, err := r.run(t.Context(), Case{Start: make([]engine.State, n), Strategy: Strategy{Tactic: tactic, Starve: true}})
		require.NoError(t, err)
		assert.Less(t, r.work(), int64(40*n), "tactic %d", tactic)
	}
}
