package trap

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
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

const (
	// everySubsetUpTo is the most enabled processes whose subsets are all tried.
	everySubsetUpTo = 6
	// maxVariants is the most choices of actions that are tried for several movers.
	maxVariants = 16
	// processesPerLook is how many processes are looked at for one unit of budget.
	processesPerLook = 32
)

// nextCandidate returns the next pick to try at the cursor's node, made legal. It is
// empty if it cannot be made so.
func (g *game) nextCandidate(n *node) daemon.Pick {
	listed, i := g.at.listed, int(n.tried)
	if g.options.Picks != nil {
		n.tried++
		n.exhausted = i+1 >= len(listed)
		if i >= len(listed) {
			return nil
		}
		return listed[i]
	}
	wish, more := g.wish(i)
	pick := g.legal(wish)
	n.variant++
	if variants := g.assignActions(pick, int(n.variant)-1); int(n.variant) >= variants {
		n.tried++
		n.variant = 0
		n.exhausted = !more
	}
	return pick
}

// wish returns the i-th set of processes to try, and whether more follow.
func (g *game) wish(i int) (wish daemon.Pick, more bool) {
	c := &g.at
	if i < len(c.listed) {
		return c.listed[i], true
	}
	in, more := g.subset(i - len(c.listed))
	if in == nil {
		return nil, more
	}
	c.wish = c.wish[:0]
	for place, p := range c.enabled {
		if in(place) {
			c.wish = append(c.wish, daemon.Any(p))
		}
	}
	g.spent += len(c.enabled) / processesPerLook
	return c.wish, more
}

// subset returns the i-th set of places in the enabled list: each alone, all of
// them, and then every other subset if they are few, or some regular ones.
func (g *game) subset(i int) (in func(place int) bool, more bool) {
	n := len(g.at.enabled)
	d := &g.eval.Daemon
	order := g.options.Order
	everyone := func(int) bool { return true }
	if d.Everyone || n <= 1 {
		return everyone, false
	}
	if order == HarmlessFirst {
		return g.byProgress(i)
	}
	if order == EveryoneFirst && !d.Single {
		if i == 0 {
			return everyone, true
		}
		i--
	}
	switch {
	case i < n:
		more = i+1 < n || !d.Single
		if order == HighestFirst {
			i = n - 1 - i
		}
		return func(place int) bool { return place == i }, more
	case n <= everySubsetUpTo:
		mask := 1<<n - 1 - (i - n)
		return func(place int) bool { return mask>>place&1 == 1 }, mask > 3
	case i == n:
		return everyone, true
	case i < n+3: // every other one
		return func(place int) bool { return place%2 == i%2 }, true
	case i < 2*n+3: // each two in a row
		return func(place int) bool { return place == i%n || place == (i+1)%n }, true
	}
	return func(place int) bool { return place != i%n }, i+1 < 3*n+3 // all but one
}

// byProgress is subset for HarmlessFirst. It gives nil for a move that is out of turn.
func (g *game) byProgress(i int) (in func(place int) bool, more bool) {
	c := &g.at
	n := len(c.enabled)
	if i == n {
		return func(int) bool { return !g.eval.Daemon.Single }, true
	}
	alone := n - 1 - i%(n+1)
	p, harmless := c.enabled[alone], false
	rules := g.rulesOf(p)
	for at := range rules {
		harmless = harmless || g.eval.Progress(g.legitimate, c.states, &c.tally, p, &rules[at]) <= 0
	}
	if harmless != (i < n) {
		return nil, i < 2*n
	}
	return func(place int) bool { return place == alone }, i < 2*n
}

func (g *game) rulesOf(p int) []engine.Rule {
	return g.eval.Rules(g.eval.ViewOf(g.at.states, p), g.at.cells[p])
}

// legal fits an ascending set of enabled processes to the daemon and the victim.
func (g *game) legal(wish daemon.Pick) daemon.Pick {
	d, b := &g.eval.Daemon, &g.at.builder
	starving := g.goal.Trap == goal.VictimNeverActs
	b.Begin()
	for _, m := range wish {
		if spared := starving && !d.Everyone && m.Process == g.options.Victim; !spared && b.Fits(m.Process) {
			b.Add(m)
		}
	}
	b.Pick = g.at.counts.Complete(b.Pick, d.Bound)
	if starving && b.Pick.Has(g.options.Victim) {
		return nil
	}
	return b.Pick
}

// assignActions fills in the open actions of a pick, in one of the ways to, and
// returns how many ways are worth trying.
func (g *game) assignActions(pick daemon.Pick, variant int) (variants int) {
	if !g.eval.Overlap {
		for i, m := range pick {
			pick[i].Action = g.eval.Action(g.at.cells[m.Process])
		}
		return 1
	}
	all, widest := 1, 1
	for _, m := range pick {
		if m.Action == daemon.AnyAction {
			options := max(1, len(g.rulesOf(m.Process)))
			all = min(all*options, maxVariants+1)
			widest = max(widest, options)
		}
	}
	dice, digits := engine.NewDice(uint64(variant)), variant
	for i, m := range pick {
		rules := g.rulesOf(m.Process)
		if m.Action != daemon.AnyAction || len(rules) == 0 {
			continue
		}
		switch {
		case all <= maxVariants: // every way
			pick[i].Action = rules[digits%len(rules)].Action
			digits /= len(rules)
		case variant < widest: // everybody alike
			pick[i].Action = rules[variant%len(rules)].Action
		default:
			pick[i].Action = rules[dice.IntN(len(rules))].Action
		}
	}
	return max(widest, min(all, maxVariants))
}

func (g *game) tookBefore(v uint32, movers daemon.Pick) bool {
	return slices.ContainsFunc(g.nodes[v].picks, func(k uint32) bool { return slices.Equal(g.picks[k].movers, movers) })
}
