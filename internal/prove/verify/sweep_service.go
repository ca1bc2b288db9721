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

// relation gives, for each state, a bit set of states.
type relation []big.Int

// checkNoDeadlock confirms that no N states, each disabled beside the one before, close
// a ring. It takes the powers of that relation, until one comes again.
func (c *checker) checkNoDeadlock() error {
	states := c.table.States
	disabled := make(relation, states)
	power := make(relation, states)
	for left := range states {
		power[left].SetBit(&power[left], left, 1)
		for self := range states {
			if len(c.actions(left, self)) == 0 {
				disabled[left].SetBit(&disabled[left], self, 1)
			}
		}
	}
	var terminal Lengths
	for seenAt := map[string]int{}; ; {
		key, closes := power.describe()
		if loop, seen := seenAt[key]; seen {
			terminal.Loop = loop
			break
		}
		seenAt[key] = len(terminal.Listed)
		terminal.Listed = append(terminal.Listed, closes)
		var err error
		power, err = c.compose(disabled, power)
		if err := cmp.Or(err, c.budget.Fit(int64(len(seenAt))*int64(len(key)))); err != nil {
			return err
		}
	}
	if c.sizes.Meets(terminal) {
		return reject("a configuration is terminal")
	}
	return nil
}

// describe returns a key that only equal relations share, and whether any state is related
// to itself.
func (r relation) describe() (key string, closes bool) {
	width := len(r)/8 + 1
	bytes := make([]byte, len(r)*width)
	for s := range r {
		r[s].FillBytes(bytes[s*width:][:width])
		closes = closes || r[s].Bit(s) == 1
	}
	return string(bytes), closes
}

func (c *checker) compose(first, second relation) (relation, error) {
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
