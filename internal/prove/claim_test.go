package prove

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// wasteful spends all that it is given, and notes the sizes that it was asked about.
type wasteful struct{ asked []int }

func (*wasteful) Supports() []engine.Feature { return exact.Prover{}.Supports() }

func (w *wasteful) Decide(_ context.Context, p *engine.Problem, l proof.Limits) (proof.Answer, error) {
	w.asked = append(w.asked, p.N)
	return proof.Answer{Status: proof.GaveUp, Work: l.Work}, nil
}

func TestAMethodThatKeepsFailingLeavesLargerRingsAlone(t *testing.T) {
	c := prooftest.Claims(t, "ctc")[0].Claim(t, engine.TableViews)
	w := new(wasteful)
	r := &prover{method: method{quick: 100, share: 1}, decider: w}
	try := func(allowed Allowance, ringSizes ...int) {
		for _, n := range ringSizes {
			p, err := c.At(t.Context(), n)
			require.NoError(t, err)
			_, err = r.try(t.Context(), p, allowed)
			require.NoError(t, err)
		}
	}
	try(Quickly, 8, 10, 14, 4, 15, 17, 19)
	assert.Equal(t, []int{8, 10, 4, 15, 17}, w.asked, "odd rings have fewer local states, so they start afresh")

	w.asked = nil
	try(Thoroughly(proof.Quick), 14, 19)
	assert.Equal(t, []int{14, 19}, w.asked)
}

func decide(t *testing.T, c properties.Claim[int], tableViews, n int) (Attempt, error) {
	return NewClaim(enginetest.Claim(t, c, tableViews)).Decide(t.Context(), n, Quickly)
}

// blink flips bit 0 of a state. The rest is an identifier, from 0 to N.
func blink(property properties.Property[int]) properties.Claim[int] {
	flip := ring.Action[int]{
		Name:  "flip",
		Guard: func(ring.View[int]) bool { return true },
		Do:    func(v ring.View[int], _ ring.Coins) int { return v.Self() ^ 1 },
	}
	protocol := ring.Protocol[int]{Name: "blink", Max: func(n int) int { return 2*n + 1 }, Actions: []ring.Action[int]{flip}}
	return properties.Claim[int]{Protocol: protocol, Property: property}
}

func TestAProofSaysWhetherItsPremiseHoldsAnywhere(t *testing.T) {
	id := func(state int) int { return state / 2 }
	below := func(k int) func(ring.View[int]) bool { return func(v ring.View[int]) bool { return id(v.Self()) < k } }
	never := properties.Where("never", func(ring.Config[int]) bool { return false })
	const n = 12
	for i, c := range []struct {
		premise        properties.Predicate[int]
		empty, unknown bool
	}{
		{premise: properties.All("below n", below(n))},
		{premise: properties.All("below n-1", below(n-1)), empty: true},
		{premise: properties.Exactly(1, "zero", below(1))},
		{premise: properties.Exactly(2, "two zeros", below(1)), empty: true},
		{premise: properties.AtMost(3, "three below 5", below(5)), empty: true},
		{premise: properties.AtMost(4, "four below 5", below(5))},
		{premise: properties.Or(properties.AtLeast(4, "four", below(3)), properties.AtLeast(3, "three", below(2))), empty: true},
		{premise: properties.AtLeast(1, "twin", func(v ring.View[int]) bool { return id(v.Self()) == id(v.Left()) }), empty: true},
		{premise: properties.AtMost(1, "falls", func(v ring.View[int]) bool { return id(v.Self()) < id(v.Left()) })},
		{premise: never, unknown: true},
	} {
		claim := blink(properties.PreservesEach("anything", c.premise, func(_, _ ring.View[int]) bool { return true }))
		claim.Assume = properties.Distinct("ids", id)
		a, err := decide(t, claim, engine.TableViews, n)
		require.NoError(t, err)
		require.Equal(t, proof.Proved, a.Status, "case %d: %v", i, a.WhyNot)
		assert.Equal(t, c.empty, a.Vacuous, "case %d", i)
		assert.Equal(t, c.unknown, a.MaybeVacuous, "case %d", i)
	}
}

