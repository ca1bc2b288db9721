package exact

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// listing is the part of a space that holds only the classes which some starts reach, in
// the order in which they were met. A class's key is its least configuration, packed. A
// code is a class and a turn.
type listing struct {
	table *nodeTable
	// starts is how many of the first classes are starts.
	starts             int
	stateBits, perWord int
	// strayed is set if a step has led outside the listing, which only impure code can cause.
	strayed atomic.Bool
}

func newListing(p *engine.Problem) *listing {
	l := &listing{stateBits: max(1, bits.Len64(p.States-1))}
	l.perWord = 64 / l.stateBits
	l.table = newNodeTable((p.N + l.perWord - 1) / l.perWord)
	return l
}

func (l *listing) pack(key []uint64, states []engine.State, row digitRow) {
	for word := range key {
		key[word] = 0
		for i, state := range states[word*l.perWord : min(len(states), (word+1)*l.perWord)] {
			key[word] |= row.shifted(state) << (i * l.stateBits)
		}
	}
}

func (l *listing) unpack(key []uint64, states []engine.State) {
	for _, word := range key {
		here := states[:min(len(states), l.perWord)]
		for i := range here {
			here[i] = word >> (i * l.stateBits) & (1<<l.stateBits - 1)
		}
		states = states[len(here):]
	}
}

// turns is how many codes a listed class has.
func (s *space) turns() uint32 {
	if s.rotates {
		return uint32(s.problem.N)
	}
	return 1
}

// lookupWork is the work of finding the code of a successor.
func (s *space) lookupWork() float64 {
	switch {
	case s.listing == nil:
		return 0
	case s.rotates:
		return float64(rememberedWork + 2*s.problem.N)
	}
	return float64(rememberedWork + s.problem.N/2)
}

// least returns the key of a configuration's class, how far right the class's least is
// turned to give it, and the class's period. The key is valid until the next call.
func (c *cursor) least(states []engine.State) (key []uint64, turn, period int) {
	s, n := c.space, len(states)
	period = n
	if s.rotates {
		twice := append(append(c.twiceArray[:0], states...), states...)
		for t := 1; t < n && period == n; t++ {
			switch s.compareShifted(twice[t:t+n], twice[turn:turn+n]) {
			case -1:
				turn = t
			case 0:
				period = t - turn // later turns only repeat the earlier ones
			}
		}
		states = twice[turn : turn+n]
	}
	key = c.keyArray[:s.listing.table.width]
	s.listing.pack(key, states, s.digitsUnder(states[0]))
	return key, turn, period
}

// compareShifted orders two configurations, each shifted until its anchor is zero.
func (s *space) compareShifted(a, b []engine.State) int {
	rowA, rowB := s.digitsUnder(a[0]), s.digitsUnder(b[0])
	for p := range a {
		if order := cmp.Compare(rowA.shifted(a[p]), rowB.shifted(b[p])); order != 0 {
			return order
		}
	}
	return 0
}

// codeOf returns the code of a configuration.
func (c *cursor) codeOf(states []engine.State) uint32 {
	s := c.space
	if s.listing == nil {
		return s.encode(states[0], states[1:])
	}
	key, turn, _ := c.least(states)
	class := s.listing.table.find(key)
	if class == mdp.Outside {
		s.listing.strayed.Store(true)
		return 0
	}
	return class*s.turns() + uint32(turn)
}

// decodeListed is decode, for a code that is not turned.
func (s *space) decodeListed(code uint32, states []engine.State) {
	s.listing.unpack(s.listing.table.key(code/s.turns()), states)
}

// list fills the listing: first the starts, and then, breadth first, all that they reach.
func (s *survey) list(ctx context.Context) error {
	c, l := s.space.newCursor(ctx), s.space.listing
	if err := s.listStarts(ctx, c); err != nil {
		return err
	}
	l.starts = l.table.len()
	var steps size
	for class := uint32(0); int(class) < l.table.len(); class++ {
		c.load(s.space.codeOf(class))
		m := s.markOf(c)
		if err := cmp.Or(c.eval.Err(), ctx.Err()); err != nil {
			return err
		}
		// Which part of the target is closed depends on the steps from it.
		if m&absent != 0 || m&ended != 0 && !s.job.forGood {
			continue
		}
		here := c.size()
		steps.add(here)
		if err := s.affordListing(here, steps); err != nil {
			return err
		}
		for _, k := range c.picks() {
			for after := range c.outcomes(k) {
				if err := cmp.Or(s.addClass(c, after), ctx.Err()); err != nil {
					return err
				}
			}
		}
	}
	s.space.classes = l.table.len()
	return nil
}

// affordListing pays for the steps of one more class, unless the graph of all so far cannot fit.
func (s *survey) affordListing(here, all size) error {
	b, classes := s.job.budget, float64(s.space.listing.table.len())
	if b.check(s.loadWork()+here.edges*s.space.lookupWork(), classes*nodeBytes+s.graphBytes(all)) != nil {
		return tooLarge("reaches too much from its starts for the limit of %s or %.3g units of work", byteSize(float64(b.limits.Memory)), b.limits.Work)
	}
	return b.reserve(s.loadWork()+here.edges*s.space.lookupWork(), 0)
}

// addClass lists the class of a configuration, unless it is there.
func (s *survey) addClass(c *cursor, states []engine.State) error {
	table := s.space.listing.table
	key, _, period := c.least(states)
	if table.has(key) {
		return nil
	}
	if table.len() >= maxIndex/int(s.space.turns()) {
		return tooLarge("reaches more configurations than the limit of %.3g", float64(maxIndex))
	}
	table.add(key)
	s.space.period = append(mdp.Room(s.space.period, 1), uint8(period))
	return s.job.budget.spend(0, keyBytes(len(key)))
}

// listStarts lists the members of the goal's premise, and what faults make of them.
func (s *survey) listStarts(ctx context.Context, c *cursor) error {
	premise, b := s.job.premise, s.job.budget
	work := s.loadWork() + s.space.lookupWork()
	if b.check(premise.Candidates()*work, 0) != nil {
		return tooLarge("has about %.3g configurations to try as starts, too many for the limit of %.3g units of work",
			min(premise.Candidates(), math.MaxFloat64), b.limits.Work)
	}
	for states, isMember := range premise.All(c.eval) {
		err := cmp.Or(c.eval.Err(), ctx.Err(), b.spend(int(work), 0))
		if err == nil && isMember {
			err = s.addClass(c, states)
		}
		if err != nil {
			return err
		}
	}
	table := s.space.listing.table
	for faults, done := 0, 0; faults < s.job.faults && done < table.len(); faults++ {
		listed := table.len()
		if err := s.addFaults(ctx, c, done, listed); err != nil {
			return err
		}
		done = listed
	}
	return nil
}

// addFaults lists all that differs at one process from some classes. It keeps what is outside
// the assumption, since a further fault may lead back inside.
func (s *survey) addFaults(ctx context.Context, c *cursor, from, to int) error {
	p := s.job.problem
	if err := s.job.budget.reserve(float64(to-from)*float64(p.N)*float64(p.States)*s.space.lookupWork(), 0); err != nil {
		return err
	}
	for class := from; class < to; class++ {
		states := s.space.config(uint32(class))
		for process, old := range slices.Clone(states) {
			for states[process] = 0; states[process] < p.States; states[process]++ {
				if err := cmp.Or(s.addClass(c, states), ctx.Err()); err != nil {
					return err
				}
			}
			states[process] = old
		}
	}
	return nil
}
