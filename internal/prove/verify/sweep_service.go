package verify

import "math/big"

// actions returns the actions that are enabled in a view.
func (c *sweepChecker) actions(left, self int) []Action {
	return c.table.Rules[c.table.Rule[left*c.table.States+self]]
}

// checkService confirms that a process which could change its letter is picked.
func (c *sweepChecker) checkService() error {
	switch c.cert.Service {
	case ByDaemon:
		if !c.claim.Prompt {
			return reject("the daemon is neither bounded nor synchronous")
		}
		return nil
	case ByRule:
		if err := c.checkNobodyActsAlone(); err != nil {
			return err
		}
		return c.checkNoDeadlock()
	}
	return reject("the service is of an unknown kind")
}

// checkFair confirms fairness. If an action disables its process until the left
// neighbour acts, the process d places to the right of p acts at most d times between
// two actions of p.
func (c *sweepChecker) checkFair() error {
	if c.cert.Service != ByRule {
		return reject("nothing shows that everybody acts")
	}
	if c.claim.Bound < c.claim.N-1 {
		return reject("the bound is less than N-1")
	}
	for left := range c.table.States {
		for self := range c.table.States {
			if c.leadsTo(left, self, func(next State) bool { return len(c.actions(left, int(next))) > 0 }) {
				return reject("an action leaves its process enabled")
			}
		}
		if err := c.budget.Spend(c.table.States); err != nil {
			return err
		}
	}
	return nil
}

// leadsTo reports whether some outcome of some action in a view passes a test.
func (c *sweepChecker) leadsTo(left, self int, test func(next State) bool) bool {
	for _, action := range c.actions(left, self) {
		for _, next := range action.Next {
			if test(next) {
				return true
			}
		}
	}
	return false
}

// checkNobodyActsAlone confirms that, beside any one left state, a process runs out of
// actions. It strikes out the states whose outcomes are all struck out, until none is left.
func (c *sweepChecker) checkNobodyActsAlone() error {
	states := c.table.States
	struck := make([]bool, states)
	standing := func(s State) bool { return !struck[s] }
	for left := range states {
		clear(struck)
		for remaining := states; remaining > 0; {
			before := remaining
			for self := range states {
				if !struck[self] && !c.leadsTo(left, self, standing) {
					struck[self] = true
					remaining--
				}
			}
			if remaining == before {
				return reject("a process can act for ever while its left neighbour is still")
			}
			if err := c.budget.Spend(states); err != nil {
				return err
			}
		}
	}
	return nil
}

// relation gives, for each state, a bit set of states.
type relation []big.Int

// checkNoDeadlock confirms that no N states, each disabled beside the one before, close
// a ring. It raises that relation to the Nth power, by squaring.
func (c *sweepChecker) checkNoDeadlock() error {
	states := c.table.States
	square := make(relation, states)
	power := make(relation, states)
	for left := range states {
		power[left].SetBit(&power[left], left, 1)
		for self := range states {
			if len(c.actions(left, self)) == 0 {
				square[left].SetBit(&square[left], self, 1)
			}
		}
	}
	for n := c.claim.N; n > 0; n /= 2 {
		var err error
		if n%2 == 1 {
			if power, err = c.compose(power, square); err != nil {
				return err
			}
		}
		if square, err = c.compose(square, square); err != nil {
			return err
		}
	}
	for s := range states {
		if power[s].Bit(s) == 1 {
			return reject("a configuration is terminal")
		}
	}
	return nil
}

func (c *sweepChecker) compose(first, second relation) (relation, error) {
	const testsPerUnit, unionWork = 8, 2
	both := make(relation, len(first))
	for from := range first {
		work := 1 + len(first)/testsPerUnit
		for via := range second {
			if first[from].Bit(via) == 1 {
				both[from].Or(&both[from], &second[via])
				work += unionWork
			}
		}
		if err := c.budget.Spend(work); err != nil {
			return nil, err
		}
	}
	return both, nil
}
