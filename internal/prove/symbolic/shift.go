package symbolic

import (
	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// Every set that is made from labels and steps is the same when shifted. So it is known
// from its bases: the configurations of it in which process 0 has a base letter.

// bases returns the configurations of x that are bases.
func (s *space) bases(x mdd.Node, shifts table.Shifts) mdd.Node {
	draft := s.forest.Draft()
	for first, rest := range s.forest.Children(x) {
		if shifts.IsBase(table.Letter(first)) {
			draft[first] = rest
		}
	}
	return s.forest.Make(draft)
}

// toBases shifts each configuration of x to its base.
func (s *space) toBases(x mdd.Node, shifts table.Shifts) mdd.Node {
	draft := s.forest.Draft()
	for first, rest := range s.forest.Children(x) {
		shift := shifts.ToBase[first]
		base := shift[first]
		if int(base) != first {
			rest = s.shifted(rest, shift)
		}
		draft[base] = s.forest.Or(draft[base], rest)
	}
	return s.forest.Make(draft)
}

// fromBases returns every shift of the configurations of x.
func (s *space) fromBases(x mdd.Node, shifts table.Shifts) mdd.Node {
	all := x
	for _, shift := range shifts.All[1:] {
		all = s.forest.Or(all, s.shifted(x, shift))
	}
	return all
}

func (s *space) shifted(x mdd.Node, shift table.Renaming) mdd.Node {
	return s.forest.Rename(x, func(letter int) int { return int(shift[letter]) })
}
