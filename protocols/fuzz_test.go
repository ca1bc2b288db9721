package protocols_test

import (
	"testing"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

func FuzzDTC(f *testing.F)   { fuzzClaims(f, protocols.DTCClaims()) }
func FuzzCTC(f *testing.F)   { fuzzClaims(f, protocols.CTCClaims()) }
func FuzzSSCTC(f *testing.F) { fuzzClaims(f, protocols.SSCTCClaims()) }
func FuzzLE(f *testing.F)    { fuzzClaims(f, protocols.LEClaims()) }
func FuzzSSLE(f *testing.F)  { fuzzClaims(f, protocols.SSLEClaims()) }

// fuzzClaims keeps to rings on which a case is quick, with counters modulo 2, 3, 4
// and 5. Changing the sizes changes the meaning of testdata/fuzz.
func fuzzClaims[S comparable](f *testing.F, claims []properties.Claim[S]) {
	suite := fuzz.Suite[S]{
		Protocol: claims[0].Protocol,
		Daemon:   claims[0].Daemon,
		Sizes:    []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17},
	}
	for _, claim := range claims {
		suite.Properties = append(suite.Properties, claim.Property)
	}
	suite.Fuzz(f)
}
