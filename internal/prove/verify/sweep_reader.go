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
	if err == nil && c.sizes.Meets(spoiled) {
		return reject("%s", reason)
	}
	return err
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
		p.spoiled = append(p.spoiled, i > 0 && set.Accepts[from.state] && r.spoils(from.memory))
		bytes += edgeBytes * int64(len(next))
		if err := cmp.Or(budget.Spend(nodeWork+edgeWork*len(next)), budget.Fit(bytes+nodeBytes*int64(len(nodes)))); err != nil {
			return nil, err
		}
	}
	return &p, nil
}

// spoiledLengths returns the lengths of the paths to a spoiled node. It marks the nodes
// that so many letters lead to, until the marks repeat.
func (p *product) spoiledLengths(budget Budget) (found Lengths, _ error) {
	const visitsPerUnit = 8
	marks := make([]byte, len(p.next))
	marks[0] = 1
	for seenAt := map[string]int{}; ; {
		if loop, seen := seenAt[string(marks)]; seen {
			found.Loop = loop
			return found, nil
		}
		seenAt[string(marks)] = len(found.Listed)
		following := make([]byte, len(marks))
		spoiled, visits := false, len(marks)
		for node, mark := range marks {
			if mark == 0 {
				continue
			}
			spoiled = spoiled || p.spoiled[node]
			for _, to := range p.next[node] {
				following[to] = 1
			}
			visits += len(p.next[node])
		}
		found.Listed = append(found.Listed, spoiled)
		marks = following
		if err := cmp.Or(budget.Spend(nodeWork+visits/visitsPerUnit), budget.Fit(int64(len(seenAt))*int64(len(marks)))); err != nil {
			return found, err
		}
	}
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
