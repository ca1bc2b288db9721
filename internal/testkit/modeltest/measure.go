package modeltest

import (
	"math"
	"slices"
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
