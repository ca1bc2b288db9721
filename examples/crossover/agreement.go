// Package crossover takes a protocol that needs a bounded daemon, and makes it work
// under any, by composing it with DTC. The price is one small counter a process.
package crossover

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Opinion is one of three values on which the ring must agree.
type Opinion struct{ Value int }

func differs(v ring.View[Opinion]) bool { return v.Self() != v.Left() }

// Agreement has a process adopt its left neighbour's opinion on a coin toss. The
// borders between opinions drift right until they meet. An unfair daemon keeps them
// apart, by only ever moving one that has room ahead.
func Agreement() ring.Protocol[Opinion] {
	return ring.Protocol[Opinion]{
		Name: "agreement",
		Max:  func(int) Opinion { return Opinion{Value: 2} },
		Actions: []ring.Action[Opinion]{{
			Name:  "adopt",
			Guard: differs,
			Do: func(v ring.View[Opinion], coins ring.Coins) Opinion {
				if coins.Flip() {
					return v.Left()
				}
				return v.Self()
			},
		}},
	}
}

// Agreed holds when there is no border.
func Agreed() properties.Predicate[Opinion] {
	return properties.Exactly(0, "border", differs).Named("agreed")
}

// State is an opinion and DTC's counter.
type State = ring.Pair[Opinion, protocols.Token]

// Robust lets a process take its step of Agreement only as it passes a token of
// DTC. No daemon can make DTC pass over a process more than N-1 times, so Agreement
// sees a bounded daemon, whatever the real one does.
func Robust() ring.Protocol[State] { return ring.Crossover(Agreement(), protocols.DTC()) }

// RobustAgreed is [Agreed], lifted to the pair. The type argument names the other half.
func RobustAgreed() properties.Predicate[State] { return properties.OnWeak[protocols.Token](Agreed()) }
