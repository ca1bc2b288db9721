package netsearch

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// drawStart lays a start, sometimes with a few faults, and mostly inside the goal's premise.
func (s *Searcher) drawStart(r recipe) netsim.Config {
	s.m.Spend(8 * s.m.Width)
	c, dice := s.m.Blank(), r.dice(startAspect)
	towards := core.Side(dice.IntN(int(s.m.Layout.Sides())))
	if !oneIn(dice, 3) || !s.layHistory(c, towards, dice.IntN(historySeeds), r) {
		s.layValues(c, towards, r)
	}
	dice = r.dice(faults)
	for oneIn(dice, 4) {
		s.corrupt(c, dice)
	}
	g := s.m.Goal
	if g.HasPremise && !oneIn(dice, 8) {
		s.moveInside(c, engine.Both(s.m.Assume, g.From), dice)
	}
	// A run that begins where it is to end shows nothing.
	for i := 0; i < s.m.Width && g.Target == goal.Reached && !g.HasPremise && s.m.Standing(c).Target; i++ {
		s.corrupt(c, dice)
	}
	return c
}

// layValues walks once round the ring in one direction, through each node and then its link
// from the newest message to the oldest, and gives each field a sequence of values on the way.
func (s *Searcher) layValues(c netsim.Config, towards core.Side, r recipe) {
	m, layout := s.m, s.m.Layout
	sequences := drawSequences(slices.Concat(layout.Node, layout.Message), s.positions(), r)
	place := 0
	valuesOf := func(fields []core.Field, first int) []uint64 {
		values := make([]uint64, len(fields))
		for i, f := range fields {
			values[i] = f.Least + sequences[first+i][place]
		}
		return values
	}
	dice := r.dice(lengths)
	along, against, advances := s.drawLengths(dice), s.drawLengths(dice), drawPace(r.dice(pace))
	for i, p := 0, r.dice(startAnchor).IntN(m.N); i < m.N; i, p = i+1, towards.Of(p, m.N) {
		c[p] = m.Node(p, valuesOf(layout.Node, 0))
		for left := against(); left > 0 && layout.BothWays; left-- {
			m.Push(c, m.LinkFrom(p, towards.Opposite()), m.Message(valuesOf(layout.Message, len(layout.Node))))
		}
		queue := m.Places(c, m.LinkFrom(p, towards))[:along()]
		for age := range queue {
			place += advances(age)
			queue[len(queue)-1-age] = m.Message(valuesOf(layout.Message, len(layout.Node)))
		}
		place += advances(intoNode)
	}
}

// positions is the number of nodes and places in one direction.
func (s *Searcher) positions() int { return s.m.N * (1 + s.m.Layout.Capacity) }

// intoNode stands for the age of a message in the step from a link to the next node.
const intoNode = -1

// drawPace returns by how much, 0 or 1, the sequences move on at each step round the ring.
func drawPace(dice *engine.Dice) func(age int) int {
	always := func(int) bool { return true }
	moves := anyOf(dice, always, always, always, always,
		func(age int) bool { return age == intoNode },
		func(age int) bool { return age != 0 },
		func(age int) bool { return age != intoNode },
		func(int) bool { return !oneIn(dice, 4) })
	return func(age int) int {
		if moves(age) {
			return 1
		}
		return 0
	}
}

// drawLengths returns a way to choose how many messages each link has: mostly all that fit.
func (s *Searcher) drawLengths(dice *engine.Dice) func() int {
	capacity := s.m.Layout.Capacity
	full := func() int { return capacity }
	return anyOf(dice, full, full, full, func() int { return 0 }, func() int { return dice.IntN(capacity + 1) })
}

// drawSequences returns so many offsets for each field. Fields with the same range are
// likely to be compared, so they often get the same.
func drawSequences(fields []core.Field, length int, r recipe) [][]uint64 {
	sequences := make([][]uint64, len(fields))
	for i, f := range fields {
		dice := r.dice(firstField + aspect(i))
		var alike [][]uint64
		for j := range i {
			if sameRange(fields[j], f) {
				alike = append(alike, sequences[j])
			}
		}
		if len(alike) > 0 && !oneIn(dice, 4) {
			sequences[i] = anyOf(dice, alike...)
		} else {
			sequences[i] = drawSequence(rangeOf(f), length, dice)
		}
	}
	return sequences
}

func sameRange(a, b core.Field) bool { return a.Least == b.Least && a.Greatest == b.Greatest }

