package start

import (
	"iter"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Exits yields starts in the goal's premise, each with a move that may leave it.
// Runs inside a predicate meet the same few views. A window of states costs a few
// look-ups, and only one in which a move changes the predicate's counts is built up
// to a ring. It tries so many windows, and solves for rings effort times as long as
// usual. A start is valid until the next.
func (b *Builder) Exits(dice *engine.Dice, windows, effort int) iter.Seq2[[]engine.State, engine.Move] {
	return func(yield func([]engine.State, engine.Move) bool) {
		const triesPerView = 64
		s, e := b.premise.samplerOf(b.eval), b.eval
		// The window holds the views of all whose cells the move can change.
		window, mover := make([]engine.State, 3), 1
		if e.ReadsRight() {
			window = make([]engine.State, 5)
			mover = 2
		}
		if s == nil || len(window) > e.N {
			return
		}
		views, viable := int(e.Views(e.ReadsRight())), s.viable()
		states, budget := make([]engine.State, e.N), solveBudget*effort
		for i := 0; i < windows && i/triesPerView < views && budget > 0; i++ {
			s.origin = dice.IntN(e.N)
			drawWindow(window, e.States, dice)
			move, suspect := s.suspect(window, mover, viable)
			if !suspect || !s.around(window, states, dice, &budget) {
				continue
			}
			move.Process = (s.origin + mover) % e.N
			if !yield(states, move) {
				return
			}
		}
	}
}

// drawWindow often makes neighbours equal or one apart, as legitimate rings are regular.
func drawWindow(window []engine.State, states uint64, dice *engine.Dice) {
	for at := range window {
		window[at] = dice.Below(states)
		switch eighth := dice.IntN(8); {
		case at > 0 && eighth < 3:
			window[at] = window[at-1]
		case at > 0 && eighth < 4:
			window[at] = (window[at-1] + states - 1 + 2*dice.Below(2)) % states
		}
	}
}

// viable says, by tally, whether more processes could make it an accepted one.
func (s *sampler) viable() []bool {
	viable := slices.Clone(s.accepts)
	for t := range slices.Backward(viable) {
		for _, c := range s.counters {
			viable[t] = viable[t] || c.rises(t) && viable[t+c.stride]
		}
	}
	return viable
}

// suspect returns a move, at one place in a window, that changes a viable tally.
func (s *sampler) suspect(window []engine.State, mover int, viable []bool) (_ engine.Move, found bool) {
	view := s.viewIn(window, mover)
	cell := s.eval.Cell(view)
	if !cell.Enabled() {
		return engine.Move{}, false
	}
	before := s.tallyOf(window)
	if !viable[before] {
		return engine.Move{}, false
	}
	rules := s.eval.Rules(view, cell)
	for i := range rules {
		for _, b := range rules[i].Branches {
			window[mover] = b.Next
			changed := s.tallyOf(window) != before
			window[mover] = view.Self
			if changed {
				return engine.Move{Action: rules[i].Action, Next: b.Next}, true
			}
		}
	}
	return engine.Move{}, false
}

func (s *sampler) viewIn(window []engine.State, at int) engine.View {
	return engine.View{Class: s.classAt(at), Left: window[at-1], Self: window[at], Right: window[min(at+1, len(window)-1)]}
}

// tallyOf counts the processes whose whole view is in a window.
func (s *sampler) tallyOf(window []engine.State) (tally int) {
	for at := 1; at < len(window)-count(s.rows > 1); at++ {
		labels := uint64(s.eval.Cell(s.viewIn(window, at)).Labels())
		for _, c := range s.counters {
			if c.counts(labels) && c.rises(tally) {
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
		first = first*int(s.eval.States) + int(window[1])
		pinned = window[2:]
	}
	return s.solve(first, budget) && s.walk(states, pinned, 1, 0, dice)
}
