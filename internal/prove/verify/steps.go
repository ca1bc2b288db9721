package verify

import (
	"cmp"
	"slices"
)

// question says which paths a graph is to have.
type question struct {
	// before is what a configuration must satisfy.
	before Formula
	// terminal asks that nobody be enabled in it.
	terminal bool
	// step asks for the steps from it to a configuration that satisfies after. Otherwise a
	// path is a configuration alone.
	step  bool
	after Formula
	// windows is set if the arcs' windows will be read. Otherwise they are wrong, and the
	// graph is smaller.
	windows bool
}

// column is what one process does in a step. moves is 1 if it acts.
type column struct{ was, is, moves uint16 }

// stop is a node of the graph of steps: all that matters, of the processes so far, to
// those that are still to come.
//
// A process's move is decided once its view before the step is known, and its arc is laid
// once its view after the step is. On a two-way ring that is one process later. So moves
// are decided from process N-1 on, then 0, 1 and so on up to N-2, while arcs run from 0
// to N-1. The last arcs use the columns that were decided first.
type stop struct {
	// head holds the columns of process N-1 and, on a two-way ring, of process 0. anchor is
	// the letter that process N-1 saw to its left, which process N-2 must turn out to have.
	head   [2]column
	anchor uint16
	// recent holds the latest two columns, and ahead the letter of the process after them.
	// A one-way ring needs only recent[1].
	recent [2]column
	ahead  uint16
	// moved is 1 once anybody has acted.
	moved uint16
	stage uint16
	// before and after are states of the two counters.
	before, after int32
}

// The stages of a stop.
const (
	atSource = iota
	afterFirst
	afterMiddle
	beforeLast // of a two-way ring
)

// stepper lays the arcs of the graph for one question.
type stepper struct {
	*letterTable
	question
	claim Claim
	// labelSet gives, by view, the place of its labels among those that the counters read.
	labelSet                    []int32
	counterBefore, counterAfter *counter
	budget                      Budget
	// err is that of the budget, if it ran out among the arcs from the source.
	err error
}

// graphOf builds the graph for a question, on rings of every size from 3 on. It confines
// the question to the assumption. Of the paths that symmetries map to each other, it may
// keep only one.
func (c *checker) graphOf(q question) (_ *graph, err error) {
	s := &stepper{letterTable: c.letters, question: q, claim: c.claim, budget: c.budget}
	var labelSets []uint32
	for i := range s.rows {
		if !slices.Contains(labelSets, s.rows[i].labels) {
			labelSets = append(labelSets, s.rows[i].labels)
		}
		s.labelSet = append(s.labelSet, int32(slices.Index(labelSets, s.rows[i].labels)))
	}
	if s.counterBefore, err = newCounter(c.claim.Assume.And(q.before), labelSets, c.budget); err != nil {
		return nil, err
	}
	if s.counterAfter, err = newCounter(q.after, labelSets, c.budget); err != nil {
		return nil, err
	}
	g, err := explore(c.budget, stop{}, 1+s.shape.States/2, s.expand)
	return g, cmp.Or(s.err, err)
}

// expand lays the arcs that leave a stop.
func (s *stepper) expand(n stop, emit func(arc, *stop)) {
	layAs := func(place Place, stage uint16) func(stop, column) {
		return func(n stop, c column) {
			if a, hopeful := s.lay(&n, place, c); hopeful {
				n.stage = stage
				emit(a, &n)
			}
		}
	}
	finish := func(c column) {
		if a, _ := s.lay(&n, Last, c); s.counterAfter.holds[n.after] {
			emit(a, nil)
		}
	}
	switch n.stage {
	case atSource:
		s.begin(layAs(First, afterFirst))
		return
	case beforeLast:
		finish(n.head[1])
		return
	}
	s.decide(n, Middle, layAs(Middle, afterMiddle))
	switch {
	case !s.joinsUp(n):
	case s.shape.TwoWay:
		layAs(Middle, beforeLast)(n, n.head[0])
	case n.stage == afterMiddle:
		finish(n.head[0])
	}
}

