package netsearch

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// wish is a part of a schedule. It is skipped where its event is not allowed.
type wish struct {
	kind core.EventKind
	// at is the node that ticks, or else a link.
	at, times int
	// newest asks for the last message that may leave the link, and not the first.
	newest bool
	// onward goes on to the next link for as long as that has a message, once round at most.
	onward bool
}

// schedule is a list of wishes that is played again and again.
type schedule []wish

// grant plays a wish. now returns the current configuration, and take reports whether to go on.
func (s *Searcher) grant(w wish, now func() netsim.Config, take func(netsim.Event) bool) bool {
	m := s.m
	for hop := 0; hop == 0 || w.onward && hop < m.N; hop++ {
		for i := range w.times {
			event := s.eventOf(w, now())
			if m.Spend(1); !m.Allows(now(), event) {
				w.onward = w.onward && i > 0
				break
			}
			if !take(event) {
				return false
			}
		}
		if w.onward {
			e := m.Describe(m.Take(w.kind, w.at, 0))
			w.at = m.LinkFrom(e.Node, e.Side)
		}
	}
	return true
}

func (s *Searcher) eventOf(w wish, c netsim.Config) netsim.Event {
	if w.kind == core.Tick {
		return s.m.Tick(w.at)
	}
	place := 0
	if w.newest && s.m.Layout.Reorder {
		place = max(0, len(s.m.Queue(c, w.at))-1)
	}
	return s.m.Take(w.kind, w.at, place)
}

// order lists the nodes from the first on: to the right, to the left or, seldom, at random.
func (s *Searcher) order(first int, dice *engine.Dice) []int {
	n := s.m.N
	nodes, step := make([]int, n), anyOf(dice, 1, n-1)
	for i := range nodes {
		nodes[i] = (first + i*step) % n
	}
	if oneIn(dice, 6) {
		for i := range nodes {
			j := dice.IntN(i + 1)
			nodes[i], nodes[j] = nodes[j], nodes[i]
		}
	}
	return nodes
}

// gentle returns a schedule in which the nodes tick in turn, towards one side. It follows each
// tick's messages as far as they go, and so hardly ever loses one at a full link.
func (s *Searcher) gentle(towards core.Side, dice *engine.Dice) (wishes schedule) {
	for i, p := 0, dice.IntN(s.m.N); i < s.m.N; i, p = i+1, towards.Of(p, s.m.N) {
		wishes = append(wishes, wish{kind: core.Tick, at: p, times: 1})
		for side := range s.m.Layout.Sides() {
			wishes = append(wishes, wish{kind: core.Deliver, at: s.m.LinkFrom(p, side), times: s.m.Layout.Capacity, onward: true})
		}
	}
	return wishes
}

// sweep returns a schedule in which the nodes take turns, and each ticks and receives.
func (s *Searcher) sweep(r recipe) (wishes schedule) {
	m, dice := s.m, r.dice(sweepTurn)
	ticks := anyOf(dice, 1, 1, 1, 1, 2, m.Layout.Capacity)
	deliveries := anyOf(dice, 1, 1, m.Layout.Capacity)
	tickFirst, inPhases, newest := oneIn(dice, 2), oneIn(dice, 5), oneIn(dice, 4)
	var later schedule
	for _, p := range s.order(r.dice(sweepAnchor).IntN(m.N), r.dice(sweepOrder)) {
		turn := schedule{{kind: core.Tick, at: p, times: ticks}}
		for side := range m.Layout.Sides() {
			turn = append(turn, wish{kind: core.Deliver, at: m.LinkFrom(side.Opposite().Of(p, m.N), side), times: deliveries, newest: newest})
		}
		if !tickFirst {
			slices.Reverse(turn)
		}
		if inPhases {
			later = append(later, turn[1:]...)
			turn = turn[:1]
		}
		wishes = append(wishes, turn...)
	}
	return append(wishes, later...)
}

// upset returns a schedule with a few changes that a ring may not expect.
func (s *Searcher) upset(base schedule, dice *engine.Dice) schedule {
	wishes := slices.Clone(base)
	if oneIn(dice, 3) { // so that not every round is upset
		wishes = slices.Repeat(wishes, 2+dice.IntN(s.m.N+1))
	}
	for more := true; more; more = oneIn(dice, 2) {
		at := dice.IntN(len(wishes))
		switch dice.IntN(8) {
		case 0:
			wishes = s.cutLink(wishes, dice)
		case 1:
			wishes[at].newest = !wishes[at].newest
		case 2, 3:
			wishes = slices.Insert(wishes, at, s.mishapNear(wishes[at], dice))
		case 4:
			wishes = s.holdBack(wishes, at, dice)
		default:
			wishes = slices.Insert(wishes, at, s.anyWish(dice))
		}
	}
	return wishes
}

// cutLink puts some rounds before a schedule in which one link delivers nothing.
func (s *Searcher) cutLink(base schedule, dice *engine.Dice) schedule {
	link := dice.IntN(s.m.Links)
	cut := slices.Clone(base)
	for i := range cut {
		cut[i].onward = false
		if cut[i].kind != core.Tick && cut[i].at == link {
			cut[i].kind = core.Lose
		}
	}
	const mostWishes = 1 << 12
	return append(slices.Repeat(cut, max(1, min(often(dice), mostWishes/len(cut)))), base...)
}

// holdBack takes the wishes about one node or link out of the schedule, but for one.
func (s *Searcher) holdBack(wishes schedule, keep int, dice *engine.Dice) schedule {
	kept := wishes[keep]
	wishes = slices.DeleteFunc(wishes, func(w wish) bool { return w.at == kept.at && (w.kind == core.Tick) == (kept.kind == core.Tick) })
	return slices.Insert(wishes, dice.IntN(len(wishes)+1), kept)
}

// mishapNear returns a loss or a duplication on the link of a wish, or one more of its ticks.
func (s *Searcher) mishapNear(w wish, dice *engine.Dice) wish {
	if w.kind != core.Tick {
		w.kind = anyOf(dice, core.Lose, core.Duplicate)
	}
	return wish{kind: w.kind, at: w.at, times: 1, newest: oneIn(dice, 2)}
}

func (s *Searcher) anyWish(dice *engine.Dice) wish {
	if oneIn(dice, 2) {
		return wish{kind: core.Tick, at: dice.IntN(s.m.N), times: often(dice)}
	}
	kind := anyOf(dice, core.Deliver, core.Deliver, core.Duplicate, core.Lose)
	return wish{kind: kind, at: dice.IntN(s.m.Links), times: 1 + dice.IntN(s.m.Layout.Capacity), newest: oneIn(dice, 2)}
}

// often draws a count that is mostly small, and now and then outlasts a long timeout.
func often(dice *engine.Dice) int { return 1 + dice.IntN(1<<dice.IntN(1+dice.IntN(11))) }
