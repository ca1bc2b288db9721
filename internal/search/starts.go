package search

import (
	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// shape is a family of starts. The numbers are part of the meaning of fuzz inputs.
type shape uint8

const (
	constant  shape = iota // every process alike
	ramp                   // each variable rises or falls steadily
	periodic               // a short pattern, repeated
	random                 // uniform
	blocks                 // a few long runs of equal states
	mixed                  // each variable has one of the shapes above
	inside                 // within the goal's premise, or else legitimate
	corrupted              // that, with a few processes changed
	stuck                  // terminal, and failing the goal if it can
)

// solveBudget is what one batch, or one drawn case, may spend in each sampler.
// Like everything that builds a start, it is part of the meaning of fuzz inputs.
const solveBudget = 1 << 17

// start builds a start of some shape. With seed 0 a constant one is all zeros.
func (r *Runner) start(s shape, seed uint64) []engine.State {
	states, dice := make([]engine.State, r.ring.N), engine.NewDice(uint64(s), seed)
	if s == constant && seed == 0 {
		return states
	}
	if s >= inside && !r.sample(states, s, &dice) {
		s = mixed
	}
	if s == corrupted {
		for range 1 + dice.IntN(3) {
			r.corrupt(states, &dice)
		}
	}
	for i := 0; s <= mixed && i < len(r.ring.Variables); i++ {
		own := s
		if s == mixed {
			own = shape(dice.IntN(int(mixed)))
		}
		fill(states, &r.ring.Variables[i], own, &dice)
	}
	return states
}

// fill gives one variable, so far 0 everywhere, a shape.
func fill(states []engine.State, v *core.Variable, s shape, dice *engine.Dice) {
	value := dice.Below(v.Values)
	slope := [...]uint64{1, v.Values - 1, 1, dice.Below(v.Values)}[dice.IntN(4)]
	pattern := make([]uint64, 2+dice.IntN(4))
	for i := range pattern {
		pattern[i] = dice.Below(v.Values)
	}
	for p := range states {
		switch {
		case s == ramp:
			value = (value + slope) % v.Values
		case s == periodic:
			value = pattern[p%len(pattern)]
		case s == random, s == blocks && dice.IntN(len(states)) < len(pattern):
			value = dice.Below(v.Values)
		}
		states[p] += value * v.Stride
	}
}

// corrupt changes one variable of one process, or of a run of processes. Shifting
// a run keeps the differences within it, and so makes only two new seams.
func (r *Runner) corrupt(states []engine.State, dice *engine.Dice) {
	v := &r.ring.Variables[dice.IntN(len(r.ring.Variables))]
	from, length, shift := dice.IntN(len(states)), 1, 1+dice.Below(v.Values-1)
	if dice.IntN(2) == 0 {
		length += dice.IntN(len(states))
	}
	for i := range length {
		s := &states[(from+i)%len(states)]
		*s = v.Set(*s, (v.Get(*s)+shift)%v.Values)
	}
}

// source is where starts inside one formula come from.
type source struct {
	formula *engine.Formula // nil if the goal has none
	sampler *sampler
	built   bool
	budget  int
	// known is the last configuration seen to satisfy the formula, or empty.
	known []engine.State
}

// samplerOf returns the sampler, which it builds on demand, or nil.
func (s *source) samplerOf(e *engine.Evaluator) *sampler {
	if !s.built {
		s.sampler, s.built = newSampler(e, s.formula), true
	}
	return s.sampler
}

// reset forgets what earlier cases found.
func (s *source) reset() {
	if s.budget, s.known = solveBudget, s.known[:0]; s.sampler != nil {
		s.sampler.first, s.sampler.origin = -1, 0
	}
}

func (r *Runner) sample(states []engine.State, s shape, dice *engine.Dice) bool {
	from := &r.premise
	switch {
	case s == stuck:
		from = &r.terminal
	case from.formula == nil || s == corrupted && r.goal.Kind == core.Attracts && dice.IntN(2) == 0:
		from = &r.target
	}
	if from.formula == nil {
		return false
	}
	for try := 0; from.samplerOf(r.ring.Evaluator) != nil && try < 4 && from.sampler.sample(states, dice, &from.budget); try++ {
		if s == stuck || r.satisfies(from.formula, states) {
			return true
		}
	}
	if len(from.known) == 0 {
		clear(states)
		return false
	}
	// No sampler reaches it: wander inside from where an earlier run ended up.
	for range 4 + dice.IntN(32) {
		copy(states, from.known)
		if r.corrupt(states, dice); r.satisfies(from.formula, states) {
			copy(from.known, states)
		}
	}
	copy(states, from.known)
	return true
}

func (r *Runner) satisfies(f *engine.Formula, states []engine.State) bool {
	r.ring.Reset(states)
	return r.ring.Holds(f)
}

// sources returns the formulas whose configurations make good starts for a goal.
func sources(g *engine.Goal, n int) (premise, target, terminal source) {
	premise.formula, target.formula = g.From, g.Legitimate()
	if g.Kind == core.Closed || g.Kind == core.Preserves {
		return premise, target, terminal
	}
	fine := target.formula
	if g.Kind == core.Circulates {
		fine = &engine.Formula{Op: core.OpAll, Atom: g.Atom, Count: n}
	}
	parts := []*engine.Formula{{Op: core.OpExactly, Atom: enabledBit}}
	if fine != nil {
		parts = append(parts, &engine.Formula{Op: core.OpNot, Parts: []*engine.Formula{fine}})
	}
	if g.From != nil {
		parts = append(parts, g.From)
	}
	terminal.formula = &engine.Formula{Op: core.OpAnd, Parts: parts}
	return premise, target, terminal
}
