//go:build whole

package walk

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func TestCountsMayDependOnTheSize(t *testing.T) {
	t.Parallel()
	const n = 41
	claim := protocols.CTCClaims()[0]
	claim.Property = properties.Closed(properties.AtMost(n/2, "privilege", protocols.HasPrivilege))
	requireProved(t, prooftest.Of(claim, n))
	claim.Property = properties.Closed(properties.AtLeast(n/2, "privilege", protocols.HasPrivilege))
	assert.Equal(t, proof.Refuted, decide(t, claim, n).Status, "privileges merge")
}

func TestAnEmptyPremiseProvesAnyKind(t *testing.T) {
	t.Parallel()
	two := properties.Exactly(2, "privilege", protocols.HasPrivilege)
	claim := protocols.CTCClaims()[0]
	claim.Property = properties.Attracts(two, protocols.CTCOnePrivilege())
	answer := decide(t, claim, 63)
	assert.Equal(t, proof.Proved, answer.Status)
	assert.True(t, answer.Vacuous, "an odd ring has an odd number of privileges")
	assert.Equal(t, proof.Declined, decide(t, claim, 64).Status)
}

func TestIdentifiersStayDistinct(t *testing.T) {
	t.Parallel()
	type state = modeltest.State
	const n, identifiers = 20, 24
	differs := func(v ring.View[state]) bool { return v.Self().A != v.Left().A }
	copying := ring.Protocol[state]{
		Name: "copying",
		Max:  func(int) state { return state{A: 1, B: identifiers - 1} },
		Actions: []ring.Action[state]{{Name: "copy", Guard: differs, Do: func(v ring.View[state], _ ring.Coins) state {
			return state{A: v.Left().A, B: v.Self().B}
		}}},
	}
	distinct := properties.Distinct("id", func(s state) int { return s.B })
	claim := properties.Claim[state]{Protocol: copying, Property: properties.Closed(properties.And(distinct, properties.AtMost(2, "border", differs)))}
	requireProved(t, prooftest.Of(claim, n))
	assert.True(t, decide(t, claim, identifiers+1).Vacuous)

	claim.Protocol = prooftest.Rewrite(copying, func(v ring.View[state], next state) state {
		if v.Left().B == 3 && v.Self().B == 17 {
			next.B = 4
		}
		return next
	})
	assert.Equal(t, proof.Declined, decide(t, claim, n).Status, "one view writes an identifier")

	claim.Protocol = copying
	claim.Property = properties.Always(distinct, properties.Distinct("half", func(s state) int { return s.B / 2 }))
	assert.Equal(t, proof.Declined, decide(t, claim, n).Status, "the premise is about other keys")
}
