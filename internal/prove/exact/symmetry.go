package exact

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// turnable reports whether turning the ring is a symmetry. Like a shift, it is used
// only with tables, so that a problem without them is the plain twin.
func turnable(p *engine.Problem) bool {
	return p.Tabled() && p.Anonymous() && !p.Goals[0].Positional() && !p.Assume.IsPositional()
}

// shiftable lists the variables to which one can be added, modulo the domain and
// at every process, without changing any label or rule. The problem is tabled.
func shiftable(e *engine.Evaluator) (variables []core.Variable) {
	shifted := make([]engine.State, e.States)
	for _, v := range e.Variables {
		for s := range e.States {
			shifted[s] = v.Set(s, (v.Get(s)+1)%v.Values)
		}
		if v.Values > 1 && commutes(e, shifted) {
			variables = append(variables, v)
		}
	}
	return variables
}

// commutes reports whether a permutation of the local states is a symmetry.
func commutes(e *engine.Evaluator, image []engine.State) bool {
	withRight := e.ReadsRight()
	matched := map[[2]*engine.Rule]bool{}
	for i := range uint64(e.Views(withRight)) {
		view := e.NthView(i, withRight)
		twin := engine.View{Class: view.Class, Left: image[view.Left], Self: image[view.Self], Right: image[view.Right]}
		cell, twinCell := e.Cell(view), e.Cell(twin)
		rules, twinRules := e.Rules(view, cell), e.Rules(twin, twinCell)
		if cell.Labels() != twinCell.Labels() || len(rules) != len(twinRules) {
			return false
		}
		for at := range rules {
			rule, twinRule := &rules[at], &twinRules[at]
			if matched[[2]*engine.Rule{rule, twinRule}] {
				continue
			}
			if rule.Action != twinRule.Action || !mapsOnto(rule.Branches, twinRule.Branches, image) {
				return false
			}
			matched[[2]*engine.Rule{rule, twinRule}] = true
		}
	}
	return true
}

func mapsOnto(from, to []engine.Branch, image []engine.State) bool {
	for _, b := range from {
		at, found := slices.BinarySearchFunc(to, image[b.Next], func(b engine.Branch, next engine.State) int {
			return int(b.Next) - int(next)
		})
		if !found || to[at].Probability != b.Probability {
			return false
		}
	}
	return len(from) == len(to)
}
