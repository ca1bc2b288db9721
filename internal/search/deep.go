package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// deepWork is what each stage of a deep search may spend.
type deepWork struct{ survey, rareViews, solvedRings, exploration int64 }

const (
	// casesPerKind bounds the cases built round rare views, and ringsPerKind the attempts to
	// solve for a ring, for each kind of view.
	casesPerKind, ringsPerKind = 32, 8
)

// deepBatch runs the deep search at one size. Each round of it draws differently.
func (r *Runner) deepBatch(ctx context.Context, plan Plan, round int, known *knownKinds) (Result, error) {
	dice := r.beginBatch(ctx, plan, -1-round)
	var result Result
	err := r.searchDeep(ctx, &result, &dice, plan.deep, nil, known)
	if !plan.byWork() && !plan.Endless {
		result.Cases = 0 // a number of cases that the user gave is kept to
	}
	return r.endBatch(result), cmp.Or(r.Err(), err, ctx.Err())
}

// searchDeep looks for the faults that no number of short runs from ordinary starts would
// show: far along a run, from a start that must be solved for, or in a rare view. A start
// to explore from may be given, and so may kinds of view that are known already.
func (r *Runner) searchDeep(ctx context.Context, result *Result, dice *engine.Dice, work deepWork, from []engine.State, known *knownKinds) (err error) {
	result.Witness, err = r.explore(ctx, dice, work.exploration, from)
	if err != nil || result.Witness != nil {
		return err
	}
	var s *survey
	if known == nil {
		s = r.newSurvey(ctx, dice, work.survey)
	} else {
		s = r.newLocalSurvey(ctx, dice, work.survey)
		s.include(known)
	}
	if err := cmp.Or(r.Err(), ctx.Err()); err != nil {
		return err
	}
	if err := r.trySolvedRings(ctx, result, s, work.solvedRings); err != nil || result.over(Plan{}) {
		return err
	}
	return r.tryRareViews(ctx, result, s, work.rareViews)
}

// trySolvedRings runs cases from rings whose views all behave alike.
func (r *Runner) trySolvedRings(ctx context.Context, result *Result, s *survey, work int64) error {
	const leastAttempts = 64
	end := r.work() + work
	tried := map[uint64]bool{}
	for range leastAttempts + ringsPerKind*len(s.kinds) {
		if r.work() >= end || result.over(Plan{}) || ctx.Err() != nil {
			break
		}
		states := s.solvedRing(s.drawKind().example, int((end-r.work())*scansPerMove/2/r.budget.lookupCost))
		if states == nil {
			continue
		}
		r.arrange(states, s.dice)
		// A pattern mostly lasts only if everybody moves at once, or in one direction.
		c := Case{Start: states, Strategy: r.strategy(s.dice, patternTactics), Seed: s.dice.Uint64()}
		c.Strategy.Starve = r.goal.HasVictim()
		key := hashOf(hashOf(states...), uint64(c.Strategy.Tactic))
		if tried[key] || !r.inPremise(states) {
			continue
		}
		tried[key] = true
		if err := r.runInto(ctx, result, c); err != nil {
			return err
		}
	}
	return nil
}

// tryRareViews runs cases from starts that contain a view of each kind, the rarest first.
func (r *Runner) tryRareViews(ctx context.Context, result *Result, s *survey, work int64) error {
	end := r.work() + work
	slices.SortStableFunc(s.kinds, func(a, b viewKind) int { return a.met - b.met })
	for range casesPerKind * len(s.kinds) {
		if r.work() >= end || result.over(Plan{}) || ctx.Err() != nil {
			break
		}
		view := s.kinds[s.dice.IntN(1+s.dice.IntN(len(s.kinds)))].example
		p := anyOf(s.dice, r.builder.members[view.Class])
		states := r.drawInPremise(func() []engine.State { return r.startWith(s, view, p) })
		if states == nil {
			continue
		}
		c := Case{Start: states, Strategy: r.strategy(s.dice, caseTactics), Seed: s.dice.Uint64()}
		if oneIn(s.dice, 2) {
			c.Picks = []daemon.Pick{daemon.PickOf(p)}
		} else if rewardsLongRuns(r.goal) && !r.goal.HasPremise && oneIn(s.dice, 2) {
			// The states that follow the view may make a wave that ordinary ones do not.
			r.recordHistory(states, s.dice)
			c.Strategy = r.strategy(s.dice, patternTactics)
			c.Start = r.built(c.Strategy.Victim, s.dice, (*startBuilder).followHistory)
		}
		if err := r.runInto(ctx, result, c); err != nil {
			return err
		}
	}
	return nil
}

// startWith draws a start in which process p has a view, or soon will.
func (r *Runner) startWith(s *survey, view engine.View, p int) []engine.State {
	dice, n := s.dice, r.ring.N
	// Only one of the neighbours may matter.
	switch dice.IntN(4) {
	case 0:
		view.Left = view.Self
	case 1:
		view.Right = view.Self
	}
	states := make([]engine.State, n)
	switch dice.IntN(4) {
	case 0:
		states = r.shaped(start.Inside, dice)
		r.builder.shiftTo(states, p, view.Self)
	case 1:
		pattern := []engine.State{view.Self, view.Right, view.Left}[:2+dice.IntN(2)]
		for i := range n {
			states[(p+i)%n] = pattern[i%len(pattern)]
		}
	default:
		// Each neighbour's state goes on round the ring, and the two meet beside an anchor.
		meeting := (r.builder.anchor(dice) + dice.IntN(2) - p + n - 1) % n
		for i := range n {
			states[(p+1+i)%n] = [...]engine.State{view.Left, view.Right}[count(i < meeting)]
		}
	}
	states[p] = view.Self
	if !oneIn(dice, 4) {
		states[r.ring.Right(p)] = view.Right
		states[r.ring.Left(p)] = view.Left
	}
	r.spent += int64(n / scansPerMove)
	r.arrange(states, dice)
	return states
}

// shiftTo adds to each wide variable all round the ring, so that process p has the values
// of some state. That keeps the differences, and so often the premise.
func (b *startBuilder) shiftTo(states []engine.State, p int, wanted engine.State) {
	for i := range b.wide {
		v := &b.wide[i]
		by := v.Sub(v.Get(wanted), v.Get(states[p]))
		for q := range states {
			states[q] = moved(v, states[q], by)
		}
	}
}
