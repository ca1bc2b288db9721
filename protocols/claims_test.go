package protocols_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	. "github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// With RINGCHECK_LONG=1 each of the 20 seeds gets the whole default check.
func TestNoShippedClaimRaisesAnAlarm(t *testing.T) {
	t.Run("dtc", neverAlarms(DTCClaims()))
	t.Run("ctc", neverAlarms(CTCClaims()))
	t.Run("ssctc", neverAlarms(SSCTCClaims()))
	t.Run("le", neverAlarms(LEClaims()))
	t.Run("ssle", neverAlarms(SSLEClaims()))
	t.Run("kstate", neverAlarms(KStateClaims()))
	t.Run("threestate", neverAlarms(ThreeStateClaims()))
	t.Run("herman", neverAlarms(HermanClaims()))
	t.Run("huang", neverAlarms(HuangClaims()))
	t.Run("colouring", neverAlarms(ColouringClaims()))
	t.Run("fourstate", neverAlarms(FourStateClaims()))
	t.Run("matching", neverAlarms(MatchingClaims()))
	t.Run("unison", neverAlarms(UnisonClaims()))
	t.Run("leastid", neverAlarms(LeastIDClaims()))
}

func neverAlarms[S comparable](claims []properties.Claim[S]) func(*testing.T) {
	return func(t *testing.T) {
		s, seeds := suiteOf(claims), sample.Size(4, 20)
		for seed := range seeds {
			s.Seed = uint64(seed)
			s.SearchOnly = true // a proof would leave the search no chance to raise one
			if !sample.Long() {
				s.Sizes = []int{3, 4 + seed%6, 9 + 6*seed}
				s.Cases = 12
			}
			report, err := s.Run(t.Context())
			require.NoError(t, err)
			require.Equal(t, fuzz.Passed, report.Verdict(), "seed %d\n%v", seed, report)
			assert.Empty(t, report.Warnings)
		}
	}
}

func TestTheClassicsAreProvedOnSmallRings(t *testing.T) {
	sample.SkipUnlessWhole(t)
	proveClaims(t, KStateClaims(), 2, 3, 4, 5)
	proveClaims(t, ThreeStateClaims(), 3, 4, 5, 6, 7)
	proveClaims(t, HermanClaims(), 3, 5, 7, 9)
	proveClaims(t, HuangClaims(), 3, 5)
	proveClaims(t, ColouringClaims(), 3, 4, 5, 6, 7)
	proveClaims(t, FourStateClaims(), 2, 3, 4, 5, 6)
	proveClaims(t, MatchingClaims(), 3, 4, 5, 6, 7)
	proveClaims(t, UnisonClaims(), 3, 4)
	proveClaims(t, LeastIDClaims(), 2, 3)
}

func proveClaims[S comparable](t *testing.T, claims []properties.Claim[S], at ...int) {
	t.Helper()
	requireProved(t, suiteOf(claims), at...)
}

func TestTheClassicsKeepToTheirSizes(t *testing.T) {
	upTo12 := func(supports func(int) bool) (sizes []int) {
		for n := 2; n <= 12; n++ {
			if supports(n) {
				sizes = append(sizes, n)
			}
		}
		return sizes
	}
	assert.Equal(t, []int{3, 5, 7, 11}, upTo12(Huang().Supports))
	assert.Equal(t, []int{3, 5, 7, 9, 11}, upTo12(Herman().Supports))
	assert.Equal(t, []int{11, 12}, upTo12(KStateWith(func(n int) int { return n - 9 }).Supports))
	assertFails(t, suiteFor(Colouring(), ring.Distributed, properties.Converges(ColouringLegitimate())), failure{3, fuzz.Trap, 0})
}
