//go:build whole

package drive_test

import (
	"testing"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

// BenchmarkPassing compares the drivers, at their defaults, with the search of Suite.Test.
func BenchmarkPassing(b *testing.B) {
	benchmarkPassing(b, protocols.DTCClaims())
	benchmarkPassing(b, protocols.CTCClaims())
	benchmarkPassing(b, protocols.SSLEClaims())
	benchmarkPassing(b, protocols.KStateClaims())
}

func benchmarkPassing[S comparable](b *testing.B, claims []properties.Claim[S]) {
	suite := fuzz.Suite[S]{Protocol: claims[0].Protocol, Daemon: claims[0].Daemon, Sizes: sizes.Range(2, 24), SearchOnly: true}
	for _, claim := range claims {
		suite.Properties = append(suite.Properties, claim.Property)
	}
	for name, check := range map[string]func(testing.TB, fuzz.Suite[S]){
		"test": func(t testing.TB, s fuzz.Suite[S]) { s.Test(t) }, "rapid": ringrapid.Check[S], "gopter": ringgopter.Check[S],
	} {
		b.Run(suite.Protocol.Name+"/"+name, func(b *testing.B) {
			for b.Loop() {
				check(b, suite)
			}
		})
	}
}

func TestEveryFaultOfACrossoverBelowSixIsCaught(t *testing.T) {
	caught(t, faults.SSCTC())
	caught(t, faults.SSLE())
}

func TestHarmlessChangesRaiseNoFalseAlarm(t *testing.T) {
	for _, f := range faults.Harmless() {
		passes(t, []properties.Claim[protocols.SSLEState]{f.Claim}, 200, 2, 3)
	}
}
