package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
)

// probe looks for a move out of a Closed goal's predicate, window by window. Runs
// inside a predicate meet the same few views; a window costs a few look-ups, and
// only one in which a move changes the predicate's counts is built up to a ring.
func (r *Runner) probe(dice *engine.Dice, windows int) *engine.Witness {
	s := r.premise.samplerOf(r.ring.Evaluator)
	if s == nil {
		return nil
	}
	// The window holds the views of all whose cells the move can change.
	window, mover := make([]engine.State, 3), 1
	if s.ReadsRight() {
		window, mover = make([]engine.State, 5), 2
	}
	if len(window) > s.N {
		return nil
	}
	views := int(s.Views(s.ReadsRight()))
	start, budget, viable := make([]engine.State, s.N), solveBudget*(windows/r.budget.probes), s.viable()
	for i := 0; i < windows && i/64 < views && budget > 0; i++ {
		s.origin = dice.IntN(s.N)
		for at := range window {
			// Neighbours are often equal or one apart, as legitimate rings are regular.
			window[at] = dice.Below(s.States)
			switch roll := dice.IntN(8); {
			case at > 0 && roll < 3:
				window[at] = window[at-1]
			case at > 0 && roll < 4:
				window[at] = (window[at-1] + s.States - 1 + 2*dice.Below(2)) % s.States
			}
		}
		next, suspect := s.suspect(window, mover, viable)
		if !suspect || !s.around(window, start, dice, &budget) {
			continue
		}
		if w := r.take(start, engine.Move{Process: (s.origin + mover) % s.N, Next: next}, dice); w != nil {
			return w
		}
	}
	return nil
}

// take makes one move from a start, with whichever others the daemon demands.
func (r *Runner) take(start []engine.State, move engine.Move, dice *engine.Dice) *engine.Witness {
	r.begin(Case{Start: start}, engine.EvenLuck)
	var step []engine.Move
	for _, p := range r.ring.Legalize([]int{move.Process}) {
		branches := r.ring.RuleOf(p).Branches
		if step = append(step, move); p != move.Process {
			step[len(step)-1] = engine.Move{Process: p, Next: branches[dice.IntN(len(branches))].Next}
		}
	}
	r.ring.Apply(step)
	return r.monitor.Observe()
}

// viable says, by tally, whether more processes could make it an accepted one.
func (s *sampler) viable() []bool {
	viable := slices.Clone(s.accepts)
	for t := range slices.Backward(viable) {
		for _, c := range s.counters {
			viable[t] = viable[t] || c.of(t) <= c.target && viable[t+c.stride]
		}
	}
	return viable
}

// suspect returns a move, at one place in a window, that changes a viable tally.
func (s *sampler) suspect(window []engine.State, mover int, viable []bool) (next engine.State, found bool) {
	view := s.viewIn(window, mover)
	cell := s.Cell(view)
	if !cell.Enabled() {
		return 0, false
	}
	before := s.tallyOf(window)
	if !viable[before] {
		return 0, false
	}
	for _, b := range s.Rule(view, cell).Branches {
		window[mover] = b.Next
		changed := s.tallyOf(window) != before
		if window[mover] = view.Self; changed {
			return b.Next, true
		}
	}
	return 0, false
}

func (s *sampler) viewIn(window []engine.State, at int) engine.View {
	return engine.View{Class: s.classAt(at), Left: window[at-1], Self: window[at], Right: window[min(at+1, len(window)-1)]}
}

// tallyOf counts the processes whose whole view is in a window.
func (s *sampler) tallyOf(window []engine.State) (tally int) {
	for at := 1; at < len(window)-count(s.rows > 1); at++ {
		labels := uint64(s.Cell(s.viewIn(window, at)).Labels())
		for _, c := range s.counters {
			if c.counts(labels) && c.of(tally) <= c.target {
				tally += c.stride
			}
		}
	}
	return tally
}

// around fills in a configuration that has a window at the origin, if there is one.
func (s *sampler) around(window, states []engine.State, dice *engine.Dice, budget *int) bool {
	first, pinned := int(window[0]), window[1:]
	if s.rows > 1 {
		first, pinned = first*int(s.States)+int(window[1]), window[2:]
	}
	return s.solve(first, budget) && s.walk(states, pinned, 1, 0, dice)
}
