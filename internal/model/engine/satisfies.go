package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// Satisfies evaluates a predicate on a configuration by its definition, with no table.
func (c *Caller) Satisfies(p *Predicate, states []State) bool {
	switch p.Op {
	case core.OpCount, core.OpAll:
		holders := 0
		for process := range states {
			if c.Holds(p.Atom, c.model.ViewOf(states, process)) {
				holders++
			}
		}
		if p.Op == core.OpAll {
			return holders == len(states)
		}
		return p.Least <= holders && holders <= p.Most
	case core.OpDistinct:
		keys := map[int]bool{}
		for _, s := range states {
			keys[c.key(p, s)] = true
		}
		return len(keys) == len(states)
	case core.OpWhere:
		return c.where(p, states)
	case core.OpNot:
		return !c.Satisfies(p.Parts[0], states)
	case core.OpAnd:
		return !slices.ContainsFunc(p.Parts, func(part *Predicate) bool { return !c.Satisfies(part, states) })
	case core.OpOr:
		return slices.ContainsFunc(p.Parts, func(part *Predicate) bool { return c.Satisfies(part, states) })
	}
	return false
}
