package modeltest

import (
	"fmt"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/properties"
)

// Measure gives a number to each start of a Converges or Attracts.
type Measure map[[MaxSize]State]float64

// At returns the number of a configuration, if it is a start.
func (m Measure) At(states []State) (value float64, isStart bool) {
	var key [MaxSize]State
	copy(key[:], states)
	value, isStart = m[key]
	return value, isStart
}

func (m *Model) measure(values []float64) Measure {
	measure := Measure{}
	for _, v := range m.premised() {
		measure[m.nodes[v].states] = values[v]
	}
	return measure
}

// Closed reports whether no step leaves the assumption. Only then is there a measure.
func (m *Model) Closed() bool {
	leaves := func(e edge) bool { return !m.nodes[e.to].exists }
	return !slices.ContainsFunc(m.nodes, func(n node) bool {
		return slices.ContainsFunc(n.picks, func(k pick) bool { return slices.ContainsFunc(k.edges, leaves) })
	})
}

// ExpectedCost returns the most expected cost of reaching To that a strategy can
// force from each start, unless that is unbounded from some. It iterates until the
// values stand still to 13 digits.
func (m *Model) ExpectedCost() (_ Measure, bounded bool) {
	values, open := make([]float64, len(m.nodes)), m.unconverged(m.premised())
	// A fair daemon must leave an unfair trap, but may first run up any cost that it has.
	costly := func(trap []int, picks [][]pick) bool {
		return slices.ContainsFunc(trap, func(v int) bool { return slices.ContainsFunc(picks[v], func(k pick) bool { return k.cost > 0 }) })
	}
	if m.hasTrap(m.fair()) || m.trapAmong(func(v int) bool { return open[v] }, func(pick) bool { return true }, costly, false) {
		return nil, false
	}
	for moving := true; moving; {
		moving = false
		for v, n := range m.nodes {
			for _, k := range n.picks {
				if value := float64(k.cost) + k.mean(values); open[v] && value > values[v] {
					moving = moving || value-values[v] > 1e-13*value
					values[v] = value
				}
			}
		}
	}
	return m.measure(values), true
}

// ProbabilityWithin returns, for each start, the least probability of reaching To
// within some steps that a strategy can force.
func (m *Model) ProbabilityWithin(steps int) Measure {
	values := make([]float64, len(m.nodes))
	for v, n := range m.nodes {
		if n.to {
			values[v] = 1
		}
	}
	for range steps {
		next := slices.Clone(values)
		for v, n := range m.nodes {
			if n.to || n.enabled == 0 {
				continue
			}
			next[v] = math.Inf(1)
			for _, k := range n.picks {
				next[v] = min(next[v], k.mean(values))
			}
		}
		values = next
	}
	return m.measure(values)
}

func (k pick) mean(values []float64) (mean float64) {
	for _, e := range k.edges {
		mean += e.probability * values[e.to]
	}
	return mean
}

// AddFaults adds to the starts of an Attracts all that differs from one at up to k processes.
func (m *Model) AddFaults(k int) {
	origins := m.premised()
	for _, n := range m.nodes[:m.starts] {
		n.from = slices.ContainsFunc(origins, func(origin int) bool {
			differences := 0
			for p, state := range m.nodes[origin].states {
				if state != n.states[p] {
					differences++
				}
			}
			return differences <= k
		})
	}
}

// NarrowToClosed replaces To by its largest closed part, and reports whether that is smaller.
func (m *Model) NarrowToClosed() (narrowed bool) {
	leaves := func(k pick) bool { return slices.ContainsFunc(k.edges, func(e edge) bool { return !m.nodes[e.to].to }) }
	for changed := true; changed; {
		changed = false
		for _, n := range m.nodes[:m.starts] {
			if n.to && slices.ContainsFunc(n.picks, leaves) {
				n.to = false
				changed = true
				narrowed = true
			}
		}
	}
	return narrowed
}

// Choice is a strategy's pick in one position. Pending and Movers are sets of processes.
type Choice struct {
	States          []State
	Counts          []properties.Count
	Pending, Movers uint
	Actions         [MaxSize]int
}

// ExpectedUnder returns, for each of a strategy's choices, the expected cost of reaching To.
// It is an error if a pick is not legal, or can lead to a position that has no choice.
func (m *Model) ExpectedUnder(choices []Choice) ([]float64, error) {
	nodes, picks := make([]int, len(choices)), map[int]pick{}
	for i, c := range choices {
		at := position{pending: c.Pending}
		copy(at.states[:], c.States)
		for _, count := range c.Counts {
			at.counts[count.Waiter][count.Actor] = uint8(count.Times)
		}
		v, known := m.index[at]
		legal := slices.IndexFunc(m.nodes[v].picks, func(k pick) bool { return k.movers == c.Movers && k.actions == c.Actions })
		switch nodes[i] = v; {
		case known && m.nodes[v].to && c.Movers == 0:
			picks[v] = pick{}
		case known && !m.nodes[v].to && legal >= 0:
			picks[v] = m.nodes[v].picks[legal]
		default:
			return nil, fmt.Errorf("not a legal choice: %+v", c)
		}
	}
	for v, k := range picks {
		for _, e := range k.edges {
			if _, listed := picks[e.to]; !listed {
				return nil, fmt.Errorf("%+v leads to %+v, which has no choice", m.nodes[v].position, m.nodes[e.to].position)
			}
		}
	}
	values := make([]float64, len(m.nodes))
	for moving := true; moving; {
		moving = false
		for _, v := range slices.Backward(nodes) {
			value := float64(picks[v].cost) + picks[v].mean(values)
			moving = moving || value-values[v] > 1e-13*value
			values[v] = value
		}
	}
	expected := make([]float64, len(nodes))
	for i, v := range nodes {
		expected[i] = values[v]
	}
	return expected, nil
}
