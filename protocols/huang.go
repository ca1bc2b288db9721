package protocols

import (
	"math/big"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Huang is Huang's deterministic leader election (1993), for anonymous rings of
// prime size N ≥ 3 under the central daemon. It evens out the gaps between
// neighbours' values until all differ; the process with 0 leads.
func Huang() ring.Protocol[int] {
	type view = ring.View[int]
	gap := func(a, b, n int) int { return (b-a+n-1)%n + 1 } // in 1..N
	return ring.Protocol[int]{
		Name:        "huang",
		Description: aboutHuang,
		Max:         func(n int) int { return n - 1 },
		Supports:    func(n int) bool { return n >= 3 && big.NewInt(int64(n)).ProbablyPrime(0) }, // exact below 2^64
		Actions: []ring.Action[int]{{
			Name: "increment",
			Guard: func(v view) bool {
				l, x, r := v.Left(), v.Self(), v.Right()
				return l == x && x == r || gap(l, x, v.N()) < gap(x, r, v.N())
			},
			Do: func(v view, _ ring.Coins) int { return (v.Self() + 1) % v.N() },
		}},
	}
}

func isZero(v ring.View[int]) bool { return v.Self() == 0 }

// HuangLegitimate holds when nobody is enabled and one process has 0.
func HuangLegitimate() properties.Predicate[int] {
	return properties.And(terminal(Huang()), properties.Exactly(1, "leader", isZero)).Named("legitimate")
}

// HuangClaims returns convergence and the unique leader.
func HuangClaims() []properties.Claim[int] {
	return claims(Huang(), ring.Central,
		properties.Converges(HuangLegitimate()),
		properties.EventuallyUnique("leader", isZero),
	)
}

func terminal[S comparable](p ring.Protocol[S]) properties.Predicate[S] {
	return properties.Exactly(0, "enabled", p.Enabled)
}
