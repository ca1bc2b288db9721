package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// Monitor follows one goal along a ring's run. It finds the violations that a
// single run can show, traces and terminal configurations, and keeps track of
// how far the run has shown what the goal promises.
type Monitor struct {
	Goal *Goal
	ring *Ring

	// Premise counts the steps taken from From or, for a goal with a target, the
	// configurations met in it.
	Premise int
	// Owed is set while the run is answerable for To: until it is reached, or for
	// ever if it must be kept.
	Owed bool
	// Reached is what the run had cost when To was last reached as promised. Its
	// Steps is -1 before that.
	Reached Cost
	// Changed is the move count after the last step that changed who holds the
	// goal's atom or, for a goal that must settle in To, whether the ring is there.
	Changed int
	// TooLong is set once the run has broken the goal, but by a trace past
	// MaxTraceMoves.
	TooLong bool
	// Escaped is set once a violation has been dropped because the run had left the
	// assumption. The rest of the run shows nothing.
	Escaped bool

	inside   bool // From holds
	inTarget bool // To holds, for a goal that must settle there
	seen     int  // the step count at the last observation
	history  []change
	lost     bool // history outgrew MaxTraceMoves
	before   []State
	service  service
}

// NewMonitor returns a monitor of the ring's goal with an index.
func (r *Ring) NewMonitor(index int) *Monitor {
	m := &Monitor{Goal: &r.Goals[index], ring: r}
	r.monitors = append(r.monitors, m)
	return m
}

// Inside reports whether the current configuration satisfies From.
func (m *Monitor) Inside() bool { return m.inside }

// Settled reports whether the goal is one that must settle, and the ring could stay
// as it is.
func (m *Monitor) Settled() bool {
	g, r := m.Goal, m.ring
	return g.Trap == goal.NeverSettles && g.Settled(goal.Standing{InTarget: m.inTarget, Holders: int(r.tally[g.Atom]), N: r.N})
}

// EveryStep reports whether Observe must be called after the very next step,
// rather than after a stretch of [Ring.Advance].
func (m *Monitor) EveryStep() bool {
	g := m.Goal
	switch {
	case g.From.IsOpaque():
		return true
	case g.Step != goal.AnyStep:
		return m.inside && g.Step != goal.KeepsPremise
	case g.To.IsOpaque():
		return m.Owed || g.HasPremise || g.Target == goal.SettledIn
	}
	return m.keepsHistory()
}

// keepsHistory reports whether a certificate would need the step just taken.
func (m *Monitor) keepsHistory() bool {
	return m.Owed && !m.inside && (m.Goal.HasPremise || m.Goal.Limit != goal.NoLimit)
}

// Start observes the configuration that the ring was just reset to.
func (m *Monitor) Start() *Witness {
	g := m.Goal
	*m = Monitor{
		Goal: g, ring: m.ring, Reached: Cost{Steps: -1},
		history: m.history[:0], before: m.before, service: service{held: m.service.held[:0]},
	}
	m.Owed = g.Target == goal.Reached && !g.HasPremise
	m.inside = g.From != nil && m.meetsPremise()
	m.inTarget = g.Target == goal.SettledIn && m.ring.Holds(g.To)
	return m.admit(m.judgeConfiguration())
}

// Observe looks at the ring after a step, and returns a violation if it sees one.
func (m *Monitor) Observe() *Witness {
	g, r, wasInside := m.Goal, m.ring, m.inside
	steps := r.Steps - m.seen
	m.seen = r.Steps
	if g.From != nil && (r.flipped != 0 || g.From.Opaque) {
		m.inside = m.meetsPremise()
	}
	if g.Step != goal.AnyStep {
		if !wasInside {
			return nil
		}
		m.Premise += steps
		if m.breaksStep() {
			return m.admit(r.rewind(r.last))
		}
		return nil
	}
	m.record()
	m.noteChanges()
	w := m.judgeLimit()
	if w == nil && !m.TooLong {
		w = m.judgeConfiguration()
	}
	return m.admit(w)
}

// meetsPremise reports whether From holds. A run tests nothing by meeting it only
// outside the assumption, so the first meeting must be inside.
func (m *Monitor) meetsPremise() bool {
	r := m.ring
	return r.Holds(m.Goal.From) && (m.inside || m.Premise > 0 || r.Assumed(r.states, &r.tally))
}

