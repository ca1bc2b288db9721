package prove

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func TestTheClassicsAreProvedForEverySize(t *testing.T) {
	claims := append(protocols.ColouringClaims(), protocols.MatchingClaims()...)
	claims = append(claims, protocols.ThreeStateClaims()[:sample.Either(2, 4)]...)
	for _, c := range claims {
		claim, _ := prooftest.Of(c, 3).Compile(t)
		result, err := NewClassProver(claim.Compiler.Program).Prove(t.Context(), claim, ClassesQuickly([]int{64}))
		require.NoError(t, err)
		assert.Equal(t, "every N from 3", result.Sizes().String(), "%s: %s: %s", c.Protocol.Name, c.Property.Name(), result.Obstacle)
	}
}

// K-state with 4 values converges only on rings of up to 4, and the counter is stuck only
// on rings whose size 3 divides.
func TestAFaultAtSomeSizesLeavesExactlyTheRest(t *testing.T) {
	type view = ring.View[int]
	counter := ring.Protocol[int]{Name: "counter", Max: func(int) int { return 2 }, Actions: []ring.Action[int]{{
		Name:  "A",
		Guard: func(v view) bool { return v.Self() != (v.Left()+1)%3 },
		Do:    func(v view, _ ring.Coins) int { return (v.Left() + 1) % 3 },
	}}}
	fourValues := protocols.KStateWith(func(int) int { return 4 })
	fourValues.Actions[0].Do = func(v view, _ ring.Coins) int { return (v.Self() + 1) % 4 }
	for want, c := range map[string]properties.Claim[int]{
		"any N from 4 that is not a multiple of 3": {Protocol: counter, Property: properties.NoDeadlock[int]()},
		"no N": {Protocol: fourValues, Property: properties.Converges(protocols.KStateOnePrivilege())},
	} {
		claim, _ := prooftest.Of(c, 3).Compile(t)
		result, err := NewClassProver(claim.Compiler.Program).Prove(t.Context(), claim, ClassesQuickly(nil))
		require.NoError(t, err)
		assert.Equal(t, want, result.Sizes().String(), result.Obstacle)
		assert.NotEmpty(t, result.Obstacle)
	}
}
