package netsim

import (
	"math/bits"
	"slices"
)

// Table numbers rows of a fixed width from 0, in the order in which it meets them.
type Table[T int32 | uint64] struct {
	width, rows int
	words       []T
	// slots holds the number of a row plus one, at or after the place of its hash.
	slots []int32
}

// NewTable returns an empty table.
func NewTable[T int32 | uint64](width int) *Table[T] {
	const firstSlots = 64
	return &Table[T]{width: width, slots: make([]int32, firstSlots)}
}

// Len returns the number of rows.
func (t *Table[T]) Len() int { return t.rows }

// Row returns the row with a number. It must not be changed.
func (t *Table[T]) Row(number int32) []T {
	from := int(number) * t.width
	return t.words[from : from+t.width : from+t.width]
}

// Number returns the number of a row, and whether it had to be added.
func (t *Table[T]) Number(row []T) (number int32, isNew bool) {
	slot := t.find(row)
	if *slot != 0 {
		return *slot - 1, false
	}
	t.words = append(t.words, row...)
	t.rows++
	*slot = int32(t.rows)
	if 2*t.rows > len(t.slots) {
		t.slots = make([]int32, 4*len(t.slots))
		for i := range int32(t.rows) {
			*t.find(t.Row(i)) = i + 1
		}
	}
	return int32(t.rows - 1), true
}

func (t *Table[T]) find(row []T) *int32 {
	var hash uint64
	for _, word := range row {
		high, low := bits.Mul64(hash^uint64(word)^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	for mask := uint64(len(t.slots) - 1); ; hash++ {
		if slot := &t.slots[hash&mask]; *slot == 0 || slices.Equal(t.Row(*slot-1), row) {
			return slot
		}
	}
}
