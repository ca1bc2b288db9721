package core

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
)

// stateTable holds the states that a wide numbering has given out. A state's number is a
// hash of its variables, so it does not depend on which states came before, or on which
// goroutine met it first. Only if two states have the same hash does the later take the
// next free number.
type stateTable struct {
	// width is the number of variables.
	width int
	// base is set in a scratch table. It holds the states that are not here.
	base *stateTable

	mu sync.Mutex
	// rows holds, oldest first, each state's number and then its offsets.
	rows []uint64
	// places gives each number's place in rows.
	places map[uint64]int
}

// leastOffsets are those of state 0, which no table holds.
var leastOffsets [MaxVariables]uint64

// hashOffsets returns a number from 1 to MaxStates-1. It mixes as Wang Yi's wyhash does.
func hashOffsets(offsets []uint64) uint64 {
	mix := func(x uint64) uint64 {
		hi, lo := bits.Mul64(x, x^0xe7037ed1a0b428db)
		return hi ^ lo
	}
	var hash uint64
	for _, offset := range offsets {
		hash = mix(hash^offset+0xa0761d6478bd642f) + hash
	}
	return max(1, mix(hash)%MaxStates)
}

// numberOf returns the number of a state, which it adds if it is new.
func (t *stateTable) numberOf(offsets []uint64) uint64 {
	if slices.Equal(offsets, leastOffsets[:t.width]) {
		return 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for number := hashOffsets(offsets); ; number = number%(MaxStates-1) + 1 {
		place, taken := t.places[number]
		if !taken {
			t.add(number, offsets)
			return number
		}
		if slices.Equal(t.offsetsAt(place), offsets) {
			return number
		}
	}
}

func (t *stateTable) add(number uint64, offsets []uint64) {
	if t.places == nil {
		t.places = map[uint64]int{}
	}
	t.places[number] = len(t.rows)
	t.rows = append(append(t.rows, number), offsets...)
}

func (t *stateTable) offsetsAt(place int) []uint64 { return t.rows[place+1:][:t.width] }

// offsetsOf undoes numberOf. The result must not be changed.
func (t *stateTable) offsetsOf(number uint64) []uint64 {
	if number == 0 {
		return leastOffsets[:t.width]
	}
	for holder := t; holder != nil; holder = holder.base {
		if offsets := holder.find(number); offsets != nil {
			return offsets
		}
	}
	panic(fmt.Sprintf("ringcheck: internal error: no wide state has the number %d", number))
}

func (t *stateTable) find(number uint64) []uint64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if place, known := t.places[number]; known {
		return t.offsetsAt(place)
	}
	return nil
}

//go:noinline
func (t *stateTable) offsetAt(number uint64, index int) uint64 { return t.offsetsOf(number)[index] }

// withOffset returns the number of a state with one variable changed.
func (t *stateTable) withOffset(number uint64, index int, offset uint64) uint64 {
	var few [8]uint64
	offsets := append(few[:0], t.offsetsOf(number)...)
	offsets[index] = offset
	return t.numberOf(offsets)
}

// Tables lets the wide numberings of one protocol read each other's numbers.
type Tables struct{ byWidth sync.Map }

// Share returns a numbering, which has given out no number yet, with a shared table.
func (t *Tables) Share(d Numbering) Numbering {
	if !d.Wide() {
		return d
	}
	shared, _ := t.byWidth.LoadOrStore(d.table.width, d.table)
	return d.withTable(shared.(*stateTable))
}

// Scratch returns a numbering for work that meets many states and keeps few. It reads all
// of d's numbers, but d does not hold on to the states that it adds. For a numbering that
// is not wide, it is d.
func (d Numbering) Scratch() Numbering {
	if !d.Wide() {
		return d
	}
	return d.withTable(&stateTable{width: d.table.width, base: d.table})
}

// Keep makes a state of a scratch numbering known to the one that it was made from, and
// returns its number there.
func (d Numbering) Keep(state uint64) uint64 {
	if !d.Wide() || d.table.base == nil {
		return state
	}
	return d.table.base.numberOf(d.table.offsetsOf(state))
}

// Held returns how many states a scratch numbering has added, and 0 for any other.
func (d Numbering) Held() int {
	if !d.Wide() || d.table.base == nil {
		return 0
	}
	d.table.mu.Lock()
	defer d.table.mu.Unlock()
	return len(d.table.places)
}

// Forget drops the states that a scratch numbering has added since it held so many, other
// than the needed ones. No other goroutine may be using the numbering.
func (d Numbering) Forget(held int, needed []uint64) {
	if d.Held() <= held {
		return
	}
	isNeeded := map[uint64]bool{}
	for _, state := range needed {
		isNeeded[state] = true
	}
	t := d.table
	rowLength := 1 + t.width
	recent := t.rows[held*rowLength:]
	t.rows = t.rows[:held*rowLength]
	for row := range slices.Chunk(recent, rowLength) {
		if isNeeded[row[0]] {
			t.add(row[0], row[1:])
		} else {
			delete(t.places, row[0])
		}
	}
}
