package protocols_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	. "github.com/ringcheck/ringcheck/protocols"
)

// With RINGCHECK_LONG=1 each of the 20 seeds gets the whole default check.
func TestNoShippedClaimRaisesAnAlarm(t *testing.T) {
	t.Run("dtc", neverAlarms(DTCClaims()))
	t.Run("ctc", neverAlarms(CTCClaims()))
	t.Run("ssctc", neverAlarms(SSCTCClaims()))
	t.Run("le", neverAlarms(LEClaims()))
	t.Run("ssle", neverAlarms(SSLEClaims()))
	if sample.Tagged { // otherwise only cmd/ringcheck checks the classics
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
