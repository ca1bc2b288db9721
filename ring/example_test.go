package ring_test

import (
	"fmt"

	"github.com/ringcheck/ringcheck/ring"
)

// In this protocol a process catches up with a left neighbour that is ahead.
func Example() {
	type State struct{ Clock int }
	catchUp := ring.Protocol[State]{
		Name: "catch-up",
		Max:  func(n int) State { return State{Clock: n - 1} },
		Actions: []ring.Action[State]{{
			Name:  "copy",
			Guard: func(v ring.View[State]) bool { return v.Left().Clock > v.Self().Clock },
			Do:    func(v ring.View[State], _ ring.Coins) State { return v.Left() },
		}},
	}

	// Both movers read the old configuration.
	before := catchUp.Config(State{Clock: 2}, State{Clock: 1}, State{Clock: 0})
	fmt.Println(catchUp.Apply(before, ring.Step{{Process: 1}, {Process: 2}}))

	_, err := catchUp.Apply(before, ring.Step{{Process: 0}})
	fmt.Println(err)
	// Output:
	// configuration (N=3) [{Clock:2} {Clock:2} {Clock:1}] <nil>
	// process 0 is not enabled
}

func ExampleProtocol_Outcomes() {
	recolour := ring.Protocol[int]{
		Name: "recolour",
		Max:  func(int) int { return 2 },
		Actions: []ring.Action[int]{{
			Name:  "redraw",
			Guard: func(v ring.View[int]) bool { return v.Self() == v.Left() },
			Do: func(v ring.View[int], coins ring.Coins) int {
				if coins.Chance(1, 4) {
					return v.Self()
				}
				return 1 + coins.IntN(2)
			},
		}},
	}
	outcomes, err := recolour.Outcomes(recolour.Config(0, 0, 0).View(1))
	if err != nil {
		panic(err)
	}
	for _, o := range outcomes {
		fmt.Println("coins", o.Coins, "give", o.Next, "with probability", o.Probability)
	}
	// Output:
	// coins [0 0] give 1 with probability 0.375
	// coins [0 1] give 2 with probability 0.375
	// coins [1] give 0 with probability 0.25
}

// Roles tell processes apart, as the distinguished process of Dijkstra's rings.
func ExampleView_Role() {
	p := ring.Protocol[bool]{Role: func(index, _ int) int { return min(index, 1) }}
	c := p.Config(false, false, false)
	fmt.Println(c.View(0).Role(), c.View(1).Role(), c.View(2).Role())
	// Output: 0 1 1
}

// The strong part decides who may act: here, a lamp toggles only as a wave passes.
func ExampleCrossover() {
	lamp := ring.Protocol[bool]{
		Name: "lamp",
		Max:  func(int) bool { return true },
		Actions: []ring.Action[bool]{{
			Name:  "toggle",
			Guard: func(ring.View[bool]) bool { return true },
			Do:    func(v ring.View[bool], _ ring.Coins) bool { return !v.Self() },
		}},
	}
	wave := ring.Protocol[int]{
		Name: "wave",
		Max:  func(int) int { return 1 },
		Actions: []ring.Action[int]{{
			Name:  "pass",
			Guard: func(v ring.View[int]) bool { return v.Left() > v.Self() },
			Do:    func(v ring.View[int], _ ring.Coins) int { return v.Left() },
		}},
	}
	type State = ring.Pair[bool, int]
	both := ring.Crossover(lamp, wave)
	c := both.Config(State{Strong: 1}, State{}, State{})
	fmt.Println(both.Actions[0].Name, both.Enabled(c.View(1)), both.Enabled(c.View(2)))
	fmt.Println(both.Apply(c, ring.Step{{Process: 1}}))
	// Output:
	// toggle+pass true false
	// configuration (N=3) [{Weak:false Strong:1} {Weak:true Strong:1} {Weak:false Strong:0}] <nil>
}
