package trap

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
)

// Order is an order in which to try the picks at a node.
type Order uint8

// The orders. Single moves keep traps small; simultaneous ones keep symmetry.
const (
	LowestFirst Order = iota
	HighestFirst
	EveryoneFirst
	// HarmlessFirst tries the single moves that bring the ring no nearer to the goal,
	// then everyone, then the other single moves, and gives up early, with no subsets.
	HarmlessFirst
	// Orders is their number.
	Orders
)

// everySubsetUpTo is the most enabled processes whose subsets are all tried.
const everySubsetUpTo = 6

// candidate returns the cursor's i-th pick, made legal, and whether more
// follow. It is empty if it cannot be made so.
func (g *game) candidate(i int) (pick []int, more bool) {
	if g.Picks != nil {
		if i >= len(g.listed) {
			return nil, false
		}
		return g.listed[i], i+1 < len(g.listed)
	}
	pick, more = g.buffer[:0], true
	if i < len(g.listed) {
		pick = append(pick, g.listed[i]...)
	} else {
		var in func(at int) bool
		if in, more = g.subset(i - len(g.listed)); in == nil {
			return nil, more
		}
		for at, p := range g.enabled {
			if in(at) {
				pick = append(pick, p)
			}
		}
		g.spent += len(g.enabled) / 32
	}
	g.buffer = pick
	return g.legal(pick), more
}

// subset returns the i-th set of places in the enabled list: each alone, all of
// them, and then every other subset if they are few, or some regular ones.
func (g *game) subset(i int) (in func(at int) bool, more bool) {
	n := len(g.enabled)
	everyone := func(int) bool { return true }
	if g.Daemon.Kind == core.Synchronous || n <= 1 {
		return everyone, false
	}
	if g.Order == HarmlessFirst {
		return g.byHarm(i)
	}
	if g.Order == EveryoneFirst && g.Daemon.Kind != core.Central {
		if i == 0 {
			return everyone, true
		}
		i--
	}
	switch {
	case i < n:
		more = i+1 < n || g.Daemon.Kind != core.Central
		if g.Order == HighestFirst {
			i = n - 1 - i
		}
		return func(at int) bool { return at == i }, more
	case n <= everySubsetUpTo:
		mask := 1<<n - 1 - (i - n)
		return func(at int) bool { return mask>>at&1 == 1 }, mask > 3
	case i == n:
		return everyone, true
	case i < n+3:
		return func(at int) bool { return at%2 == i%2 }, true
	case i < 2*n+3:
		return func(at int) bool { return at == i%n || at == (i+1)%n }, true
	}
	return func(at int) bool { return at != i%n }, i+1 < 3*n+3
}

// byHarm is subset for HarmlessFirst. It gives nil for a move that is out of turn.
func (g *game) byHarm(i int) (in func(at int) bool, more bool) {
	n := len(g.enabled)
	if i == n {
		return func(int) bool { return g.Daemon.Kind != core.Central }, true
	}
	place := n - 1 - i%(n+1)
	if harmless := g.Harm(g.legitimate, g.states, &g.tally, g.enabled[place]) <= 0; harmless != (i < n) {
		return nil, i < 2*n
	}
	return func(at int) bool { return at == place }, i < 2*n
}

// legal fits an ascending set of enabled processes to the daemon and the victim.
func (g *game) legal(pick []int) []int {
	starving := g.goal.Kind == core.Fair
	if starving && g.Daemon.Kind != core.Synchronous {
		pick = slices.DeleteFunc(pick, func(p int) bool { return p == g.Victim })
	}
	switch g.Daemon.Kind {
	case core.LocallyCentral:
		apart := pick[:0]
		for _, p := range pick {
			if len(apart) == 0 || p != apart[len(apart)-1]+1 && g.Right(p) != apart[0] {
				apart = append(apart, p)
			}
		}
		pick = apart
	case core.Bounded:
		pick = g.counts.Complete(pick, g.Daemon.Bound)
	}
	if starving && slices.Contains(pick, g.Victim) {
		return nil
	}
	return pick
}
