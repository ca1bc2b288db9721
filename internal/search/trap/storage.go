package trap

import (
	"sync"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
)

// storage is the part of a game that grows. The search plays thousands of small
// games, and collecting their storage would keep both cores from working.
type storage struct {
	nodes []node
	picks []pick
	index map[string]uint32
}

var storagePool = sync.Pool{New: func() any { return &storage{index: map[string]uint32{}} }}

// reusedNodes is the largest storage that is worth clearing for the next game.
const reusedNodes = 1 << 14

func (b *storage) release() {
	if len(b.nodes) > reusedNodes {
		return
	}
	clear(b.nodes)
	clear(b.picks)
	clear(b.index)
	b.nodes = b.nodes[:0]
	b.picks = b.picks[:0]
	storagePool.Put(b)
}

type node struct {
	key      string
	picks    []uint32 // all that it ever took
	watchers []uint32 // picks that may lead here
	due      []int32  // a fair daemon's duties
	// tried counts the sets of processes used up, and variant the choices of actions
	// for the next one.
	tried, variant int32
	live           int32 // picks not yet lost
	want           int32 // live picks to keep; 0 until it is first needed
	// settledOn is the only holder of the goal's atom, or 0 in a target that the goal
	// must settle in, or else unsettled.
	settledOn int32
	lost      bool
	exhausted bool // no candidate is left
}

const unsettled = -1

type pick struct {
	node   uint32
	movers daemon.Pick
	to     []uint32
	lost   bool
}

// What things hold, roughly.
const (
	nodeBytes, pickBytes  = 256, 64
	moverBytes, edgeBytes = 16, 8
)
