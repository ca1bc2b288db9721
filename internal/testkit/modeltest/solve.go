package modeltest

import (
	"math/bits"
	"slices"
)

// Verdict is the best certificate that a case has.
type Verdict string

// The verdicts. A trace is preferred to a trap.
const (
	Holds Verdict = "holds"
	Trace Verdict = "trace"
	Trap  Verdict = "trap"
)

// Answer is the truth about a case at its size.
type Answer struct {
	Verdict Verdict
	// Steps is the length of a shortest trace, if Verdict is Trace.
	Steps int
	// Vacuous is set if the property has a premise that nothing satisfies.
	Vacuous bool
}

// Solve settles the case.
func (m *Model) Solve() Answer {
	if steps, found := m.shortestTrace(); found {
		return Answer{Verdict: Trace, Steps: steps}
	}
	if m.hasTrap(m.fair()) {
		return Answer{Verdict: Trap}
	}
	premise := m.Kind == Closed || m.Kind == Preserves || m.Kind == PreservesEach || m.Kind == Always || m.Kind == Attracts
	return Answer{Verdict: Holds, Vacuous: premise && m.where(func(n node) bool { return n.from }) == nil}
}

func (m *Model) shortestTrace() (steps int, found bool) {
	switch m.Kind {
	case NoDeadlock:
		return 0, m.where(func(n node) bool { return n.enabled == 0 }) != nil
	case Closed, Preserves, PreservesEach:
		return 1, slices.ContainsFunc(m.nodes, m.hasBadStep)
	case ConvergesWithin:
		return m.slowRun()
	case ConvergesIn:
		return m.costlyRun()
	case Always:
		return m.escape()
	case Converges, Attracts, Stabilizes, EventuallyUnique, Circulates:
	case Fair:
		for victim := range m.N {
			for rival := range m.N {
				if length, ok := m.overtaking(victim, rival); ok && (!found || length < steps) {
					steps, found = length, true
				}
			}
		}
	}
	return steps, found
}

func (m *Model) hasBadStep(before node) bool {
	for _, k := range before.picks {
		for _, e := range k.edges {
			after := m.nodes[e.to]
			if before.from && (!m.allows(before, after)) {
				return true
			}
		}
	}
	return false
}

func (m *Model) allows(before, after node) bool {
	if m.Kind == Closed {
		return after.from
	}
	if m.Kind == Preserves {
		return m.Keeps(before.config, after.config)
	}
	for p := range m.N {
		if !m.KeepsEach(before.config.View(p), after.config.View(p)) {
			return false
		}
	}
	return true
}

// point is a node with a number that the run there has gathered.
type point struct{ node, count int }

// fewestSteps searches breadth first from some starts. follow gives the count after
// an edge, and says whether that edge ends the search or leads nowhere.
func (m *Model) fewestSteps(starts []int, follow func(count int, k pick, to node) (after int, found, goOn bool)) (steps int, found bool) {
	var layer []point
	for _, v := range starts {
		layer = append(layer, point{v, 0})
	}
	seen := map[point]bool{}
	for steps = 1; len(layer) > 0; steps++ {
		var next []point
		for _, at := range layer {
			for _, k := range m.nodes[at.node].picks {
				for _, e := range k.edges {
					count, found, goOn := follow(at.count, k, m.nodes[e.to])
					if found {
						return steps, true
					}
					if to := (point{e.to, count}); goOn && !seen[to] {
						seen[to] = true
						next = append(next, to)
					}
				}
			}
		}
		layer = next
	}
	return 0, false
}

func (m *Model) costlyRun() (steps int, found bool) {
	return m.fewestSteps(m.where(func(n node) bool { return !n.to }), func(cost int, k pick, to node) (int, bool, bool) {
		return cost + k.cost, cost+k.cost > m.Bound, !to.to
	})
}

func (m *Model) escape() (steps int, found bool) {
	if m.where(func(n node) bool { return n.from && !n.to }) != nil {
		return 0, true
	}
	return m.fewestSteps(m.where(func(n node) bool { return n.from }), func(_ int, _ pick, to node) (int, bool, bool) { return 0, !to.to, true })
}

func (m *Model) slowRun() (steps int, found bool) {
	for layer := m.where(func(n node) bool { return !n.to }); len(layer) > 0; steps++ {
		if steps == m.Bound || slices.ContainsFunc(layer, func(v int) bool { return m.nodes[v].enabled == 0 }) {
			return steps, true
		}
		var next []int
		for _, v := range layer {
			for _, k := range m.nodes[v].picks {
				for _, e := range k.edges {
					if !m.nodes[e.to].to && m.nodes[e.to].exists {
						next = append(next, e.to)
					}
				}
			}
		}
		slices.Sort(next)
		layer = slices.Compact(next)
	}
	return 0, false
}

// overtaking searches every run for too many actions of rival since the last of
// victim.
func (m *Model) overtaking(victim, rival int) (steps int, found bool) {
	// The count is 0 until the victim has acted, and then one more than the rival's actions.
	return m.fewestSteps(m.where(func(node) bool { return true }), func(count int, k pick, _ node) (int, bool, bool) {
		if has(k.movers, victim) {
			count = 1
		} else if has(k.movers, rival) && count > 0 {
			count++
		}
		return count, count-1 > m.Bound, true
	})
}

