package daemon

import "github.com/ringcheck/ringcheck/ring"

// locallyCentral picks any non-empty set without two neighbours.
var locallyCentral = Daemon{name: ring.LocallyCentral, Apart: true, list: listApart, weigh: weighApart}

func listApart(picks []Set, enabled Set, n int) []Set {
	first := len(picks)
	for rest := enabled; rest != 0; rest &= rest - 1 {
		one := rest & -rest
		neighbours := one.Turned(1, n) | one.Turned(n-1, n)
		earlier := picks[first:]
		picks = append(picks, one)
		for _, pick := range earlier {
			if pick&neighbours == 0 {
				picks = append(picks, pick|one)
			}
		}
	}
	return picks
}

// weighApart cuts the ring into a line, once without process 0 and once with it.
func weighApart(weights []float64) float64 {
	n := len(weights)
	return weighLine(weights[1:]) + weights[0]*weighLine(weights[2:max(2, n-1)]) - 1
}

// weighLine includes the empty set.
func weighLine(weights []float64) float64 {
	withoutLast, withLast := 1.0, 0.0
	for _, w := range weights {
		withoutLast, withLast = withoutLast+withLast, withoutLast*w
	}
	return withoutLast + withLast
}
