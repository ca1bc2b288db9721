package walk

import (
	"encoding/binary"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// standing is what the processes so far mean for a formula: a number for their counts.
type standing int32

const (
	// lost and won stand for all counts that settle the formula, whatever follows.
	lost standing = iota
	won
	open             // the first that stands for counts of its own
	unknown standing = -1
)

// tally follows a formula, process by process. It is an automaton
// whose states are made as they are reached.
type tally struct {
	formula  verify.Formula
	counters []table.Counter // one for each count, depth first
	marks    []table.Labels
	meter    *proof.Meter

	start  standing
	counts [][]int      // by standing
	holds  []bool       // by standing: the formula holds if the ring ends here
	next   [][]standing // by standing and mark
	known  map[string]standing
}

// newTally follows a formula on a ring of n, whose processes each have one of the marks.
func newTally(f verify.Formula, n int, marks []table.Labels, meter *proof.Meter) *tally {
	t := &tally{formula: f, marks: marks, meter: meter, known: map[string]standing{}}
	t.counts = make([][]int, open)
	t.next = make([][]standing, open)
	t.holds = []bool{lost: false, won: true}
	t.addCounters(f, n)
	t.start = t.standing(make([]int, len(t.counters)))
	return t
}

func (t *tally) addCounters(f verify.Formula, n int) {
	if table.IsCount(f) {
		t.counters = append(t.counters, table.CounterOf(f, n))
	}
	for _, part := range f.Parts {
		t.addCounters(part, n)
	}
}

// add returns the standing after one more process.
func (t *tally) add(s standing, mark int32) standing {
	if s < open {
		return s
	}
	if t.next[s][mark] == unknown {
		counts := make([]int, len(t.counters))
		for i, c := range t.counters {
			counts[i] = c.Add(t.counts[s][i], t.marks[mark])
		}
		t.next[s][mark] = t.standing(counts)
	}
	return t.next[s][mark]
}

func (t *tally) standing(counts []int) standing {
	const standingWork, standingBytes = 20, 160
	t.meter.Spend(standingWork + 4*len(counts))
	verdict, _ := t.judge(t.formula, counts, 0)
	switch {
	case verdict.settled && verdict.holds:
		return won
	case verdict.settled:
		return lost
	}
	var key []byte
	for _, count := range counts {
		key = binary.AppendUvarint(key, uint64(count))
	}
	s, ok := t.known[string(key)]
	if !ok {
		s = standing(len(t.counts))
		t.known[string(key)] = s
		t.counts = append(t.counts, counts)
		t.holds = append(t.holds, verdict.holds)
		t.next = append(t.next, slices.Repeat([]standing{unknown}, len(t.marks)))
		t.meter.Hold(int64(standingBytes + 12*len(counts) + 4*len(t.marks)))
	}
	return s
}

// verdict says whether a formula holds now, and whether that can still change.
type verdict struct{ holds, settled bool }

// judge evaluates a formula whose counters begin at first, and says where they end.
func (t *tally) judge(f verify.Formula, counts []int, first int) (v verdict, end int) {
	switch f.Op {
	case verify.Count, verify.All:
		c := t.counters[first]
		return verdict{holds: c.Holds(counts[first]), settled: c.Settled(counts[first])}, first + 1
	case verify.Not:
		v, end = t.judge(f.Parts[0], counts, first)
		return verdict{holds: !v.holds, settled: v.settled}, end
	default: // an And or an Or
	}
	decisive := f.Op == verify.Or // the value of a part that decides the whole
	v = verdict{holds: !decisive, settled: true}
	decided := false
	end = first
	for _, part := range f.Parts {
		var sub verdict
		sub, end = t.judge(part, counts, end)
		if sub.holds == decisive {
			v.holds = decisive
			decided = decided || sub.settled
		}
		v.settled = v.settled && sub.settled
	}
	v.settled = v.settled || decided
	return v, end
}
