package walk

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// example is an answer to a query: a configuration, and the step from it if one was asked for.
type example struct {
	before, after []table.Letter
	moved         []bool
}

// lap walks once round the ring for each way of beginning. A beginning guesses the letters
// just before process 0, and all that the first one or two processes do. The walk must
// come back to those letters, and then judges the first processes' views after the step.
type lap struct {
	stepper *stepper
	layers  *layers
	stages  []numberedStage // by process
	// opening is how many processes a beginning covers.
	opening int
	// ends gives the last layer of the walk from a node that ends a beginning.
	ends map[nodeID]layerID
	// follow takes one beginning round the ring.
	follow func(beginning []node) *example
}

// newLap prepares a walk. Unless guide is nil, only the configurations that the stepper
// projects to it are tried.
func newLap(s *stepper, guide []table.Letter) *lap {
	l := &lap{stepper: s, layers: newLayers(s), opening: 1, ends: map[nodeID]layerID{}}
	l.follow = l.walk
	ahead := 0
	if s.twoWay {
		ahead = 1
	}
	if s.query.step {
		l.opening += ahead
	}
	n := s.table.N()
	numbers := map[stage]int32{}
	for p, class := range s.table.Class {
		at := stage{class: class, judges: p >= l.opening, guide: anyGuide}
		if s.twoWay {
			at.leftClass = s.table.Class[(p+n-1)%n]
		}
		if guide != nil {
			at.guide = int32(guide[(p+ahead)%n])
		}
		if _, ok := numbers[at]; !ok {
			numbers[at] = int32(len(numbers))
		}
		l.stages = append(l.stages, numberedStage{stage: at, number: numbers[at]})
	}
	s.meter.Spend(lookupWork * n)
	s.meter.Hold(entryBytes * int64(n))
	return l
}

// find returns an example in which the last process has a letter that passes a test, or
// nil if there is none.
func (l *lap) find(tries func(last table.Letter) bool) *example {
	s := l.stepper
	for last := range table.Letter(s.table.Letters) {
		if !tries(last) {
			continue
		}
		windows := [][3]table.Letter{{2: last}}
		if s.twoWay {
			windows = nil
			for first := range table.Letter(s.table.Letters) {
				windows = append(windows, [3]table.Letter{1: last, 2: first})
			}
		}
		for _, window := range windows {
			found := l.open([]node{{old: window, before: s.before.start, after: s.after.start}})
			if found != nil || s.meter.Stopped() {
				return found
			}
		}
	}
	return nil
}

// open tries every beginning that starts with some nodes.
func (l *lap) open(beginning []node) (found *example) {
	p := len(beginning) - 1
	if p == l.opening {
		return l.follow(beginning)
	}
	l.stepper.extend(beginning[p], l.stages[p].stage, func(n node) {
		if found == nil && !l.stepper.meter.Stopped() {
			found = l.open(append(beginning, n))
		}
	})
	return found
}

// walk follows one beginning round the ring.
func (l *lap) walk(beginning []node) *example {
	from := l.layers.id(beginning[l.opening])
	end, ok := l.ends[from]
	if !ok {
		path := l.path(from)
		end = path[len(path)-1]
		l.ends[from] = end
	}
	l.stepper.meter.Spend(lookupWork + len(l.layers.members[end])/2)
	for _, id := range l.layers.members[end] {
		if l.closes(l.layers.nodes[id], beginning) {
			return l.spell(beginning, l.path(from), id)
		}
	}
	return nil
}

// path returns the layer after each process, from the last one of the beginning on. It
// ends early at an empty layer.
func (l *lap) path(from nodeID) []layerID {
	layer := l.layers.layer([]nodeID{from})
	path := []layerID{layer}
	for _, at := range l.stages[l.opening:] {
		if len(l.layers.members[layer]) == 0 || l.stepper.meter.Stopped() {
			break
		}
		layer = l.layers.next(layer, at)
		path = append(path, layer)
	}
	return path
}

// closes reports whether a node that has been round the ring joins up with its beginning,
// and answers the query.
func (l *lap) closes(n node, beginning []node) bool {
	guessed := beginning[0].old
	if n.old[1] != guessed[1] || n.old[2] != guessed[2] {
		return false
	}
	for p, begun := range beginning[1:] {
		at := l.stages[p].stage
		at.judges = true
		c := begun.latest()
		n = l.stepper.advance(n, at, c.old, c.new)
	}
	return l.stepper.accepts(n)
}

// spell follows a path back from its last node.
func (l *lap) spell(beginning []node, path []layerID, last nodeID) *example {
	if l.stepper.meter.Stopped() {
		return nil
	}
	n := len(l.stages)
	columns := make([]column, n)
	for p, begun := range beginning[1:] {
		columns[p] = begun.latest()
	}
	for p := n - 1; p >= l.opening; p-- {
		columns[p] = l.layers.nodes[last].latest()
		last = l.layers.predecessor(path[p-l.opening], l.stages[p], last)
	}
	e := new(example)
	for _, c := range columns {
		e.before = append(e.before, c.old)
		e.after = append(e.after, c.new)
		e.moved = append(e.moved, c.moved)
	}
	if l.stepper.twoWay { // each column has the old letter of the next process
		e.before = slices.Concat(e.before[n-1:], e.before[:n-1])
	}
	return e
}
