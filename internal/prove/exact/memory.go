package exact

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/ring"
)

// past is what a node remembers of the run that led to it.
type past struct {
	// rows is a bounded daemon's counts. Each waiting process has a row, a word with
	// a field for each other process from its right neighbour on, so that turning
	// the ring only permutes the rows.
	rows [maxProcesses]uint64
	// pending holds the processes that the current round still waits for. If there
	// are none, the next step begins a round.
	pending daemon.Set
}

// memory is a cursor's share of the past.
type memory struct {
	now past
	// spent holds, for each waiting process, those that may not act again before it.
	spent [maxProcesses]daemon.Set
	// next is the past after a pick, which kept the processes in waiting waiting.
	// keyOf drops from it those that the step turns out to disable.
	next       past
	waiting    daemon.Set
	key, other [maxProcesses + 1]uint64
}

// A node's key is one word with its class and its pending processes, and then its
// rows if the daemon is bounded.
const pendingShift = 32

// remembers reports whether nodes have a past.
func (s *survey) remembers() bool {
	return s.job.problem.Daemon.Bound > 0 || s.needs.unit == ring.Rounds
}

func (s *survey) keyWidth() int {
	if s.job.problem.Daemon.Bound > 0 {
		return 1 + s.job.problem.N
	}
	return 1
}

// fieldWidth is the number of bits in one count.
func fieldWidth(bound int) int { return bits.Len(uint(bound)) }

// field returns where the count of actor is in the row of waiter.
func (c *cursor) field(waiter, actor int) int {
	if actor < waiter {
		actor += c.problem.N
	}
	return (actor - waiter - 1) * fieldWidth(c.problem.Daemon.Bound)
}

// recall gives the cursor the past in a node's key.
func (c *cursor) recall(key []uint64) {
	c.memory.now.pending = daemon.Set(key[0] >> pendingShift)
	copy(c.memory.now.rows[:], key[1:])
	bound := c.problem.Daemon.Bound
	width := fieldWidth(bound)
	for p, row := range key[1:] {
		var spent daemon.Set
		for q := c.problem.Right(p); row != 0; row >>= width {
			if int(row&(1<<width-1)) == bound {
				spent |= 1 << q
			}
			q = c.problem.Right(q)
		}
		c.memory.spent[p] = spent
	}
}

// arrive gives the cursor the past of a concrete run, as if a step had just led here.
func (c *cursor) arrive(counts daemon.Counts, pending daemon.Set) {
	m := &c.memory
	m.now = past{pending: pending}
	for _, count := range counts {
		m.now.rows[count.Waiter] |= uint64(count.Times) << c.field(count.Waiter, count.Actor)
	}
	m.next = m.now
	m.waiting = c.enabled
}

// overdraws reports whether a pick would take a count past the bound.
func (c *cursor) overdraws(movers daemon.Set) bool {
	for rest := c.enabled &^ movers; rest != 0; rest &= rest - 1 {
		if c.memory.spent[rest.First()]&movers != 0 {
			return true
		}
	}
	return false
}

// cost returns what a pick adds to the cost of a run, in a unit.
func (c *cursor) cost(k pick, unit ring.Unit) uint8 {
	switch {
	case unit == ring.Moves:
		return uint8(k.movers.Len())
	case unit == ring.Rounds && c.memory.now.pending != 0:
		return 0
	}
	return 1
}

// remember works out the past after a pick.
func (s *survey) remember(c *cursor, movers daemon.Set) {
	m := &c.memory
	m.waiting = c.enabled &^ movers
	if s.needs.unit == ring.Rounds {
		m.next.pending = m.waiting
		if m.now.pending != 0 {
			m.next.pending &= m.now.pending
		}
	}
	for rest := m.waiting; rest != 0 && c.problem.Daemon.Bound > 0; rest &= rest - 1 {
		p := rest.First()
		row := m.now.rows[p]
		for actors := movers; actors != 0; actors &= actors - 1 {
			row += 1 << c.field(p, actors.First())
		}
		m.next.rows[p] = row
	}
}

// keyOf returns the key of the node with a code and the next past, and how far
// right that node is turned to give this one. The key is valid until the next call.
func (s *survey) keyOf(m *memory, code uint32) (key []uint64, turn int) {
	n, width := s.job.problem.N, s.keyWidth()
	class, turn := s.space.classOf(code)
	waiting := m.waiting & s.enabled[class].Turned(turn, n)
	write := func(key []uint64, turn int) []uint64 {
		clear(key)
		key[0] = uint64(class) | uint64((m.next.pending&waiting).Turned(n-turn, n))<<pendingShift
		for rest := waiting; rest != 0 && width > 1; rest &= rest - 1 {
			p := rest.First() - turn
			if p < 0 {
				p += n
			}
			key[1+p] = m.next.rows[rest.First()]
		}
		return key
	}
	key = write(m.key[:width], turn)
	if s.space.rotates {
		// Several turns give a periodic configuration, and the past decides.
		period := int(s.space.period[class])
		for t := turn + period; t < n; t += period {
			if other := write(m.other[:width], t); slices.Compare(other, key) < 0 {
				copy(key, other)
				turn = t
			}
		}
	}
	return key, turn
}
