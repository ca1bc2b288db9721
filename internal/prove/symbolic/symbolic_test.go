package symbolic

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func TestTheClassicsAreProvedPastExhaustion(t *testing.T) {
	t.Parallel()
	herman, threeState, kState := 31, 16, 12
	if sample.Long() {
		herman, threeState, kState = 63, 24, 16
	}
	for _, c := range []prooftest.Case{
		prooftest.Shipped(t, "herman", "converges", herman),
		prooftest.Shipped(t, "herman", "circulates", 25),
		prooftest.Shipped(t, "colouring", "converges", 64),
		prooftest.Shipped(t, "colouring", "within", 12),
		prooftest.Shipped(t, "threestate", "converges", threeState),
		prooftest.Shipped(t, "kstate", "converges", kState),
	} {
		answer := c.Decide(t, Prover{}, ample)
		assert.Equal(t, proof.Proved, answer.Status, "%v: %s", c, answer.Why)
	}
}

// tooFewValues is K-state with K = N-1. It converges under the central daemon, but under
// the distributed one it cycles, through configurations in which everybody is enabled.
func tooFewValues(d ring.Daemon) properties.Claim[int] {
	p := protocols.KStateWith(func(n int) int { return n - 1 })
	return properties.Claim[int]{Protocol: p, Daemon: d, Property: properties.Converges(protocols.KStateOnePrivilege())}
}

func TestARareLivelockIsFound(t *testing.T) {
	t.Parallel()
	const n = 11
	assert.Equal(t, proof.Proved, prooftest.Of(tooFewValues(ring.Central), n).Decide(t, Prover{}, ample).Status)

	claim := tooFewValues(ring.Distributed)
	answer := prooftest.Of(claim, n).Decide(t, Prover{}, ample)
	require.Equal(t, proof.Refuted, answer.Status)
	require.NotEmpty(t, answer.Witness.Trap)
	for _, node := range answer.Witness.Trap {
		var values []int
		for _, s := range node.States {
			values = append(values, int(s))
		}
		everybody := properties.All("enabled", claim.Protocol.Enabled)
		assert.True(t, everybody.Holds(claim.Protocol.Config(values...)), values)
	}
}

func TestTheBoundOnStepsIsTight(t *testing.T) {
	t.Parallel()
	const n, worst = 6, 38
	claim := protocols.KStateClaims()[0]
	for bound, want := range map[int]proof.Status{worst: proof.Proved, worst - 1: proof.Refuted} {
		claim.Property = properties.ConvergesWithin("it", protocols.KStateOnePrivilege(), func(int) int { return bound })
		assert.Equal(t, want, prooftest.Of(claim, n).Decide(t, Prover{}, ample).Status, bound)
	}
}

func TestEachKindLooksAtAllOfItsRuns(t *testing.T) {
	t.Parallel()
	kState := protocols.KState()
	status := func(assume properties.Predicate[int], property properties.Property[int]) proof.Status {
		claim := properties.Claim[int]{Protocol: kState, Assume: assume, Property: property}
		return prooftest.Of(claim, 5).Decide(t, Prover{}, ample).Status
	}
	anything, nothing := properties.And[int](), properties.Or[int]()
	level := properties.All("level", func(v ring.View[int]) bool { return v.Self() == v.Left() })
	assert.Equal(t, proof.Proved, status(anything, properties.Converges(level)))
	assert.Equal(t, proof.Refuted, status(anything, properties.Stabilizes(level)), "it is reached, but left again")
	assert.Equal(t, proof.Proved, status(anything, properties.Stabilizes(protocols.KStateOnePrivilege())))
	assert.Equal(t, proof.Refuted, status(anything, properties.Attracts(level, nothing)), "the trap is not within the premise")

	never := properties.Where("never", func(ring.Config[int]) bool { return false })
	assert.Equal(t, proof.Refuted, status(properties.Not(never), properties.Converges(nothing)), "everything is assumed")
	claim := properties.Claim[int]{
		Protocol: kState, Assume: properties.Or(never, properties.Not(level)), Property: properties.Attracts(level, anything),
	}
	assert.True(t, prooftest.Of(claim, 5).Decide(t, Prover{}, ample).MaybeVacuous)
}

func TestAnyProcessMayEndUpAsTheLeader(t *testing.T) {
	t.Parallel()
	claim := protocols.HuangClaims()[0]
	claim.Property = properties.EventuallyUnique("leader", func(v ring.View[int]) bool { return v.Self() == 0 })
	assert.Equal(t, proof.Proved, prooftest.Of(claim, 5).Decide(t, Prover{tidy: true}, ample).Status)
}

