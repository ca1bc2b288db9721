// Package scratch writes a protocol from nothing. The processes of a ring choose
// cluster heads, so that no two heads are neighbours and everybody else is next to
// one: a maximal independent set. Read this file, and then the test.
package scratch

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// State is all that a process remembers. Its fields name the variables in diagrams.
// There is no initial state: the ring may start with any values.
type State struct{ Head bool }

type view = ring.View[State]

func nextToHead(v view) bool { return v.Left().Head || v.Right().Head }

// Protocol returns the program that every process runs.
func Protocol() ring.Protocol[State] {
	return ring.Protocol[State]{
		Name: "heads",
		// Max gives the largest value of each integer field. A bool takes both values.
		Max: func(int) State { return State{Head: true} },
		// At most one guard may hold at a time.
		Actions: []ring.Action[State]{{
			Name:  "volunteer",
			Guard: func(v view) bool { return !v.Self().Head && !nextToHead(v) },
			Do:    func(view, ring.Coins) State { return State{Head: true} },
		}, {
			Name:  "resign",
			Guard: func(v view) bool { return v.Self().Head && nextToHead(v) },
			// Without the coin, neighbours can resign and volunteer together for ever.
			Do: func(_ view, coins ring.Coins) State { return State{Head: coins.Flip()} },
		}},
	}
}

// Legitimate holds when a process is a head exactly if no neighbour is. It says
// what we want without using the guards, so a wrong guard cannot make it wrong too.
func Legitimate() properties.Predicate[State] {
	return properties.All("settled", func(v view) bool { return v.Self().Head != nextToHead(v) }).Named("legitimate")
}
