package netsearch

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// aspect is one of the choices behind a start and a sweep that can be made again alone.
type aspect int

const (
	// startAspect is where the start comes from, and in which direction it is laid.
	startAspect aspect = iota
	startAnchor
	pace
	lengths
	faults
	sweepOrder
	sweepAnchor
	sweepTurn
	sweepUpset
	// firstField is the sequence of the first field. Those of the others follow.
	firstField
)

// recipe has a seed for each aspect.
type recipe []uint64

func (s *Searcher) drawRecipe(dice *engine.Dice) recipe {
	r := make(recipe, int(firstField)+len(s.m.Layout.Node)+len(s.m.Layout.Message))
	for i := range r {
		r[i] = dice.Uint64()
	}
	return r
}

func (r recipe) dice(a aspect) *engine.Dice {
	dice := engine.NewDice(r[a])
	return &dice
}

// edited returns a recipe with one or a few aspects drawn again. The two anchors have the
// most ways to be wrong, and so are drawn most often.
func (r recipe) edited(dice *engine.Dice) recipe {
	edited := slices.Clone(r)
	for more := true; more; more = oneIn(dice, 3) {
		edited[anyOf(dice, startAnchor, sweepAnchor, aspect(dice.IntN(len(r))), aspect(dice.IntN(len(r))))] = dice.Uint64()
	}
	return edited
}

// climb edits a recipe, and keeps each edit with which the adversary holds out at least as
// long. A start that is nearly part of a trap takes long to recover from.
func (s *Searcher) climb(dice *engine.Dice) (o Outcome) {
	began := s.m.Work
	defer func() { s.climbed += s.m.Work - began }()
	best, bestScore := s.drawRecipe(dice), -1
	for failed := 0; failed < 24+6*s.m.N && s.m.Work-began < 4*s.limits.long && s.m.Spend(1); failed++ {
		tried := best.edited(dice)
		score, found := s.holdOut(tried)
		o.Runs++
		if found != nil {
			o.Witness = s.m.Witness(found)
			return o
		}
		if score > bestScore {
			failed = 0
		}
		if score >= bestScore {
			best, bestScore = tried, score
		}
	}
	return o
}

// holdOut plays a recipe until the ring seems to have recovered. The score is the number of
// times that a node changed before that, or 0 if it never did recover, but not fairly.
func (s *Searcher) holdOut(from recipe) (score int, found *netsim.Run) {
	start := s.drawStart(from)
	if s.m.Assume != nil && !s.moveInside(start, s.m.Assume, from.dice(faults)) {
		return 0, nil
	}
	r, wishes := s.newRun(start, nil), s.sweep(from)
	if dice := from.dice(sweepUpset); oneIn(dice, 8) {
		wishes = s.upset(wishes, dice)
	}
	recovered := func() bool { return r.laps > 0 || !r.owed || r.mustSettle() && r.quiet > len(wishes) }
	r.repeat(wishes, s.limits.long, recovered)
	if r.over || recovered() {
		return r.heldOut, nil
	}
	r.look()
	return 0, r.found
}
