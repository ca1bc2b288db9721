//go:build bench

package catalogue

import (
	"math"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// root is the role of process 0 in [protocols.KState].
var root = protocols.KState().Role(0, 2)

// tokenRing is Dijkstra's K-state ring on the values 0..most(N), with any counter.
func tokenRing[S int | uint32](most func(n int) S, next func(x S, n int) S) ring.Protocol[S] {
	return ring.Protocol[S]{
		Name: "kstate",
		Max:  most,
		Role: protocols.KState().Role,
		Actions: []ring.Action[S]{{
			Name:  "count",
			Guard: func(v ring.View[S]) bool { return v.Role() == root && v.Self() == v.Left() },
			Do:    func(v ring.View[S], _ ring.Coins) S { return next(v.Self(), v.N()) },
		}, {
			Name:  "copy",
			Guard: func(v ring.View[S]) bool { return v.Role() != root && v.Self() != v.Left() },
			Do:    func(v ring.View[S], _ ring.Coins) S { return v.Left() },
		}},
	}
}

// countsBy claims that a token ring converges. It does not once the counter can
// come round in fewer than N moves, since those values make a K-state ring with K < N.
func countsBy(values func(n int) int, next func(x, n int) int) Claim {
	p := tokenRing(func(n int) int { return values(n) - 1 }, next)
	return converges(p, ring.Distributed, protocols.KStateOnePrivilege())
}

// stallsOn claims that a token ring on all of uint32 never deadlocks, though a
// follower will not copy some values.
func stallsOn(stalls func(left, self uint32) bool) Claim {
	p := tokenRing(func(int) uint32 { return math.MaxUint32 }, func(x uint32, _ int) uint32 { return x + 1 })
	differs := p.Actions[1].Guard
	p.Actions[1].Guard = func(v ring.View[uint32]) bool { return differs(v) && !stalls(v.Left(), v.Self()) }
	return claimOf(p, ring.Distributed, properties.NoDeadlock[uint32]())
}

// kStateWithin claims a bound on K-state's steps. The true one is 3N(N-1)/2 - N - 1.
func kStateWithin(steps func(n int) int) Claim {
	return claimOf(protocols.KState(), ring.Distributed, properties.ConvergesWithin("bound", protocols.KStateOnePrivilege(), steps))
}

type holder struct{ X, Held int }

// holdsTokens claims that K-state converges if each process keeps a token for two
// more moves, and K is N but at most limit.
func holdsTokens(limit int) Claim {
	const extraMoves = 2
	type view = ring.View[holder]
	privileged := func(v view) bool { return (v.Role() == root) == (v.Self().X == v.Left().X) }
	p := ring.Protocol[holder]{
		Name: "kstate-holding",
		Max:  func(n int) holder { return holder{X: min(n, limit) - 1, Held: extraMoves} },
		Role: protocols.KState().Role,
		Actions: []ring.Action[holder]{{
			Name:  "hold",
			Guard: func(v view) bool { return privileged(v) && v.Self().Held < extraMoves },
			Do:    func(v view, _ ring.Coins) holder { return holder{X: v.Self().X, Held: v.Self().Held + 1} },
		}, {
			Name:  "pass",
			Guard: func(v view) bool { return privileged(v) && v.Self().Held == extraMoves },
			Do: func(v view, _ ring.Coins) holder {
				if v.Role() == root {
					return holder{X: (v.Self().X + 1) % min(v.N(), limit)}
				}
				return holder{X: v.Left().X}
			},
		}},
	}
	return converges(p, ring.Distributed, properties.Exactly(1, "privilege", privileged))
}

// unison is the clock of Boulinier, Petit and Villain (2004), which needs a tail of
// N-2 and a period above N. A state is the clock, in -tail..period-1, plus the tail.
func unison(tail, period func(n int) int) (_ ring.Protocol[int], legitimate properties.Predicate[int]) {
	type view = ring.View[int]
	clock := func(v view, state int) int { return state - tail(v.N()) }
	// follows holds if clock b is a, or a tick later.
	follows := func(v view, a, b int) bool { return a >= 0 && (b == a || b == (a+1)%period(v.N())) }
	near := func(v view, a, b int) bool { return follows(v, a, b) || follows(v, b, a) }
	both := func(v view, holds func(self, other int) bool) bool {
		self := clock(v, v.Self())
		return holds(self, clock(v, v.Left())) && holds(self, clock(v, v.Right()))
	}
	p := ring.Protocol[int]{
		Name:     "unison",
		Max:      func(n int) int { return tail(n) + period(n) - 1 },
		Supports: func(n int) bool { return n >= 3 },
		Actions: []ring.Action[int]{{
			Name:  "tick",
			Guard: func(v view) bool { return both(v, func(x, y int) bool { return follows(v, x, y) }) },
			Do:    func(v view, _ ring.Coins) int { return (clock(v, v.Self())+1)%period(v.N()) + tail(v.N()) },
		}, {
			Name:  "climb",
			Guard: func(v view) bool { return both(v, func(x, y int) bool { return x < 0 && x <= y && y <= 0 }) },
			Do:    func(v view, _ ring.Coins) int { return v.Self() + 1 },
		}, {
			Name: "reset",
			Guard: func(v view) bool {
				return clock(v, v.Self()) > 0 && !both(v, func(x, y int) bool { return near(v, x, y) })
			},
			Do: func(view, ring.Coins) int { return 0 },
		}},
	}
	return p, properties.All("near", func(v view) bool { return near(v, clock(v, v.Self()), clock(v, v.Left())) })
}
