package modeltest

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/ring"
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
	if m.hasTrap(m.Daemon == ring.WeaklyFair) {
		return Answer{Verdict: Trap}
	}
	premise := m.Kind == Closed || m.Kind == Preserves || m.Kind == Attracts
	return Answer{Verdict: Holds, Vacuous: premise && m.where(func(n node) bool { return n.from }) == nil}
}

func (m *Model) shortestTrace() (steps int, found bool) {
	switch m.Kind {
	case NoDeadlock:
		return 0, m.where(func(n node) bool { return n.enabled == 0 }) != nil
	case Closed, Preserves:
		return 1, slices.ContainsFunc(m.nodes, m.hasBadStep)
	case ConvergesWithin:
		return m.slowRun()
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
			if before.from && (m.Kind == Closed && !after.from || m.Kind == Preserves && !m.Keeps(before.config, after.config)) {
				return true
			}
		}
	}
	return false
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
					if !m.nodes[e.to].to {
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
	const notYet = -1 // the victim has not acted
	type point struct{ node, actions int }
	var layer []point
	for v := range m.starts {
		layer = append(layer, point{v, notYet})
	}
	seen := make([]bool, len(m.nodes)*(m.Bound+2))
	for steps = 1; len(layer) > 0; steps++ {
		var next []point
		for _, at := range layer {
			for _, k := range m.nodes[at.node].picks {
				actions := at.actions
				if has(k.movers, victim) {
					actions = 0
				} else if has(k.movers, rival) && actions != notYet {
					actions++
				}
				if actions > m.Bound {
					return steps, true
				}
				for _, e := range k.edges {
					if slot := &seen[(actions+1)*len(m.nodes)+e.to]; !*slot {
						*slot, next = true, append(next, point{e.to, actions})
					}
				}
			}
		}
		layer = next
	}
	return 0, false
}

func (m *Model) hasTrap(fairly bool) bool {
	always := func(int) bool { return true }
	anyPick := func(pick) bool { return true }
	anyTrap := func([]int) bool { return true }
	switch m.Kind {
	case Converges:
		return m.trapAmong(func(v int) bool { return !m.nodes[v].to }, anyPick, anyTrap, fairly)
	case Attracts:
		reached := m.unconverged(m.premised())
		return m.trapAmong(func(v int) bool { return reached[v] }, anyPick, anyTrap, fairly)
	case EventuallyUnique:
		return m.trapAmong(always, anyPick, func(trap []int) bool {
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
func (m *Model) trapAmong(allowed func(v int) bool, usable func(pick) bool, refutes func(trap []int) bool, fairly bool) bool {
	picks := make([][]pick, len(m.nodes))
	for v, n := range m.nodes {
		if !allowed(v) {
			continue
		}
		if n.enabled == 0 && refutes([]int{v}) {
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
	traps, served := make([][]int, len(picks)), make([]uint, len(picks))
	for v := range picks {
		for _, k := range picks[v] {
			traps[leader[v]] = append(traps[leader[v]], v)
			served[leader[v]] |= k.movers | ^m.nodes[v].enabled
		}
	}
	for i, trap := range traps {
		if trap != nil && (!fairly || ^served[i] == 0) && refutes(trap) {
			return true
		}
	}
	return false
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
