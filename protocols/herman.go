package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Herman is Herman's randomized token ring (1990), for odd N under the
// synchronous daemon.
func Herman() ring.Protocol[bool] {
	type view = ring.View[bool]
	return ring.Protocol[bool]{
		Name:        "herman",
		Description: aboutHerman,
		Max:         func(int) bool { return true },
		Supports:    func(n int) bool { return n%2 == 1 },
		Actions: []ring.Action[bool]{{
			Name:  "toss",
			Guard: equalsLeft,
			Do:    func(_ view, c ring.Coins) bool { return c.Flip() },
		}, {
			Name:  "copy",
			Guard: func(v view) bool { return !equalsLeft(v) },
			Do:    func(v view, _ ring.Coins) bool { return v.Left() },
		}},
	}
}

func equalsLeft(v ring.View[bool]) bool { return v.Self() == v.Left() }

// HermanOnePrivilege holds when one process has its left neighbour's bit.
func HermanOnePrivilege() properties.Predicate[bool] {
	return properties.Exactly(1, "privilege", equalsLeft)
}

// HermanClaims returns closure, convergence and circulation of the privilege.
func HermanClaims() []properties.Claim[bool] {
	return claims(Herman(), ring.Synchronous,
		properties.Closed(HermanOnePrivilege()),
		properties.Converges(HermanOnePrivilege()),
		properties.Circulates("privilege", equalsLeft),
	)
}