func TestRunningOutNeverProves(t *testing.T) {
	t.Parallel()
	_, problem := prooftest.Of(tooFewValues(ring.Distributed), 7).Compile(t)
	whole, err := Prover{}.Decide(t.Context(), problem, ample)
	require.NoError(t, err)
	cuts := sample.Either(4, 20)
	for cut := range cuts {
		work := whole.Work * float64(cut) / float64(cuts)
		answer, err := Prover{}.Decide(t.Context(), problem, proof.Limits{Work: work, Memory: ample.Memory})
		require.NoError(t, err)
		require.NotEqual(t, proof.Proved, answer.Status)
		require.Less(t, answer.Work, work+whole.Work/10)

		answer, err = Prover{}.Decide(t.Context(), problem, proof.Limits{Work: whole.Work, Memory: int64(cut) << 11})
		require.NoError(t, err)
		if answer.Status != proof.Refuted {
			require.Equal(t, proof.GaveUp, answer.Status)
			require.Contains(t, answer.Why, "MiB")
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Prover{}.Decide(ctx, problem, ample)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestDeclinesSayWhatToDo(t *testing.T) {
	t.Parallel()
	anything := properties.Where("anything", func(ring.Config[int]) bool { return true })
	one := protocols.KStateOnePrivilege()
	for want, property := range map[string]properties.Property[int]{
		`cannot see into "anything"`:        properties.Converges(anything),
		"moves only under a central daemon": properties.ConvergesIn("it", one, ring.Moves, func(n int) int { return n }),
		"does not cover Closed":             properties.Closed(one),
	} {
		claim := properties.Claim[int]{Protocol: protocols.KState(), Property: property}
		answer := prooftest.Of(claim, 5).Decide(t, Prover{}, ample)
		assert.Equal(t, proof.Declined, answer.Status)
		assert.Contains(t, answer.Why, want)
	}

	inRounds := properties.ConvergesIn("it", one, ring.Rounds, func(n int) int { return n })
	claim := properties.Claim[int]{Protocol: protocols.KState(), Daemon: ring.Central, Property: inRounds}
	assert.Contains(t, prooftest.Of(claim, 5).Decide(t, Prover{}, ample).Why, "does not cover a bound on rounds")
}

// lockstep flips bit 0 of a state, and tosses a coin for bit 1. A daemon that always picks
// everybody keeps all of the first bits equal, by a pick with 2^N joint outcomes.
func lockstep(d ring.Daemon, property properties.Property[int]) properties.Claim[int] {
	flip := ring.Action[int]{
		Name:  "flip",
		Guard: func(ring.View[int]) bool { return true },
		Do:    func(v ring.View[int], c ring.Coins) int { return 1 - v.Self()%2 + 2*c.IntN(2) },
	}
	protocol := ring.Protocol[int]{Name: "lockstep", Max: func(int) int { return 3 }, Actions: []ring.Action[int]{flip}}
	return properties.Claim[int]{Protocol: protocol, Daemon: d, Property: property}
}

func TestATrapTooLargeToListStillRefutes(t *testing.T) {
	t.Parallel()
	isEdge := func(v ring.View[int]) bool { return v.Self()%2 != v.Left()%2 }
	edge := properties.AtLeast(1, "edge", isEdge)
	for _, claim := range sample.Some([]properties.Claim[int]{
		lockstep(ring.Distributed, properties.Converges(edge)),
		lockstep(ring.WeaklyFair, properties.Attracts(properties.Not(edge), edge)),
		lockstep(ring.Bounded(2), properties.Stabilizes(edge)),
		lockstep(ring.Synchronous, properties.Circulates("edge", isEdge)),
		lockstep(ring.Synchronous, properties.EventuallyUnique("edge", isEdge)),
	}) {
		c := prooftest.Of(claim, 16)
		answer := c.Decide(t, Prover{}, proof.Limits{Work: 2e5, Memory: ample.Memory})
		assert.Equal(t, proof.Refuted, answer.Status, "%v: %s", c, answer.Why)
		assert.Nil(t, answer.Witness, c)
		assert.Contains(t, answer.Why, "too large to list", c)
	}
}

func TestATrapIsListedThoughAPickHasThousandsOfOutcomes(t *testing.T) {
	sample.SkipUnlessWhole(t)
	t.Parallel()
	// From 0 a process goes to 1 or 2, and from there back: one node has 2^13 outcomes.
	claim := lockstep(ring.Synchronous, properties.Converges(properties.Or[int]()))
	claim.Protocol.Max = func(int) int { return 2 }
	claim.Protocol.Actions[0].Do = func(v ring.View[int], c ring.Coins) int {
		if v.Self() > 0 {
			return 0
		}
		return 1 + c.IntN(2)
	}
	outOfStep := func(v ring.View[int]) bool { return (v.Self() == 0) != (v.Left() == 0) }
	claim.Property = properties.Converges(properties.AtLeast(1, "out of step", outOfStep))
	answer := prooftest.Of(claim, 13).Decide(t, Prover{}, proof.Quick)
	require.NotNil(t, answer.Witness, answer.Why)
	assert.Len(t, answer.Witness.Trap, 1+1<<13)
}
