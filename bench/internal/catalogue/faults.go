//go:build bench

package catalogue

import (
	"fmt"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// hard returns faults that random and regular starts do not reach.
func hard() []Entry {
	shortTail, allNear := unison(func(n int) int { return n - 3 }, func(n int) int { return n + 1 })
	all := []Entry{{
		// In disguise, its ramp is no ramp.
		Name: "kstate-n-1-large", Violated: at(3, 4, 5, 6), Large: at(19, 31),
		Claim: converges(protocols.KStateWith(func(n int) int { return n - 1 }), ring.Distributed, protocols.KStateOnePrivilege()),
	}, {
		Name: "le-central", Violated: at(4, 5), Holds: at(2, 3), Large: at(9, 17, 31, 47, 63),
		Claim: claimOf(protocols.LE(), ring.Central, properties.EventuallyUnique("leader", protocols.IsLeader)),
	}, {
		Name: "a-b-c", Holds: at(3, 4, 5), Large: at(9, 12, 63),
		Claim: abc.fallsSilent(),
	}, {
		Name: "unison-short-tail", Violated: at(4, 5), Holds: at(3), Large: at(16),
		Claim: converges(shortTail, ring.Distributed, allNear),
	}, {
		Name: "kstate-within-1.4n2", Holds: at(2, 3, 4, 5), Large: at(26, 32),
		Claim: kStateWithin(func(n int) int { return 14 * n * n / 10 }),
	}, {
		Name: "wide-ignores-ffff", Violated: at(2), Large: at(24),
		Claim: stallsOn(func(left, _ uint32) bool { return left == 0xffff }),
	}, {
		Name: "wide-sign-bit", Violated: at(2), Large: at(24),
		Claim: stallsOn(func(left, self uint32) bool { return self == 1<<31-1 && left == 1<<31 }),
	}, {
		Name: "ctc-huge", Large: at(5001), OrInconclusive: true,
		Claim: converges(protocols.CTC(), ring.Distributed, protocols.CTCOnePrivilege()),
	}, {
		Name: "kstate-holding-8", Holds: at(2, 3, 4), Large: at(9, 24),
		Claim: holdsTokens(8),
	}, {
		Name: "kstate-holding-16", Holds: at(2, 3, 4), Large: at(17, 24),
		Claim: holdsTokens(16),
	}}
	for i, table := range samples() {
		all = append(all, table.entry(fmt.Sprint("livelock-", i+1)))
	}
	return all
}

// variants returns faults of the same kinds as [hard], written differently.
func variants() []Entry {
	tooSoon := properties.ConvergesWithin("n-2", protocols.ColouringLegitimate(), func(n int) int { return n - 2 })
	return []Entry{{
		// Twice the values, but a stride of two visits only N-1 of them.
		Name: "kstate-stride-2", Violated: at(3, 4, 5), Holds: at(2), Large: at(14, 25),
		Claim: countsBy(func(n int) int { return 2*n - 2 }, func(x, n int) int { return (x + 2) % (2*n - 2) }),
	}, {
		Name: "wide-compares-low-half", Violated: at(2), Large: at(24),
		Claim: stallsOn(func(left, self uint32) bool { return uint16(left) == uint16(self) }),
	}, {
		Name: "herman-central", Violated: at(5, 7), Large: at(31, 63),
		Claim: hermanUnder(ring.Central),
	}, {
		// From one colour, the processes can recolour one after another in N-1 steps.
		Name: "colouring-step-bound", Violated: at(3, 4, 5, 6), Large: at(40),
		Claim: claimOf(protocols.Colouring(), ring.Central, tooSoon),
	}}
}

// hermanUnder is [protocols.Herman] on integers, which spares compiling a state type.
func hermanUnder(d ring.Daemon) Claim {
	type view = ring.View[int]
	privileged := func(v view) bool { return v.Self() == v.Left() }
	p := ring.Protocol[int]{
		Name:     "herman",
		Max:      func(int) int { return 1 },
		Supports: protocols.Herman().Supports,
		Actions: []ring.Action[int]{
			{Name: "toss", Guard: privileged, Do: func(_ view, c ring.Coins) int { return c.IntN(2) }},
			{Name: "copy", Guard: func(v view) bool { return !privileged(v) }, Do: func(v view, _ ring.Coins) int { return v.Left() }},
		},
	}
	return converges(p, d, properties.Exactly(1, "privilege", privileged))
}
