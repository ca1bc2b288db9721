//go:build whole || bench

// Package election is a synchronous election with one initial configuration, after Itai
// and Rodeh. A lap of N steps elects with probability 2N/2^N.
package election

import (
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// A state is a sum of these: a process's own bit, the last bit that it saw, whether all
// that it saw differed from its own, and the ticks of its clock. It is an int because each
// new state type costs the tests seconds to compile.
const own, seen, alone, tick = 1, 2, 4, 8

func step(v ring.View[int], coins ring.Coins) int {
	clock := v.Self() / tick
	next := (clock + 1) % v.N() * tick
	if clock == 0 {
		return next + alone + coins.IntN(2)*(own+seen)
	}
	next += v.Self()&own + v.Left()&seen
	if v.Left()&seen/seen != v.Self()&own {
		next += v.Self() & alone
	}
	return next
}

// Times asks how long it takes from the initial configuration until somebody leads.
func Times() fuzz.Times[int] {
	protocol := ring.Protocol[int]{
		Name:    "election",
		Max:     func(n int) int { return n*tick - 1 },
		Actions: []ring.Action[int]{{Name: "step", Guard: func(ring.View[int]) bool { return true }, Do: step}},
	}
	return fuzz.Times[int]{
		Suite: fuzz.Suite[int]{Protocol: protocol, Daemon: ring.Synchronous},
		From:  properties.All("initial", func(v ring.View[int]) bool { return v.Self() == 0 }),
		To:    properties.AtLeast(1, "leader", func(v ring.View[int]) bool { return v.Self() < tick && v.Self()&alone != 0 }),
	}
}
