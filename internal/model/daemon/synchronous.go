package daemon

import "github.com/ringcheck/ringcheck/ring"

// synchronous picks all the enabled processes.
var synchronous = Daemon{name: ring.Synchronous, Everyone: true, list: listEveryone, weigh: weighEveryone}

func listEveryone(picks []Set, enabled Set, _ int) []Set { return append(picks, enabled) }

func weighEveryone(weights []float64) float64 {
	product := 1.0
	for _, w := range weights {
		product *= max(1, w)
	}
	return product
}
