package netsearch

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
	"github.com/ringcheck/ringcheck/internal/search/netgraph"
)

// spiral is a fair round of events that fails each time it is played, and moves some
// counters on by the same amounts. Once they have gone all the way round, that is a trap, but
// one far too long to list. So it is no certificate, and only takes away the grounds to pass.
type spiral struct {
	*Searcher
	start netsim.Config
	round []netsim.Event
	// values are those of the start, and drift is what a round adds to each.
	values []value
	drift  []uint64
}

// seekSpiral plays a case on outlines, and tries a cycle that it finds on the real values.
func (s *Searcher) seekSpiral(start netsim.Config, dice *engine.Dice) Outcome {
	began := s.m.Work
	defer func() { s.outlined += s.m.Work - began }()
	near := uint64(leastNear) << anyOf(dice, 0, 0, 1, 2, dice.IntN(9))
	for !hasCounter(s.m.Layout, near) {
		near /= 2
	}
	r := s.newRunOn(start, dice, func() *netgraph.Graph {
		o := newOutlines(s.m, near)
		return netgraph.Blurred(s.m, o, o.kind)
	})
	r.playEpisodes(r.gentle(r.anySide(), dice))
	if r.owed {
		r.graph.Explore([]int32{r.at}, s.m.Work+s.limits.short)
	}
	guess := cmp.Or(r.graph.Violation(s.limits.short/4), r.found)
	if guess == nil {
		return Outcome{Runs: 1}
	}
	found, endless := s.unwind(guess, dice)
	if endless != nil {
		s.Spiral = endless.String()
	}
	return Outcome{Runs: 1, Witness: s.m.Witness(found)}
}

// unwind plays a cycle of outlines again and again. It returns a violation if that shows one,
// or else a spiral if it is one.
func (s *Searcher) unwind(guess *netsim.Run, dice *engine.Dice) (*netsim.Run, *spiral) {
	r := s.newRun(guess.Start, nil)
	r.takeAllowed(guess.Trace)
	sp := &spiral{Searcher: s, round: guess.Cycle}
	if !r.owed || !sp.keepsFailing(r) || !sp.measureFrom(r.now()) {
		r.look()
		return r.found, nil
	}
	// Where a ring is only slow, something changes at zero, at the end of a range, or where two
	// counters meet. Work that is done every so many ticks falls due at zero.
	for _, rounds := range sp.landmarks(dice) {
		ahead := s.newRun(sp.shortlyBefore(rounds, dice), nil)
		ahead.owed = true
		if !sp.keepsFailing(ahead) || !sp.goesOnFrom(ahead.now()) {
			ahead.look()
			return ahead.found, nil
		}
	}
	// A short range can be gone through.
	for end := s.m.Work + max(leastStalled, s.limits.stalled, s.limits.long); s.m.Work < end; r.forgetIfFull() {
		known := r.graph.Len()
		if !sp.keepsFailing(r) || r.graph.Len() == known {
			r.look()
			return r.found, nil
		}
	}
	return nil, sp
}

// takeAllowed takes some events, and skips those that are not allowed.
func (r *run) takeAllowed(events []netsim.Event) {
	for _, event := range events {
		if r.m.Spend(1) && r.m.Allows(r.now(), event) {
			r.take(event)
		}
	}
}

// stretch is how many rounds are played at a time. It is more than N on a small ring, so that
// a turn which goes by a counter's remainder comes to every node.
func (sp *spiral) stretch() int { return 8 + 2*min(sp.m.N, 16) }

// keepsFailing plays a stretch, and reports whether the round is still fair, and fails, at its end.
func (sp *spiral) keepsFailing(r *run) bool {
	r.beginEpisode()
	for i := 0; i < sp.stretch() && !r.over; i++ {
		r.takeAllowed(sp.round)
	}
	recovered := r.laps > 0 || r.mustSettle() && r.quiet >= len(sp.round)
	return !r.over && !recovered && sp.fairFrom(r.now())
}

// traffic is what one round does with messages.
type traffic struct {
	sent, delivered []netsim.Carried
	// emptied holds the links whose oldest message left.
	emptied map[int32]bool
}

// play changes a configuration by one round, and reports whether each event was allowed.
func (sp *spiral) play(c netsim.Config) (t traffic, allowed bool) {
	m := sp.m
	t.emptied = map[int32]bool{}
	for _, event := range sp.round {
		if !m.Spend(1) || !m.Allows(c, event) {
			return t, false
		}
		if !m.IsTick(event) {
			e, taken := m.Describe(event), m.Taken(c, event)
			t.emptied[taken.Link] = t.emptied[taken.Link] || e.Kind != core.Duplicate && e.Place == 0
			if e.Kind != core.Lose {
				t.delivered = append(t.delivered, taken)
			}
		}
		m.Apply(c, event)
		t.sent = append(t.sent, m.Sent...)
	}
	return t, true
}

