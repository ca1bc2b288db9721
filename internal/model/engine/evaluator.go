package engine

import (
	"context"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// Evaluator answers questions about views and configurations, for the one
// goroutine that made it.
type Evaluator struct {
	*Problem
	user      *Caller
	viewCache viewCache
	ruleCache ruleCache
	keyCache  keyCache
	keys      []int   // scratch
	once      [1]Rule // scratch
}

// NewEvaluator returns an evaluator for the goroutine that was given ctx.
func (p *Problem) NewEvaluator(ctx context.Context) *Evaluator {
	user := p.newCaller(watch.ProbeOf(ctx))
	user.twice = p.twice
	return &Evaluator{Problem: p, user: user}
}

// Err returns the first fault in user code. If there is one, every answer since
// the last check is meaningless.
func (e *Evaluator) Err() error { return e.user.err }

// Cell evaluates the guards and the atoms.
func (e *Evaluator) Cell(v View) Cell {
	if e.views != nil {
		return e.views.at(v)
	}
	return e.cachedView(v).cell
}

// Action returns the first action that is enabled in a cell, or -1.
func (e *Evaluator) Action(c Cell) int {
	if e.views != nil {
		return e.rules[uint32(c)].Action
	}
	return int(uint32(c)) - 1
}

// Rules returns what a process may do in v, whose cell is c: a rule for each
// enabled action, in order. The rules stay valid, and must not be changed.
func (e *Evaluator) Rules(v View, c Cell) []Rule {
	if e.views != nil {
		return e.rulesOf(c)
	}
	return e.cachedRules(v, c)
}

// RulesOnce is Rules for a view that is unlikely to come again, and so is not worth
// keeping. The rules are valid until the next call.
func (e *Evaluator) RulesOnce(v View, c Cell) []Rule {
	if e.views != nil || e.Overlap || !c.Enabled() {
		return e.Rules(v, c)
	}
	e.user.rule(v, e.Action(c), &e.once[0])
	return e.once[:]
}

// Rule is the first of Rules, and the only one without Overlap. c must be enabled.
func (e *Evaluator) Rule(v View, c Cell) *Rule { return &e.Rules(v, c)[0] }

// RuleFor returns the rule of one action, or nil if that is not enabled.
func (e *Evaluator) RuleFor(v View, c Cell, action int) *Rule {
	rules := e.Rules(v, c)
	for i := range rules {
		if rules[i].Action == action {
			return &rules[i]
		}
	}
	return nil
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
	case core.OpCount, core.OpAll:
		count := int(tally[f.Atom])
		return f.Least <= count && count <= f.Most
	case core.OpDistinct:
		return e.Repeats(f, states) == 0
	case core.OpWhere:
		return e.where(f, states)
	case core.OpNot:
		return !e.Satisfies(f.Parts[0], states, tally)
	case core.OpAnd, core.OpOr:
	}
	decisive := f.Op == core.OpOr
	for _, part := range f.Parts {
		if e.Satisfies(part, states, tally) == decisive {
			return decisive
		}
	}
	return !decisive
}

// where evaluates a Where, or a count of an atom that has no label.
func (e *Evaluator) where(f *Formula, states []State) bool {
	if f.source.Atom == nil {
		return e.user.where(f.source, states)
	}
	count := 0
	for p := range states {
		if e.user.Holds(f.source.Atom, e.ViewOf(states, p)) {
			count++
		}
	}
	return f.Least <= count && count <= f.Most
}

// Repeats counts the processes whose key, for an OpDistinct, an earlier one has.
func (e *Evaluator) Repeats(f *Formula, states []State) int {
	e.keys = e.keys[:0]
	for _, s := range states {
		e.keys = append(e.keys, e.Key(f, s))
	}
	slices.Sort(e.keys)
	return len(states) - len(slices.Compact(e.keys))
}

// Assumed reports whether a configuration satisfies the assumption, if any.
func (e *Evaluator) Assumed(states []State, tally *Tally) bool {
	return e.Assume == nil || e.Satisfies(e.Assume, states, tally)
}

// Standing returns what a goal's demands ask about a configuration.
func (e *Evaluator) Standing(g *Goal, states []State, tally *Tally) goal.Standing {
	inTarget := g.To != nil && e.Satisfies(g.To, states, tally)
	return goal.Standing{InTarget: inTarget, Holders: int(tally[g.Atom]), N: e.N}
}

// Allows applies the user's test, for a goal that has one, to a step.
func (e *Evaluator) Allows(g *Goal, before, after []State) bool {
	if g.Step == goal.PassesTest {
		return e.user.step(g.spec, before, after)
	}
	if g.Step == goal.RaisesNoSum {
		return !e.user.raisesSum(g.spec, before, after)
	}
	for p := range before {
		if !e.AllowsEach(g, e.ViewOf(before, p), e.ViewOf(after, p)) {
			return false
		}
	}
	return true
}

// AllowsEach applies the user's test of a PreservesEach to one process. The test
// may read right neighbours even if the tables do not: see ReadRight.
func (e *Evaluator) AllowsEach(g *Goal, before, after View) bool {
	return e.user.AllowsEach(g.spec, before, after)
}

// ReadRight reports whether a direct call of user code has read a right neighbour
// since ReadRight was last called.
func (e *Evaluator) ReadRight() bool { return e.user.ReadRight() }
