package verify

import "math"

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
	t := &tallies{n: c.claim.N, combinations: 1}
	satisfied, err := t.compile(f)
	if err != nil {
		return err
	}
	type memory struct {
		first, last Letter
		counts      int64 // over all processes so far but process 0
	}
	return rejectAny(c, set, reader[memory]{
		begin: func(first Letter, offer func(memory)) { offer(memory{first: first, last: first}) },
		read: func(m memory, self Letter, offer func(memory)) {
			offer(memory{first: m.first, last: self, counts: t.add(m.counts, c.pair(m.last, self).labels)})
		},
		spoils: func(m memory) bool { return !satisfied(t.add(m.counts, c.pair(m.last, m.first).labels)) },
	}, "the last set is not within the target")
}

// tallies counts labels round a ring of n. All its counts are digits of one number.
type tallies struct {
	n            int
	list         []tally
	combinations int64
}

// tally counts the processes whose label bit atom equals bit, until there are enough.
type tally struct {
	atom   int
	bit    uint32
	enough int64
	place  int64 // of its digit
}

func (t tally) full(counts int64) bool { return counts/t.place%(t.enough+1) == t.enough }

// add counts one more process.
func (t *tallies) add(counts int64, labels uint32) int64 {
	for _, one := range t.list {
		if labels>>one.atom&1 == one.bit && !one.full(counts) {
			counts += one.place
		}
	}
	return counts
}

// test is a condition on the counts of a whole ring.
type test func(counts int64) bool

// atLeast returns the test that k or more processes have an atom. Where that is
// quicker to see, it asks instead that fewer than n-k+1 lack it.
func (t *tallies) atLeast(k, atom int) (test, error) {
	k = min(max(k, 0), t.n+1)
	one := tally{atom: atom, bit: 1, enough: int64(k), place: t.combinations}
	if lacking := t.n - k + 1; lacking < k {
		one.bit = 0
		one.enough = int64(lacking)
	}
	if t.combinations > math.MaxInt64/(one.enough+1) {
		return nil, reject("the target has too many counts")
	}
	t.combinations *= one.enough + 1
	t.list = append(t.list, one)
	return func(counts int64) bool { return one.full(counts) == (one.bit == 1) }, nil
}

func (t *tallies) between(f Formula) (test, error) {
	enough, err := t.atLeast(f.Least, f.Atom)
	if err != nil {
		return nil, err
	}
	tooMany, err := t.atLeast(min(f.Most, t.n)+1, f.Atom)
	if err != nil {
		return nil, err
	}
	return func(counts int64) bool { return enough(counts) && !tooMany(counts) }, nil
}

func (t *tallies) compile(f Formula) (test, error) {
	parts := make([]test, len(f.Parts))
	for i, part := range f.Parts {
		var err error
		if parts[i], err = t.compile(part); err != nil {
			return nil, err
		}
	}
	some := func(counts int64, is bool) bool {
		for _, part := range parts {
			if part(counts) == is {
				return true
			}
		}
		return false
	}
	switch f.Op {
	case Count:
		return t.between(f)
	case And:
		return func(counts int64) bool { return !some(counts, false) }, nil
	case Or:
		return func(counts int64) bool { return some(counts, true) }, nil
	case Not:
		return func(counts int64) bool { return !some(counts, true) }, nil
	}
	return nil, reject("the target has an unknown operator")
}
