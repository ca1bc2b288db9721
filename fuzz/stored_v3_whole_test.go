//go:build whole

package fuzz_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/nettest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func networkSuite(c nettest.Claim, size int) fuzz.Suite[network.State] {
	return suiteOf(c.Protocol, []int{size}, c.Property)
}

// tooFewNumbers is counter flushing whose numbers run out, on any links.
func tooFewNumbers(links network.Links) fuzz.Suite[network.State] {
	return networkSuite(nettest.Flushing{Greatest: 1, Links: links}.Stabilizes(), 2)
}

// networksV3 has the suite that each stored counterexample of a network refutes.
func networksV3() map[string]fuzz.Suite[network.State] {
	wide := nettest.Flushing{Greatest: math.MaxUint64}.Ring()
	belowTop := properties.All("below-top", wide.Node(func(n *nettest.Node) bool { return n.Value < math.MaxUint64 }))
	return map[string]fuzz.Suite[network.State]{
		"network-trap.json":     tooFewNumbers(network.Links{}),
		"network-lockstep.json": networkSuite(nettest.Election(2, true, network.Links{}), 2),
		"network-leftward.json": networkSuite(nettest.Flushing{
			Greatest: 1, Mirrored: true, Links: network.Links{Duplicate: true},
		}.Stabilizes(), 2),
		"network-uint64.json": suiteOf(wide.Protocol(), []int{2}, properties.Closed(belowTop)),
	}
}

// wrapping leaves the greatest uint64 for 0.
func wrapping() fuzz.Suite[uint64] {
	p := ring.Protocol[uint64]{
		Name: "wrapping", Max: func(int) uint64 { return math.MaxUint64 },
		Actions: []ring.Action[uint64]{{Name: "add", Guard: always[uint64], Do: func(v ring.View[uint64], _ ring.Coins) uint64 { return v.Self() + 1 }}},
	}
	return suiteOf(p, []int{2}, properties.Closed(properties.All("positive", func(v ring.View[uint64]) bool { return v.Self() > 0 })))
}

// assertStillFails puts a stored file where a user's test finds it.
func assertStillFails(t *testing.T, name string, test func(testing.TB)) {
	t.Run(name, func(t *testing.T) {
		inEmptyFolder(t)
		write(t, saved+name, read(t, v3(name)))
		user := asTest(test)
		assert.True(t, user.failed)
		assert.Contains(t, user.log, "replayed  "+saved+name)
	})
}

func TestStoredCounterexamplesOfVersion3StillFailTheirSuites(t *testing.T) {
	for name, suite := range networksV3() {
		assertStillFails(t, name, suite.Test)
	}
	assertStillFails(t, "uint64.json", wrapping().Test)
	assertStillFails(t, "network-trap.json", tooFewNumbers(network.Links{BothWays: true, Duplicate: true}).Test)
}

func TestWhatIsSaidOfANetworkGivesItsLinks(t *testing.T) {
	const links = "capacity 2, one way, reliable, no duplicates, in order, ticks at any time"
	r := nettest.Flushing{Greatest: 1, Links: network.Links{Capacity: 2, Reliable: true}}.Ring()
	s := suiteOf(r.Protocol(), []int{2}, properties.Closed(properties.All("any", r.Node(func(*nettest.Node) bool { return true }))))
	assert.Contains(t, simulate(t, s, fuzz.Scenario[network.State]{Size: 2, Steps: 1}).String(), links)
	assert.Contains(t, drawing(t, run(t, s).WriteHTML), links)
}
