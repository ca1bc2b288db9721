package mdd

// Scope frees the nodes that a loop leaves behind. Nodes older than the scope are never
// touched, so only the loop's own variables need to be named.
type Scope struct {
	forest *Forest
	first  Node // the oldest node made in the scope
	// tidyAt is the number of nodes at which freeing is next worth its cost.
	tidyAt int
	slack  int
}

// Scope begins a scope, which leaves at least slack nodes alone between two tidyings.
func (f *Forest) Scope(slack int) *Scope {
	return &Scope{forest: f, first: Node(f.count), tidyAt: 2*f.count + slack, slack: slack}
}

// Tidy may free the nodes made since the scope began, except for those under the roots,
// which it renumbers. Any other node made since then must not be used again.
func (s *Scope) Tidy(roots ...*Node) {
	if s.slack > 0 && s.forest.count < s.tidyAt {
		return
	}
	s.forest.compact(s.first, roots)
	s.tidyAt = 2*s.forest.count + s.slack
}

func (f *Forest) compact(first Node, roots []*Node) {
	// moved is, by node from first on, Empty if it is garbage, and in the end its new number.
	moved := make([]Node, f.count-int(first))
	keep := func(x Node) {
		if x >= first {
			moved[x-first] = x
		}
	}
	renumber := func(x Node) Node {
		if x >= first {
			return moved[x-first]
		}
		return x
	}
	for _, root := range roots {
		keep(*root)
	}
	for i := len(moved) - 1; i >= 0; i-- {
		if moved[i] != Empty {
			for _, child := range f.Children(moved[i]) {
				keep(child)
			}
		}
	}
	f.count = int(first)
	for i, x := range moved {
		if x == Empty {
			continue
		}
		moved[i] = Node(f.count)
		f.count++
		children := f.Children(moved[i])
		for letter, child := range f.Children(x) {
			children[letter] = renumber(child)
		}
	}
	for _, root := range roots {
		*root = renumber(*root)
	}
	f.meter.Spend(f.capacity / 4)
	clear(f.unique)
	clear(f.results)
	f.index()
}
