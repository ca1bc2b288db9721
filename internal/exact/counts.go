package exact

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
)

// counts is a cursor's share of a bounded daemon's state. Each waiting process
// has a row, a word with a field for each other process from its right neighbour
// on, so that turning the ring only permutes the rows.
type counts struct {
	rows [maxProcesses]uint64
	// spent holds, for each waiting process, those that may not act again before it.
	spent [maxProcesses]group
	// raised holds the rows after a pick, for the processes in waiting.
	raised     [maxProcesses]uint64
	waiting    group
	key, other [maxProcesses + 1]uint64
}

// fieldWidth is the number of bits in one count.
func (s *space) fieldWidth() int { return bits.Len(uint(s.Daemon.Bound)) }

// field returns where the count of actor is in the row of waiter.
func (s *space) field(waiter, actor int) int {
	if actor < waiter {
		actor += s.N
	}
	return (actor - waiter - 1) * s.fieldWidth()
}

func (c *cursor) setRows(rows []uint64) {
	copy(c.counts.rows[:], rows)
	width := c.fieldWidth()
	for p, row := range rows {
		var spent group
		for q := c.Right(p); row != 0; q, row = c.Right(q), row>>width {
			if int(row&(1<<width-1)) == c.Daemon.Bound {
				spent |= 1 << q
			}
		}
		c.counts.spent[p] = spent
	}
}

func (c *cursor) setCounts(counts engine.Counts) {
	var rows [maxProcesses]uint64
	for _, count := range counts {
		rows[count.Waiter] |= uint64(count.Times) << c.field(count.Waiter, count.Actor)
	}
	c.setRows(rows[:c.N])
}

// overdraws reports whether a pick would take a count past the bound.
func (c *cursor) overdraws(pick group) bool {
	for rest := c.enabled &^ pick; rest != 0; rest &= rest - 1 {
		if c.counts.spent[rest.first()]&pick != 0 {
			return true
		}
	}
	return false
}

// raise counts a pick against the processes that it keeps waiting.
func (c *cursor) raise(pick group) {
	c.counts.waiting = c.enabled &^ pick
	for rest := c.counts.waiting; rest != 0; rest &= rest - 1 {
		p := rest.first()
		row := c.counts.rows[p]
		for actors := pick; actors != 0; actors &= actors - 1 {
			row += 1 << c.field(p, actors.first())
		}
		c.counts.raised[p] = row
	}
}

// keyOf returns the node with a code and the raised counts, as its class and then
// its rows, and how far right that node is turned to give this one. The key is
// valid until the next call.
func (s *survey) keyOf(c *counts, code uint32) (key []uint64, turn int) {
	n := s.N
	class, turn := s.classOf(code)
	waiting := c.waiting & s.enabled[class].turned(turn, n)
	write := func(key []uint64, turn int) []uint64 {
		clear(key)
		key[0] = uint64(class)
		for rest := waiting; rest != 0; rest &= rest - 1 {
			p := rest.first() - turn
			if p < 0 {
				p += n
			}
			key[1+p] = c.raised[rest.first()]
		}
		return key
	}
	key = write(c.key[:n+1], turn)
	if s.rotates {
		// Several turns give a periodic configuration, and the counts decide.
		period := int(s.period[class])
		for t := turn + period; t < n; t += period {
			if other := write(c.other[:n+1], t); slices.Compare(other, key) < 0 {
				copy(key, other)
				turn = t
			}
		}
	}
	return key, turn
}
