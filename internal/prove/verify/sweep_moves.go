package verify

import "slices"

// checkPass confirms that a pass makes only sure moves, and takes every word of a set
// into its own.
func (c *sweepChecker) checkPass(from *Automaton, pass *Pass) error {
	if !pass.Into.isWellFormed(c.cert.Letters) {
		return reject("a pass is malformed")
	}
	moves, err := c.sureMoves(pass)
	if err != nil {
		return err
	}
	move := func(left, self Letter) Letter { return moves[int(left)*c.cert.Letters+int(self)] }
	if pass.First {
		return c.checkFirstMoves(from, &pass.Into, move)
	}
	return c.checkOthersMove(from, &pass.Into, move)
}

// sureMoves returns a pass's move for every pair of letters, if all are sure.
func (c *sweepChecker) sureMoves(pass *Pass) (moves []Letter, _ error) {
	for left, normal := range c.normal {
		row := pass.Move[normal[left]]
		if len(row) != c.cert.Letters {
			return nil, reject("a pass is malformed")
		}
		for self := range Letter(c.cert.Letters) {
			next := self
			for _, sure := range c.pair(Letter(left), self).sure {
				if normal[sure] == row[normal[self]] {
					next = sure
				}
			}
			if normal[next] != row[normal[self]] {
				return nil, reject("a move is not sure")
			}
			moves = append(moves, next)
		}
	}
	return moves, c.budget.Spend(len(moves))
}

const leavesTheSet = "a word is not taken into the next set"

// checkOthersMove follows processes 1 to N-1, each reading its left neighbour's new letter.
func (c *sweepChecker) checkOthersMove(from, into *Automaton, move func(left, self Letter) Letter) error {
	type memory struct {
		written Letter // the last new letter
		state   int32  // of into, after the new letters
	}
	return rejectAny(c, from, reader[memory]{
		begin: func(first Letter, offer func(memory)) {
			offer(memory{written: first, state: into.step(0, first)})
		},
		read: func(m memory, self Letter, offer func(memory)) {
			written := move(m.written, self)
			offer(memory{written: written, state: into.step(m.state, written)})
		},
		spoils: func(m memory) bool { return !into.accepts(m.state) },
	}, leavesTheSet)
}

// checkFirstMoves follows process 0. Its left neighbour comes last in the word, so the
// reader guesses its move, and disregards the guess unless the last letter bears it out.
func (c *sweepChecker) checkFirstMoves(from, into *Automaton, move func(left, self Letter) Letter) error {
	type memory struct {
		first, guess Letter
		state        int32 // of into, after the new letters in normal form
		borneOut     bool
	}
	return rejectAny(c, from, reader[memory]{
		begin: func(first Letter, offer func(memory)) {
			for last := range Letter(c.cert.Letters) {
				guess := move(last, first)
				offer(memory{first: first, guess: guess, state: into.step(0, c.normal[guess][guess])})
			}
		},
		read: func(m memory, self Letter, offer func(memory)) {
			m.state = into.step(m.state, c.normal[m.guess][self])
			m.borneOut = move(self, m.first) == m.guess
			offer(m)
		},
		spoils: func(m memory) bool { return m.borneOut && !into.accepts(m.state) },
	}, leavesTheSet)
}

// checkClosed confirms that no step leaves a set, or changes a kept label at any process.
// Any processes may move at once, which covers every daemon.
func (c *sweepChecker) checkClosed(set *Automaton, kept uint32) error {
	// change is one process's letter before and after the step.
	type change struct{ before, after Letter }
	type memory struct {
		first, last change
		state       int32  // of set, after the new letters in normal form
		relabelled  uint32 // the kept labels that have changed
	}
	relabels := func(left, self change) uint32 {
		return (c.pair(left.before, self.before).labels ^ c.pair(left.after, self.after).labels) & kept
	}
	return rejectAny(c, set, reader[memory]{
		begin: func(before Letter, offer func(memory)) {
			for last := range Letter(c.cert.Letters) {
				for _, after := range c.pair(last, before).possible {
					first := change{before: before, after: after}
					offer(memory{first: first, last: first, state: set.step(0, c.normal[after][after])})
				}
			}
		},
		read: func(m memory, before Letter, offer func(memory)) {
			for _, after := range c.pair(m.last.before, before).possible {
				self := change{before: before, after: after}
				offer(memory{
					first:      m.first,
					last:       self,
					state:      set.step(m.state, c.normal[m.first.after][after]),
					relabelled: m.relabelled | relabels(m.last, self),
				})
			}
		},
		spoils: func(m memory) bool {
			borneOut := slices.Contains(c.pair(m.last.before, m.first.before).possible, m.first.after)
			return borneOut && (!set.accepts(m.state) || m.relabelled|relabels(m.last, m.first) != 0)
		},
	}, "a step leaves the last set, or changes who leads")
}