func (m *Model) hasTrap(fairly bool) bool {
	always := func(int) bool { return true }
	anyPick := func(pick) bool { return true }
	anyTrap := func([]int, [][]pick) bool { return true }
	switch m.Kind {
	case Closed, Preserves, PreservesEach, Always, NoDeadlock, ConvergesWithin:
		return false
	case Fair, Circulates:
	case Stabilizes:
		return m.trapAmong(always, anyPick, func(trap []int, _ [][]pick) bool {
			return slices.ContainsFunc(trap, func(v int) bool { return !m.nodes[v].to })
		}, fairly)
	case Converges, ConvergesIn:
		return m.trapAmong(func(v int) bool { return !m.nodes[v].to }, anyPick, anyTrap, fairly)
	case Attracts:
		reached := m.unconverged(m.premised())
		return m.trapAmong(func(v int) bool { return reached[v] }, anyPick, anyTrap, fairly)
	case EventuallyUnique:
		return m.trapAmong(always, anyPick, func(trap []int, _ [][]pick) bool {
			leaders := m.nodes[trap[0]].holders
			return bits.OnesCount(leaders) != 1 || slices.ContainsFunc(trap, func(v int) bool { return m.nodes[v].holders != leaders })
		}, fairly)
	}
	for p := range m.N {
		if m.Kind == Fair && m.trapAmong(always, func(k pick) bool { return !has(k.movers, p) }, anyTrap, fairly) ||
			m.Kind == Circulates && m.trapAmong(func(v int) bool { return !has(m.nodes[v].holders, p) }, anyPick, anyTrap, fairly) {
			return true
		}
	}
	return false
}

// trapAmong reports whether some nodes and picks hold a trap that refutes the
// property. It drops every pick with an outcome from which there is no way back,
// until each that is left lies in a largest trap.
func (m *Model) trapAmong(allowed func(v int) bool, usable func(pick) bool, refutes func(trap []int, picks [][]pick) bool, fairly bool) bool {
	picks := make([][]pick, len(m.nodes))
	for v, n := range m.nodes {
		if !allowed(v) || !n.exists {
			continue
		}
		if n.enabled == 0 && refutes([]int{v}, picks) {
			return true
		}
		picks[v] = slices.DeleteFunc(slices.Clone(n.picks), func(k pick) bool { return !usable(k) })
	}
	var leader []int
	for dropped := true; dropped; {
		dropped, leader = false, mutual(picks)
		for v := range picks {
			before := len(picks[v])
			picks[v] = slices.DeleteFunc(picks[v], func(k pick) bool {
				return slices.ContainsFunc(k.edges, func(e edge) bool { return leader[e.to] != leader[v] })
			})
			dropped = dropped || len(picks[v]) < before
		}
	}
	traps := make([][]int, len(picks))
	for v := range picks {
		if len(picks[v]) > 0 {
			traps[leader[v]] = append(traps[leader[v]], v)
		}
	}
	return slices.ContainsFunc(traps, func(trap []int) bool {
		return trap != nil && (!fairly || m.isFair(trap, picks)) && refutes(trap, picks)
	})
}

// isFair reports whether each process, and each fair action of it, is picked or
// disabled somewhere in a trap.
func (m *Model) isFair(trap []int, picks [][]pick) bool {
	somewhere := func(disabled func(node) bool, taken func(pick) bool) bool {
		return slices.ContainsFunc(trap, func(v int) bool { return disabled(m.nodes[v]) || slices.ContainsFunc(picks[v], taken) })
	}
	for p := range m.N {
		if !somewhere(func(n node) bool { return !has(n.enabled, p) }, func(k pick) bool { return has(k.movers, p) }) {
			return false
		}
		for i, action := range m.Protocol.Actions {
			taken := func(k pick) bool { return has(k.movers, p) && k.actions[p] == i }
			if action.Fair && !somewhere(func(n node) bool { return !n.allows(p, i) }, taken) {
				return false
			}
		}
	}
	return true
}

// mutual gives two nodes the same number if each can reach the other, by
// Kosaraju's two searches.
func mutual(picks [][]pick) []int {
	var (
		finished []int
		seen     = make([]bool, len(picks))
		before   = make([][]int, len(picks))
		leader   = slices.Repeat([]int{-1}, len(picks))
		forward  func(v int)
		backward func(v, root int)
	)
	forward = func(v int) {
		if seen[v] {
			return
		}
		seen[v] = true
		for _, k := range picks[v] {
			for _, e := range k.edges {
				before[e.to] = append(before[e.to], v)
				forward(e.to)
			}
		}
		finished = append(finished, v)
	}
	backward = func(v, root int) {
		if leader[v] < 0 {
			leader[v] = root
			for _, u := range before[v] {
				backward(u, root)
			}
		}
	}
	for v := range picks {
		forward(v)
	}
	for _, v := range slices.Backward(finished) {
		backward(v, v)
	}
	return leader
}
