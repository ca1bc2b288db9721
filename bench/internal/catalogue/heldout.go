//go:build bench

package catalogue

// Nobody who is changing the search should read this file or run its faults: they
// measure how the search fares on what it was not tuned for.

import (
	"slices"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// FirstHeldOutSeed parts the seeds of [Generate]: tune only on those below it.
const FirstHeldOutSeed = 1_000_000

func isHeldOut(e Entry) bool {
	return slices.Contains([]string{
		"ctc-weakly-fair", "ssctc-without-token", "ssle-a1-keeps-lm", "ssle-no-first-coin-central", "kstate-n-2-central",
	}, e.Name)
}

// HeldOut returns the third of the faults that is kept for measuring only.
func HeldOut() []Entry {
	shortPeriod, _ := unison(func(n int) int { return n - 2 }, func(n int) int { return n })
	anySize := protocols.Huang()
	anySize.Supports = func(n int) bool { return n >= 3 }
	tooSoon := properties.ConvergesWithin("bound", protocols.ThreeStateOnePrivilege(), func(n int) int { return 7 * n * n / 5 })

	known := slices.DeleteFunc(planted(), func(e Entry) bool { return !isHeldOut(e) })
	return append(known, []Entry{{
		// The carry out of the low four bits is lost.
		Name: "kstate-lost-carry", Holds: at(2, 3), Large: at(17, 24),
		Claim: countsBy(func(int) int { return 64 }, func(x, _ int) int { return x&^15 | (x+1)&15 }),
	}, {
		// It counts through 1..40 by tripling, but 3 has order 8 modulo 41.
		Name: "kstate-tripling", Holds: at(2, 3), Large: at(9, 20),
		Claim: countsBy(func(int) int { return 40 }, func(x, _ int) int { return 3*(x+1)%41 - 1 }),
	}, {
		Name: "kstate-near-worst", Violated: at(4, 5, 6), Large: at(18),
		Claim: kStateWithin(func(n int) int { return max(n, 3*n*(n-1)/2-2*n) }),
	}, {
		// By exhaustion the worst case at N=13 is 250 steps, and the bound is 236.
		Name: "threestate-step-bound", Holds: at(3, 4, 5, 6), Large: at(13),
		Claim: claimOf(protocols.ThreeState(), ring.Central, tooSoon),
	}, {
		// With the clocks 0..N-1 in order, each process waits for its left neighbour.
		Name: "unison-short-period", Violated: at(3, 4, 5), Large: at(12, 23),
		Claim: claimOf(shortPeriod, ring.Distributed, properties.NoDeadlock[int]()),
	}, {
		// Equal gaps that divide N are terminal, and leave several zeros or none.
		Name: "huang-composite", Violated: at(4, 6), Holds: at(3, 5), Large: at(25),
		Claim: converges(anySize, ring.Central, protocols.HuangLegitimate()),
	}, {
		Name: "wide-page-end", Violated: at(2), Large: at(24),
		Claim: stallsOn(func(left, self uint32) bool { return self == 1<<20 && left == 1<<20+1 }),
	}, {
		// A central daemon's picks are legal here too, so its trap is one.
		Name: "le-locally-central", Violated: at(4), Large: at(21),
		Claim: converges(protocols.LE(), ring.LocallyCentral, protocols.LELegitimate()),
	}, {
		// The daemon moves each of two privileges only while the next place is free.
		Name: "biased-walk-central", Violated: at(3, 4, 5), Large: at(30),
		Claim: biasedWalk(),
	}}...)
}

// biasedWalk is CTC with counters modulo N+1 and a coin that seldom wins.
func biasedWalk() Claim {
	type view = ring.View[int]
	passed := func(v view) int { return (v.Left() + 1) % (v.N() + 1) }
	privileged := func(v view) bool { return v.Self() != passed(v) }
	p := ring.Protocol[int]{
		Name: "biased-walk",
		Max:  func(n int) int { return n },
		Actions: []ring.Action[int]{{
			Name:  "pass",
			Guard: privileged,
			Do: func(v view, c ring.Coins) int {
				if c.Chance(1, 5) {
					return passed(v)
				}
				return v.Self()
			},
		}},
	}
	return converges(p, ring.Central, properties.Exactly(1, "privilege", privileged))
}
