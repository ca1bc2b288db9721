package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// An entry that is listed twice is drawn twice as often.
var (
	plainShapes = []start.Shape{
		start.Constant, start.Constant, start.Ramp, start.Ramp, start.Periodic, start.Random, start.Random,
		start.Blocks, start.Mixed, start.Mixed, start.Corrupted, start.Corrupted, start.Inside, start.Stuck,
	}
	premiseShapes = []start.Shape{
		start.Constant, start.Ramp, start.Periodic, start.Random, start.Blocks, start.Mixed, start.Corrupted, start.Stuck,
	}
	caseTactics = []Tactic{
		Uniform, Uniform, AnyOne, Everyone, Everyone, Upstream, Downstream, Priorities, ByView, Oldest, Greedy,
		roundRobin, roundRobin, Lockstep,
	}
	// climbTactics leave nothing to luck, so that a longer run is due to its start.
	climbTactics   = []Tactic{roundRobin, roundRobin, roundRobin, roundRobin, roundRobin, roundRobin, Everyone, Everyone, Lockstep, Upstream, Downstream}
	patternTactics = []Tactic{Everyone, Everyone, roundRobin}
	preferences    = []preference{
		{}, {}, {keepMovesEnabled: true}, {keepMovesEnabled: true}, {keepMovesEnabled: true}, {byActionRank: true}, {byActionRank: true},
		{keepMovesEnabled: true, byActionRank: true},
	}
)

// oneIn is true once in n times.
func oneIn(dice *engine.Dice, n int) bool { return dice.IntN(n) == 0 }

func anyOf[T any](dice *engine.Dice, list []T) T { return list[dice.IntN(len(list))] }

// generate draws a case.
func (r *Runner) generate(dice *engine.Dice) Case {
	c := Case{Strategy: r.strategy(dice, caseTactics), Seed: dice.Uint64()}
	c.Start = r.anyStart(c.Strategy.Victim, dice)
	return c
}

// anyStart draws a start. If it has a pattern, that begins and ends at the anchor.
func (r *Runner) anyStart(anchor int, dice *engine.Dice) []engine.State {
	switch {
	case len(r.builder.wide) > 0 && oneIn(dice, 3):
		return r.built(anchor, dice, (*startBuilder).boundaries)
	case r.goal.HasPremise && !oneIn(dice, 5):
		return r.insideStart(dice)
	case oneIn(dice, 4):
		return r.ruleStart(anchor, dice)
	case r.goal.HasPremise:
		return r.shaped(anyOf(dice, premiseShapes), dice)
	}
	return r.shaped(anyOf(dice, plainShapes), dice)
}

// ruleStart draws a start that owes its shape to what the protocol does, so that
// it is as likely however the values, the roles and the directions are named.
func (r *Runner) ruleStart(anchor int, dice *engine.Dice) []engine.State {
	switch dice.IntN(4) {
	case 0:
		if r.builder.canFitWave() && oneIn(dice, 2) {
			return r.built(anchor, dice, (*startBuilder).fitWave)
		}
		return r.built(anchor, dice, (*startBuilder).wholeChain)
	case 1:
		return r.tiled(anchor, dice)
	}
	r.renewHistory(dice)
	return r.built(anchor, dice, (*startBuilder).followHistory)
}

// tiled returns a legitimate start with a few faults at even distances.
func (r *Runner) tiled(anchor int, dice *engine.Dice) []engine.State {
	states := r.shaped(start.Inside, dice)
	r.builder.tile(states, anchor, dice)
	r.arrange(states, dice)
	return states
}

// editStart changes a start a little, inside the assumption.
func (r *Runner) editStart(states []engine.State, dice *engine.Dice) {
	n := len(states)
	switch kind := dice.IntN(14); {
	case kind < 8:
		r.builder.enabledChain(states, dice.IntN(n), 1+dice.IntN(1+dice.IntN(n)), dice)
	case kind < 10:
		r.builder.enabledChain(states, r.builder.anchor(dice), 1, dice)
	case kind < 12:
		start.Corrupt(r.ring.Model, states, dice)
	case kind < 13:
		r.builder.repeat(states, dice)
	default:
		slide(states, dice.IntN(n), dice.IntN(n))
	}
	r.arrange(states, dice)
}

// slide takes a state out and puts it back at another place. Those between move up.
func slide(states []engine.State, from, to int) {
	moved := states[from]
	if from < to {
		copy(states[from:to], states[from+1:])
	} else {
		copy(states[to+1:from+1], states[to:])
	}
	states[to] = moved
}

// built returns the start that one of the builder's methods fills in.
func (r *Runner) built(anchor int, dice *engine.Dice, fill func(*startBuilder, []engine.State, int, *engine.Dice)) []engine.State {
	states := make([]engine.State, r.ring.N)
	fill(&r.builder, states, anchor, dice)
	r.arrange(states, dice)
	return states
}

// shaped returns a start of one of package start's shapes.
func (r *Runner) shaped(s start.Shape, dice *engine.Dice) []engine.State {
	const workPerProcess = 4
	r.spent += int64(workPerProcess*r.ring.N) + r.budget.arrangeCost
	return r.shapes.Build(s, dice.Uint64())
}

// arrange moves a start inside the assumption.
func (r *Runner) arrange(states []engine.State, dice *engine.Dice) {
	if !r.shapes.Assumption.Holds(states) {
		r.spent += r.budget.arrangeCost
		r.shapes.Assumption.Arrange(states, dice)
	}
}

// admitted returns a case with its start moved inside the assumption.
func (r *Runner) admitted(c Case) Case {
	dice := engine.NewDice(c.Seed)
	c.Start = slices.Clone(c.Start)
	r.arrange(c.Start, &dice)
	return c
}

// strategy draws a strategy with one of some tactics.
func (r *Runner) strategy(dice *engine.Dice, tactics []Tactic) Strategy {
	s := Strategy{Tactic: anyOf(dice, tactics), Victim: r.builder.anchor(dice), Starve: oneIn(dice, 4)}
	if r.goal.HasVictim() {
		s.Starve = !s.Starve
	}
	s.preference = anyOf(dice, preferences)
	if len(r.ring.Actions) > 1 && oneIn(dice, 4) {
		s.preference = preference{everyAction: true}
	}
	s.preference.rightward = oneIn(dice, 2)
	s.preference.victimFirst = oneIn(dice, 2)
	return s
}