func drawSequence(r *valueRange, length int, dice *engine.Dice) []uint64 {
	offsets := make([]uint64, length)
	first, other, cut := r.landmark(dice), r.landmark(dice), 1+dice.IntN(1+dice.IntN(length))
	next := func(int) uint64 { return first }
	switch dice.IntN(16) {
	case 0, 1, 2, 3, 4, 5:
		next = r.ramp(first, anyOf(dice, 1, r.Last), length, dice)
	case 6:
		// Values that are spread evenly have no greatest, by a comparison that allows for wrap-around.
		next = r.ramp(first, anyOf(dice, 2, r.Last-1, r.Last/uint64(2+dice.IntN(length))+1), length, dice)
	case 7, 8:
		next = func(int) uint64 { return r.near(first, dice) }
	case 9:
		next = func(int) uint64 { return r.random(dice) }
	case 10:
		next = func(int) uint64 { return r.near(r.landmark(dice), dice) }
	case 11, 12:
		next = func(i int) uint64 {
			if i < cut {
				return other
			}
			return first
		}
	}
	for i := range offsets {
		offsets[i] = next(i)
	}
	return offsets
}

// valueRange is the offsets of a field's values from its least. Its arithmetic wraps round.
type valueRange struct {
	core.Variable
	least uint64
}

func rangeOf(f core.Field) *valueRange {
	return &valueRange{core.Counter(f.Greatest - f.Least), f.Least}
}

func (r *valueRange) random(dice *engine.Dice) uint64 { return dice.Offset(&r.Variable) }

func (r *valueRange) near(offset uint64, dice *engine.Dice) uint64 {
	return dice.Around(&r.Variable, offset, 2)
}

// landmark draws an offset at which arithmetic tends to go wrong: an end or the middle of the
// range, zero, or the end of a narrower type. Now and then it draws any.
func (r *valueRange) landmark(dice *engine.Dice) uint64 {
	narrower := anyOf[uint64](dice, 1<<7, 1<<8, 1<<15, 1<<16, 1<<31, 1<<32) - r.least
	offset := anyOf(dice, 0, 0, r.Last, r.Last, r.Last/2, r.Last/2+1, -r.least, narrower, r.random(dice))
	if offset > r.Last {
		return r.random(dice)
	}
	return offset
}

// ramp returns a sequence with a fixed step that passes through an offset.
func (r *valueRange) ramp(through, step uint64, length int, dice *engine.Dice) func(int) uint64 {
	offset := through
	for range 1 + anyOf(dice, 0, dice.IntN(length+1)) {
		offset = r.Sub(offset, step)
	}
	return func(int) uint64 {
		offset = r.Add(offset, step)
		return offset
	}
}

// corrupt changes one field of a node, or one link.
func (s *Searcher) corrupt(c netsim.Config, dice *engine.Dice) {
	m, layout := s.m, s.m.Layout
	if p := dice.IntN(m.N); len(layout.Node) > 0 && !oneIn(dice, 4) {
		c[p] = m.Node(p, changeOne(layout.Node, m.Fields(c[p]), m.Fields(c[anyOf(dice, m.Left(p), m.Right(p))]), dice))
		return
	}
	link := dice.IntN(m.Links)
	queue := m.Queue(c, link)
	switch at := dice.IntN(layout.Capacity); {
	case at >= len(queue):
		values := make([]uint64, len(layout.Message))
		for i, f := range layout.Message {
			values[i] = f.Least + rangeOf(f).landmark(dice)
		}
		m.Push(c, link, m.Message(values))
	case len(layout.Message) == 0 || oneIn(dice, 2):
		m.Remove(c, link, at)
	default:
		queue[at] = m.Message(changeOne(layout.Message, m.MessageFields(queue[at]), m.MessageFields(queue[0]), dice))
	}
}

// changeOne returns some values with one of them changed, perhaps to that of a neighbour.
func changeOne(fields []core.Field, values, neighbour []uint64, dice *engine.Dice) []uint64 {
	i := dice.IntN(len(fields))
	r := rangeOf(fields[i])
	changed := slices.Clone(values)
	changed[i] = r.least + anyOf(dice, r.landmark(dice), r.random(dice), r.near(values[i]-r.least, dice), neighbour[i]-r.least)
	return changed
}

// moveInside edits a configuration towards a formula, and reports whether it got there.
func (s *Searcher) moveInside(c netsim.Config, f *engine.Formula, dice *engine.Dice) bool {
	const editsPerField = 16
	distance, edited := s.m.Distance(c, f), s.m.Blank()
	end := s.m.Work + s.limits.long
	for edits := editsPerField * s.m.N * len(s.m.Variables); distance > 0 && edits > 0 && s.m.Work < end && s.m.Spend(s.m.Width); edits-- {
		copy(edited, c)
		s.corrupt(edited, dice)
		if now := s.m.Distance(edited, f); now <= distance {
			distance = now
			copy(c, edited)
		}
	}
	return distance == 0
}
