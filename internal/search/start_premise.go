package search

import (
	"context"
	"math"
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
	premiseGuesses, premiseLookups = 512, 1 << 18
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
	if !r.soughtWayIn {
		r.knownWayIn = r.findWayIn(ctx)
		r.soughtWayIn = ctx.Err() == nil
	}
	if r.wayIn = r.knownWayIn; r.wayIn != nil {
		r.reset(Case{Start: r.wayIn.example}, engine.FairCoins)
		r.shapes.Remember(r.ring)
	}
}

// wayIn is a configuration in a premise that cannot be sampled.
type wayIn struct {
	example []engine.State
	// guesses are the seeds that made it from a ring of zeros, if they did.
	guesses []uint64
}

// insideStart draws a start that is likely to meet the premise. Where that ties variables to
// identifiers, no small change of a known start does, so the way in is taken afresh.
func (r *Runner) insideStart(dice *engine.Dice) []engine.State {
	if r.wayIn == nil || r.identifiers.None() || oneIn(dice, 4) {
		return r.shaped(start.Inside, dice)
	}
	states := r.zerosWithIdentifiers(dice)
	for _, guess := range r.wayIn.guesses {
		r.guess(states, guess)
	}
	r.spent += int64(r.ring.N*(1+len(r.wayIn.guesses))) + r.budget.arrangeCost
	r.arrange(states, dice)
	return states
}

// findWayIn returns a way into the premise, or nil. It depends on the problem alone, and
// charges no work, so a runner that keeps the answer acts as a fresh one does.
func (r *Runner) findWayIn(ctx context.Context) *wayIn {
	if way := r.guessWayIn(ctx); way != nil {
		return way
	}
	if states := r.constantRingInPremise(ctx); states != nil {
		return &wayIn{example: states}
	}
	return nil
}

// guessWayIn begins with zeros, and keeps each guess that brings them nearer to the premise.
func (r *Runner) guessWayIn(ctx context.Context) *wayIn {
	dice := engine.NewDice()
	best := wayIn{example: r.zerosWithIdentifiers(&dice)}
	nearest := math.MaxInt
	cells := make([]engine.Cell, r.ring.N)
	for guess := range uint64(min(premiseGuesses, 1+premiseLookups/r.ring.N)) {
		if ctx.Err() != nil {
			break
		}
		states := slices.Clone(best.example)
		r.guess(states, guess)
		r.shapes.Assumption.Arrange(states, &dice)
		var tally engine.Tally
		r.ring.Scan(states, cells, &tally)
		distance := r.goal.From.Distance(&tally)
		inside := distance == 0 && r.ring.Satisfies(r.goal.From, states, &tally) && r.ring.Assumed(states, &tally)
		if inside || distance < nearest {
			best = wayIn{states, append(best.guesses, guess)}
			nearest = distance
		}
		if inside {
			return &best
		}
	}
	return nil
}

// constantRingInPremise tries every constant ring, if the states are few enough.
func (r *Runner) constantRingInPremise(ctx context.Context) []engine.State {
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
		states := slices.Repeat([]engine.State{s}, r.ring.N)
		if r.shapes.Satisfies(r.goal.From, states) && r.shapes.Assumption.Holds(states) {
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

// zerosWithIdentifiers returns the kind of configuration that a program begins in: every
// variable is zero, but for those that must differ between processes.
func (r *Runner) zerosWithIdentifiers(dice *engine.Dice) []engine.State {
	states := make([]engine.State, r.ring.N)
	for i := range r.ring.Variables {
		v := &r.ring.Variables[i]
		for p := range states {
			states[p] = v.Set(states[p], zeroOf(v))
		}
	}
	r.identifiers.Separate(states, dice)
	return states
}

// guess gives some variables, but no identifier, other plain values. What it does to each
// depends on the seed alone, and seed 0 does nothing.
func (r *Runner) guess(states []engine.State, seed uint64) {
	dice := engine.NewDice(seed)
	anchor := anyOf(&dice, []int{0, r.builder.anchor(&dice)})
	variedOneIn := 1 + dice.IntN(len(r.ring.Variables))
	for i := range r.ring.Variables {
		v := &r.ring.Variables[i]
		if seed == 0 || r.identifiers.Has(v) || !oneIn(&dice, variedOneIn) {
			continue
		}
		value := r.builder.plainValues(slices.Clone(states), v, anchor, &dice)
		for p := range states {
			states[p] = v.Set(states[p], value(p))
		}
	}
}

// plainValues draws how a variable depends on the process: it is constant, or differs at
// the anchor, or counts from there, or copies a variable of its own or of a neighbour.
func (b *startBuilder) plainValues(states []engine.State, v *core.Variable, anchor int, dice *engine.Dice) func(p int) uint64 {
	n := len(states)
	draw := func() uint64 {
		return anyOf(dice, []uint64{zeroOf(v), zeroOf(v), 0, v.Wrap(1), v.Last, dice.Offset(v)})
	}
	usual, special := draw(), draw()
	switch dice.IntN(7) {
	case 0, 1:
		return func(p int) uint64 { return [...]uint64{usual, special}[count(p == anchor)] }
	case 2:
		along := anyOf(dice, []int{1, 1, -1})
		return func(p int) uint64 { return v.Add(usual, uint64((n+along*(p-anchor))%n)) }
	case 3, 4:
		source := &b.eval.Variables[dice.IntN(len(b.eval.Variables))]
		beside := anyOf(dice, []int{0, 0, 0, 0, 1, n - 1})
		return func(p int) uint64 { return v.Wrap(source.Value(states[(p+beside)%n])) }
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
