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
)

// checkRules evaluates some views several times, back to back and against the
// table, since a counter can fool either alone. Without a table it is also the
// one place where every coin outcome of a statement is sure to be tried.
func (c *typedCaller[S]) checkRules() {
	m := c.model
	var first, second Rule
	dice := NewDice(uint64(m.N))
	for i, calls := 0, 0; i < purityViews && calls < purityCalls && c.err == nil; i++ {
		v := m.RandomView(&dice)
		action := c.action(v)
		same := func(other int) bool {
			if other != action {
				c.impure(fmt.Sprintf("the guard of action %q", m.Actions[c.flakyGuard(v, max(action, other))]), c.view(v))
			}
			return other == action
		}
		var known *Rule
		if m.table != nil {
			known = &m.rules[uint32(m.table.at(v))]
		}
		if !same(c.action(v)) || known != nil && !same(known.Action) || action < 0 {
			continue
		}
		c.rule(v, action, &first)
		c.rule(v, action, &second)
		if !first.equal(&second) || known != nil && !first.equal(known) {
			c.impure(fmt.Sprintf("the statement of action %q", m.Actions[action]), c.view(v))
		}
		calls += len(first.paths)
	}
}

// flakyGuard returns a guard seen to change its answer, or else the suspect.
func (c *typedCaller[S]) flakyGuard(v View, suspect int) (flaky int) {
	defer func() { _ = recover() }() // a guard that now panics is the flaky one
	for flaky = range c.protocol.Actions {
		guard := c.protocol.Actions[flaky].Guard
		for first, i := guard(c.view(v)), 0; i < 64; i++ {
			if guard(c.view(v)) != first {
				return flaky
			}
		}
	}
	return suspect
}

func (r *Rule) equal(other *Rule) bool {
	return slices.Equal(r.Branches, other.Branches) && slices.Equal(r.paths, other.paths)
}

// checkAtoms is checkRules for predicates on views. t may be nil.
func (c *typedCaller[S]) checkAtoms(t *table) {
	dice := NewDice(uint64(c.model.N))
	for i := 0; i < purityViews && len(c.atoms) > 0 && c.err == nil; i++ {
		v := c.model.RandomView(&dice)
		labels := c.labels(v)
		differs := labels ^ c.labels(v)
		if t != nil {
			differs |= labels ^ t.at(v).Labels()
		}
		if differs != 0 {
			c.impure(fmt.Sprintf("predicate %q", c.atoms[bits.TrailingZeros32(differs)].Name), c.view(v))
		}
	}
}
