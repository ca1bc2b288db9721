package daemon

import "github.com/ringcheck/ringcheck/ring"

// distributed picks any non-empty set.
var distributed = Daemon{name: ring.Distributed, list: listSubsets, weigh: weighSubsets}

func listSubsets(picks []Set, enabled Set, _ int) []Set {
	for pick := enabled & -enabled; pick != 0; pick = (pick - enabled) & enabled {
		picks = append(picks, pick)
	}
	return picks
}

func weighSubsets(weights []float64) float64 {
	withEmpty := 1.0
	for _, w := range weights {
		withEmpty *= 1 + w
	}
	return withEmpty - 1
}
