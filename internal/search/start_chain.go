package search

import "github.com/ringcheck/ringcheck/internal/model/engine"

// link is what a process in a chain must be, given the neighbour that was set before it.
type link uint8

// "After" is once that neighbour has moved.
const (
	enabledNow link = iota
	enabledAfter
	enabledOnlyAfter
	disabledNow
)

// linkMixes lists the kinds of link that one chain may mix.
var linkMixes = [][]link{{enabledNow}, {enabledNow}, {enabledAfter}, {enabledOnlyAfter}, {enabledNow, enabledAfter}, {enabledNow, enabledOnlyAfter, enabledOnlyAfter}, {disabledNow}}

// wholeChain fills the whole ring with one chain.
func (b *startBuilder) wholeChain(states []engine.State, anchor int, dice *engine.Dice) {
	first := b.eval.RandomState(dice)
	for p := range states {
		states[p] = first
	}
	b.enabledChain(states, anchor, len(states), dice)
}

// enabledChain sets a row of states from some process on, each chosen so that it is
// enabled, or its neighbour's move enables it. Where none is found, a state stays.
func (b *startBuilder) enabledChain(states []engine.State, from, length int, dice *engine.Dice) {
	const mostGuesses = 48
	guesses := int(2 * min(b.eval.States, mostGuesses/2))
	rightward := b.downstream(dice)
	kinds := anyOf(dice, linkMixes)
	behind := neighbour(b.eval.Model, from, !rightward)
	moved := b.nextState(b.eval.ViewOf(states, behind), dice)
	for p := from; length > 0; length-- {
		kind := anyOf(dice, kinds)
		now := b.eval.ViewOf(states, p)
		later := now
		if rightward || b.eval.N == 2 {
			later.Left = moved
		}
		if !rightward || b.eval.N == 2 {
			later.Right = moved
		}
		for range guesses {
			now.Self = b.guess(states[p], states[behind], dice)
			later.Self = now.Self
			if b.fits(kind, now, later) {
				states[p] = now.Self
				break
			}
		}
		if kind == enabledNow {
			later = now
		}
		later.Self = states[p]
		moved = b.nextState(later, dice)
		behind = p
		p = neighbour(b.eval.Model, p, rightward)
	}
}

func (b *startBuilder) fits(kind link, now, later engine.View) bool {
	switch kind {
	case enabledNow:
		return b.enabled(now)
	case enabledAfter:
		return b.enabled(later)
	case enabledOnlyAfter:
		return b.enabled(later) && !b.enabled(now)
	case disabledNow:
	}
	return !b.enabled(now)
}

// cell evaluates a view, and counts the work.
func (b *startBuilder) cell(v engine.View) engine.Cell {
	b.lookups++
	return b.eval.Cell(v)
}

func (b *startBuilder) enabled(v engine.View) bool { return b.cell(v).Enabled() }

// nextState returns a state that a process may move to, or its own if it is disabled.
func (b *startBuilder) nextState(v engine.View, dice *engine.Dice) engine.State {
	rules := b.eval.RulesOnce(v, b.cell(v))
	if len(rules) == 0 {
		return v.Self
	}
	rule := &rules[dice.IntN(len(rules))]
	b.lookups += int64(rule.Outcomes() - 1)
	branch, _ := changingBranch(rule, v.Self)
	return rule.Branches[branch].Next
}

// guess draws a state to replace one. Among many states, guards hold mostly for those
// that are much like a neighbour's.
func (b *startBuilder) guess(own, beside engine.State, dice *engine.Dice) engine.State {
	const fewStates = 24
	if b.eval.States <= fewStates || oneIn(dice, 3) {
		return b.eval.RandomState(dice)
	}
	v := &b.eval.Variables[dice.IntN(len(b.eval.Variables))]
	base := own
	if oneIn(dice, 2) {
		base = beside
	}
	if oneIn(dice, 2) {
		return v.Set(base, dice.Offset(v))
	}
	return v.Set(base, v.Add(v.Get(beside), anyOf(dice, []uint64{0, 0, 1, v.Last})))
}
