package netsim

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// judge is the part of a machine that evaluates predicates.
type judge struct {
	// byNode is set if a node's labels follow from its own state, and no predicate needs more.
	byNode bool
	// nodeLabels is by node state, with labelsKnown set once they have been worked out.
	nodeLabels []uint64
	// A row of stations is a node state and the places of its links. stationStates has the
	// engine's state for each.
	stations      *Table[int32]
	stationStates []engine.State
	viewLabels    map[engine.View]uint32

	// labels, tally and states describe the configuration that was scanned last.
	labels        []uint32
	tally         engine.Tally
	states, other []engine.State
	station       []int32
}

const labelsKnown = 1 << 32

func newJudge(m *Machine) judge {
	return judge{
		byNode: m.OnlyReadsNodes(), stations: NewTable[int32](1 + m.sides*m.capacity),
		viewLabels: map[engine.View]uint32{}, labels: make([]uint32, m.N),
	}
}

// JudgingWork returns about what Standing takes, and then what Breaks does.
func (m *Machine) JudgingWork() (configuration, step int) {
	if !m.byNode {
		configuration = m.N * predicateWork
	}
	if m.Goal != nil && (m.Goal.Step == goal.PassesTest || m.Goal.Step == goal.EachPassesTest) {
		step = m.N * predicateWork
	}
	return configuration + m.N, step
}

// Standing is what a goal asks about one configuration.
type Standing struct {
	// Holder is the one node that has the goal's atom, or -1 if not exactly one has.
	Holder int32
	// Premise and Target say whether it is in the goal's From and To.
	Assumed, Premise, Target bool
}

// Standing evaluates the assumption and the goal's predicates.
func (m *Machine) Standing(c Config) Standing {
	m.scan(c)
	s := Standing{Holder: -1, Assumed: m.Assume == nil || m.satisfies(m.Assume)}
	g := m.Goal
	if g == nil {
		return s
	}
	s.Premise = g.From != nil && m.satisfies(g.From)
	s.Target = g.To != nil && m.satisfies(g.To)
	for p := 0; p < m.N && g.HasHolders() && m.tally[g.Atom] == 1; p++ {
		if m.labels[p]>>g.Atom&1 == 1 {
			s.Holder = int32(p)
		}
	}
	return s
}

// Holds reports whether node p has the goal's atom.
func (m *Machine) Holds(c Config, p int) bool {
	if m.byNode {
		return m.labelsOfNode(p, c[p])>>m.Goal.Atom&1 == 1
	}
	view := engine.View{Class: m.Class[p], Left: m.state(c, m.Left(p)), Self: m.state(c, p), Right: m.state(c, m.Right(p))}
	return m.labelsOfView(view)>>m.Goal.Atom&1 == 1
}

// Distance is 0 if a configuration satisfies a formula, and grows with how far it is from that.
func (m *Machine) Distance(c Config, f *engine.Formula) int {
	m.scan(c)
	if m.satisfies(f) {
		return 0
	}
	return 1 + f.Distance(&m.tally) + m.repeats(f)
}

// repeats counts the keys that the Distinct parts of a conjunction find twice.
func (m *Machine) repeats(f *engine.Formula) (repeats int) {
	if f.Op == core.OpDistinct {
		return m.evaluator.Repeats(f, m.states)
	}
	for i := 0; i < len(f.Parts) && f.Op == core.OpAnd; i++ {
		repeats += m.repeats(f.Parts[i])
	}
	return repeats
}

// Breaks reports whether a step from the premise breaks the goal's rule on steps, given
// the standing after it.
func (m *Machine) Breaks(before, after Config, standing Standing) bool {
	if m.Goal.Step == goal.AnyStep || m.Goal.Step == goal.KeepsPremise {
		return m.Goal.Step == goal.KeepsPremise && !standing.Premise
	}
	m.Spend(m.N * predicateWork)
	m.other = m.appendStates(m.other[:0], before)
	m.states = m.appendStates(m.states[:0], after)
	return !m.evaluator.Allows(m.Goal, m.other, m.states)
}

func (m *Machine) satisfies(f *engine.Formula) bool {
	if f.Opaque {
		m.Spend(m.N * predicateWork)
	}
	return m.evaluator.Satisfies(f, m.states, &m.tally)
}

func (m *Machine) scan(c Config) {
	clear(m.tally[:m.Atoms])
	if !m.byNode {
		m.states = m.appendStates(m.states[:0], c)
	}
	for p := 0; p < m.N && m.Atoms > 0; p++ {
		if m.byNode {
			m.labels[p] = m.labelsOfNode(p, c[p])
		} else {
			m.labels[p] = m.labelsOfView(m.ViewOf(m.states, p))
		}
		m.tally.Add(m.labels[p], 1)
	}
}

func (m *Machine) labelsOfNode(p int, node int32) uint32 {
	for int(node) >= len(m.nodeLabels) {
		m.nodeLabels = append(m.nodeLabels, 0)
	}
	if m.nodeLabels[node] == 0 {
		m.Spend(predicateWork)
		alone := m.NumberOf(core.Station{Fields: m.Fields(node)})
		m.nodeLabels[node] = labelsKnown | uint64(m.evaluator.Labels(engine.View{Class: m.Class[p], Left: alone, Self: alone, Right: alone}))
	}
	return uint32(m.nodeLabels[node])
}

func (m *Machine) labelsOfView(v engine.View) uint32 {
	const lookupWork, mostViews = 4, 1 << 18
	m.Spend(lookupWork)
	labels, known := m.viewLabels[v]
	if !known {
		if len(m.viewLabels) == mostViews {
			clear(m.viewLabels)
		}
		m.Spend(predicateWork)
		labels = m.evaluator.Labels(v)
		m.viewLabels[v] = labels
	}
	return labels
}

// state returns the engine's state of process p.
func (m *Machine) state(c Config, p int) engine.State {
	links := c[m.N+p*m.sides*m.capacity:][:m.sides*m.capacity]
	m.station = append(append(m.station[:0], c[p]), links...)
	number, isNew := m.stations.Number(m.station)
	if isNew {
		s := core.Station{Fields: m.Fields(c[p])}
		for side := range m.Layout.Sides() {
			for _, message := range m.Queue(c, m.LinkFrom(p, side)) {
				s.Out[side] = append(s.Out[side], m.MessageFields(message))
			}
		}
		m.stationStates = append(m.stationStates, m.NumberOf(s))
	}
	return m.stationStates[number]
}

// States returns the engine's state of each process, for use beyond the machine's life.
func (m *Machine) States(c Config) []engine.State {
	states := m.appendStates(nil, c)
	m.KeepStates(states)
	return states
}

func (m *Machine) appendStates(states []engine.State, c Config) []engine.State {
	for p := range m.N {
		states = append(states, m.state(c, p))
	}
	return states
}
