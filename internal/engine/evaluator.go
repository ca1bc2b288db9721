package engine

import (
	"context"
	"math/bits"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// memoPaths bounds the coin outcomes that an evaluator without tables keeps.
const memoPaths = 1 << 18

// Evaluator answers questions about views and configurations, for the one
// goroutine that made it.
type Evaluator struct {
	*Problem
	user       caller
	recall     recall
	memo       map[View]*Rule
	memoWeight int
}

// NewEvaluator returns an evaluator for the goroutine that was given ctx.
func (p *Problem) NewEvaluator(ctx context.Context) *Evaluator {
	return &Evaluator{Problem: p, user: p.newCaller(watch.ProbeOf(ctx))}
}

// Err returns the first fault in user code. If there is one, every answer since
// the last check is meaningless.
func (e *Evaluator) Err() error { return e.user.failure() }

// Cell evaluates the guards and the atoms.
func (e *Evaluator) Cell(v View) Cell {
	if e.views != nil {
		return e.views.at(v)
	}
	return e.recalled(v).cell
}

// Action returns the action enabled in a cell, or -1.
func (e *Evaluator) Action(c Cell) int {
	if e.views != nil {
		return e.rules[uint32(c)].Action
	}
	return int(uint32(c)) - 1
}

// Rule returns what a process does in v, whose cell c must be enabled. The rule
// stays valid, and must not be changed.
func (e *Evaluator) Rule(v View, c Cell) *Rule {
	if e.views != nil {
		return &e.rules[uint32(c)]
	}
	return e.directRule(v, c)
}

func (e *Evaluator) directRule(v View, c Cell) *Rule {
	if rule, ok := e.memo[v]; ok {
		return rule
	}
	if e.memo == nil || e.memoWeight > memoPaths {
		e.memo, e.memoWeight = map[View]*Rule{}, 0
	}
	rule := new(Rule)
	e.user.rule(v, e.Action(c), rule)
	e.memo[v], e.memoWeight = rule, e.memoWeight+len(rule.paths)+4
	return rule
}

// Tally counts, for each label bit, the processes that have it.
type Tally [maxAtoms]int32

// Add counts one more process, or with by = -1 one fewer.
func (t *Tally) Add(labels uint32, by int32) {
	for ; labels != 0; labels &= labels - 1 {
		t[bits.TrailingZeros32(labels)%maxAtoms] += by
	}
}

// Scan fills in the cell of every process, and their tally.
func (e *Evaluator) Scan(states []State, cells []Cell, tally *Tally) {
	clear(tally[:e.Atoms])
	for p := range states {
		cells[p] = e.Cell(e.ViewOf(states, p))
		tally.Add(cells[p].Labels(), 1)
	}
}

// Satisfies evaluates a formula on a configuration and its tally.
func (e *Evaluator) Satisfies(f *Formula, states []State, tally *Tally) bool {
	switch f.Op {
	case core.OpExactly, core.OpAll:
		return int(tally[f.Atom]) == f.Count
	case core.OpWhere:
		return e.user.where(f.where, states)
	case core.OpNot:
		return !e.Satisfies(f.Parts[0], states, tally)
	}
	decisive := f.Op == core.OpOr
	for _, part := range f.Parts {
		if e.Satisfies(part, states, tally) == decisive {
			return decisive
		}
	}
	return !decisive
}

// Allows evaluates the condition of a Preserves goal on a step.
func (e *Evaluator) Allows(g *Goal, before, after []State) bool {
	return e.user.allows(g.Index, before, after)
}
