package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// A process of Matching points to its left, nowhere or to its right.
const (
	toLeft = iota - 1
	nowhere
	toRight
)

// Matching is the maximal matching of Hsu and Huang (1992), for N ≥ 3 under the
// central daemon. A process points to its left (-1), nowhere (0) or to its right
// (1). Where either neighbour would do, the daemon chooses.
func Matching() ring.Protocol[int] {
	type view = ring.View[int]
	pointing := func(name string, to int, when func(view) bool) ring.Action[int] {
		return ring.Action[int]{Name: name, Guard: when, Do: func(view, ring.Coins) int { return to }}
	}
	free := func(v view) bool { return v.Self() == nowhere }
	unasked := func(v view) bool { return free(v) && v.Left() != toRight && v.Right() != toLeft }
	return ring.Protocol[int]{
		Name:        "matching",
		Description: aboutMatching,
		Min:         func(int) int { return toLeft },
		Max:         func(int) int { return toRight },
		Supports:    func(n int) bool { return n >= 3 },
		Overlap:     true,
		Actions: []ring.Action[int]{
			pointing("accept-left", toLeft, func(v view) bool { return free(v) && v.Left() == toRight }),
			pointing("accept-right", toRight, func(v view) bool { return free(v) && v.Right() == toLeft }),
			pointing("propose-left", toLeft, func(v view) bool { return unasked(v) && v.Left() == nowhere }),
			pointing("propose-right", toRight, func(v view) bool { return unasked(v) && v.Right() == nowhere }),
			pointing("withdraw", nowhere, func(v view) bool {
				return v.Self() == toLeft && v.Left() == toLeft || v.Self() == toRight && v.Right() == toRight
			}),
		},
	}
}

// MatchingLegitimate holds when nobody is enabled: those who point are in pairs, and
// no two neighbours are both free.
func MatchingLegitimate() properties.Predicate[int] { return terminal(Matching()).Named("legitimate") }

// MatchingClaims returns convergence, and that it takes at most 3N moves.
func MatchingClaims() []properties.Claim[int] {
	return claims(Matching(), ring.Central,
		properties.Converges(MatchingLegitimate()),
		properties.ConvergesIn("3n", MatchingLegitimate(), ring.Moves, func(n int) int { return 3 * n }),
	)
}
