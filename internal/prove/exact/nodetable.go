package exact

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// nodeTable numbers keys of one width in the order in which they come.
type nodeTable struct {
	width int
	keys  []uint64
	slots []uint32 // open addressing: a node plus one, or 0
}

func newNodeTable(width int) *nodeTable { return &nodeTable{width: width, slots: make([]uint32, 64)} }

func (t *nodeTable) len() int { return len(t.keys) / t.width }

func (t *nodeTable) key(v uint32) []uint64 { return t.keys[int(v)*t.width:][:t.width] }

// slot returns where a key is or would go.
func (t *nodeTable) slot(key []uint64) *uint32 {
	var hash uint64
	for _, word := range key {
		hi, lo := bits.Mul64(hash^word^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
		hash = hi ^ lo
	}
	for ; ; hash++ {
		if slot := &t.slots[hash&uint64(len(t.slots)-1)]; *slot == 0 || slices.Equal(t.key(*slot-1), key) {
			return slot
		}
	}
}

// find returns a key's node, or mdp.Outside.
func (t *nodeTable) find(key []uint64) uint32 { return *t.slot(key) - 1 }

func (t *nodeTable) has(key []uint64) bool { return t.find(key) != mdp.Outside }

// keyBytes is what a table holds for a key of some width.
func keyBytes(width int) int {
	const wordBytes = 8
	return growth * wordBytes * (width + 1)
}

// add numbers a new key.
func (t *nodeTable) add(key []uint64) uint32 {
	v := uint32(t.len())
	if 2*int(v) >= len(t.slots) {
		t.slots = make([]uint32, 2*len(t.slots))
		for old := range v {
			*t.slot(t.key(old)) = old + 1
		}
	}
	*t.slot(key) = v + 1
	t.keys = append(mdp.Room(t.keys, len(key)), key...)
	return v
}
