package symbolic

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// space is the configurations of one ring, as words with a letter for each process.
//
// Its operations go down the levels once, from process 0. What a process does may depend
// on its right neighbour, which comes later, and for process 0 on its left one, which
// comes last. So each way that it can behave is tried, and passes down the letters that
// the neighbour must then have.
type space struct {
	table  *table.Table
	daemon table.Daemon
	meter  *proof.Meter
	forest *mdd.Forest
	n      int
	// slack is how much garbage a loop leaves alone.
	slack int

	all mdd.Node
	// sets lists sets of letters, of which anyLetter is the first.
	sets   []letterSet
	setIDs map[string]setID
	// behaviours is by class, left and self, and filled in as needed.
	behaviours [][]behaviour
	// seams is by the letter of process 0.
	seams [][]seam
}

type setID int32

const anyLetter setID = 0

type letterSet struct {
	letters []table.Letter
	has     []bool
}

// behaviour is the row that a process has for some letters of its right neighbour.
type behaviour struct {
	row    *table.Row
	rights setID
}

// seam is how process 0 behaves for some letters of the last process.
type seam struct {
	behaviours []behaviour
	// rest is the words for processes 1 to N-1 that end in one of those letters.
	rest mdd.Node
}

// What things weigh.
const (
	sliceBytes     = 24
	behaviourBytes = 16
	behaviourWork  = 6
	memoBytes      = 64
	memoWork       = 10
)

func newSpace(t *table.Table, d table.Daemon, slack int, meter *proof.Meter) *space {
	s := &space{table: t, daemon: d, meter: meter, n: t.N(), slack: slack, setIDs: map[string]setID{}}
	s.forest = mdd.New(t.Letters, meter)
	s.all = s.forest.Ending(s.n, func(int) bool { return true })
	s.behaviours = make([][]behaviour, t.Classes*t.Letters*t.Letters)
	meter.Hold(sliceBytes * int64(len(s.behaviours)))
	s.set(t.Whole().State)
	endings := map[setID]mdd.Node{}
	s.seams = make([][]seam, t.Letters)
	for self := 0; self < t.Letters && !meter.Stopped(); self++ {
		s.seams[self] = s.findSeams(table.Letter(self), endings)
	}
	return s
}

// set returns the number of a set of ascending letters.
func (s *space) set(letters []table.Letter) setID {
	s.meter.Spend(8 * len(letters))
	key := fmt.Sprint(letters)
	id, ok := s.setIDs[key]
	if ok {
		return id
	}
	set := letterSet{letters: letters, has: make([]bool, s.table.Letters)}
	for _, l := range letters {
		set.has[l] = true
	}
	s.meter.Hold(int64(memoBytes + 2*len(key) + s.table.Letters))
	id = setID(len(s.sets))
	s.setIDs[key] = id
	s.sets = append(s.sets, set)
	return id
}

// behavioursOf lists the ways that process p can behave, given two letters of its view.
func (s *space) behavioursOf(p int, left, self table.Letter) []behaviour {
	view := table.View{Class: s.table.Class[p], Left: left, Self: self}
	known := &s.behaviours[(int(view.Class)*s.table.Letters+int(left))*s.table.Letters+int(self)]
	if *known == nil {
		*known = s.findBehaviours(view)
		s.meter.Spend(behaviourWork * len(*known))
		s.meter.Hold(behaviourBytes * int64(len(*known)))
	}
	return *known
}

func (s *space) findBehaviours(view table.View) []behaviour {
	if !s.table.TwoWay {
		return []behaviour{{row: s.table.Row(view), rights: anyLetter}}
	}
	rowFor := func(right table.Letter) *table.Row {
		view.Right = right
		return s.table.Row(view)
	}
	var found []behaviour
	for _, rights := range s.partition(func(a, b table.Letter) bool { return rowFor(a) == rowFor(b) }) {
		found = append(found, behaviour{row: rowFor(rights[0]), rights: s.set(rights)})
	}
	return found
}

func (s *space) findSeams(self table.Letter, endings map[setID]mdd.Node) []seam {
	alike := func(a, b table.Letter) bool {
		return slices.Equal(s.behavioursOf(0, a, self), s.behavioursOf(0, b, self))
	}
	var found []seam
	for _, lefts := range s.partition(alike) {
		id := s.set(lefts)
		if _, ok := endings[id]; !ok {
			endings[id] = s.forest.Ending(s.n-1, func(last int) bool { return s.sets[id].has[last] })
		}
		found = append(found, seam{behaviours: s.behavioursOf(0, lefts[0], self), rest: endings[id]})
	}
	return found
}

// partition splits the letters into the classes of an equivalence.
func (s *space) partition(alike func(a, b table.Letter) bool) [][]table.Letter {
	var classes [][]table.Letter
	for l := range table.Letter(s.table.Letters) {
		s.meter.Spend(len(classes))
		at := slices.IndexFunc(classes, func(class []table.Letter) bool { return alike(class[0], l) })
		if at < 0 {
			classes = append(classes, []table.Letter{l})
		} else {
			classes[at] = append(classes[at], l)
		}
	}
	return classes
}

// place is what a pass knows of the ring when it comes to a process.
type place struct {
	// allowed is the letters that the left neighbour's behaviour leaves to the process.
	allowed setID
	// first is the letter of process 0, if the last process can read it.
	left, first table.Letter
}

// start returns the place of process 0, which has that letter.
func (s *space) start(first table.Letter) place {
	if !s.table.TwoWay {
		return place{}
	}
	return place{first: first}
}

// next returns the place after a process that has a letter and behaves in some way.
func (at place) next(self table.Letter, b behaviour) place {
	return place{allowed: b.rights, left: self, first: at.first}
}

// closes reports whether, past the last process, process 0 is the neighbour it needs.
func (s *space) closes(at place) bool { return s.sets[at.allowed].has[at.first] }

// memo holds the results of one pass, and is counted until the pass ends.
type memo[K comparable] struct {
	results map[K]mdd.Node
	meter   *proof.Meter
}

func newMemo[K comparable](meter *proof.Meter) memo[K] {
	return memo[K]{results: map[K]mdd.Node{}, meter: meter}
}

// get knows every result, as Empty, once the meter has stopped. That ends the pass.
func (m memo[K]) get(key K) (result mdd.Node, known bool) {
	if !m.meter.Spend(memoWork) {
		return mdd.Empty, true
	}
	result, known = m.results[key]
	return result, known
}

func (m memo[K]) put(key K, result mdd.Node) {
	before := len(m.results)
	m.results[key] = result
	m.meter.Spend(memoWork)
	m.meter.Hold(memoBytes * int64(len(m.results)-before))
}

func (m memo[K]) release() { m.meter.Hold(-memoBytes * int64(len(m.results))) }
