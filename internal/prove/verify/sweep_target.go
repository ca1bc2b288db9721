package verify

import "slices"

// checkFirstHolds confirms that process 0 has the claim's atom in every word of a set.
func (c *sweepChecker) checkFirstHolds(set *Automaton) error {
	type memory struct{ first, last Letter }
	return rejectAny(c, set, reader[memory]{
		begin:  func(first Letter, offer func(memory)) { offer(memory{first: first, last: first}) },
		read:   func(m memory, self Letter, offer func(memory)) { offer(memory{first: m.first, last: self}) },
		spoils: func(m memory) bool { return c.pair(m.last, m.first).labels>>c.claim.Atom&1 == 0 },
	}, "process 0 is not a holder throughout the last set")
}

// checkWithin confirms that every word of a set satisfies a formula.
func (c *sweepChecker) checkWithin(set *Automaton, f Formula) error {
	var labelSets []uint32
	for i := range c.pairs {
		if !slices.Contains(labelSets, c.pairs[i].labels) {
			labelSets = append(labelSets, c.pairs[i].labels)
		}
	}
	counter, err := newCounter(f, labelSets, c.budget)
	if err != nil {
		return err
	}
	type memory struct {
		first, last Letter
		counts      int32 // of the counter, after all processes so far but process 0
	}
	count := func(m memory, self Letter) int32 {
		return counter.next[m.counts][slices.Index(labelSets, c.pair(m.last, self).labels)]
	}
	return rejectAny(c, set, reader[memory]{
		begin: func(first Letter, offer func(memory)) { offer(memory{first: first, last: first}) },
		read: func(m memory, self Letter, offer func(memory)) {
			offer(memory{first: m.first, last: self, counts: count(m, self)})
		},
		spoils: func(m memory) bool { return !counter.holds[count(m, m.first)] },
	}, "the last set is not within the target")
}