// begin visits every way to decide the moves that the arc of process 0 needs.
func (s *stepper) begin(visit func(stop, column)) {
	letters := uint16(s.shape.States)
	for anchor := range letters {
		if s.lowers(Letter(anchor)) {
			continue
		}
		n := stop{anchor: anchor, recent: [2]column{1: {was: anchor}}}
		if !s.shape.TwoWay {
			s.decide(n, Last, func(n stop, last column) {
				n.head[0], n.recent[1] = last, last
				s.decide(n, First, visit)
			})
			continue
		}
		for n.ahead = range letters {
			s.decide(n, Last, func(n stop, last column) {
				n.head[0], n.recent[1] = last, last
				s.decide(n, First, func(n stop, first column) {
					n.head[1], n.recent = s.needed(first), [2]column{last, first}
					s.decide(n, Middle, visit)
				})
			})
		}
	}
}

// decide reads one more letter, and visits all that the process whose view it completes
// may do.
func (s *stepper) decide(from stop, place Place, visit func(stop, column)) {
	if from.stage == atSource {
		s.err = cmp.Or(s.err, s.budget.Spend(s.shape.States))
	}
	if s.err != nil {
		return
	}
	mayMove := s.step && (!s.claim.Single || from.moved == 0) && (!s.claim.Apart || from.recent[1].moves == 0)
	for letter := range Letter(s.shape.States) {
		v := View{Place: place, Left: Letter(from.recent[1].was), Self: letter}
		if s.shape.TwoWay {
			v.Self, v.Right = Letter(from.ahead), letter
		}
		index := s.shape.Index(v)
		before := s.counterBefore.next[from.before][s.labelSet[index]]
		if !s.counterBefore.hopeful[before] {
			continue
		}
		n, r, self := from, &s.rows[index], uint16(v.Self)
		n.before, n.ahead = before, uint16(v.Right)
		switch {
		case !r.idle && (s.terminal || s.step && s.claim.Everyone):
		case s.step:
			visit(n, column{was: self, is: self})
		default:
			visit(n, column{was: self})
		}
		if !mayMove {
			continue
		}
		n.moved = 1
		for _, next := range r.next {
			visit(n, column{was: self, is: uint16(next), moves: 1})
		}
	}
}

// lay takes in a column, and returns the arc of the process whose views it completes.
// hopeful is unset if no ring that begins so can satisfy the formula after the step.
func (s *stepper) lay(n *stop, place Place, c column) (_ arc, hopeful bool) {
	left, self, right := n.recent[1], c, column{}
	if s.shape.TwoWay {
		left, self, right = n.recent[0], n.recent[1], c
		n.recent[0] = s.needed(self)
	}
	n.recent[1] = c
	before := s.shape.Index(View{place, Letter(left.was), Letter(self.was), Letter(right.was)})
	after := s.shape.Index(View{place, Letter(left.is), Letter(self.is), Letter(right.is)})
	n.after = s.counterAfter.next[n.after][s.labelSet[after]]
	a := arc{before: windowOf(before, place), after: windowOf(after, place), moves: int32(self.moves)}
	return a, s.counterAfter.hopeful[n.after]
}

// needed returns what is still needed of a column that will only be a neighbour.
func (s *stepper) needed(c column) column {
	if s.windows {
		return column{was: c.was, is: c.is}
	}
	return column{is: c.is}
}

// joinsUp reports whether the latest process can be process N-2.
func (s *stepper) joinsUp(n stop) bool {
	latest, last := n.recent[1], n.head[0]
	switch {
	case latest.was != n.anchor, s.shape.TwoWay && n.ahead != last.was:
		return false
	case s.claim.Apart && latest.moves == 1 && last.moves == 1:
		return false
	}
	return s.counterBefore.holds[n.before] && (n.moved == 1 || !s.step)
}