func (m *Monitor) breaksStep() bool {
	if m.Goal.Step == goal.KeepsPremise {
		return !m.inside
	}
	m.before = m.ring.Before(m.before)
	return !m.ring.Allows(m.Goal, m.before, m.ring.states)
}

func (m *Monitor) record() {
	switch {
	case !m.keepsHistory():
		m.history = m.history[:0]
		m.lost = false
	case len(m.history) > MaxTraceMoves:
		m.lost = true
	default:
		m.history = append(m.history, m.ring.last...)
	}
}

func (m *Monitor) noteChanges() {
	g, r := m.Goal, m.ring
	switch {
	case g.HasHolders() && r.flipped>>g.Atom&1 == 1:
		m.Changed = r.Moves
		m.noteHolders()
	case g.Target == goal.SettledIn && (r.flipped != 0 || g.To.Opaque) && r.Holds(g.To) != m.inTarget:
		m.Changed = r.Moves
		m.inTarget = !m.inTarget
	}
}

// judgeLimit looks for a bound that the last step has broken, wherever it led.
func (m *Monitor) judgeLimit() *Witness {
	g, r := m.Goal, m.ring
	switch {
	case g.Limit == goal.Overtaking && r.overtaking.violated() && r.overtaking.bound == g.Bound:
		return r.rewind(r.overtaking.history())
	case g.Limit == goal.Cost && m.Owed && r.Cost().In(g.Unit) > g.Bound:
		return m.wholeTrace()
	}
	return nil
}

// judgeConfiguration draws conclusions from the current configuration.
func (m *Monitor) judgeConfiguration() *Witness {
	g, r := m.Goal, m.ring
	if m.inside && g.Target != goal.NoTarget {
		m.Owed = true
		m.Premise++
	}
	if m.Owed {
		inTarget := r.Holds(g.To)
		if g.Target == goal.Kept && !inTarget {
			return m.wholeTrace()
		}
		if g.Target == goal.Reached && inTarget {
			m.Owed = false
			m.Reached = r.Cost()
		}
	}
	if g.Target == goal.Reached && !m.Owed {
		return nil
	}
	if len(r.enabled) == 0 && g.FailsAtRest(r.Standing(g, r.states, &r.tally)) {
		return m.atRest()
	}
	if g.Limit == goal.Deadline && r.Steps >= g.Bound {
		return m.wholeTrace()
	}
	return nil
}

func (m *Monitor) atRest() *Witness {
	w := m.LeadIn()
	if w != nil && m.Goal.RefutedByTrap() {
		w.Trap = []Node{{States: slices.Clone(m.ring.states)}}
	}
	return w
}

func (m *Monitor) wholeTrace() *Witness {
	m.TooLong = m.lost
	if m.lost {
		return nil
	}
	return m.ring.rewind(m.history)
}

// LeadIn returns the trace that a rest or a trap at the current configuration needs
// before it, or nil if that is too long. It has steps only for a goal with a premise,
// from the last configuration in From.
func (m *Monitor) LeadIn() *Witness {
	switch {
	case !m.Goal.HasPremise:
		return m.ring.rewind(nil)
	case m.lost:
		return nil
	}
	return m.ring.rewind(m.history)
}

// admit drops a violation that relies on a configuration outside the assumption.
// Looking only now spares every step the cost of evaluating it.
func (m *Monitor) admit(w *Witness) *Witness {
	if w == nil || m.ring.Admits(m.Goal, w) {
		return w
	}
	m.Escaped = true
	return nil
}

// Admits reports whether a violation's trace stays inside the assumption. The step
// that breaks the goal may leave it.
func (e *Evaluator) Admits(g *Goal, w *Witness) bool {
	if e.Assume == nil {
		return true
	}
	var tally Tally
	states, cells := slices.Clone(w.Start), make([]Cell, e.N)
	inside := func() bool {
		e.Scan(states, cells, &tally)
		return e.Assumed(states, &tally)
	}
	for _, step := range w.Steps {
		if !inside() {
			return false
		}
		for _, move := range step {
			states[move.Process] = move.Next
		}
	}
	endMatters := len(w.Steps) == 0 || len(w.Trap) > 0 || g.Limit == goal.Deadline
	return !endMatters || inside()
}
