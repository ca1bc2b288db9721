package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// service follows a stretch of a run in which every process should be served: act,
// or hold the atom, as the goal demands.
type service struct {
	from   int    // the overtaking log's length at the start
	held   []bool // by process; empty until the stretch begins
	served int    // the processes below it have been
}

// AwaitService starts to look for a victim, for a goal that has one.
func (m *Monitor) AwaitService() {
	r := m.ring
	m.service.served = 0
	if m.Goal.Trap == goal.VictimNeverActs {
		m.service.from = r.overtaking.tail
		return
	}
	m.service.held = slices.Grow(m.service.held[:0], r.N)[:r.N]
	for p := range m.service.held {
		m.service.held[p] = m.holds(p)
	}
}

// Unserved returns a process that has not been served since AwaitService, or -1.
func (m *Monitor) Unserved() int {
	for s := &m.service; s.served < m.ring.N; s.served++ {
		if !m.wasServed(s.served) {
			return s.served
		}
	}
	return -1
}

func (m *Monitor) wasServed(p int) bool {
	if m.Goal.Trap == goal.VictimNeverActs {
		return m.ring.overtaking.processes[p].end > m.service.from
	}
	return m.service.held[p]
}

func (m *Monitor) holds(p int) bool { return m.ring.processes[p].cell.Has(m.Goal.Atom) }

func (m *Monitor) noteHolders() {
	if len(m.service.held) == 0 {
		return
	}
	for _, c := range m.ring.last {
		p := int(c.process)
		for _, q := range [...]int{m.ring.Left(p), p, m.ring.Right(p)} {
			m.service.held[q] = m.service.held[q] || m.holds(q)
		}
	}
}
