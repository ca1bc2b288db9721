package netsearch

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// history lists, for each node, the messages that it has sent to one side in a gentle run,
// without repeats in a row. Laid along the ring, they are neighbouring values in the
// protocol's own order, however it numbers them.
type history struct{ sendings [][]sending }

// historySeeds is how many histories a searcher records in each direction.
const historySeeds = 8

// sending is a message, with the state of the node that has just sent it.
type sending struct{ node, message int32 }

// layHistory fills every link towards one side, so that the further a message has come, the
// earlier it was sent. It reports false if some node sends nothing there.
func (s *Searcher) layHistory(c netsim.Config, towards core.Side, seed int, r recipe) bool {
	m := s.m
	if s.histories[towards][seed] == nil {
		s.histories[towards][seed] = s.recordHistory(towards, r.dice(startAspect))
	}
	sendings := s.histories[towards][seed].sendings
	if slices.ContainsFunc(sendings, func(list []sending) bool { return len(list) == 0 }) {
		return false
	}
	time, advances := s.positions(), drawPace(r.dice(pace))
	for i, p := 0, r.dice(startAnchor).IntN(m.N); i < m.N; i, p = i+1, towards.Of(p, m.N) {
		own := sendings[p]
		c[p] = own[time%len(own)].node
		queue := m.Places(c, m.LinkFrom(p, towards))
		for age := range queue {
			time -= advances(age)
			queue[len(queue)-1-age] = own[time%len(own)].message
		}
		time -= advances(intoNode)
	}
	return true
}

func (s *Searcher) recordHistory(towards core.Side, dice *engine.Dice) *history {
	m := s.m
	h, c := &history{make([][]sending, m.N)}, m.Blank()
	s.layValues(c, towards, s.drawRecipe(dice))
	take := func(event netsim.Event) bool {
		m.Apply(c, event)
		for _, sent := range m.Sent {
			e := m.Describe(m.Take(core.Deliver, int(sent.Link), 0))
			own := h.sendings[e.From]
			if e.Side == towards && (len(own) == 0 || own[len(own)-1].message != sent.Message) {
				h.sendings[e.From] = append(own, sending{c[e.From], sent.Message})
			}
		}
		return m.Spend(8)
	}
	gentle, end := s.gentle(towards, dice), m.Work+s.limits.long
	playUntil := func(length int) {
		isShort := func(list []sending) bool { return len(list) < length }
		for round := 0; round < length*(m.N+2) && m.Work < end && slices.ContainsFunc(h.sendings, isShort); round++ {
			for _, w := range gentle {
				s.grant(w, func() netsim.Config { return c }, take)
			}
		}
	}
	// The first stretch lets the ring settle.
	playUntil(s.positions() + 1)
	clear(h.sendings)
	playUntil(s.positions() + 1)
	return h
}
