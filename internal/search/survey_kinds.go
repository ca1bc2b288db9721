package search

import "github.com/ringcheck/ringcheck/internal/model/engine"

// viewKind is a set of views that the protocol treats alike.
type viewKind struct {
	example engine.View
	// met counts its views among those tried.
	met int
}

// sampleUniformly fills in uniform and, by majority vote (Boyer and Moore, 1991), usual.
func (s *survey) sampleUniformly() {
	s.usual = make([]uint64, len(s.eval.Variables))
	leads := make([]int, len(s.usual))
	for range uniformViews {
		view := s.fitted(engine.View{Class: s.eval.Class[s.dice.IntN(s.eval.N)], Left: s.anyState(), Self: s.anyState(), Right: s.anyState()})
		s.uniform = append(s.uniform, view)
		next := s.builder.nextState(view, s.dice)
		for i := range s.usual {
			v := &s.eval.Variables[i]
			switch value := v.Get(next); {
			case value == v.Get(view.Self):
			case leads[i] == 0 || value == s.usual[i]:
				s.usual[i] = value
				leads[i]++
			default:
				leads[i]--
			}
		}
	}
}

// add files a view under its kind, and returns that.
func (s *survey) add(v engine.View) (kind uint64) {
	kind = s.kindOf(v)
	s.file(kind, v)
	return kind
}

func (s *survey) file(kind uint64, v engine.View) {
	at, known := s.index[kind]
	if !known {
		at = len(s.kinds)
		s.index[kind] = at
		s.kinds = append(s.kinds, viewKind{})
	}
	k := &s.kinds[at]
	k.met++
	if oneIn(s.dice, k.met) {
		k.example = v
	}
}

// kindOf hashes a view's role and labels, its actions, and where each variable's next
// value comes from. For a disabled view it hashes which values it shares with its
// neighbours, and whether they could rest too.
func (s *survey) kindOf(v engine.View) uint64 {
	cell := s.eval.Cell(v)
	kind := uint64(v.Class)<<32 | uint64(cell.Labels())
	s.builder.lookups += int64(scansPerMove + len(s.eval.Variables) - 1)
	if !cell.Enabled() {
		class := s.eval.Class[s.eval.Right(s.builder.reference())]
		left := s.builder.enabled(s.fitted(engine.View{Class: class, Left: v.Left, Self: v.Left, Right: v.Self}))
		right := s.builder.enabled(s.fitted(engine.View{Class: class, Left: v.Self, Self: v.Right, Right: v.Right}))
		return hashOf(kind, uint64(count(left)+2*count(right)), s.equalities(v))
	}
	rules := s.eval.RulesOnce(v, cell)
	for i := range rules {
		rule := &rules[i]
		s.builder.lookups += int64(scansPerMove * rule.Outcomes())
		var branches uint64 // a sum, since their order depends on the numbering
		for _, b := range rule.Branches[:min(len(rule.Branches), mostRuleBranches)] {
			branches += s.sourcesOf(v, b.Next)
		}
		kind = hashOf(kind, uint64(rule.Action), branches)
	}
	return kind
}

// equalities hashes which wide variables have the same value at each neighbour.
func (s *survey) equalities(view engine.View) (hash uint64) {
	for i := range s.builder.wide {
		v := &s.builder.wide[i]
		self := v.Get(view.Self)
		hash = hashOf(hash, uint64(count(self == v.Get(view.Left))+2*count(self == v.Get(view.Right))))
	}
	return hash
}

// sourcesOf hashes how each variable of a next state relates to the view.
func (s *survey) sourcesOf(view engine.View, next engine.State) (hash uint64) {
	for i := range s.eval.Variables {
		v := &s.eval.Variables[i]
		value, self, left := v.Get(next), v.Get(view.Self), v.Get(view.Left)
		source := count(value == self) + 2*count(value == left)
		if source == 0 {
			right, before := v.Get(view.Right), v.Sub(value, 1)
			for j, matches := range [...]bool{value == right, before == self, before == left, before == right, value+1 == self, value == s.usual[i]} {
				if matches {
					source = 4 + j
					break
				}
			}
		}
		hash = hashOf(hash, uint64(source))
	}
	return hash
}

// drawKind draws a kind, and favours those that were seldom met.
func (s *survey) drawKind() viewKind {
	rarest := anyOf(s.dice, s.kinds)
	for range s.dice.IntN(4) {
		if other := anyOf(s.dice, s.kinds); other.met < rarest.met {
			rarest = other
		}
	}
	return rarest
}
