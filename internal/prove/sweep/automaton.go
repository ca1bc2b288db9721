package sweep

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

type (
	letter = verify.Letter
	edge   = verify.Edge
	// automaton is a set of words. Until it is made minimal, a state may have several
	// edges with one letter, in any order.
	automaton verify.Automaton
)

// What the parts of an automaton cost.
const (
	stateWork  = 20 // a state that is kept in a map
	lookupWork = 4  // an edge whose end is looked up in one
	stateBytes = 160
	edgeBytes  = 12
)

// explore lists the states that start leads to.
func explore[S comparable](m *proof.Meter, start S, step func(from S, emit func(letter, S)), accepts func(S) bool) (*automaton, error) {
	var (
		a      automaton
		states = []S{start}
		index  = map[S]int32{start: 0}
		edges  []edge
		bytes  int64
	)
	emit := func(l letter, to S) {
		id, known := index[to]
		if !known {
			id = int32(len(states))
			index[to] = id
			states = append(states, to)
		}
		edges = append(edges, edge{Letter: l, To: id})
	}
	for i := 0; i < len(states); i++ {
		edges = edges[:0]
		step(states[i], emit)
		a.Edges = append(a.Edges, slices.Clone(edges))
		a.Accepts = append(a.Accepts, accepts(states[i]))
		bytes += edgeBytes * int64(len(edges))
		if err := m.Charge(stateWork+lookupWork*len(edges), bytes+stateBytes*int64(len(states))); err != nil {
			return nil, err
		}
	}
	return &a, nil
}

func (a *automaton) edgeCount() (count int) {
	for _, edges := range a.Edges {
		count += len(edges)
	}
	return count
}

func (a *automaton) bytes() int64 {
	return stateBytes*int64(len(a.Edges)) + edgeBytes*int64(a.edgeCount())
}

// trim drops the edges to states from which no word is accepted.
func (a *automaton) trim(m *proof.Meter) error {
	// The states with an edge to state s are before[begins[s]:begins[s+1]].
	begins := make([]int32, len(a.Edges)+1)
	for _, edges := range a.Edges {
		for _, e := range edges {
			begins[e.To]++
		}
	}
	for s := range a.Edges {
		begins[s+1] += begins[s]
	}
	before := make([]int32, begins[len(a.Edges)])
	var live []int32
	for from, edges := range a.Edges {
		for _, e := range edges {
			begins[e.To]--
			before[begins[e.To]] = int32(from)
		}
		if a.Accepts[from] {
			live = append(live, int32(from))
		}
	}
	isLive := slices.Clone(a.Accepts)
	for i := 0; i < len(live); i++ {
		for _, from := range before[begins[live[i]]:begins[live[i]+1]] {
			if !isLive[from] {
				isLive[from] = true
				live = append(live, from)
			}
		}
	}
	work := lookupWork*len(a.Edges) + len(before)
	for from, edges := range a.Edges {
		a.Edges[from] = slices.DeleteFunc(edges, func(e edge) bool { return !isLive[e.To] })
	}
	return m.Charge(work, 0)
}

// minimal returns the smallest deterministic automaton of the same words. Its states are
// numbered breadth first, so equal sets have equal automata. It spoils a.
func (a *automaton) minimal(m *proof.Meter, letters int) (*automaton, error) {
	if err := a.trim(m); err != nil {
		return nil, err
	}
	deterministic, err := a.determinize(m, letters)
	if err != nil {
		return nil, err
	}
	return deterministic.mergeEquivalent(m)
}

// determinize is the subset construction.
func (a *automaton) determinize(m *proof.Meter, letters int) (*automaton, error) {
	var (
		d        automaton
		subsets  = [][]int32{{0}}
		index    = map[string]int32{string(appendNumbers(nil, 0)): 0}
		byLetter = make([][]int32, letters)
		read     []letter
		key      []byte
		bytes    = a.bytes()
	)
	for i := 0; i < len(subsets); i++ {
		work := stateWork
		accepts := false
		read = read[:0]
		for _, from := range subsets[i] {
			accepts = accepts || a.Accepts[from]
			for _, e := range a.Edges[from] {
				if len(byLetter[e.Letter]) == 0 {
					read = append(read, e.Letter)
				}
				byLetter[e.Letter] = append(byLetter[e.Letter], e.To)
			}
			work += 2 * len(a.Edges[from])
		}
		slices.Sort(read)
		edges := make([]edge, len(read))
		for j, l := range read {
			slices.Sort(byLetter[l])
			subset := slices.Compact(byLetter[l])
			key = appendNumbers(key[:0], subset...)
			id, known := index[string(key)]
			if !known {
				id = int32(len(subsets))
				index[string(key)] = id
				subsets = append(subsets, slices.Clone(subset))
				bytes += stateBytes + 2*int64(len(key))
			}
			edges[j] = edge{Letter: l, To: id}
			byLetter[l] = subset[:0]
		}
		d.Edges = append(d.Edges, edges)
		d.Accepts = append(d.Accepts, accepts)
		bytes += edgeBytes * int64(len(edges))
		if err := m.Charge(work+lookupWork*len(edges), bytes); err != nil {
			return nil, err
		}
	}
	return &d, nil
}

// mergeEquivalent is Moore's minimization, of a trimmed deterministic automaton.
func (a *automaton) mergeEquivalent(m *proof.Meter) (*automaton, error) {
	class := make([]int32, len(a.Edges))
	var signature []byte
	for classes := 1; ; {
		index := make(map[string]int32, classes)
		refined := make([]int32, len(class))
		for state, edges := range a.Edges {
			signature = appendNumbers(signature[:0], bit(a.Accepts[state]))
			for _, e := range edges {
				signature = appendNumbers(signature, e.Letter, class[e.To])
			}
			id, known := index[string(signature)]
			if !known {
				id = int32(len(index))
				index[string(signature)] = id
			}
			refined[state] = id
			if err := m.Charge(lookupWork+len(edges)/2, 0); err != nil {
				return nil, err
			}
		}
		if len(index) == classes {
			return a.quotient(refined), nil
		}
		class = refined
		classes = len(index)
	}
}

// quotient keeps the first state of each class. Classes are numbered in that order.
func (a *automaton) quotient(class []int32) *automaton {
	var merged automaton
	for state, edges := range a.Edges {
		if int(class[state]) < len(merged.Edges) {
			continue
		}
		for i := range edges {
			edges[i].To = class[edges[i].To]
		}
		merged.Edges = append(merged.Edges, edges)
		merged.Accepts = append(merged.Accepts, a.Accepts[state])
	}
	return &merged
}

// key is equal for equal automata.
func (a *automaton) key() string {
	var key []byte
	for state, edges := range a.Edges {
		key = appendNumbers(key, bit(a.Accepts[state]), int32(len(edges)))
		for _, e := range edges {
			key = appendNumbers(key, e.Letter, e.To)
		}
	}
	return string(key)
}

// dead is the state of a minimal automaton after a word that it has no edge for.
const dead = -1

// next returns the state of a minimal automaton after one more letter.
func (a *automaton) next(state int32, l letter) int32 {
	if state == dead {
		return dead
	}
	edges := a.Edges[state]
	i, found := slices.BinarySearchFunc(edges, l, func(e edge, l letter) int { return cmp.Compare(e.Letter, l) })
	if !found {
		return dead
	}
	return edges[i].To
}

func appendNumbers(key []byte, numbers ...int32) []byte {
	for _, number := range numbers {
		key = binary.LittleEndian.AppendUint32(key, uint32(number))
	}
	return key
}

func bit(set bool) int32 {
	if set {
		return 1
	}
	return 0
}
