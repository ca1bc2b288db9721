// Package start builds the configurations from which runs begin: regular shapes,
// samples inside a predicate, and arrangements that satisfy an assumption.
//
// Stored fuzz inputs name their starts by shape and seed. So what a [Builder] makes
// of those, budgets included, is part of a format, and must not change. Starts that
// only the search needs belong in package search.
package start

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// Shape is a family of starts.
type Shape uint8

// The shapes.
const (
	Constant  Shape = iota // every process alike
	Ramp                   // each variable rises or falls steadily
	Periodic               // a short pattern, repeated
	Random                 // uniform
	Blocks                 // a few long runs of equal states
	Mixed                  // each variable has one of the shapes above
	Inside                 // within the goal's premise, or else legitimate
	Corrupted              // that, with a few processes changed
	Stuck                  // terminal, and failing the goal if it can
	// Shapes is their number.
	Shapes
)

// solveBudget is what may be spent in each sampler between two calls of Forget.
const solveBudget = 1 << 17

// Builder builds starts for a problem's first goal, on one goroutine.
type Builder struct {
	eval *engine.Evaluator
	goal *engine.Goal
	// Assumption moves configurations inside the problem's.
	Assumption *Assumption

	premise, target, terminal source
	cells                     []engine.Cell
}

// NewBuilder returns a builder that evaluates with e.
func NewBuilder(e *engine.Evaluator) *Builder {
	g := &e.Goals[0]
	b := &Builder{eval: e, goal: g, Assumption: NewAssumption(e), cells: make([]engine.Cell, e.N)}
	if g.From != nil {
		b.premise.formula = engine.Both(g.From, e.Assume)
	}
	if legitimate := g.Legitimate(); legitimate != nil {
		b.target.formula = engine.Both(legitimate, e.Assume)
	}
	if g.Rest != goal.AnyRest {
		b.terminal.formula = engine.Both(badRest(g, e.N), e.Assume)
	}
	b.Forget()
	return b
}

// badRest returns the formula of the terminal configurations that refute a goal.
func badRest(g *engine.Goal, n int) *engine.Formula {
	fine := g.Legitimate()
	if g.Rest == goal.RestWithAllHolding {
		fine = engine.Exactly(n, g.Atom)
	}
	parts := []*engine.Formula{engine.Exactly(0, enabledBit)}
	if fine != nil {
		parts = append(parts, &engine.Formula{Op: core.OpNot, Parts: []*engine.Formula{fine}})
	}
	if g.From != nil {
		parts = append(parts, g.From)
	}
	return &engine.Formula{Op: core.OpAnd, Parts: parts}
}

// Forget drops what earlier starts and runs have found, and renews the budgets.
func (b *Builder) Forget() {
	b.premise.reset()
	b.target.reset()
	b.terminal.reset()
}

// Build builds a start of some shape, inside the assumption. With seed 0 a constant
// one is all at the least values.
func (b *Builder) Build(s Shape, seed uint64) []engine.State {
	dice := engine.NewDice(uint64(s), seed)
	states := make([]engine.State, b.eval.N)
	if s != Constant || seed != 0 {
		b.shape(states, s, &dice)
	}
	b.Assumption.Arrange(states, &dice)
	return states
}

func (b *Builder) shape(states []engine.State, s Shape, dice *engine.Dice) {
	if s >= Inside && !b.sample(states, s, dice) {
		s = Mixed
	}
	if s == Corrupted {
		for range 1 + dice.IntN(3) {
			Corrupt(b.eval.Model, states, dice)
		}
	}
	if s <= Mixed {
		fill(b.eval.Model, states, s, dice)
	}
}

// fill gives each variable a shape, up to Mixed.
func fill(m *engine.Model, states []engine.State, s Shape, dice *engine.Dice) {
	m.Fill(states, func(v *core.Variable, offsets []uint64) {
		own := s
		if s == Mixed {
			own = Shape(dice.IntN(int(Mixed)))
		}
		fillVariable(offsets, poolOf(m, v, dice), own, dice)
	})
}

