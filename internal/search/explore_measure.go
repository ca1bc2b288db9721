package search

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// measure is something about a ring and its last mover, whose new values an exploration seeks.
type measure struct {
	// key returns the value for a mover.
	key func(ring *engine.Ring, mover int) uint64
	// term, if set, is what a process adds to sum, which key then reads.
	term func(p int, s engine.State) uint64
	sum  *uint64

	// seen has a bit for each key, modulo its length.
	seen mdp.Set
	// finds holds the latest new values, oldest first, and total counts them all.
	finds []find
	total int
	// spent is the work on runs from its finds, and spentAtFind that at its last new value.
	spent, spentAtFind int64
}

// find is a value of a measure, and two positions that have it. The first may be a
// dead end, so later runs keep replacing the other.
type find struct {
	key           uint64
	first, latest position
}

const (
	// keptFinds is how many finds a measure can go back to, at least.
	keptFinds = 64
	// mostMeasuredVariables bounds the cost of a step. A larger state has some drawn.
	mostMeasuredVariables = 8
	// mostSeenBits bounds the memory of a measure.
	mostSeenBits = 1 << 24
)

// newMeasures returns the measures that are worth some work on this goal.
func (r *Runner) newMeasures(dice *engine.Dice, work int64) []measure {
	variables := slices.Clone(r.ring.Variables)
	for len(variables) > mostMeasuredVariables {
		at := dice.IntN(len(variables))
		variables = slices.Delete(variables, at, at+1)
	}
	set := measureSet{classes: uint64(len(r.ring.Roles)), mostKeys: uint64(min(max(work, 1), mostSeenBits))}
	if followsPremise(r.goal) {
		set.addAll(r.ring.Problem, variables)
		return set.measures
	}
	// Any configuration can be a start, so a run need only pass through the values that
	// random starts would miss. It takes about a lap of the ring for each.
	affordable := uint64(max(0, work) / r.budget.moveCost / int64(r.ring.N))
	allAffordable := true
	for _, v := range variables {
		allAffordable = allAffordable && v.Values <= affordable
		if v.Values > narrowValues && v.Values <= affordable {
			set.addValue(v)
		}
	}
	if allAffordable && len(variables) > 1 && r.ring.States > 4*narrowValues {
		set.addState(r.ring.Problem)
	}
	return set.measures
}

// measureSet builds a list of measures.
type measureSet struct {
	measures          []measure
	classes, mostKeys uint64
}

// add appends a measure with about so many different keys.
func (s *measureSet) add(keys float64, m measure) {
	size := uint64(min(keys, float64(s.mostKeys)))
	m.seen = mdp.NewSet(1 << bits.Len64(size|63))
	s.measures = append(s.measures, m)
}

// hashed is how many keys to make room for if they are hashes of so many values.
func hashed(values float64) float64 { return 16 * values }

func (s *measureSet) addAll(p *engine.Problem, variables []core.Variable) {
	for _, v := range variables {
		if v.Values > 2 {
			s.addValue(v)
		}
		if v.Values > 8 {
			s.addGap(v, p.Left)
			s.addGap(v, p.Right)
		}
		if v.Values > 1 {
			s.addSum(float64(v.Values)*float64(p.N), func(_ int, state engine.State) uint64 { return v.Get(state) })
		}
	}
	for atom := range min(p.Atoms, mostMeasuredVariables) {
		s.add(float64(p.N), measure{key: func(ring *engine.Ring, _ int) uint64 { return uint64(ring.Tally()[atom]) }})
	}
	if len(variables) > 1 {
		s.addState(p)
	}
	s.add(hashed(p.Views(true)), measure{key: func(ring *engine.Ring, mover int) uint64 {
		v := ring.ViewOf(ring.Config(), mover)
		return hashOf(uint64(v.Class), v.Left, v.Self, v.Right)
	}})
	s.addSum(hashed(float64(configurations(p))), hashAt) // the whole configuration
}

func (s *measureSet) addValue(v core.Variable) {
	classes := s.classes
	s.add(float64(v.Values)*float64(classes), measure{key: func(ring *engine.Ring, mover int) uint64 {
		return v.Get(ring.Config()[mover])*classes + uint64(ring.Class[mover])
	}})
}

// addGap measures how far a variable is ahead of a neighbour's.
func (s *measureSet) addGap(v core.Variable, neighbour func(p int) int) {
	s.add(float64(v.Values), measure{key: func(ring *engine.Ring, mover int) uint64 {
		return v.Sub(v.Get(ring.Config()[mover]), v.Get(ring.Config()[neighbour(mover)]))
	}})
}

func (s *measureSet) addSum(keys float64, term func(p int, s engine.State) uint64) {
	sum := new(uint64)
	s.add(keys, measure{term: term, sum: sum, key: func(*engine.Ring, int) uint64 { return *sum }})
}

func (s *measureSet) addState(p *engine.Problem) {
	s.add(hashed(float64(p.States)*float64(s.classes)), measure{key: func(ring *engine.Ring, mover int) uint64 {
		return hashAt(int(ring.Class[mover]), ring.Config()[mover])
	}})
}

func hashOf(numbers ...uint64) uint64 {
	dice := engine.NewDice(numbers...)
	return dice.Uint64()
}

// restart works out a sum afresh.
func (m *measure) restart(states []engine.State) {
	if m.term == nil {
		return
	}
	*m.sum = 0
	for p, s := range states {
		*m.sum += m.term(p, s)
	}
}

// follow keeps a sum up to date over a step, given the states that its movers had.
func (m *measure) follow(step []loggedMove, before []engine.State) {
	if m.term == nil {
		return
	}
	for i, move := range step {
		*m.sum += m.term(int(move.process), move.next) - m.term(int(move.process), before[i])
	}
}

// note reports whether a key is new, and if so keeps the position.
func (m *measure) note(key uint64, at position) (isNew bool) {
	bit := uint32(key) & uint32(64*len(m.seen)-1)
	if m.seen.Has(bit) {
		return false
	}
	m.seen.Add(bit)
	if len(m.finds) == 2*keptFinds {
		m.finds = slices.Delete(m.finds, 0, keptFinds)
	}
	m.finds = append(m.finds, find{key, at, at})
	m.total++
	m.spentAtFind = m.spent
	return true
}

// drawFind draws a position to go back to, mostly that of the last find. It also
// returns that of a find shortly before.
func (m *measure) drawFind(dice *engine.Dice) (from *position, previous position) {
	at := len(m.finds) - 1
	if oneIn(dice, 3) {
		at -= dice.IntN(min(len(m.finds), 2<<dice.IntN(bits.Len(keptFinds))))
	}
	from = &m.finds[at].first
	if oneIn(dice, 2) {
		from = &m.finds[at].latest
	}
	return from, m.finds[max(0, at-1-dice.IntN(2))].first
}