func TestEveryViewThatAProofRestsOnIsEvaluatedTwice(t *testing.T) {
	const n = 3
	// fickle holds in one view, from the second time that it is asked there.
	newFickle := func() func(ring.View[int]) bool {
		var asked atomic.Int32
		return func(v ring.View[int]) bool {
			return v.Left() == 17 && v.Self() == 20 && v.Right() == 3 && asked.Add(1) > 1
		}
	}
	for what, plant := range map[string]func(*properties.Claim[int], func(ring.View[int]) bool){
		"the guard": func(c *properties.Claim[int], fickle func(ring.View[int]) bool) {
			c.Protocol.Actions[0].Guard = func(v ring.View[int]) bool { return !fickle(v) }
		},
		"the statement": func(c *properties.Claim[int], fickle func(ring.View[int]) bool) {
			c.Protocol.Actions[0].Do = func(v ring.View[int], _ ring.Coins) int {
				if fickle(v) {
					return 0
				}
				return v.Self() ^ 1
			}
		},
		`predicate "fickle"`: func(c *properties.Claim[int], fickle func(ring.View[int]) bool) {
			c.Property = properties.Closed(properties.Exactly(0, "fickle", fickle))
		},
	} {
		for _, tableViews := range []int{engine.TableViews, 0} {
			claim := blink(properties.Closed(properties.And[int]()))
			claim.Daemon = ring.Synchronous
			claim.Protocol.Max = func(int) int { return 23 }
			plant(&claim, newFickle())
			_, err := decide(t, claim, tableViews, n)
			assert.ErrorContains(t, err, what, "tables of %d views", tableViews)
			assert.ErrorContains(t, err, "is impure", "tables of %d views", tableViews)
		}
	}
}

// fixed gives the same answer to every problem.
type fixed struct {
	exact.Prover
	answer proof.Answer
}

func (f fixed) Decide(context.Context, *engine.Problem, proof.Limits) (proof.Answer, error) {
	return f.answer, nil
}

func TestARefutationWithoutAWitnessIsNeverLost(t *testing.T) {
	after := func(second proof.Answer) (Attempt, error) {
		c := NewClaim(prooftest.Claims(t, "ctc")[0].Claim(t, engine.TableViews))
		c.provers = []*prover{
			{method: method{name: "first", quick: 1}, decider: fixed{answer: proof.Unlisted("it is false")}},
			{method: method{name: "second", quick: 1}, decider: fixed{answer: second}},
		}
		return c.Decide(t.Context(), 3, Quickly)
	}
	a, err := after(proof.Answer{Status: proof.GaveUp, Why: "ran out of work"})
	require.NoError(t, err)
	assert.Equal(t, proof.Refuted, a.Status)
	assert.Equal(t, "first found that it is false, but the counterexample is too large to list", a.Method+" "+a.Why)

	a, err = after(proof.Answer{Status: proof.Refuted, Witness: new(engine.Witness)})
	require.NoError(t, err)
	assert.NotNil(t, a.Witness)

	_, err = after(proof.Answer{Status: proof.Proved})
	assert.ErrorContains(t, err, "second proves closed:one-privilege at N=3, and first refutes it")
}

func TestAGuardThatOftenAgreesWithItselfIsCaught(t *testing.T) {
	// In one view the guard fails at every twelfth call.
	newClaim := func() *engine.Claim {
		var asked atomic.Int32
		claim := blink(properties.NoDeadlock[int]())
		claim.Protocol.Max = func(int) int { return 63 }
		claim.Protocol.Actions[0].Guard = func(v ring.View[int]) bool { return v.Left() != 17 || v.Self() != 20 || asked.Add(1)%12 != 0 }
		return enginetest.Claim(t, claim, engine.TableViews)
	}
	_, err := NewClaim(newClaim()).Decide(t.Context(), 8, Quickly)
	assert.ErrorContains(t, err, "is impure")

	claim := newClaim()
	result, err := NewClassProver(claim.Compiler.Program).Prove(t.Context(), claim, ClassesQuickly([]int{8}))
	require.NoError(t, err)
	assert.Empty(t, result.Proofs)
	assert.Contains(t, result.Obstacle, "is impure")
}