func fillVariable(offsets []uint64, from pool, s Shape, dice *engine.Dice) {
	v := from.variable
	value := from.draw(dice)
	slope := [...]uint64{1, v.Last, 1, dice.Offset(v)}[dice.IntN(4)]
	pattern := make([]uint64, 2+dice.IntN(4))
	for i := range pattern {
		pattern[i] = from.draw(dice)
	}
	for p := range offsets {
		switch {
		case s == Ramp:
			value = v.Add(value, slope)
		case s == Periodic:
			value = pattern[p%len(pattern)]
		case s == Random, s == Blocks && dice.IntN(len(offsets)) < len(pattern):
			value = from.draw(dice)
		}
		offsets[p] = value
	}
}

// pool is the offsets from which one start draws a variable: those within reach of a
// centre or, if reach is 0, all.
type pool struct {
	variable      *core.Variable
	centre, reach uint64
}

// poolOf mostly keeps a variable of a wide state close to a landmark. Its shapes are then
// runs of neighbouring values, which cross the end of its range or the middle.
func poolOf(m *engine.Model, v *core.Variable, dice *engine.Dice) pool {
	if !m.Wide() || dice.IntN(4) == 0 {
		return pool{variable: v}
	}
	reach := [...]int{1, 2, m.N, m.N}[dice.IntN(4)]
	if uint64(2*reach) > v.Last {
		return pool{variable: v}
	}
	return pool{v, dice.Landmark(v), uint64(reach)}
}

func (p pool) draw(dice *engine.Dice) uint64 {
	if p.reach == 0 {
		return dice.Offset(p.variable)
	}
	return dice.Around(p.variable, p.centre, p.reach)
}

// Corrupt changes one variable of one process, or of a run of processes. Shifting
// a run keeps the differences within it, and so makes only two new seams.
func Corrupt(m *engine.Model, states []engine.State, dice *engine.Dice) {
	v := &m.Variables[dice.IntN(len(m.Variables))]
	from := dice.IntN(len(states))
	shift := 1 + dice.Below(v.Last)
	if near := poolOf(m, v, dice); near.reach > 0 {
		shift = max(1, near.draw(dice))
	}
	length := 1
	if dice.IntN(2) == 0 {
		length += dice.IntN(len(states))
	}
	for i := range length {
		s := &states[(from+i)%len(states)]
		*s = v.Set(*s, v.Add(v.Get(*s), shift))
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
		s.sampler = newSampler(e, s.formula)
		s.built = true
	}
	return s.sampler
}

func (s *source) reset() {
	s.budget = solveBudget
	s.known = s.known[:0]
	if s.sampler != nil {
		s.sampler.first = -1
		s.sampler.origin = 0
	}
}

func (b *Builder) sourceOf(s Shape, dice *engine.Dice) *source {
	switch {
	case s == Stuck:
		return &b.terminal
	case b.premise.formula == nil, s == Corrupted && b.goal.Target == goal.Reached && dice.IntN(2) == 0:
		return &b.target
	}
	return &b.premise
}

func (b *Builder) sample(states []engine.State, s Shape, dice *engine.Dice) bool {
	const tries = 4
	from := b.sourceOf(s, dice)
	if from.formula == nil {
		return false
	}
	sampler := from.samplerOf(b.eval)
	for try := 0; sampler != nil && try < tries && sampler.sample(states, dice, &from.budget); try++ {
		if s != Stuck {
			b.Assumption.Arrange(states, dice) // the sampler cannot see a Distinct
		}
		if s == Stuck || b.Satisfies(from.formula, states) {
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
		Corrupt(b.eval.Model, states, dice)
		if b.Satisfies(from.formula, states) {
			copy(from.known, states)
		}
	}
	copy(states, from.known)
	return true
}

// Satisfies evaluates a formula on any configuration.
func (b *Builder) Satisfies(f *engine.Formula, states []engine.State) bool {
	var tally engine.Tally
	b.eval.Scan(states, b.cells, &tally)
	return b.eval.Satisfies(f, states, &tally)
}

// Remember keeps the end of a run as a way into the formulas that it satisfies.
func (b *Builder) Remember(r *engine.Ring) {
	for _, s := range [...]*source{&b.premise, &b.target} {
		if s.formula != nil && r.Holds(s.formula) {
			s.known = append(s.known[:0], r.Config()...)
		}
	}
}

// LacksPremise reports whether only a run can find the way into the goal's premise.
func (b *Builder) LacksPremise() bool {
	p := &b.premise
	return p.formula != nil && len(p.known) == 0 && (p.formula.Opaque || p.samplerOf(b.eval) == nil)
}
