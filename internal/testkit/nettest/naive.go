package nettest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/ring/network"
)

// link leaves a node to one side.
type link struct {
	from int
	to   network.Side
}

// world is a configuration with real queues.
type world struct {
	states []int
	queues map[link][]int
}

// step is an event between two worlds, by their places in a Solver. Each list names the
// promises of fairness that the step calls for, or keeps.
type step struct {
	from, to       int
	callsFor, keep []string
}

// Solver has every world and every step of a Table.
type Solver struct {
	*Table
	worlds []world
	steps  []step
}

// Solver lists the worlds and the steps.
func (t *Table) Solver() *Solver {
	s := &Solver{Table: t, worlds: []world{{queues: map[link][]int{}}}}
	for node := range t.N {
		s.branch(t.States, func(w *world, state int) { w.states = append(w.states, state) })
		for _, to := range t.sides() {
			contents := t.contents()
			s.branch(len(contents), func(w *world, i int) { w.queues[link{node, to}] = contents[i] })
		}
	}
	place := map[string]int{}
	for i, w := range s.worlds {
		place[fmt.Sprint(w)] = i
	}
	for i, w := range s.worlds {
		if !s.assumed(i) {
			continue
		}
		s.eachEvent(w, func(after world, e step) {
			e.from, e.to = i, place[fmt.Sprint(after)]
			s.steps = append(s.steps, e)
		})
	}
	return s
}

func (t *Table) contents() [][]int {
	all := [][]int{nil}
	for i := 0; i < len(all); i++ {
		for message := 0; message < t.Messages && len(all[i]) < t.Links.Capacity; message++ {
			all = append(all, append(slices.Clone(all[i]), message))
		}
	}
	return all
}

func (w world) clone() world { return world{slices.Clone(w.states), maps.Clone(w.queues)} }

func (s *Solver) branch(ways int, extend func(*world, int)) {
	var extended []world
	for _, w := range s.worlds {
		for way := range ways {
			next := w.clone()
			extend(&next, way)
			extended = append(extended, next)
		}
	}
	s.worlds = extended
}

func (w world) messages() (total int) {
	for _, queue := range w.queues {
		total += len(queue)
	}
	return total
}

func (s *Solver) eachEvent(w world, visit func(world, step)) {
	// What the world itself calls for is charged to every step from it.
	var due []string
	mayTick := !s.Lockstep || w.messages() == 0
	for node := 0; node < s.N && mayTick; node++ {
		due = append(due, fmt.Sprint("tick ", node))
	}
	for l, queue := range w.queues {
		if len(queue) > 0 {
			due = append(due, fmt.Sprint("oldest ", l))
		}
	}
	event := func(happen func(*world, *step)) {
		after, e := w.clone(), step{callsFor: slices.Clone(due)}
		happen(&after, &e)
		visit(after, e)
	}
	for node := 0; node < s.N && !s.Lockstep; node++ {
		event(func(w *world, e *step) { s.tick(w, e, node) })
	}
	if s.Lockstep && mayTick {
		event(func(w *world, e *step) {
			for node := range s.N {
				s.tick(w, e, node)
			}
		})
	}
	for l, queue := range w.queues {
		for i := 0; i < len(queue) && (i == 0 || s.Links.Reorder); i++ {
			event(func(w *world, e *step) { remove(w, e, l, i); s.deliver(w, e, l, queue[i]) })
			if s.Links.Duplicate {
				event(func(w *world, e *step) { s.deliver(w, e, l, queue[i]) })
			}
			if !s.Links.Reliable {
				event(func(w *world, e *step) { remove(w, e, l, i) })
			}
		}
	}
}

func remove(w *world, e *step, l link, i int) {
	w.queues[l] = slices.Delete(slices.Clone(w.queues[l]), i, i+1)
	if i == 0 {
		e.keep = append(e.keep, fmt.Sprint("oldest ", l))
	}
}

func (s *Solver) tick(w *world, e *step, node int) {
	e.keep = append(e.keep, fmt.Sprint("tick ", node))
	s.handle(w, e, input{node, w.states[node], -1, network.Left})
}

func (s *Solver) deliver(w *world, e *step, l link, message int) {
	e.keep = append(e.keep, fmt.Sprint("value ", l, message))
	node, from := (l.from+1)%s.N, network.Left
	if l.to == network.Left {
		node, from = (l.from+s.N-1)%s.N, network.Right
	}
	s.handle(w, e, input{node, w.states[node], message, from})
}

func (s *Solver) handle(w *world, e *step, in input) {
	r := s.reactions[in]
	w.states[in.node] = r.state
	for _, sent := range r.sent {
		l := link{in.node, sent.to}
		e.callsFor = append(e.callsFor, fmt.Sprint("value ", l, sent.message))
		if len(w.queues[l]) < s.Links.Capacity {
			w.queues[l] = append(slices.Clone(w.queues[l]), sent.message)
		}
	}
}
