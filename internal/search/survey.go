package search

import (
	"context"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// survey sorts views by what the protocol does in them, and keeps an example of each kind.
// A fault that needs one value in thousands mostly makes a kind of its own. So drawing
// among kinds finds it, where drawing among configurations would not, and a view costs
// far less to try than a run.
type survey struct {
	builder *startBuilder
	eval    *engine.Evaluator
	dice    *engine.Dice

	// uniform is a small uniform sample of the views.
	uniform []engine.View
	// usual has, for each variable, the value that most changes give it, if there is one.
	usual []uint64
	kinds []viewKind
	index map[uint64]int
}

const (
	uniformViews = 64
	// mostDrawnValues is the most values of which random views are to meet every one.
	mostDrawnValues = 1 << 18
	// viewsPerValue is how many views it tries for each of them.
	viewsPerValue = 16
	// viewsPerWideVariable is how many it tries for each wide variable, at least.
	viewsPerWideVariable = 1 << 10
	// bisectionsPerVariable is how often a large survey looks for a threshold.
	bisectionsPerVariable = 512
	// mostRuleBranches is how many outcomes of a rule tell kinds apart.
	mostRuleBranches = 4
)

// newSurvey tries views until it has spent some work, or is likely to have met every kind.
// Up to three quarters of the work goes on scanning.
func (r *Runner) newSurvey(ctx context.Context, dice *engine.Dice, work int64) *survey {
	end := r.work() + work
	s := r.scannedSurvey(ctx, dice, work*3/4)
	for i := 0; i < bisectionsPerVariable*len(s.builder.wide) && r.work() < end && ctx.Err() == nil; i++ {
		s.add(s.drawView())
		s.bisect(s.drawKind().example, anyOf(dice, s.builder.wide))
	}
	r.scanDifferences(ctx, s, min(end-r.work(), work/8))
	r.drawViews(ctx, s, min(end-r.work(), work/4))
	return s
}

// scanDifferences takes the commonest view of a run, and moves a wide variable of one process
// in it through the nearest values. Some difference may be taken for none, as by a hash.
func (r *Runner) scanDifferences(ctx context.Context, s *survey, work int64) {
	const mostDifference = 1<<16 + 1<<10
	if len(r.builder.wide) == 0 {
		return
	}
	affordable := max(0, work) / r.workPerView() / int64(len(r.builder.wide))
	view := r.usualViews(s)[0]
	for _, v := range r.builder.wide {
		s.scan(ctx, view, atSelf, v, min(v.Values, mostDifference, uint64(affordable)))
	}
}

// newLocalSurvey is a smaller survey, for what differs from size to size.
func (r *Runner) newLocalSurvey(ctx context.Context, dice *engine.Dice, work int64) *survey {
	s := r.scannedSurvey(ctx, dice, work*7/8)
	r.drawViews(ctx, s, work/8)
	return s
}

// scannedSurvey begins a survey. It takes the views that a short run ends in, and moves
// each through every value of a wide variable, if the work is enough for that. Those are
// the views that a very long run would meet.
func (r *Runner) scannedSurvey(ctx context.Context, dice *engine.Dice, work int64) *survey {
	s := &survey{builder: &r.builder, eval: r.ring.Evaluator, dice: dice, index: map[uint64]int{}}
	end := r.work() + work
	s.sampleUniformly()
	affordable := func(v core.Variable) bool {
		return v.Values <= uint64(max(0, end-r.work())/r.workPerView())
	}
	if !slices.ContainsFunc(r.builder.wide, affordable) {
		return s
	}
	for _, view := range r.usualViews(s) {
		for _, v := range r.builder.wide {
			if affordable(v) {
				s.scan(ctx, view, everywhere, v, v.Values)
			}
		}
	}
	return s
}

// workPerView is about what it costs to file a view and its rule.
func (r *Runner) workPerView() int64 {
	return int64(2*scansPerMove+len(r.ring.Variables)-1) * r.budget.lookupCost / scansPerMove
}

// usualViews returns the view of one mover of each kind in a run from a constant start,
// the commonest first.
func (r *Runner) usualViews(s *survey) (views []engine.View) {
	const laps, mostMoves, mostViews = 8, 1 << 10, 8
	ring := r.ring
	r.reset(Case{Start: r.shaped(start.Constant, s.dice), Strategy: Strategy{Tactic: AnyOne}, Seed: s.dice.Uint64()}, engine.FairCoins)
	met := survey{builder: s.builder, eval: s.eval, dice: s.dice, usual: s.usual, index: map[uint64]int{}}
	for len(ring.Enabled()) > 0 && ring.Moves < min(laps*ring.N, mostMoves) {
		pick := r.player.pick()
		met.add(ring.ViewOf(ring.Config(), pick[0].Process))
		ring.Step(pick)
	}
	r.unobserved = ring.Steps
	if len(ring.Enabled()) == 0 {
		met.add(ring.ViewOf(ring.Config(), s.dice.IntN(ring.N)))
	}
	slices.SortStableFunc(met.kinds, func(a, b viewKind) int { return b.met - a.met })
	for _, kind := range met.kinds[:min(len(met.kinds), mostViews)] {
		views = append(views, kind.example)
	}
	return views
}

// places is a set of the three states of a view.
type places uint8

const (
	atLeft places = 1 << iota
	atSelf
	atRight
	everywhere = atLeft | atSelf | atRight
)

// movedView adds to a variable in some states of a view.
func (s *survey) movedView(view engine.View, where places, v *core.Variable, by uint64) engine.View {
	for i, state := range [...]*engine.State{&view.Left, &view.Self, &view.Right} {
		if where>>i&1 == 1 {
			*state = moved(v, *state, by)
		}
	}
	return s.fitted(view)
}

// scan files the views that come of adding 0, 1, 2 and so on to a variable.
func (s *survey) scan(ctx context.Context, view engine.View, where places, v core.Variable, length uint64) {
	for by := range length {
		if by%pollEvery == 0 && ctx.Err() != nil {
			return
		}
		s.add(s.movedView(view, where, &v, by))
	}
}

// drawViews adds random views, and variations on rare ones.
func (r *Runner) drawViews(ctx context.Context, s *survey, work int64) {
	end := r.work() + work
	for tried := range s.viewsWanted() {
		if tried >= uniformViews && r.work() >= end || tried%pollEvery == 0 && ctx.Err() != nil {
			return
		}
		if len(s.kinds) > 0 && oneIn(s.dice, 8) {
			s.add(s.varied(s.drawKind().example))
		} else {
			s.add(s.drawView())
		}
	}
}

// viewsWanted is enough to meet each value of every variable that is not too wide, each
// state if they are few, and each view of a table.
func (s *survey) viewsWanted() int {
	const leastViews = 256
	wanted := uint64(leastViews + viewsPerWideVariable*len(s.builder.wide))
	for _, v := range s.eval.Variables {
		if v.Values <= mostDrawnValues {
			wanted = max(wanted, viewsPerValue*v.Values)
		}
	}
	if s.eval.States <= mostDrawnValues {
		wanted = max(wanted, viewsPerValue/4*s.eval.States)
	}
	if s.eval.Tabled() {
		wanted = max(wanted, 4*uint64(s.eval.Views(s.eval.ReadsRight())))
	}
	return int(wanted)
}

func (s *survey) anyState() engine.State { return s.eval.RandomState(s.dice) }

// fitted makes a view possible on a ring of 2, where both neighbours are one process.
func (s *survey) fitted(v engine.View) engine.View {
	if s.eval.N == 2 {
		v.Right = v.Left
	}
	return v
}

func (s *survey) drawView() engine.View {
	self := s.anyState()
	for i := range s.builder.wide {
		if v := &s.builder.wide[i]; oneIn(s.dice, 8) {
			self = v.Set(self, v.Wrap(boundary(v, s.dice)))
		}
	}
	class := int32(s.dice.IntN(len(s.eval.Roles)))
	return s.fitted(engine.View{Class: class, Left: s.neighbourOf(self), Self: self, Right: s.neighbourOf(self)})
}

// neighbourOf draws a state that is equal to another, or near it, or unrelated.
func (s *survey) neighbourOf(self engine.State) engine.State {
	switch s.dice.IntN(4) {
	case 0:
		return self
	case 1:
		return s.anyState()
	}
	other := self
	for i := range s.eval.Variables {
		v := &s.eval.Variables[i]
		switch kind := s.dice.IntN(8); {
		case kind < 2 && len(s.eval.Variables) > 1:
		case kind < 4:
			other = v.Set(other, s.dice.Offset(v))
		case kind < 7:
			other = moved(v, other, anyOf(s.dice, []uint64{1, v.Last}))
		default:
			other = v.Set(other, nearby(v, v.Get(other), s.dice))
		}
	}
	return other
}

// moved adds to a variable, round its domain.
func moved(v *core.Variable, s engine.State, by uint64) engine.State {
	return v.Set(s, v.Add(v.Get(s), by))
}

// varied keeps part of a view, which may be what makes it rare: one of its states, or all
// but one of its variables.
func (s *survey) varied(v engine.View) engine.View {
	switch s.dice.IntN(5) {
	case 0:
		v.Self = s.neighbourOf(v.Left)
		v.Right = s.neighbourOf(v.Self)
	case 1:
		v.Self = s.neighbourOf(v.Right)
		v.Left = s.neighbourOf(v.Self)
	case 2:
		v.Left = s.neighbourOf(v.Self)
		v.Right = s.neighbourOf(v.Self)
	default:
		variable := &s.eval.Variables[s.dice.IntN(len(s.eval.Variables))]
		wanted := anyOf(s.dice, []uint64{zeroOf(variable), variable.Last, variable.Wrap(boundary(variable, s.dice))})
		return s.movedView(v, anyOf(s.dice, []places{atSelf, everywhere}), variable, variable.Sub(wanted, variable.Get(v.Self)))
	}
	return s.fitted(v)
}

// bisect moves a variable in some states of a view and, if that changes its kind, finds
// the exact point at which it does. That finds any threshold, on a value or on a difference.
func (s *survey) bisect(base engine.View, v core.Variable) {
	where := places(1 + s.dice.IntN(int(everywhere)))
	downward := oneIn(s.dice, 2)
	at := func(distance uint64) engine.View {
		if downward {
			distance = v.Sub(0, distance)
		}
		return s.movedView(base, where, &v, distance)
	}
	low, high := uint64(0), v.Last
	if oneIn(s.dice, 2) {
		high >>= s.dice.IntN(bits.Len64(high))
	}
	high -= s.dice.Below(high)
	lowKind, highKind := s.add(at(low)), s.add(at(high))
	if lowKind == highKind {
		return
	}
	for high-low > 1 {
		middle := low + (high-low)/2
		if kind := s.add(at(middle)); kind == lowKind || kind != highKind && oneIn(s.dice, 2) {
			low = middle
			lowKind = kind
		} else {
			high = middle
			highKind = kind
		}
	}
	// Two processes may disagree by one on where a threshold lies, so its sides are kinds too.
	s.file(hashOf(lowKind, highKind), at(low))
	s.file(hashOf(highKind, lowKind), at(high))
}
