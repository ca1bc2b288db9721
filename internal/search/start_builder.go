package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// startBuilder fills in starts by asking the rule what would follow from them.
type startBuilder struct {
	eval *engine.Evaluator
	// members lists the processes of each role.
	members [][]int
	// wide lists the variables with too many values for luck to find a special one.
	wide []core.Variable
	// flow and waveFitter are found on first use.
	flow       flow
	waveFitter *waveFitter
	history    history
	// moveOrder is the schedule that the last fitted wave needs, if its ends met.
	moveOrder []scheduled
	// lookups counts the views evaluated, as a measure of work.
	lookups int64
}

func newStartBuilder(e *engine.Evaluator) startBuilder {
	b := startBuilder{eval: e, members: make([][]int, len(e.Roles))}
	for p, class := range e.Class {
		b.members[class] = append(b.members[class], p)
	}
	for _, v := range e.Variables {
		if v.Values > narrowValues {
			b.wide = append(b.wide, v)
		}
	}
	return b
}

// reference returns the first process of the rarest role.
func (b *startBuilder) reference() int {
	return slices.MinFunc(b.members, func(one, other []int) int { return len(one) - len(other) })[0]
}

// anchor draws the process at which a pattern begins and ends. It favours rare roles,
// since the two ends of a wave usually meet at a root.
func (b *startBuilder) anchor(dice *engine.Dice) int {
	one, other := anyOf(dice, b.members), anyOf(dice, b.members)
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
func (b *startBuilder) downstream(dice *engine.Dice) bool {
	if b.flow == unknownFlow {
		b.flow = flowOf(b.eval)
	}
	// Sampling can miss a rare view that looks the other way.
	if b.flow == flowsBothWays || b.eval.ReadsRight() && oneIn(dice, 16) {
		return oneIn(dice, 2)
	}
	return b.flow == flowsRight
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
		otherLeft.Left = e.RandomState(&dice)
		otherRight.Right = e.RandomState(&dice)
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

// tile fills the ring with a few copies of one stretch of it. From a legitimate
// configuration that makes faults at even distances, which are the slowest to meet.
func (b *startBuilder) tile(states []engine.State, anchor int, dice *engine.Dice) {
	n := len(states)
	copies := min(n, anyOf(dice, []int{2, 3, 3, 3, 4, 5}))
	source := slices.Clone(states)
	from := dice.IntN(n)
	slips := oneIn(dice, 2) // whether the joint of two copies is a fault can depend on where a copy begins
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
func (b *startBuilder) repeat(states []engine.State, dice *engine.Dice) {
	n := len(states)
	rightward := oneIn(dice, 2)
	source := dice.IntN(n)
	target := source
	for range 1 + dice.IntN(1+dice.IntN(n-1)) {
		target = neighbour(b.eval.Model, target, rightward)
	}
	for range 1 + dice.IntN(n-1) {
		states[target] = states[source]
		source = neighbour(b.eval.Model, source, rightward)
		target = neighbour(b.eval.Model, target, rightward)
	}
}
