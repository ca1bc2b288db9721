package verify

import (
	"cmp"
	"slices"
)

const (
	nodeWork  = 20  // keeping a new node
	edgeWork  = 6   // looking one up
	nodeBytes = 160 // a node, in the list and in the map
	edgeBytes = 8
)

// reader reads a word from left to right, with a finite memory M. Every check on a set
// is a reader that looks for a word which spoils the proof.
type reader[M comparable] struct {
	// begin and read offer each memory that the first letter, or a later one, can lead to.
	begin func(first Letter, offer func(M))
	read  func(memory M, next Letter, offer func(M))
	// spoils says whether a word that ends with this memory spoils the proof.
	spoils func(memory M) bool
}

// product is an automaton and a reader, run side by side. Node 0 is before any letter.
type product struct {
	next    [][]int32
	spoiled []bool
}

// rejectAny returns a rejection, with the reason, if the set has a word that spoils the
// proof, and whose length is one of the certificate's sizes.
func rejectAny[M comparable](c *sweepChecker, set *Automaton, r reader[M], reason string) error {
	p, err := multiply(c.budget, set, r)
	if err != nil {
		return err
	}
	if !slices.Contains(p.spoiled, true) {
		return nil // at any length
	}
	spoiled, err := p.spoiledLengths(c.budget)
	return cmp.Or(err, c.rejectAt(spoiled, reason))
}

func multiply[M comparable](budget Budget, set *Automaton, r reader[M]) (*product, error) {
	type node struct {
		state  int32
		memory M
	}
	var (
		p     product
		nodes = make([]node, 1)
		index = map[node]int32{}
		bytes int64
		edge  Edge
		next  []int32
	)
	offer := func(memory M) {
		to := node{state: edge.To, memory: memory}
		number, known := index[to]
		if !known {
			number = int32(len(nodes))
			index[to] = number
			nodes = append(nodes, to)
		}
		next = append(next, number)
	}
	for i := 0; i < len(nodes); i++ {
		from := nodes[i]
		next = next[:0]
		for _, edge = range set.Edges[from.state] {
			if i == 0 {
				r.begin(edge.Letter, offer)
			} else {
				r.read(from.memory, edge.Letter, offer)
			}
		}
		p.next = append(p.next, slices.Clone(next))
		p.spoiled = append(p.spoiled, set.Accepts[from.state] && r.spoils(from.memory))
		bytes += edgeBytes * int64(len(next))
		if err := cmp.Or(budget.Spend(nodeWork+edgeWork*len(next)), budget.Fit(bytes+nodeBytes*int64(len(nodes)))); err != nil {
			return nil, err
		}
	}
	return &p, nil
}

// spoiledLengths returns the lengths of the paths to a spoiled node, from the nodes that so
// many letters lead to.
func (p *product) spoiledLengths(budget Budget) (Lengths, error) {
	const visitsPerUnit = 8
	start := make([]byte, len(p.next))
	start[0] = 1
	return untilRepeat(budget, start, func(reached, next []byte) (spoiled bool, _ error) {
		visits := len(reached)
		for node, mark := range reached {
			if mark == 0 {
				continue
			}
			spoiled = spoiled || p.spoiled[node]
			for _, to := range p.next[node] {
				next[to] = 1
			}
			visits += len(p.next[node])
		}
		return spoiled, budget.Spend(nodeWork + visits/visitsPerUnit)
	})
}

// isWellFormed reports whether every number in an automaton is in range.
func (a *Automaton) isWellFormed(letters int) bool {
	for _, edges := range a.Edges {
		for _, e := range edges {
			if !inRange(e.Letter, letters) || !inRange(e.To, len(a.Edges)) {
				return false
			}
		}
	}
	return len(a.Edges) > 0 && len(a.Accepts) == len(a.Edges)
}

// outside is the state of an automaton after a word that it cannot go on to accept.
const outside = -1

// step returns the state that a letter leads to.
func (a *Automaton) step(state int32, l Letter) int32 {
	if state == outside {
		return outside
	}
	edges := a.Edges[state]
	i, found := slices.BinarySearchFunc(edges, l, func(e Edge, l Letter) int { return cmp.Compare(e.Letter, l) })
	if !found {
		return outside
	}
	return edges[i].To
}

func (a *Automaton) accepts(state int32) bool { return state != outside && a.Accepts[state] }
