package symbolic

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// saturation closes sets under single moves from the bottom level up, which keeps the
// diagrams far smaller than going step by step (Ciardo, Lüttgen and Siminiceanu, 2001).
type saturation struct {
	space *space
	// from is the first process that may move.
	from int
	memo memo[saturationKey]
}

type saturationKey struct {
	x           mdd.Node
	left, first table.Letter
}

// saturate returns all that x leads to if the processes from one on move one at a time.
// That one is not process 0.
func (s *space) saturate(x mdd.Node, from int) mdd.Node {
	pass := saturation{space: s, from: from, memo: newMemo[saturationKey](s.meter)}
	defer pass.memo.release()
	draft := s.forest.Draft()
	for self, rest := range s.forest.Children(x) {
		first := table.Letter(self)
		draft[self] = pass.close(1, first, s.start(first).first, rest)
	}
	return s.forest.Make(draft)
}

// close saturates the letters x of processes p to N-1, between two still neighbours.
func (t *saturation) close(p int, left, first table.Letter, x mdd.Node) mdd.Node {
	s := t.space
	if p == s.n || x == mdd.Empty {
		return x
	}
	key := saturationKey{x: x, left: left, first: first}
	result, known := t.memo.get(key)
	if known {
		return result
	}
	draft := s.forest.Draft()
	for self, rest := range s.forest.Children(x) {
		draft[self] = t.close(p+1, table.Letter(self), first, rest)
	}
	if p >= t.from {
		t.fire(draft, p, left, first)
	}
	result = s.forest.Make(draft)
	t.memo.put(key, result)
	key.x = result
	t.memo.put(key, result)
	return result
}

// fire adds the moves of process p to a draft with saturated children, until none is new.
func (t *saturation) fire(draft []mdd.Node, p int, left, first table.Letter) {
	s := t.space
	var pending []table.Letter
	for self, rest := range draft {
		if rest != mdd.Empty {
			pending = append(pending, table.Letter(self))
		}
	}
	for len(pending) > 0 && s.meter.Spend(2) {
		self := pending[0]
		pending = pending[1:]
		for _, b := range s.behavioursOf(p, left, self) {
			if b.row.Idle {
				continue
			}
			rest := s.beginning(p+1, b.rights, first, draft[self])
			for _, next := range b.row.Next {
				grown := t.close(p+1, next, first, s.forest.Or(draft[next], rest))
				if grown != draft[next] && !slices.Contains(pending, next) {
					pending = append(pending, next)
				}
				draft[next] = grown
			}
		}
	}
}

// beginning returns those of the letters x of processes p to N-1 in which process p has
// a letter of the set. Process N is process 0, whose letter is first.
func (s *space) beginning(p int, set setID, first table.Letter, x mdd.Node) mdd.Node {
	switch {
	case set == anyLetter || x == mdd.Empty:
		return x
	case p == s.n:
		return endIf(s.sets[set].has[first])
	}
	draft := s.forest.Draft()
	rests := s.forest.Children(x)
	for _, l := range s.sets[set].letters {
		draft[l] = rests[l]
	}
	return s.forest.Make(draft)
}
