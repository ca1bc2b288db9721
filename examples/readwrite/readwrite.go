// Package readwrite is K-state under read/write atomicity (Dolev, Israeli and
// Moran, 1993): a process copies its neighbour's value in one action, and acts on
// the copy in another. Both can be enabled, and the daemon chooses.
package readwrite

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// State is a process's value, and what it last read of its left neighbour's.
type State struct{ X, Copy int }

type view = ring.View[State]

const root = 0

func canRead(v view) bool { return v.Self().Copy != v.Left().X }

func canWrite(v view) bool { return (v.Self().X == v.Self().Copy) == (v.Role() == root) }

// Protocol returns the ring with k(N) values. Under the central daemon it needs 2N-1.
func Protocol(k func(n int) int) ring.Protocol[State] {
	return ring.Protocol[State]{
		Name:    "readwrite",
		Max:     func(n int) State { return State{X: k(n) - 1, Copy: k(n) - 1} },
		Role:    func(index, _ int) int { return min(index, 1) },
		Overlap: true,
		Actions: []ring.Action[State]{{
			Name:  "read",
			Guard: canRead,
			Do:    func(v view, _ ring.Coins) State { return State{X: v.Self().X, Copy: v.Left().X} },
		}, {
			Name:  "write",
			Guard: canWrite,
			Do: func(v view, _ ring.Coins) State {
				next := State{X: v.Self().Copy, Copy: v.Self().Copy}
				if v.Role() == root {
					next.X = (next.X + 1) % k(v.N())
				}
				return next
			},
		}},
	}
}

// Legitimate holds when exactly one action is enabled in the whole ring.
func Legitimate() properties.Predicate[State] {
	only := func(reads, writes int) properties.Predicate[State] {
		return properties.And(properties.Exactly(reads, "read", canRead), properties.Exactly(writes, "write", canWrite))
	}
	return properties.Or(only(1, 0), only(0, 1)).Named("legitimate")
}
