//go:build bench

package catalogue

import (
	"testing"

	"github.com/ringcheck/ringcheck/bench/internal/plain"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/properties"
)

// Drivers are the other ways to test a claim. Only the benchmark compiles them.
type Drivers interface {
	Rapid(testing.TB, Settings)
	Gopter(testing.TB, Settings)
	Fuzz(*testing.F, Settings)
	Plain(Settings) plain.Harness
}

// Drivers returns those of the entry's claim.
func (e Entry) Drivers() Drivers { return e.Claim.(Drivers) }

func (c claim[S]) Rapid(t testing.TB, settings Settings)  { ringrapid.Check(t, c.suite(settings)) }
func (c claim[S]) Gopter(t testing.TB, settings Settings) { ringgopter.Check(t, c.suite(settings)) }
func (c claim[S]) Fuzz(f *testing.F, settings Settings)   { c.suite(settings).Fuzz(f) }

func (c claim[S]) Plain(settings Settings) plain.Harness {
	s := c.suite(settings)
	return plain.NewHarness(properties.Claim[S]{Protocol: s.Protocol, Daemon: s.Daemon, Property: s.Properties[0]})
}
