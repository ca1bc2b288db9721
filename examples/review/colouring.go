// Package review follows a pull request that mends a ring-colouring protocol. The
// tests ask what a reviewer would: what changed, is the bug gone, what did the fix
// cost, and would we notice the next bad change?
package review

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// State is one of three colours.
type State struct{ Colour int }

type view = ring.View[State]

func clashes(v view) bool { return v.Self() == v.Left() || v.Self() == v.Right() }

func lowestFree(v view) (free State) {
	for free == v.Left() || free == v.Right() {
		free.Colour++
	}
	return free
}

func colouring(recolour func(view, ring.Coins) State) ring.Protocol[State] {
	return ring.Protocol[State]{
		Name:    "colouring",
		Max:     func(int) State { return State{Colour: 2} },
		Actions: []ring.Action[State]{{Name: "recolour", Guard: clashes, Do: recolour}},
	}
}

// Before has the bug: neighbours that move together take the same colour again.
func Before() ring.Protocol[State] {
	return colouring(func(v view, _ ring.Coins) State { return lowestFree(v) })
}

// After breaks the tie with a coin.
func After() ring.Protocol[State] {
	return colouring(func(v view, coins ring.Coins) State {
		if coins.Flip() {
			return lowestFree(v)
		}
		return v.Self()
	})
}

// Proper holds when no neighbours share a colour.
func Proper() properties.Predicate[State] {
	return properties.Exactly(0, "clash", clashes).Named("proper")
}
