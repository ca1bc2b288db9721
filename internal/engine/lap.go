package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
)

// lap is a stretch of a run in which every process should be served: act, for
// Fair, or hold, for Circulates.
type lap struct {
	from   int    // Fair: the overtaking log's length at the start
	held   []bool // Circulates; empty until a lap begins
	served int    // the processes below it have been
}

// BeginLap starts to look for processes that a Fair or Circulates goal starves.
func (m *Monitor) BeginLap() {
	r := m.ring
	if m.lap.served = 0; m.Kind == core.Fair {
		m.lap.from = r.overtaking.tail
		return
	}
	m.lap.held = slices.Grow(m.lap.held[:0], r.N)[:r.N]
	for p := range m.lap.held {
		m.lap.held[p] = m.holds(p)
	}
}

// Unserved returns a process that has not been served since BeginLap, or -1.
func (m *Monitor) Unserved() int {
	for l := &m.lap; l.served < m.ring.N; l.served++ {
		if m.Kind == core.Fair && m.ring.overtaking.processes[l.served].end <= l.from ||
			m.Kind == core.Circulates && !l.held[l.served] {
			return l.served
		}
	}
	return -1
}

func (m *Monitor) holds(p int) bool { return m.ring.processes[p].cell.Labels()>>m.Atom&1 == 1 }

func (m *Monitor) noteHolders() {
	if len(m.lap.held) == 0 {
		return
	}
	for _, c := range m.ring.last {
		p := int(c.process)
		for _, q := range [...]int{m.ring.Left(p), p, m.ring.Right(p)} {
			m.lap.held[q] = m.lap.held[q] || m.holds(q)
		}
	}
}
