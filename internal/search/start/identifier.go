package start

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Identifiers are the Distinct predicates that must hold for a formula to.
type Identifiers struct {
	eval *engine.Evaluator
	all  []identifier
}

// IdentifiersOf returns those of a formula, which may be nil.
func IdentifiersOf(e *engine.Evaluator, f *engine.Formula) Identifiers {
	ids := Identifiers{eval: e}
	for todo := []*engine.Formula{f}; f != nil && len(todo) > 0; todo = todo[1:] {
		if part := todo[0]; part.Op == core.OpAnd {
			todo = append(todo, part.Parts...)
		} else if part.Op == core.OpDistinct {
			ids.all = append(ids.all, newIdentifier(e, part))
		}
	}
	return ids
}

// None reports whether there are no identifiers.
func (ids Identifiers) None() bool { return len(ids.all) == 0 }

// Has reports whether some key depends on a variable.
func (ids Identifiers) Has(v *core.Variable) bool {
	return slices.ContainsFunc(ids.all, func(id identifier) bool { return slices.Contains(id.variables, v) })
}

// Separate makes the keys of a configuration differ, if there are enough of them.
func (ids Identifiers) Separate(states []engine.State, dice *engine.Dice) {
	for _, id := range ids.all {
		id.separate(ids.eval, states, dice)
	}
}

// identifier is a Distinct predicate, with the variables that its key was seen to
// depend on.
type identifier struct {
	formula   *engine.Formula
	variables []*core.Variable
}

const (
	// keyProbes is how many states are tried to see whether a variable changes a key.
	keyProbes = 32
	// keyDraws is how many states are drawn, for each process of the ring, to find
	// one whose key is free.
	keyDraws = 16
)

func newIdentifier(e *engine.Evaluator, f *engine.Formula) identifier {
	id, dice := identifier{formula: f}, engine.NewDice()
	for i := range e.Variables {
		v := &e.Variables[i]
		for range keyProbes {
			s := e.RandomState(&dice)
			if e.Key(f, s) != e.Key(f, v.Set(s, v.Add(v.Get(s), 1+dice.Below(v.Last)))) {
				id.variables = append(id.variables, v)
				break
			}
		}
	}
	return id
}

// countKeys counts different keys, up to one for each process. It draws states, which
// is quick where keys are plenty, and then lists them, up to a limit.
func (id identifier) countKeys(ctx context.Context, e *engine.Evaluator) int {
	keys, dice := map[int]bool{}, engine.NewDice()
	wanted := func() bool { return len(keys) < e.N && e.Err() == nil && ctx.Err() == nil }
	for draws := listLimit + 2*keyDraws*e.N; draws > 0 && wanted(); draws-- {
		keys[e.Key(id.formula, e.RandomState(&dice))] = true
	}
	for s := engine.State(0); !e.Wide() && s < min(e.States, listLimit) && wanted(); s++ {
		keys[e.Key(id.formula, s)] = true
	}
	return len(keys)
}

// withKeyOf returns a state with the key's variables taken from another.
func (id identifier) withKeyOf(s, other engine.State) engine.State {
	for _, v := range id.variables {
		s = v.Set(s, v.Get(other))
	}
	return s
}

// separate draws a free key for each process whose own is taken. If it had to, it
// then orders the keys in one of the ways that are hard on elections.
func (id identifier) separate(e *engine.Evaluator, states []engine.State, dice *engine.Dice) {
	taken, changed := make(map[int]bool, len(states)), false
	for p := range states {
		for draws := keyDraws * len(states); taken[e.Key(id.formula, states[p])]; draws-- {
			if draws == 0 {
				return // the keys are too few
			}
			states[p] = id.withKeyOf(states[p], e.RandomState(dice))
			changed = true
		}
		taken[e.Key(id.formula, states[p])] = true
	}
	if changed {
		id.order(e, states, dice)
	}
}

// The orders of identifiers round a ring.
const (
	rising = iota
	falling
	mountain
	zigzag
	shuffled   // and, with all the numbers above it, more often than the others
	orderDraws = 2 * shuffled
)

func (id identifier) order(e *engine.Evaluator, states []engine.State, dice *engine.Dice) {
	n := len(states)
	sorted := slices.SortedStableFunc(slices.Values(states), func(a, b engine.State) int {
		return cmp.Compare(e.Key(id.formula, a), e.Key(id.formula, b))
	})
	order, turn := dice.IntN(orderDraws), dice.IntN(n)
	for i := n - 1; i > 0 && order >= shuffled; i-- {
		j := dice.IntN(i + 1)
		sorted[i], sorted[j] = sorted[j], sorted[i]
	}
	for i := range n {
		rank := i
		switch order {
		case falling:
			rank = n - 1 - i
		case mountain:
			rank = min(2*i, 2*(n-i)-1)
		case zigzag:
			rank = [...]int{i / 2, n - 1 - i/2}[i%2]
		}
		p := (i + turn) % n
		states[p] = id.withKeyOf(states[p], sorted[rank])
	}
}
