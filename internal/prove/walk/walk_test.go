package walk

import (
	"context"
	"strings"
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

func decide[S comparable](t *testing.T, c properties.Claim[S], n int) proof.Answer {
	t.Helper()
	return prooftest.Of(c, n).Decide(t, Prover{}, proof.Quick)
}

func requireProved(t *testing.T, c prooftest.Case) {
	t.Helper()
	answer := c.Decide(t, Prover{}, proof.Quick)
	require.Equal(t, proof.Proved, answer.Status, "%v: %s", c, answer.Why)
	require.False(t, answer.Vacuous)
}

// proveOneStepClaims requires a proof of each, and returns how many there are.
func proveOneStepClaims(t *testing.T, claims []prooftest.Case, sizes []int) (count int) {
	t.Helper()
	for _, c := range claims {
		name := c.Program.Query.Name
		if strings.HasPrefix(name, "closed:") || name == "no-deadlock" || name == "preserves:leader" {
			count++
			for _, n := range sizes {
				requireProved(t, c.At(n))
			}
		}
	}
	return count
}

func TestThePapersOneStepClaimsAreProvedWithinACheck(t *testing.T) {
	t.Parallel()
	sizes := []int{2, 3, 4, 6, 63, 64, 255}
	if sample.Long() {
		for n := 5; n < 63; n++ {
			sizes = append(sizes, n)
		}
	}
	assert.Equal(t, 1, proveOneStepClaims(t, prooftest.Claims(t, "dtc"), sizes))
	assert.Equal(t, 1, proveOneStepClaims(t, prooftest.Claims(t, "ctc"), sizes))
	assert.Equal(t, 1, proveOneStepClaims(t, prooftest.Claims(t, "ssctc"), sizes))
	assert.Equal(t, 3, proveOneStepClaims(t, prooftest.Claims(t, "le"), append(sizes, 60)))
	assert.Equal(t, 2, proveOneStepClaims(t, prooftest.Claims(t, "ssle"), sizes))
}

func TestTheClassicsAreClosed(t *testing.T) {
	t.Parallel()
	sizes := []int{3, 63}
	assert.Equal(t, 1, proveOneStepClaims(t, prooftest.Claims(t, "herman"), sizes))
	assert.Equal(t, 2, proveOneStepClaims(t, prooftest.Claims(t, "kstate"), sizes))
	assert.Equal(t, 2, proveOneStepClaims(t, prooftest.Claims(t, "threestate"), sizes))
	colouring := protocols.ColouringClaims()[0]
	colouring.Property = properties.Closed(protocols.ColouringLegitimate())
	requireProved(t, prooftest.Of(colouring, 63))
}

func TestAFaultInOneViewIsFound(t *testing.T) {
	t.Parallel()
	t.Run("of K-state's 7,938", func(t *testing.T) {
		faulty := prooftest.Rewrite(protocols.KState(), func(v ring.View[int], next int) int {
			if v.Left() == 41 && v.Self() == 40 {
				return 7
			}
			return next
		})
		answer := decide(t, properties.Claim[int]{Protocol: faulty, Property: properties.Closed(protocols.KStateOnePrivilege())}, 63)
		require.Equal(t, proof.Refuted, answer.Status, answer.Why)
		assert.Len(t, answer.Witness.Steps, 1)
	})
	t.Run("that only hidden variables tell from others", func(t *testing.T) {
		n := 12
		if sample.Long() {
			n = 60
		}
		answer := prooftest.SSLEWrongInOneView(n).Decide(t, Prover{}, ample)
		assert.Equal(t, proof.Refuted, answer.Status, answer.Why)
	})
}

func TestAlwaysNeedsAnInvariant(t *testing.T) {
	t.Parallel()
	raised := func(v ring.View[int]) bool { return v.Self() > 0 }
	none := properties.Exactly(0, "raised", raised)
	one := protocols.KStateOnePrivilege()
	always := func(assume, from, p properties.Predicate[int]) proof.Status {
		claim := properties.Claim[int]{Protocol: protocols.KState(), Assume: assume, Property: properties.Always(from, p)}
		return decide(t, claim, 9).Status
	}
	anything := properties.And[int]()
	assert.Equal(t, proof.Proved, always(anything, none, one), "the predicate is closed")
	assert.Equal(t, proof.Proved, always(anything, one, properties.Or(one, properties.Exactly(4, "raised", raised))), "the premise is")
	assert.Equal(t, proof.GaveUp, always(anything, none, properties.AtMost(1, "raised", raised)), "it fails after two steps")
	assert.Equal(t, proof.Refuted, always(none, anything, none), "a step may end outside the assumption")
}

func TestAWhereInAPremiseIsNotTakenToHold(t *testing.T) {
	t.Parallel()
	for _, holds := range []bool{false, true} {
		premise := properties.Where("it", func(ring.Config[int]) bool { return holds })
		claim := protocols.KStateClaims()[0]
		claim.Property = properties.PreservesEach("it", premise, func(_, _ ring.View[int]) bool { return true })
		answer := decide(t, claim, 4)
		assert.Equal(t, proof.Proved, answer.Status)
		assert.Equal(t, !holds, answer.MaybeVacuous)
	}
}

func TestAConditionMayReadWhatTheTableDoesNot(t *testing.T) {
	t.Parallel()
	claim := protocols.KStateClaims()[0]
	each := func(ok func(before, after ring.View[int]) bool) proof.Status {
		claim.Property = properties.PreservesEach("it", protocols.KStateOnePrivilege(), ok)
		return decide(t, claim, 9).Status
	}
	assert.Equal(t, proof.Proved, each(func(before, after ring.View[int]) bool {
		return before.Self() == after.Self() || before.Right() == after.Right()
	}), "neighbours never change together")
	assert.Equal(t, proof.Refuted, each(func(before, after ring.View[int]) bool {
		return before.Right() == after.Right() || before.Left() != after.Left()
	}), "the right neighbour is not the left one")
	for value := range 9 {
		assert.Equal(t, proof.Refuted, each(func(before, after ring.View[int]) bool {
			rare := before.Self() == value && before.Left() == value && after.Left() == value
			return !rare || before.Right() == after.Right()
		}), "the right neighbour is read only beside two of %d", value)
	}
	assert.Equal(t, proof.Refuted, each(func(before, after ring.View[int]) bool {
		return before.Self() != 5 || after.Self() != 6
	}), "the condition is not the same when shifted")
}

func TestDeclinesSayWhatToDo(t *testing.T) {
	t.Parallel()
	anything := properties.Where("anything", func(ring.Config[int]) bool { return true })
	one := protocols.KStateOnePrivilege()
	for want, property := range map[string]properties.Property[int]{
		`cannot see into "anything"`:  properties.Closed(anything),
		"state it with PreservesEach": properties.Preserves("it", one, func(_, _ ring.Config[int]) bool { return true }),
		"does not cover Converges":    properties.Converges(one),
	} {
		answer := decide(t, properties.Claim[int]{Protocol: protocols.KState(), Property: property}, 5)
		assert.Equal(t, proof.Declined, answer.Status)
		assert.Contains(t, answer.Why, want)
	}
	answer := decide(t, protocols.KStateClaims()[0], 2000)
	assert.Equal(t, proof.Declined, answer.Status)
	assert.Contains(t, answer.Why, "narrow the domains")
}

func TestRunningOutNeverProves(t *testing.T) {
	t.Parallel()
	_, problem := prooftest.SSCTCKeepsThreePrivileges(10).Compile(t)
	whole, err := Prover{}.Decide(t.Context(), problem, ample)
	require.NoError(t, err)
	require.Equal(t, proof.Refuted, whole.Status)

	const cuts = 100
	for cut := range cuts {
		work := whole.Work * float64(cut) / cuts
		answer, err := Prover{}.Decide(t.Context(), problem, proof.Limits{Work: work, Memory: ample.Memory})
		require.NoError(t, err)
		require.Equal(t, proof.GaveUp, answer.Status)
		require.Less(t, answer.Work, work+whole.Work/10)

		answer, err = Prover{}.Decide(t.Context(), problem, proof.Limits{Work: ample.Work, Memory: int64(cut) << 8})
		require.NoError(t, err)
		require.Equal(t, proof.GaveUp, answer.Status)
		require.Contains(t, answer.Why, "MiB")
	}
}

func TestErrorsAreNotAnswers(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	errorIf := func(misbehave func()) error {
		claim := protocols.KStateClaims()[0]
		claim.Property = properties.PreservesEach("it", protocols.KStateOnePrivilege(), func(_, _ ring.View[int]) bool {
			misbehave()
			return true
		})
		_, problem := prooftest.Of(claim, 5).Compile(t)
		_, err := Prover{}.Decide(ctx, problem, ample)
		return err
	}
	assert.ErrorIs(t, errorIf(func() { panic("oops") }), ring.ErrMalformed)
	assert.ErrorIs(t, errorIf(cancel), context.Canceled)
}

func TestAConditionMayRelyOnItsPremise(t *testing.T) {
	t.Parallel()
	claim := protocols.KStateClaims()[0]
	answerGiven := func(premise properties.Predicate[int]) (proof.Answer, error) {
		claim.Property = properties.PreservesEach("it", premise, func(before, _ ring.View[int]) bool {
			if before.Self() != before.Left() {
				panic("the ring is not level")
			}
			return true
		})
		_, problem := prooftest.Of(claim, 9).Compile(t)
		return Prover{}.Decide(t.Context(), problem, ample)
	}
	uneven := func(v ring.View[int]) bool { return v.Self() != v.Left() }

	answer, err := answerGiven(properties.AtMost(1, "uneven", uneven)) // no ring has just one
	require.NoError(t, err)
	assert.Equal(t, proof.Proved, answer.Status)

	level := properties.Exactly(0, "uneven", uneven)
	answer, err = answerGiven(properties.Where("level", level.Holds))
	require.NoError(t, err)
	assert.Equal(t, proof.Declined, answer.Status)

	_, err = answerGiven(properties.AtMost(2, "uneven", uneven))
	assert.ErrorContains(t, err, "the ring is not level")
}
