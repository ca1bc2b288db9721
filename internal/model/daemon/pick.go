package daemon

import (
	"cmp"
	"math/bits"
	"slices"
)

// Mover is a picked process, with the index of the action that it takes.
type Mover struct{ Process, Action int }

// AnyAction leaves a mover's action open, in a pick that is still to be mended.
const AnyAction = -1

// Any returns a process as a mover whose action is open.
func Any(process int) Mover { return Mover{process, AnyAction} }

// Pick is the daemon's choice in one step.
type Pick []Mover

// PickOf returns some processes as a pick whose actions are open.
func PickOf(processes ...int) Pick {
	pick := make(Pick, len(processes))
	for i, p := range processes {
		pick[i] = Any(p)
	}
	return pick
}

// Processes returns the process of each mover.
func (p Pick) Processes() []int {
	processes := make([]int, len(p))
	for i, m := range p {
		processes[i] = m.Process
	}
	return processes
}

// Actions returns the action of each mover.
func (p Pick) Actions() []int {
	actions := make([]int, len(p))
	for i, m := range p {
		actions[i] = m.Action
	}
	return actions
}

// Sorted returns a copy of the pick, ascending by process.
func (p Pick) Sorted() Pick {
	return slices.SortedFunc(slices.Values(p), func(a, b Mover) int { return cmp.Compare(a.Process, b.Process) })
}

// Has reports whether an ascending pick moves a process.
func (p Pick) Has(process int) bool {
	_, found := p.find(process)
	return found
}

func (p Pick) find(process int) (at int, found bool) {
	return slices.BinarySearchFunc(p, process, func(m Mover, process int) int { return cmp.Compare(m.Process, process) })
}

// Builder puts a pick together, and keeps out the movers that a daemon forbids.
type Builder struct {
	// Pick holds the movers so far, in the order in which they came.
	Pick Pick

	single, apart bool
	// A process is in the pick while its entry in stamps equals stamp.
	stamps []int
	stamp  int
}

// NewBuilder returns a builder for a ring of n. Call Begin first.
func (d *Daemon) NewBuilder(n int) Builder {
	return Builder{single: d.Single, apart: d.Apart, stamps: make([]int, n)}
}

// Begin empties the pick, and reuses its array.
func (b *Builder) Begin() {
	b.Pick = b.Pick[:0]
	b.stamp++
}

// Has reports whether a process is in the pick.
func (b *Builder) Has(p int) bool { return b.stamps[p] == b.stamp }

// Fits reports whether a process may join the pick.
func (b *Builder) Fits(p int) bool {
	if b.apart {
		return b.isApart(p)
	}
	return !b.Has(p) && (!b.single || len(b.Pick) == 0)
}

func (b *Builder) isApart(p int) bool {
	n := len(b.stamps)
	return !b.Has(p) && !b.Has((p+1)%n) && !b.Has((p+n-1)%n)
}

// Add puts a mover in the pick.
func (b *Builder) Add(m Mover) {
	b.stamps[m.Process] = b.stamp
	b.Pick = append(b.Pick, m)
}

// Set is a set of processes on a ring of up to [MaxSetSize].
type Set uint32

// MaxSetSize is the largest ring whose processes fit in a Set.
const MaxSetSize = 32

// Has reports whether p is a member.
func (s Set) Has(p int) bool { return s>>p&1 == 1 }

// Len returns the number of members.
func (s Set) Len() int { return bits.OnesCount32(uint32(s)) }

// First returns the lowest member.
func (s Set) First() int { return bits.TrailingZeros32(uint32(s)) }

// Members returns the members, ascending.
func (s Set) Members() (members []int) {
	for ; s != 0; s &= s - 1 {
		members = append(members, s.First())
	}
	return members
}

// Turned moves every member some places to the right, at most n, on a ring of n.
func (s Set) Turned(by, n int) Set {
	wide := uint64(s) << by
	return Set((wide | wide>>n) & (1<<n - 1))
}
