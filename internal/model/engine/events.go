package engine

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
)

// Weights says how likely each kind of a network's events is beside the others. None may be 0.
type Weights struct{ Tick, Deliver, Duplicate, Lose int }

// Benign is for a ring of n without malice: messages are faster than timers, and one
// usually gets all the way round. Every allowed event can still come up.
func Benign(n int) Weights { return Weights{Tick: 2 * n, Deliver: 8 * n, Duplicate: 1, Lose: 1} }

// Of returns the weight of one kind.
func (w Weights) Of(kind core.EventKind) int {
	switch kind {
	case core.Deliver:
		return w.Deliver
	case core.Duplicate:
		return w.Duplicate
	case core.Lose:
		return w.Lose
	case core.Tick, core.TickAll:
	}
	return w.Tick
}

// pickEvent is PickUniform for a network.
func (r *Ring) pickEvent() daemon.Pick {
	var (
		links, weights = r.Layout.Links, Benign(r.N)
		chosen         core.Event
		total          int
	)
	offer := func(allowed bool, kind core.EventKind, e core.Event) {
		if !allowed {
			return
		}
		e.Kind = kind
		total += weights.Of(kind)
		if r.Schedule.IntN(total) < weights.Of(kind) {
			chosen = e
		}
	}
	for p, state := range r.states {
		offer(!links.Lockstep, core.Tick, core.Event{Node: p})
		for side, messages := range r.Station(state).Out {
			for place := range min(len(messages), links.Places()) {
				e := core.Event{Node: core.Side(side).Of(p, r.N), From: p, Side: core.Side(side), Place: place}
				offer(true, core.Deliver, e)
				offer(links.Duplicate, core.Duplicate, e)
				offer(!links.Reliable, core.Lose, e)
			}
		}
	}
	offer(total == 0, core.TickAll, core.Event{})
	return r.EventPick(chosen)
}
