package daemon

import "github.com/ringcheck/ringcheck/ring"

// central picks one process.
var central = Daemon{name: ring.Central, Single: true, list: listSingles, weigh: weighSingles}

func listSingles(picks []Set, enabled Set, _ int) []Set {
	for rest := enabled; rest != 0; rest &= rest - 1 {
		picks = append(picks, rest&-rest)
	}
	return picks
}

func weighSingles(weights []float64) (sum float64) {
	for _, w := range weights {
		sum += w
	}
	return sum
}
