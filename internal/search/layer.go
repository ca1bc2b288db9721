package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// layer lays states along the ring, by asking the rule what would follow from them.
type layer struct {
	eval *engine.Evaluator
	// members lists the processes of each role.
	members [][]int
	// wide lists the variables with too many values for luck to find a special one.
	wide []core.Variable
	// flow and weaver are found on first use.
	flow    flow
	weaver  *weaver
	history history
	// rota is the order of moves for the last start that was woven, if its ends met.
	rota []scheduled
	// sprouts are all from smaller rings.
	sprouts []sprout
	// lookups counts the views evaluated, as a measure of work.
	lookups int64
}

func newLayer(e *engine.Evaluator) layer {
	l := layer{eval: e, members: make([][]int, len(e.Roles))}
	for p, class := range e.Class {
		l.members[class] = append(l.members[class], p)
	}
	for _, v := range e.Variables {
		if v.Values > narrowValues {
			l.wide = append(l.wide, v)
		}
	}
	return l
}

// anchor draws a process, and favours rare roles: a root is where a wave has its seam,
// wherever it stands.
func (l *layer) anchor(dice *engine.Dice) int {
	one, other := anyOf(dice, l.members), anyOf(dice, l.members)
	if len(other) < len(one) {
		one = other
	}
	return anyOf(dice, one)
}

// flow is the way that one move leads to the next.
type flow uint8

const (
	unknownFlow flow = iota
	flowsRight
	flowsLeft
	flowsBothWays
)

// downstream draws a direction in which moves spread, true for rightward.
func (l *layer) downstream(dice *engine.Dice) bool {
	if l.flow == unknownFlow {
		l.flow = flowOf(l.eval)
	}
	// Sampling can miss a rare view that looks the other way.
	if l.flow == flowsBothWays || l.eval.ReadsRight() && oneIn(dice, 16) {
		return oneIn(dice, 2)
	}
	return l.flow == flowsRight
}

// flowOf tries on some views which neighbours the guards depend on.
func flowOf(e *engine.Evaluator) flow {
	const views = 128
	if !e.ReadsRight() {
		return flowsRight
	}
	dice := engine.NewDice()
	var left, right bool
	for i := 0; i < views && (!left || !right); i++ {
		v := e.RandomView(&dice)
		action := e.Action(e.Cell(v))
		otherLeft, otherRight := v, v
		otherLeft.Left = dice.Below(e.States)
		otherRight.Right = dice.Below(e.States)
		left = left || e.Action(e.Cell(otherLeft)) != action
		right = right || e.Action(e.Cell(otherRight)) != action
	}
	switch {
	case left == right:
		return flowsBothWays
	case left:
		return flowsRight
	}
	return flowsLeft
}

// domino says what a process is to be, given the one laid before it.
type domino uint8

const (
	// standing is enabled now, and struck once that neighbour has moved.
	standing domino = iota
	struck
	// woken is disabled until then, and asleep is disabled now.
	woken
	asleep
)

// dominoKinds lists the kinds that a row may mix.
var dominoKinds = [][]domino{{standing}, {standing}, {struck}, {woken}, {standing, struck}, {standing, woken, woken}, {asleep}}

// allDominoes lays a whole ring of dominoes.
func (l *layer) allDominoes(states []engine.State, anchor int, dice *engine.Dice) {
	first := dice.Below(l.eval.States)
	for p := range states {
		states[p] = first
	}
	l.dominoes(states, anchor, len(states), dice)
}

// dominoes lays a row of states from some process on, each chosen so that it is
// enabled, or its neighbour's move enables it. Where none is found, a state stays.
func (l *layer) dominoes(states []engine.State, from, length int, dice *engine.Dice) {
	const mostGuesses = 48
	guesses := int(2 * min(l.eval.States, mostGuesses/2))
	rightward := l.downstream(dice)
	kinds := anyOf(dice, dominoKinds)
	behind := neighbour(l.eval.Model, from, !rightward)
	moved := l.fall(l.eval.ViewOf(states, behind), dice)
	for p := from; length > 0; length-- {
		kind := anyOf(dice, kinds)
		now := l.eval.ViewOf(states, p)
		later := now
		if rightward || l.eval.N == 2 {
			later.Left = moved
		}
		if !rightward || l.eval.N == 2 {
			later.Right = moved
		}
		for range guesses {
			now.Self = l.guess(states[p], states[behind], dice)
			later.Self = now.Self
			if l.fits(kind, now, later) {
				states[p] = now.Self
				break
			}
		}
		if kind == standing {
			later = now
		}
		later.Self = states[p]
		moved = l.fall(later, dice)
		behind = p
		p = neighbour(l.eval.Model, p, rightward)
	}
}

func (l *layer) fits(kind domino, now, later engine.View) bool {
	switch kind {
	case standing:
		return l.enabled(now)
	case struck:
		return l.enabled(later)
	case woken:
		return l.enabled(later) && !l.enabled(now)
	case asleep:
	}
	return !l.enabled(now)
}

func (l *layer) enabled(v engine.View) bool {
	l.lookups++
	return l.eval.Cell(v).Enabled()
}

// fall returns a state that a process may move to, or its own if it is disabled.
func (l *layer) fall(v engine.View, dice *engine.Dice) engine.State {
	l.lookups++
	rules := l.eval.Rules(v, l.eval.Cell(v))
	if len(rules) == 0 {
		return v.Self
	}
	rule := &rules[dice.IntN(len(rules))]
	branch, _ := changingBranch(rule, v.Self)
	return rule.Branches[branch].Next
}

// guess draws a state to replace one. Among many states, guards hold mostly for those
// that are much like a neighbour's.
func (l *layer) guess(own, beside engine.State, dice *engine.Dice) engine.State {
	const fewStates = 24
	if l.eval.States <= fewStates || oneIn(dice, 3) {
		return dice.Below(l.eval.States)
	}
	v := &l.eval.Variables[dice.IntN(len(l.eval.Variables))]
	base := own
	if oneIn(dice, 2) {
		base = beside
	}
	if oneIn(dice, 2) {
		return v.Set(base, dice.Below(v.Values))
	}
	near := v.Get(beside) + anyOf(dice, []uint64{0, 0, 1, v.Values - 1})
	return v.Set(base, near%v.Values)
}

// tile fills the ring with a few copies of one stretch of it. From a legitimate
// configuration that makes faults at even distances, which are the slowest to meet.
func (l *layer) tile(states []engine.State, anchor int, dice *engine.Dice) {
	n := len(states)
	copies := min(n, anyOf(dice, []int{2, 3, 3, 3, 4, 5}))
	source := slices.Clone(states)
	from := dice.IntN(n)
	slips := oneIn(dice, 2) // whether a seam is a fault can depend on where a copy begins
	for i := range copies {
		first, end := i*n/copies, (i+1)*n/copies
		for at := first; at < end; at++ {
			states[(anchor+at)%n] = source[(from+at-first)%n]
		}
		if slips {
			from += dice.IntN(2)
		}
	}
}

// repeat continues the pattern of a short block over the processes after it.
func (l *layer) repeat(states []engine.State, dice *engine.Dice) {
	n := len(states)
	rightward := oneIn(dice, 2)
	source := dice.IntN(n)
	target := source
	for range 1 + dice.IntN(1+dice.IntN(n-1)) {
		target = neighbour(l.eval.Model, target, rightward)
	}
	for range 1 + dice.IntN(n-1) {
		states[target] = states[source]
		source = neighbour(l.eval.Model, source, rightward)
		target = neighbour(l.eval.Model, target, rightward)
	}
}