// fairFrom reports whether two rounds from a configuration are fair to its links. Messages
// that differ only in counters that drift count as one value.
func (sp *spiral) fairFrom(c netsim.Config) bool {
	c = slices.Clone(c)
	first, allowed := sp.play(c)
	second, allowedAgain := sp.play(c)
	if !allowed || !allowedAgain || len(first.sent) != len(second.sent) {
		return false
	}
	for link := range sp.m.Links {
		if len(sp.m.Queue(c, link)) > 0 && !second.emptied[int32(link)] {
			return false
		}
	}
	delivered := map[string]bool{}
	for i := range first.delivered {
		delivered[sp.inCommon(first.delivered[i], second.delivered[i])] = true
	}
	for i := range first.sent {
		if !delivered[sp.inCommon(first.sent[i], second.sent[i])] {
			return false
		}
	}
	return true
}

// inCommon spells out what two messages on a link agree in.
func (sp *spiral) inCommon(a, b netsim.Carried) string {
	text := fmt.Sprint(a.Link, b.Link)
	for i, v := range sp.m.MessageFields(a.Message) {
		if v == sp.m.MessageFields(b.Message)[i] {
			text += fmt.Sprint(" ", i, "=", v)
		}
	}
	return text
}

// measureFrom sets the start and the drift. It reports whether anything drifts, and by the
// same amount in two rounds.
func (sp *spiral) measureFrom(start netsim.Config) bool {
	sp.start = slices.Clone(start)
	sp.values = valuesOf(sp.m, start)
	sp.drift = sp.driftFrom(start)
	return sp.drift != nil && len(sp.drifting()) > 0 && slices.Equal(sp.driftFrom(sp.after(1, 0)), sp.drift)
}

// driftFrom returns what a round adds to each value of a configuration, or nil if it leaves
// another number of messages in some link.
func (sp *spiral) driftFrom(start netsim.Config) (drift []uint64) {
	c := slices.Clone(start)
	sp.play(c)
	if !slices.EqualFunc(c, start, func(a, b int32) bool { return (a == netsim.NoMessage) == (b == netsim.NoMessage) }) {
		return nil
	}
	after := valuesOf(sp.m, c)
	for i, v := range valuesOf(sp.m, start) {
		drift = append(drift, rangeOf(v.Field).Sub(after[i].offset, v.offset))
	}
	return drift
}

// goesOnFrom reports whether a configuration differs from the start only in the values that
// drift, and those drift as they did.
func (sp *spiral) goesOnFrom(c netsim.Config) bool {
	isAlike := func(now, then value) bool { return now.offset == then.offset || sp.drift[then.index] != 0 }
	return slices.Equal(sp.driftFrom(c), sp.drift) && slices.EqualFunc(valuesOf(sp.m, c), sp.values, isAlike)
}

// after returns the start as it would be after so many rounds, with each counter that drifts
// moved on by some more.
func (sp *spiral) after(rounds, more uint64) netsim.Config {
	c := slices.Clone(sp.start)
	rewrite(sp.m, c, func(v value) uint64 {
		if sp.drift[v.index] == 0 {
			return v.offset
		}
		r := rangeOf(v.Field)
		high, gone := bits.Mul64(rounds, sp.drift[v.index])
		if size := r.Last + 1; size != 0 {
			gone = bits.Rem64(high, gone, size)
		}
		return r.Add(r.Add(v.offset, gone), more)
	})
	return c
}

// landmarks returns some numbers of rounds after which a counter is at a landmark, or meets
// another value. Zero is among them for each of the first counters.
func (sp *spiral) landmarks(dice *engine.Dice) (rounds []uint64) {
	const mostCounters, drawn = 32, 48
	drifting := sp.drifting()
	for _, v := range drifting[:min(len(drifting), mostCounters)] {
		rounds = append(rounds, sp.roundsTo(v, rangeOf(v.Field).Mod(-v.Least)))
	}
	for range drawn {
		v, other := anyOf(dice, drifting...), anyOf(dice, sp.values...)
		r := rangeOf(v.Field)
		rounds = append(rounds, sp.roundsTo(v, anyOf(dice, r.landmark(dice), r.landmark(dice), r.Mod(other.Least+other.offset-v.Least))))
	}
	return rounds
}

// shortlyBefore returns the start as it would be half a stretch before so many rounds. Counters
// may be one off, so a spiral that needs a certain remainder is dropped: to be fair, the
// adversary might have to deliver the other values too.
func (sp *spiral) shortlyBefore(rounds uint64, dice *engine.Dice) netsim.Config {
	return sp.after(rounds-min(rounds, uint64(sp.stretch()/2)), uint64(dice.IntN(2)))
}

func (sp *spiral) drifting() []value {
	return slices.DeleteFunc(slices.Clone(sp.values), func(v value) bool { return sp.drift[v.index] == 0 })
}

// roundsTo returns the number of rounds in which a value that drifts comes to an offset.
func (sp *spiral) roundsTo(v value, offset uint64) uint64 {
	r, drift := rangeOf(v.Field), sp.drift[v.index]
	if drift > r.Last/2 {
		return r.Sub(v.offset, offset) / r.Sub(0, drift)
	}
	return r.Sub(offset, v.offset) / drift
}
