// Package mdd keeps sets of equally long words as multi-valued decision diagrams
// (Kam, Villa, Brayton and Sangiovanni-Vincentelli, 1998). A diagram has a level for
// each letter of its words and skips none, and equal sets are the same node.
package mdd

import "slices"

// Node is a set of words of one length.
type Node int32

const (
	// Empty is the set of no words, of whatever length.
	Empty Node = iota
	// End is the set of the one word of no letters.
	End
	firstInner
)

// Meter is charged for what a forest does and holds. Once Spend or Hold has returned
// false, or Stop is called, both must return false, and the forest's results mean nothing.
type Meter interface {
	Spend(work int) bool
	Hold(bytes int64) bool
	Stop(why string)
}

const (
	firstCapacity = 1 << 8
	maxChildren   = 1 << 29 // so that a 32-bit machine can address them
	nodeBytes     = 4
	resultBytes   = 16
)

// Forest holds the nodes over one alphabet.
type Forest struct {
	letters int
	meter   Meter
	// nodeWork is the cost of looking at the children of one node.
	nodeWork int

	// children has a run of letters for each of the count nodes, and room for capacity.
	// A node's children are older than it is.
	children        []Node
	count, capacity int
	// unique finds a node by its children, by linear probing. It is at most half full.
	unique []Node
	// results remembers some operations, each in the one place that it hashes to.
	results []result
	drafts  [][]Node
}

// New returns a forest whose words have the letters 0 to letters-1.
func New(letters int, meter Meter) *Forest {
	f := &Forest{letters: letters, meter: meter, nodeWork: 4 + letters/3, count: int(firstInner), capacity: firstCapacity}
	meter.Hold(f.bytes(f.capacity))
	f.allocate()
	return f
}

func (f *Forest) bytes(capacity int) int64 {
	return int64(capacity) * int64(f.letters*nodeBytes+2*nodeBytes+resultBytes)
}

func (f *Forest) allocate() {
	children := make([]Node, f.capacity*f.letters)
	copy(children, f.children)
	f.children = children
	f.unique = make([]Node, 2*f.capacity)
	f.results = make([]result, f.capacity)
	f.index()
}

// index enters every node in unique, which is clear.
func (f *Forest) index() {
	f.meter.Spend(f.count * f.nodeWork)
	for x := firstInner; int(x) < f.count; x++ {
		*f.slot(f.Children(x)) = x
	}
}

func (f *Forest) grow() bool {
	// The smaller arrays stay counted: the collector may not have freed them yet.
	if !f.meter.Hold(f.bytes(2 * f.capacity)) {
		return false
	}
	if f.capacity > maxChildren/f.letters/2 {
		f.meter.Stop("needs a larger diagram than it can hold, whatever the limit on memory")
		return false
	}
	f.capacity *= 2
	f.allocate()
	return true
}

// Children returns, for each letter, the rest of the words of x that begin with it.
// The slice must not be changed, and is valid until a scope is tidied.
func (f *Forest) Children(x Node) []Node {
	from := int(x) * f.letters
	return f.children[from : from+f.letters]
}

// Draft returns children for a new node, all Empty, to be filled in and given to Make.
func (f *Forest) Draft() []Node {
	if len(f.drafts) == 0 {
		f.meter.Hold(int64(f.letters) * nodeBytes)
		return make([]Node, f.letters)
	}
	draft := f.drafts[len(f.drafts)-1]
	f.drafts = f.drafts[:len(f.drafts)-1]
	clear(draft)
	return draft
}

// Make returns the node that has these children, and takes the draft back.
func (f *Forest) Make(draft []Node) Node {
	f.drafts = append(f.drafts, draft)
	if !f.meter.Spend(f.nodeWork) || slices.Max(draft) == Empty {
		return Empty
	}
	if f.count == f.capacity && !f.grow() {
		return Empty
	}
	slot := f.slot(draft)
	if *slot == Empty {
		*slot = Node(f.count)
		f.count++
		copy(f.Children(*slot), draft)
	}
	return *slot
}

// slot returns the place in unique where the node with these children is, or belongs.
func (f *Forest) slot(children []Node) *Node {
	var hash uint64
	for _, child := range children {
		hash = (hash + uint64(child)) * golden
	}
	mask := len(f.unique) - 1
	for at := spread(hash); ; at++ {
		slot := &f.unique[at&mask]
		if *slot == Empty || slices.Equal(f.Children(*slot), children) {
			return slot
		}
	}
}

const golden = 0x9E3779B97F4A7C15

// spread turns a hash into a number that is not negative, and whose low bits are good.
func spread(hash uint64) int { return int((hash ^ hash>>32) * golden >> 34) }

// Ending returns the words of a positive length whose last letter passes a test.
func (f *Forest) Ending(length int, passes func(letter int) bool) Node {
	draft := f.Draft()
	for letter := range draft {
		if passes(letter) {
			draft[letter] = End
		}
	}
	x := f.Make(draft)
	for range length - 1 {
		draft = f.Draft()
		for letter := range draft {
			draft[letter] = x
		}
		x = f.Make(draft)
	}
	return x
}

// Word returns a word of x, which is not Empty. Wherever n letters can come next,
// choose(n) says which.
func (f *Forest) Word(x Node, choose func(n int) int) []int {
	var word, possible []int
	for x != End {
		possible = possible[:0]
		for letter, child := range f.Children(x) {
			if child != Empty {
				possible = append(possible, letter)
			}
		}
		letter := possible[choose(len(possible))]
		word = append(word, letter)
		x = f.Children(x)[letter]
	}
	return word
}

// Least returns the set of the first word of x alone, if x has one.
func (f *Forest) Least(x Node) Node {
	if x < firstInner {
		return x
	}
	children := f.Children(x)
	letter := slices.IndexFunc(children, func(child Node) bool { return child != Empty })
	draft := f.Draft()
	draft[letter] = f.Least(children[letter])
	return f.Make(draft)
}
