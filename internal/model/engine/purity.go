package engine

import (
	"fmt"
	"math/bits"
	"slices"
)

const (
	// purityViews is how many views are evaluated again to expose impure code.
	purityViews = 512
	// purityCalls ends that early for statements with very many coin outcomes.
	purityCalls = 1 << 18
	// guardRetries is how often a guard is asked again, to find which one is impure.
	guardRetries = 64
)

// CheckPurity evaluates some views several times, back to back and against the
// table, since a counter can fool either alone. Without a table it is also the
// one place where every coin outcome of a statement is sure to be tried.
func (c *Caller) CheckPurity() {
	m := c.model
	var first, second Rule
	dice := NewDice(uint64(m.N))
	for i, calls := 0, 0; i < purityViews && calls < purityCalls && c.err == nil; i++ {
		v := m.RandomView(&dice)
		actions := slices.Clone(c.Actions(v))
		c.expectActions(v, actions, c.Actions(v))
		var known []Rule
		if m.table != nil {
			known = m.rulesOf(m.table.at(v))
			c.expectActions(v, actions, actionsOf(known))
		}
		for at := 0; at < len(actions) && c.err == nil; at++ {
			c.rule(v, actions[at], &first)
			c.rule(v, actions[at], &second)
			if !first.equal(&second) || m.table != nil && !first.equal(&known[at]) {
				c.impure(fmt.Sprintf("the statement of action %q", m.Actions[actions[at]]), c.code.ViewText(v))
			}
			calls += len(first.paths)
		}
	}
}

func actionsOf(rules []Rule) (actions []int) {
	for i := range rules {
		actions = append(actions, rules[i].Action)
	}
	return actions
}

// expectActions blames a guard if two answers for one view differ.
func (c *Caller) expectActions(v View, first, second []int) {
	for _, action := range slices.Concat(first, second) {
		if slices.Contains(first, action) != slices.Contains(second, action) {
			c.impure(fmt.Sprintf("the guard of action %q", c.model.Actions[c.flakyGuard(v, action)]), c.code.ViewText(v))
			return
		}
	}
}

// flakyGuard returns a guard seen to change its answer, or else the suspect.
func (c *Caller) flakyGuard(v View, suspect int) (flaky int) {
	defer func() {
		c.probe.Leave()
		_ = recover() // a guard that now panics is the flaky one
	}()
	c.code.Look(v)
	for flaky = range c.model.Actions {
		ask := func() bool {
			c.probe.Enter(&c.model.guardNames[flaky])
			return c.code.Guard(flaky)
		}
		first := ask()
		for range guardRetries {
			if ask() != first {
				return flaky
			}
		}
	}
	return suspect
}

// checkAtoms is CheckPurity for predicates on views. t may be nil.
func (c *Caller) checkAtoms(atoms []watchedAtom, t *table) {
	dice := NewDice(uint64(c.model.N))
	for i := 0; i < purityViews && c.err == nil; i++ {
		v := c.model.RandomView(&dice)
		labels := c.labels(atoms, v)
		differs := labels ^ c.labels(atoms, v)
		if t != nil {
			differs |= labels ^ t.at(v).Labels()
		}
		if differs != 0 {
			c.impure(fmt.Sprintf("predicate %q", atoms[bits.TrailingZeros32(differs)].Name), c.code.ViewText(v))
		}
	}
}
