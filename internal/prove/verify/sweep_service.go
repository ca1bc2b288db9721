package verify

import (
	"cmp"
	"math/big"
)

// actions returns the actions that are enabled in a view.
func (c *checker) actions(left, self int) []Action {
	return c.table.Rules[c.table.Rule[left*c.table.States+self]]
}

// checkService confirms that a process which could change its letter is picked.
func (c *checker) checkService(service Service) error {
	if c.table.Roles || c.table.TwoWay {
		return reject("the ring has roles, or reads the right neighbour")
	}
	switch service {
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

// checkFair confirms fairness, with the bound N-1. If an action disables its process until the left
// neighbour acts, the process d places to the right of p acts at most d times between
// two actions of p.
func (c *checker) checkFair(service Service) (Bound, error) {
	if service != ByRule {
		return Bound{}, reject("nothing shows that everybody acts")
	}
	for left := range c.table.States {
		for self := range c.table.States {
			if c.leadsTo(left, self, func(next State) bool { return len(c.actions(left, int(next))) > 0 }) {
				return Bound{}, reject("an action leaves its process enabled")
			}
		}
		if err := c.budget.Spend(c.table.States); err != nil {
			return Bound{}, err
		}
	}
	return Bound{PerProcess: 1, Offset: -1, Divisor: 1}, nil
}

// leadsTo reports whether some outcome of some action in a view passes a test.
func (c *checker) leadsTo(left, self int, test func(next State) bool) bool {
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
func (c *checker) checkNobodyActsAlone() error {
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

// checkNoDeadlock confirms that no N states, each disabled beside the one before, close
// a ring. It takes the powers of that relation, each as a row of bits for every state.
func (c *checker) checkNoDeadlock() error {
	const testsPerUnit, unionWork = 8, 2
	states := c.table.States
	width := states/8 + 1
	row := func(relation []byte, state int) []byte { return relation[state*width:][:width] }
	identity := make([]byte, states*width)
	for state := range states {
		new(big.Int).Lsh(big.NewInt(1), uint(state)).FillBytes(row(identity, state))
	}
	terminal, err := untilRepeat(c.budget, identity, func(power, next []byte) (closes bool, _ error) {
		related := make([]big.Int, states)
		for state := range states {
			related[state].SetBytes(row(power, state))
			closes = closes || related[state].Bit(state) == 1
		}
		for left := range states {
			var union big.Int
			work := 1 + states/testsPerUnit
			for self := range states {
				if len(c.actions(left, self)) == 0 {
					union.Or(&union, &related[self])
					work += unionWork
				}
			}
			union.FillBytes(row(next, left))
			if err := c.budget.Spend(work); err != nil {
				return false, err
			}
		}
		return closes, nil
	})
	return cmp.Or(err, c.rejectAt(terminal, "a configuration is terminal"))
}
