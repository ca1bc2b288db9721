// Package mdp finds end components in a Markov decision process: a graph in
// which the daemon chooses a pick at each node, and coins choose among the
// pick's edges. See L. de Alfaro, "Formal Verification of Probabilistic
// Systems" (1997), chapter 3.
package mdp

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// Outside is the target of an edge that leaves the graph.
const Outside = math.MaxUint32

// Graph is stored in compressed rows. Node v has the picks FirstPick[v] up to
// FirstPick[v+1], and pick k leads to To[FirstEdge[k]:FirstEdge[k+1]].
type Graph struct {
	FirstPick []uint32
	FirstEdge []uint32
	To        []uint32
}

// NewGraph returns an empty graph, to be filled by AddPick and EndNode.
func NewGraph() *Graph { return &Graph{FirstPick: []uint32{0}, FirstEdge: []uint32{0}} }

// AddPick gives the node being built a pick.
func (g *Graph) AddPick(to ...uint32) {
	g.To = append(g.To, to...)
	g.FirstEdge = append(g.FirstEdge, uint32(len(g.To)))
}

// EndNode finishes the node being built.
func (g *Graph) EndNode() { g.FirstPick = append(g.FirstPick, uint32(g.Picks())) }

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.FirstPick) - 1 }

// Picks returns the number of picks.
func (g *Graph) Picks() int { return len(g.FirstEdge) - 1 }

// Successors returns where a pick may lead.
func (g *Graph) Successors(pick uint32) []uint32 { return g.To[g.FirstEdge[pick]:g.FirstEdge[pick+1]] }

// Edges returns where all the picks of node v may lead.
func (g *Graph) Edges(v uint32) []uint32 {
	return g.To[g.FirstEdge[g.FirstPick[v]]:g.FirstEdge[g.FirstPick[v+1]]]
}

// NodeOf returns the node that has a pick.
func (g *Graph) NodeOf(pick uint32) uint32 {
	next, _ := slices.BinarySearch(g.FirstPick, pick+1)
	return uint32(next - 1)
}

// Append adds the nodes of another graph, whose edges already use g's numbers.
func (g *Graph) Append(more *Graph) {
	picks, edges := uint32(g.Picks()), uint32(len(g.To))
	g.FirstPick, g.FirstEdge = Room(g.FirstPick, more.Nodes()), Room(g.FirstEdge, more.Picks())
	for _, first := range more.FirstPick[1:] {
		g.FirstPick = append(g.FirstPick, picks+first)
	}
	for _, first := range more.FirstEdge[1:] {
		g.FirstEdge = append(g.FirstEdge, edges+first)
	}
	g.To = append(Room(g.To, len(more.To)), more.To...)
}

// Room returns s with room for n more. It doubles, where append would grow a large
// slice by a quarter, and so leave four times its size to the collector.
func Room[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+n), s...)
}

// Set is a set of nodes or picks.
type Set []uint64

// NewSet returns an empty set with room for 0..n-1.
func NewSet(n int) Set { return make(Set, (n+63)/64) }

// FullSet returns the set of 0..n-1.
func FullSet(n int) Set {
	s := NewSet(n)
	for i := range s {
		s[i] = math.MaxUint64
	}
	if n%64 != 0 {
		s[len(s)-1] = 1<<(n%64) - 1
	}
	return s
}

// Has reports whether i is a member. Outside never is.
func (s Set) Has(i uint32) bool { return int(i/64) < len(s) && s[i/64]>>(i%64)&1 == 1 }

// Add makes i a member.
func (s Set) Add(i uint32) { s[i/64] |= 1 << (i % 64) }

// Remove takes i out.
func (s Set) Remove(i uint32) { s[i/64] &^= 1 << (i % 64) }

// Len returns the number of members.
func (s Set) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the members, ascending. The one just yielded may be removed.
func (s Set) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Part is a subgraph. A pick counts only if its node does.
type Part struct {
	*Graph
	NodeSet, PickSet Set
}

// Whole returns the part that has every node and pick.
func (g *Graph) Whole() Part { return Part{g, FullSet(g.Nodes()), FullSet(g.Picks())} }

// Clone returns a part that can be changed on its own.
func (p Part) Clone() Part {
	return Part{p.Graph, append(Set(nil), p.NodeSet...), append(Set(nil), p.PickSet...)}
}

// PicksOf yields the picks of node v that are in the part.
func (p Part) PicksOf(v uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for k := p.FirstPick[v]; k < p.FirstPick[v+1]; k++ {
			if p.PickSet.Has(k) && !yield(k) {
				return
			}
		}
	}
}
