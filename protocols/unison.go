package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Unison is the asynchronous unison of Boulinier, Petit and Villain (2004), for
// N ≥ 3. Clocks go round modulo K = N+1. One that is out of step resets to -α, where
// α = N-2, and climbs back to 0 with its neighbours.
func Unison() ring.Protocol[int] { return UnisonWith(func(n int) int { return n - 2 }) }

// UnisonWith is [Unison] with another α, on the rings where that is not negative.
// With α = N-3 the resets can chase each other for ever.
func UnisonWith(alpha func(n int) int) ring.Protocol[int] {
	type view = ring.View[int]
	return ring.Protocol[int]{
		Name:        "unison",
		Description: aboutUnison,
		Min:         func(n int) int { return -alpha(n) },
		Max:         func(n int) int { return n },
		Supports:    func(n int) bool { return n >= 3 && alpha(n) >= 0 },
		Actions: []ring.Action[int]{{
			Name: "tick",
			Guard: func(v view) bool {
				notBehind := func(clock int) bool { return clock == v.Self() || clock == tick(v.Self(), v.N()) }
				return v.Self() >= 0 && notBehind(v.Left()) && notBehind(v.Right())
			},
			Do: func(v view, _ ring.Coins) int { return tick(v.Self(), v.N()) },
		}, {
			Name: "climb",
			Guard: func(v view) bool {
				return v.Self() < 0 && v.Self() <= min(v.Left(), v.Right()) && max(v.Left(), v.Right()) <= 0
			},
			Do: func(v view, _ ring.Coins) int { return v.Self() + 1 },
		}, {
			Name: "reset",
			Guard: func(v view) bool {
				return v.Self() > 0 && (!near(v.Self(), v.Left(), v.N()) || !near(v.Self(), v.Right(), v.N()))
			},
			Do: func(v view, _ ring.Coins) int { return -alpha(v.N()) },
		}},
	}
}

func tick(clock, n int) int { return (clock + 1) % (n + 1) }

// near reports whether two clocks have both climbed back, and are at most a tick apart.
func near(a, b, n int) bool {
	return a >= 0 && b >= 0 && (a == b || a == tick(b, n) || b == tick(a, n))
}

// UnisonLegitimate holds when no clock is negative, or more than a tick from its
// neighbours'.
func UnisonLegitimate() properties.Predicate[int] {
	return properties.All("near", func(v ring.View[int]) bool { return near(v.Self(), v.Left(), v.N()) }).Named("legitimate")
}

// UnisonClaims returns closure and convergence, and that the clocks never stop.
func UnisonClaims() []properties.Claim[int] {
	return claims(Unison(), ring.Distributed,
		properties.NoDeadlock[int](),
		properties.Closed(UnisonLegitimate()),
		properties.Converges(UnisonLegitimate()),
	)
}
