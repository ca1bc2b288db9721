// Package faults plants faults in the shipped protocols, for tests and benchmarks.
// The sizes at which each shows come from independent brute-force solvers.
package faults

import (
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Fault is a claim that is false at some sizes.
type Fault[S comparable] struct {
	// Name is one word, fit for a subtest.
	Name string
	properties.Claim[S]
	// Violated and Holds list the small sizes at which the answer is known.
	Violated, Holds []int
	// Large lists sizes past exhaustion at which the search must find it.
	Large []int
}

// Suite returns a suite that checks the claim at some sizes.
func (f Fault[S]) Suite(sizes ...int) fuzz.Suite[S] {
	return fuzz.Suite[S]{Protocol: f.Protocol, Daemon: f.Daemon, Properties: []properties.Property[S]{f.Property}, Sizes: sizes}
}

func fault[S comparable](name string, p ring.Protocol[S], d ring.Daemon, property properties.Property[S], violated, holds []int, large ...int) Fault[S] {
	return Fault[S]{name, properties.Claim[S]{Protocol: p, Daemon: d, Property: property}, violated, holds, large}
}

func at(sizes ...int) []int { return sizes }

func above(left, n int) int { return (left + 1) % ring.SmallestNonDivisor(n) }

// DTC returns the claims that DTC is fairer than it is.
func DTC() []Fault[protocols.Token] {
	tighter := properties.Fair[protocols.Token]("n-2", func(n int) int { return n - 2 })
	return []Fault[protocols.Token]{
		fault("dtc-n-2-fair", protocols.DTC(), ring.Distributed, tighter, at(2, 3, 4, 5), nil, 31),
		fault("dtc-n-2-fair-central", protocols.DTC(), ring.Central, tighter, at(2, 4, 6), at(3, 5, 7), 16),
	}
}

// CTC returns CTC under daemons that it cannot bear, and with a wrong pass.
func CTC() []Fault[protocols.Privilege] {
	type state = protocols.Privilege
	converges, incremented := properties.Converges(protocols.CTCOnePrivilege()), protocols.CTC()
	incremented.Actions[0].Do = func(v ring.View[state], c ring.Coins) state {
		if !c.Flip() {
			return v.Self()
		}
		return state{T: above(v.Self().T, v.N())}
	}
	return []Fault[state]{
		fault("ctc-distributed", protocols.CTC(), ring.Distributed, converges, at(4, 5), at(2, 3), 63, 255),
		fault("ctc-weakly-fair", protocols.CTC(), ring.WeaklyFair, converges, at(4), at(2, 3), 31),
		fault("ctc-increments", incremented, ring.Distributed, properties.Closed(protocols.CTCOnePrivilege()), at(2, 6, 8), at(3, 4, 5, 7)),
	}
}

// KState returns Dijkstra's ring with too few values, and with a bound on its
// steps that is about two thirds of its worst case.
func KState() []Fault[int] {
	p := protocols.KStateWith(func(n int) int { return n - 1 })
	fewer := protocols.KStateWith(func(n int) int { return n - 2 })
	tooSoon := properties.ConvergesWithin("n(n-2)", protocols.KStateOnePrivilege(), func(n int) int { return n * (n - 2) })
	return []Fault[int]{
		fault("kstate-n-1", p, ring.Distributed, properties.Converges(protocols.KStateOnePrivilege()), at(3, 4, 5, 6), nil, 12),
		fault("kstate-n-2-central", fewer, ring.Central, properties.Converges(protocols.KStateOnePrivilege()), at(4, 5, 6), nil, 40),
		fault("kstate-step-bound", protocols.KState(), ring.Distributed, tooSoon, at(4, 5, 6), at(2, 3), 12),
	}
}

// RareView returns Dijkstra's ring with a wrong copy in one view of its thousands.
func RareView() Fault[int] {
	p := protocols.KState()
	p.Actions[1].Do = func(v ring.View[int], _ ring.Coins) int {
		if v.Left() == 40 && v.Self() == 12 {
			return 3
		}
		return v.Left()
	}
	return fault("kstate-one-wrong-view", p, ring.Distributed, properties.Closed(protocols.KStateOnePrivilege()), at(41), at(2, 3, 4, 5), 41)
}
