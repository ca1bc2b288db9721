package search

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

const (
	// premiseDraws is how many starts are drawn to get one in the premise.
	premiseDraws = 8
	// premiseGuesses is how many plain configurations are tried for a premise that cannot be
	// sampled, and premiseLookups bounds the views evaluated on them and on constant rings.
	premiseGuesses, premiseLookups = 256, 1 << 18
)

// inPremise reports whether a start meets the goal's premise, if it has one.
func (r *Runner) inPremise(states []engine.State) bool {
	if !r.goal.HasPremise {
		return true
	}
	r.builder.lookups += int64(len(states))
	return r.shapes.Satisfies(r.goal.From, states)
}

// drawInPremise draws starts until one meets the premise. It returns nil if a few do not.
func (r *Runner) drawInPremise(draw func() []engine.State) []engine.State {
	for range premiseDraws {
		if states := draw(); states != nil && r.inPremise(states) {
			return states
		}
	}
	return nil
}

// seedPremise gives package start a way into a premise that it cannot sample. A premise
// such as "everything is zero" holds in too few configurations for a run to come upon it.
func (r *Runner) seedPremise(ctx context.Context, dice *engine.Dice) {
	if !r.goal.HasPremise || r.inPremise(r.shaped(start.Inside, dice)) {
		return
	}
	if !r.soughtPremise {
		r.premiseExample = r.findPremise(ctx)
		r.soughtPremise = ctx.Err() == nil
	}
	if r.premiseExample != nil {
		r.reset(Case{Start: r.premiseExample}, engine.FairCoins)
		r.shapes.Remember(r.ring)
	}
}

// findPremise returns a configuration in the premise, or nil. It guesses, and then tries
// every constant ring if the states are few enough. It depends on the problem
// alone, and charges no work, so a runner that keeps the answer acts as a fresh one does.
func (r *Runner) findPremise(ctx context.Context) []engine.State {
	dice := engine.NewDice()
	states := make([]engine.State, r.ring.N)
	holds := func() bool { return r.shapes.Satisfies(r.goal.From, states) && r.shapes.Assumption.Holds(states) }
	for guess := 0; guess < min(premiseGuesses, 1+premiseLookups/r.ring.N) && ctx.Err() == nil; guess++ {
		r.builder.plain(states, guess > 0, &dice)
		r.shapes.Assumption.Arrange(states, &dice)
		if holds() {
			return states
		}
	}
	lookupsEach := len(r.ring.Roles)
	if r.goal.From.Opaque {
		lookupsEach += r.ring.N
	}
	if r.ring.States > uint64(premiseLookups/lookupsEach) {
		return nil
	}
	for s, checks := engine.State(0), 0; s < r.ring.States && checks*r.ring.N < premiseLookups && ctx.Err() == nil; s++ {
		if r.goal.From.Distance(r.builder.constantTally(s)) > 0 {
			continue
		}
		checks++
		states = slices.Repeat([]engine.State{s}, r.ring.N)
		if holds() {
			return states
		}
	}
	return nil
}

// constantTally returns the tally of the ring on which every process has one state.
func (b *startBuilder) constantTally(s engine.State) *engine.Tally {
	var tally engine.Tally
	for class, members := range b.members {
		cell := b.eval.Cell(engine.View{Class: int32(class), Left: s, Self: s, Right: s})
		tally.Add(cell.Labels(), int32(len(members)))
	}
	return &tally
}

// plain fills in the kind of configuration that a program begins in: every variable is
// zero, but if varied is set, some are not.
func (b *startBuilder) plain(states []engine.State, varied bool, dice *engine.Dice) {
	clear(states)
	anchor := anyOf(dice, []int{0, b.anchor(dice)})
	variedOneIn := 1 + dice.IntN(len(b.eval.Variables))
	for i := range b.eval.Variables {
		v := &b.eval.Variables[i]
		value := func(int) uint64 { return zeroOf(v) }
		if varied && oneIn(dice, variedOneIn) {
			value = b.plainValues(states, i, anchor, dice)
		}
		for p := range states {
			states[p] = v.Set(states[p], value(p))
		}
	}
}

// plainValues draws how a variable depends on the process: it is constant, or differs at
// the anchor, or counts from there, or copies an earlier variable.
func (b *startBuilder) plainValues(states []engine.State, variable, anchor int, dice *engine.Dice) func(p int) uint64 {
	v, n := &b.eval.Variables[variable], len(states)
	draw := func() uint64 {
		return anyOf(dice, []uint64{zeroOf(v), zeroOf(v), 0, v.Wrap(1), v.Last, dice.Offset(v)})
	}
	usual, special := draw(), draw()
	switch kind := dice.IntN(6); {
	case kind < 2:
		return func(p int) uint64 { return [...]uint64{usual, special}[count(p == anchor)] }
	case kind == 2:
		along := anyOf(dice, []int{1, 1, -1})
		return func(p int) uint64 { return v.Add(usual, uint64((n+along*(p-anchor))%n)) }
	case kind == 3 && variable > 0:
		source := &b.eval.Variables[dice.IntN(variable)]
		return func(p int) uint64 { return v.Wrap(source.Value(states[p])) }
	}
	return func(int) uint64 { return usual }
}

// zeroOf returns the offset of 0, or else of the least value.
func zeroOf(v *core.Variable) uint64 {
	if !v.Has(0, false) {
		return 0
	}
	return v.Wrap(0)
}
