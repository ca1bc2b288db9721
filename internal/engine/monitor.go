package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
)

// Monitor follows one goal along a ring's run. It finds the violations that a
// single run can show, traces and terminal configurations, and keeps track of
// how far the run has shown what the goal promises.
type Monitor struct {
	*Goal
	ring *Ring

	// Premise counts the steps taken from From or, for Attracts, the
	// configurations met in it.
	Premise int
	// Owed is set while To has been promised and not yet reached.
	Owed bool
	// Reached is the step at which To was last reached as promised, or -1.
	Reached int
	// Changed is the move count after the last step that changed who satisfies
	// the goal's atom.
	Changed int
	// TooLong is set once the run has broken the goal's bound, but by a trace past
	// MaxTraceMoves.
	TooLong bool

	inside  bool // From holds
	seen    int  // the step count at the last observation
	history []change
	lost    bool // history outgrew MaxTraceMoves
	before  []State
	lap     lap
}

// NewMonitor returns a monitor of the ring's goal with an index.
func (r *Ring) NewMonitor(goal int) *Monitor { return &Monitor{Goal: &r.Goals[goal], ring: r} }

// Inside reports whether the current configuration satisfies From.
func (m *Monitor) Inside() bool { return m.inside }

// EveryStep reports whether Observe must be called after the very next step,
// rather than after a stretch of [Ring.Advance].
func (m *Monitor) EveryStep() bool {
	switch m.Kind {
	case core.Closed:
		return m.From.Opaque
	case core.Preserves:
		return m.inside || m.From.Opaque
	case core.Converges:
		return m.Owed && m.To.Opaque
	case core.ConvergesWithin:
		return m.Owed
	case core.Attracts:
		return m.Opaque() || m.Owed && !m.inside
	}
	return false
}

// Start observes the configuration that the ring was just reset to.
func (m *Monitor) Start() *Witness {
	*m = Monitor{Goal: m.Goal, ring: m.ring, Reached: -1, history: m.history[:0], before: m.before, lap: lap{held: m.lap.held[:0]}}
	m.Owed = m.Kind == core.Converges || m.Kind == core.ConvergesWithin
	if m.From != nil {
		m.inside = m.ring.Holds(m.From)
	}
	return m.judge()
}

// Observe looks at the ring after a step, and returns a violation if it sees one.
func (m *Monitor) Observe() *Witness {
	r, wasInside := m.ring, m.inside
	steps := r.Steps - m.seen
	m.seen = r.Steps
	if m.From != nil && (r.flipped != 0 || m.From.Opaque) {
		m.inside = r.Holds(m.From)
	}
	switch m.Kind {
	case core.Closed, core.Preserves:
		if !wasInside {
			return nil
		}
		if m.Premise += steps; m.breaksStep() {
			return r.rewind(r.last)
		}
		return nil
	case core.Fair:
		if r.overtaking.violated() && r.overtaking.bound == m.Bound {
			return r.rewind(r.overtaking.history())
		}
	case core.Attracts, core.ConvergesWithin:
		m.record()
	case core.EventuallyUnique, core.Circulates:
		if r.flipped>>m.Atom&1 == 1 {
			m.Changed = r.Moves
			m.noteHolders()
		}
	}
	return m.judge()
}

func (m *Monitor) breaksStep() bool {
	if m.Kind == core.Closed {
		return !m.inside
	}
	m.before = m.ring.Before(m.before)
	return !m.ring.Allows(m.Goal, m.before, m.ring.states)
}

func (m *Monitor) record() {
	switch {
	case !m.Owed || m.inside:
		m.history, m.lost = m.history[:0], false
	case len(m.history) > MaxTraceMoves:
		m.lost = true
	default:
		m.history = append(m.history, m.ring.last...)
	}
}

// judge draws conclusions from the current configuration.
func (m *Monitor) judge() *Witness {
	r := m.ring
	if m.Kind == core.Attracts && m.inside {
		m.Owed = true
		m.Premise++
	}
	if m.Owed && r.Holds(m.To) {
		m.Owed, m.Reached = false, r.Steps
	}
	terminal := len(r.enabled) == 0
	switch m.Kind {
	case core.NoDeadlock:
		if terminal {
			return r.rewind(nil)
		}
	case core.ConvergesWithin:
		if m.Owed && terminal {
			return r.rewind(nil)
		}
		if m.Owed && r.Steps >= m.Bound {
			m.TooLong = m.lost
			return m.LeadIn()
		}
	default:
		if terminal && m.failsAtRest() {
			w := m.LeadIn()
			if w != nil {
				w.Trap = []Node{{States: slices.Clone(r.states)}}
			}
			return w
		}
	}
	return nil
}

// failsAtRest reports whether staying in this configuration breaks the goal.
func (m *Monitor) failsAtRest() bool {
	switch m.Kind {
	case core.EventuallyUnique:
		return m.ring.tally[m.Atom] != 1
	case core.Circulates:
		return int(m.ring.tally[m.Atom]) != m.ring.N
	}
	return m.Owed || m.Kind == core.Fair
}

// LeadIn returns the trace that a certificate needs in order to end at the
// current configuration, or nil if that is too long. It has steps only for
// Attracts, from the last configuration in From, and for ConvergesWithin.
func (m *Monitor) LeadIn() *Witness {
	if m.lost {
		return nil
	}
	return m.ring.rewind(m.history)
}
