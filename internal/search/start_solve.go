package search

import (
	"iter"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// ringSolver finds a ring on which every view meets a condition. Such a ring is a closed
// walk in the graph of neighbouring states, and it looks for one depth first. That finds
// the starts in which each state is fixed by its neighbours, and which close up only at
// some sizes.
type ringSolver struct {
	survey *survey
	// wanted has the condition for each role, or nil for none.
	wanted []condition
	// readsLeft and readsRight say which neighbours the conditions were seen to depend on.
	readsLeft, readsRight bool

	// row is the walk so far. It begins at process origin, and goes to the right.
	row    []engine.State
	origin int
	// deadEnds holds the hashes of places and states from which the walk did not close.
	deadEnds map[uint64]bool
	// triesLeft is how many more states may be tried.
	triesLeft int
	// plainFirst tries a neighbour's own state before the others.
	plainFirst bool
}

// condition is a test of a view.
type condition func(engine.View) bool

const (
	// mostListedValues is the most states, or values of a variable, that are tried one by one.
	mostListedValues = 1 << 12
	// mostSolvedSize bounds the depth of the recursion.
	mostSolvedSize = 1 << 12
)

// drawTrait draws one thing that can be said of what the protocol does in a view.
func (s *survey) drawTrait() func(engine.View) uint64 {
	b := s.builder
	next := func(v engine.View) engine.State {
		var same engine.Dice // so that a view always gives the same answer
		return b.nextState(v, &same)
	}
	at := s.dice.IntN(len(s.eval.Variables))
	variable := &s.eval.Variables[at]
	switch s.dice.IntN(6) {
	case 0:
		return func(v engine.View) uint64 { return uint64(s.eval.Action(b.cell(v))) }
	case 1:
		return func(v engine.View) uint64 { return uint64(b.cell(v).Labels()) }
	case 2: // the labels after its move
		return func(v engine.View) uint64 {
			v.Self = next(v)
			return uint64(b.cell(v).Labels())
		}
	case 3: // whether the move keeps a variable
		return func(v engine.View) uint64 { return uint64(count(variable.Get(next(v)) == variable.Get(v.Self))) }
	case 4: // whether it gives a variable its usual value, as a reset does
		return func(v engine.View) uint64 { return uint64(count(variable.Get(next(v)) == s.usual[at])) }
	}
	return func(v engine.View) uint64 { return uint64(count(b.enabled(v))) }
}

// drawCondition draws the condition of being like an example in some trait. It returns
// nil if a third of all views are, unless they are at rest: random starts would do as well.
func (s *survey) drawCondition(example engine.View) condition {
	if !s.builder.enabled(example) && oneIn(s.dice, 2) {
		return func(v engine.View) bool { return !s.builder.enabled(v) }
	}
	trait := s.drawTrait()
	wanted := trait(example)
	alike := 0
	for _, v := range s.uniform {
		alike += count(trait(v) == wanted)
		if 3*alike > len(s.uniform) {
			return nil
		}
	}
	return func(v engine.View) bool { return trait(v) == wanted }
}

// solvedRing returns a ring whose views are all like an example in some way, or nil. It
// tries up to so many states.
func (s *survey) solvedRing(example engine.View, tries int) []engine.State {
	n := s.eval.N
	like := s.drawCondition(example)
	if like == nil || n > mostSolvedSize {
		return nil
	}
	rs := ringSolver{
		survey: s, wanted: make([]condition, len(s.eval.Roles)), row: make([]engine.State, n),
		origin:   s.eval.Left(anyOf(s.dice, s.builder.members[example.Class])),
		deadEnds: map[uint64]bool{}, plainFirst: oneIn(s.dice, 2),
		triesLeft: min(tries, 4*n*int(min(s.eval.States, mostListedValues))),
	}
	for class := range rs.wanted {
		// A root often behaves differently from the rest.
		if class == int(example.Class) || !oneIn(s.dice, 4) {
			rs.wanted[class] = like
		}
	}
	rs.findSides(like, example)
	if !rs.extend(rs.begin(example)) {
		return nil
	}
	states := make([]engine.State, n)
	for i, state := range rs.row {
		states[(rs.origin+i)%n] = state
	}
	return states
}

// findSides tries which neighbours matter. If only one does, a state can be judged as
// soon as it is chosen, and not one place later.
func (rs *ringSolver) findSides(like condition, example engine.View) {
	const trials = 8
	for range trials {
		otherLeft, otherRight := example, example
		otherLeft.Left = rs.survey.anyState()
		otherRight.Right = rs.survey.anyState()
		rs.readsLeft = rs.readsLeft || !like(otherLeft)
		rs.readsRight = rs.readsRight || !like(otherRight)
	}
}

// begin sets the first states, from the example or at random, and returns their number.
func (rs *ringSolver) begin(example engine.View) int {
	rs.row[0] = example.Left
	rs.row[1] = example.Self
	if !rs.readsLeft && len(rs.row) > 2 {
		rs.row[0] = example.Self
		rs.row[1] = example.Right
		rs.origin = rs.survey.eval.Right(rs.origin)
	}
	if oneIn(rs.survey.dice, 2) {
		return 2
	}
	rs.row[0] = rs.survey.anyState()
	return 1
}

// extend chooses the state at one place of the row, and all that come after it.
func (rs *ringSolver) extend(place int) bool {
	n := len(rs.row)
	if place == n {
		return rs.fits(n) && rs.fits(n+1)
	}
	key := hashOf(uint64(place), rs.row[place-1])
	if rs.readsLeft && rs.readsRight && place > 1 {
		key = hashOf(key, rs.row[place-2], rs.row[1])
	}
	if rs.deadEnds[key] {
		return false
	}
	for state := range rs.candidates(place) {
		rs.triesLeft--
		rs.row[place] = state
		if rs.triesLeft < 0 {
			return false
		}
		if rs.fits(place) && rs.extend(place+1) {
			return true
		}
	}
	rs.deadEnds[key] = true
	return false
}

// fits tests the view that the state at some place completes. Places wrap round.
func (rs *ringSolver) fits(place int) bool {
	n, eval := len(rs.row), rs.survey.eval
	before, last := rs.row[(place-1)%n], rs.row[place%n]
	view := engine.View{Left: before, Self: before, Right: last}
	process := rs.origin + place - 1
	switch {
	case !rs.readsRight || n == 2:
		view = rs.survey.fitted(engine.View{Left: before, Self: last, Right: last})
		process++
	case rs.readsLeft && place < 2:
		return true
	case rs.readsLeft:
		view.Left = rs.row[place-2]
	}
	view.Class = eval.Class[process%n]
	wanted := rs.wanted[view.Class]
	return wanted == nil || wanted(view)
}

// candidates yields the states to try at a place: every one if they are few, and
// otherwise those that are much like the state before.
func (rs *ringSolver) candidates(place int) iter.Seq[engine.State] {
	eval, dice := rs.survey.eval, rs.survey.dice
	last, earlier := rs.row[place-1], rs.row[max(0, place-2)]
	return func(yield func(engine.State) bool) {
		if eval.States <= mostListedValues {
			if rs.plainFirst && !yield(last) {
				return
			}
			eachFrom(dice, eval.States, yield)
			return
		}
		ramp := last
		for i := range eval.Variables {
			v := &eval.Variables[i]
			ramp = moved(v, ramp, v.Sub(v.Get(last), v.Get(earlier)))
		}
		going := (!rs.plainFirst || yield(last)) && yield(ramp) && yield(earlier) && yield(last)
		for i := 0; i < len(eval.Variables) && going; i++ {
			if v := &eval.Variables[i]; v.Values <= mostListedValues {
				going = eachFrom(dice, v.Values, func(value uint64) bool { return yield(v.Set(last, value)) })
			}
		}
	}
}

// eachFrom yields 0..n-1, round from a random one, and reports whether it came to the end.
func eachFrom(dice *engine.Dice, n uint64, yield func(uint64) bool) bool {
	first := dice.Below(n)
	for i := range n {
		if !yield((first + i) % n) {
			return false
		}
	}
	return true
}
