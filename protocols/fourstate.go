package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// FourStateBits is the state of a process of [FourState].
type FourStateBits struct{ X, Up bool }

// FourState is Dijkstra's 4-state token chain (1974). The two ends do not read each
// other. Both guards can hold, and then the daemon chooses. It needs the
// assumption [FourStateEnds].
func FourState() ring.Protocol[FourStateBits] {
	type view = ring.View[FourStateBits]
	return ring.Protocol[FourStateBits]{
		Name:        "fourstate",
		Description: aboutFourState,
		Max:         func(int) FourStateBits { return FourStateBits{} },
		Role:        ring.Ends,
		Overlap:     true,
		Actions: []ring.Action[FourStateBits]{{
			Name:  "climb",
			Guard: func(v view) bool { return v.Role() != bottom && v.Self().X != v.Left().X },
			Do:    func(v view, _ ring.Coins) FourStateBits { return FourStateBits{X: !v.Self().X, Up: v.Role() != top} },
		}, {
			Name:  "descend",
			Guard: func(v view) bool { return v.Role() != top && v.Self().X == v.Right().X && v.Self().Up && !v.Right().Up },
			Do: func(v view, _ ring.Coins) FourStateBits {
				if v.Role() == bottom {
					return FourStateBits{X: !v.Self().X, Up: true}
				}
				return FourStateBits{X: v.Self().X}
			},
		}},
	}
}

// FourStateEnds holds when process 0 has Up, and process N-1 has not.
func FourStateEnds() properties.Predicate[FourStateBits] {
	return properties.All("fixed", func(v ring.View[FourStateBits]) bool {
		return v.Role() == middle || v.Self().Up == (v.Role() == bottom)
	}).Named("fixed-ends")
}

// FourStateOnePrivilege holds when one process of [FourState] is enabled.
func FourStateOnePrivilege() properties.Predicate[FourStateBits] { return oneEnabled(FourState()) }

// FourStateClaims returns closure, convergence and circulation of the privilege.
func FourStateClaims() []properties.Claim[FourStateBits] {
	return assuming(FourStateEnds(), claims(FourState(), ring.Distributed, mutualExclusion(FourState())...))
}
