package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// The roles of Dijkstra's rings, as [ring.Rooted] and [ring.Ends] give them.
const (
	middle = iota
	bottom // process 0
	top    // process N-1
)

// KState is Dijkstra's K-state token ring (1974) with K = N.
func KState() ring.Protocol[int] { return KStateWith(func(n int) int { return n }) }

// KStateWith is [KState] with k(N) values a process, on the rings where that is
// at least 2. K = N-1 suffices only under the central daemon.
func KStateWith(k func(n int) int) ring.Protocol[int] {
	type view = ring.View[int]
	return ring.Protocol[int]{
		Name:        "kstate",
		Description: aboutKState,
		Max:         func(n int) int { return k(n) - 1 },
		Supports:    func(n int) bool { return k(n) >= 2 },
		Role:        ring.Rooted,
		Actions: []ring.Action[int]{{
			Name:  "increment",
			Guard: func(v view) bool { return v.Role() == bottom && v.Self() == v.Left() },
			Do:    func(v view, _ ring.Coins) int { return (v.Self() + 1) % k(v.N()) },
		}, {
			Name:  "copy",
			Guard: func(v view) bool { return v.Role() != bottom && v.Self() != v.Left() },
			Do:    func(v view, _ ring.Coins) int { return v.Left() },
		}},
	}
}

// KStateOnePrivilege holds when one process of [KState] is enabled, for any K.
func KStateOnePrivilege() properties.Predicate[int] { return oneEnabled(KState()) }

// KStateClaims returns closure, convergence and circulation of the privilege,
// and the worst case of Altisen, Corbineau and Devismes (2023).
func KStateClaims() []properties.Claim[int] {
	worst := func(n int) int { return max(3*n*(n-1)/2-n-1, n) } // their formula is for N ≥ 4
	return claims(KState(), ring.Distributed,
		append(mutualExclusion(KState()), properties.ConvergesWithin("worst-case", KStateOnePrivilege(), worst))...)
}

// ThreeState is Dijkstra's 3-state token ring (1974), for N ≥ 3.
func ThreeState() ring.Protocol[int] {
	type view = ring.View[int]
	next := func(x int) int { return (x + 1) % 3 }
	return ring.Protocol[int]{
		Name:        "threestate",
		Description: aboutThreeState,
		Max:         func(int) int { return 2 },
		Supports:    func(n int) bool { return n >= 3 },
		Role:        ring.Ends,
		Actions: []ring.Action[int]{{
			Name:  "bottom",
			Guard: func(v view) bool { return v.Role() == bottom && next(v.Self()) == v.Right() },
			Do:    func(v view, _ ring.Coins) int { return (v.Self() + 2) % 3 },
		}, {
			Name:  "top",
			Guard: func(v view) bool { return v.Role() == top && v.Left() == v.Right() && next(v.Left()) != v.Self() },
			Do:    func(v view, _ ring.Coins) int { return next(v.Left()) },
		}, {
			Name: "middle",
			Guard: func(v view) bool {
				return v.Role() == middle && (next(v.Self()) == v.Left() || next(v.Self()) == v.Right())
			},
			Do: func(v view, _ ring.Coins) int { return next(v.Self()) },
		}},
	}
}

// ThreeStateOnePrivilege holds when one process of [ThreeState] is enabled.
func ThreeStateOnePrivilege() properties.Predicate[int] { return oneEnabled(ThreeState()) }

// ThreeStateClaims returns closure, convergence and circulation of the
// privilege.
func ThreeStateClaims() []properties.Claim[int] {
	return claims(ThreeState(), ring.Distributed, mutualExclusion(ThreeState())...)
}

func oneEnabled[S comparable](p ring.Protocol[S]) properties.Predicate[S] {
	return properties.Exactly(1, "privilege", p.Enabled)
}

func mutualExclusion[S comparable](p ring.Protocol[S]) []properties.Property[S] {
	return []properties.Property[S]{
		properties.NoDeadlock[S](),
		properties.Closed(oneEnabled(p)),
		properties.Converges(oneEnabled(p)),
		properties.Circulates("privilege", p.Enabled),
	}
}
