package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Colouring is greedy 3-colouring, for N ≥ 3 under the central daemon.
func Colouring() ring.Protocol[int] {
	type view = ring.View[int]
	return ring.Protocol[int]{
		Name:        "colouring",
		Description: aboutColouring,
		Max:         func(int) int { return 2 },
		Supports:    func(n int) bool { return n >= 3 },
		Actions: []ring.Action[int]{{
			Name:  "recolour",
			Guard: func(v view) bool { return v.Self() == v.Left() || v.Self() == v.Right() },
			Do: func(v view, _ ring.Coins) int {
				colour := 0
				for colour == v.Left() || colour == v.Right() {
					colour++
				}
				return colour
			},
		}},
	}
}

// ColouringLegitimate holds when nobody is enabled: no neighbours share a colour.
func ColouringLegitimate() properties.Predicate[int] {
	return terminal(Colouring()).Named("legitimate")
}

// ColouringClaims returns convergence, and that it takes at most N-1 steps.
func ColouringClaims() []properties.Claim[int] {
	return claims(Colouring(), ring.Central,
		properties.Converges(ColouringLegitimate()),
		properties.ConvergesWithin("n-1", ColouringLegitimate(), func(n int) int { return n - 1 }),
	)
}
