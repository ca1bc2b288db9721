package netsearch

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
	"github.com/ringcheck/ringcheck/internal/search/netgraph"
)

// mostGraphWords bounds the memory of a case's graph, in numbers of configurations.
const mostGraphWords = 1 << 22

// run is one case under way.
type run struct {
	*Searcher
	dice *engine.Dice
	// newGraph makes the run's graph, and another when that is full.
	newGraph func() *netgraph.Graph
	graph    *netgraph.Graph
	at       int32
	// events counts those taken, and premise the times that the premise held.
	events, premise int
	// owed is set once the run is answerable for the goal.
	owed bool
	// over is set once it has nothing more to show, or may have shown a violation.
	over  bool
	found *netsim.Run

	// changes counts the events that changed a node, and heldOut those of them that came
	// before the ring last seemed to recover.
	changes, heldOut int
	// quiet counts the latest events of this episode that have kept the goal's promise.
	quiet int
	// held marks the nodes that have had the goal's atom since all last had, and laps
	// counts how often all have in this episode.
	held []bool
	laps int
}

func (s *Searcher) newRun(start netsim.Config, dice *engine.Dice) *run {
	return s.newRunOn(start, dice, func() *netgraph.Graph { return netgraph.New(s.m) })
}

func (s *Searcher) newRunOn(start netsim.Config, dice *engine.Dice, newGraph func() *netgraph.Graph) *run {
	r := &run{Searcher: s, dice: dice, newGraph: newGraph, graph: newGraph(), owed: !s.m.Goal.HasPremise, held: make([]bool, s.m.N)}
	r.arrive(r.graph.Add(start))
	return r
}

func (r *run) now() netsim.Config { return r.graph.Config(r.at) }

// take makes an allowed event happen, and reports whether the run goes on.
func (r *run) take(event netsim.Event) bool {
	if r.over {
		return false
	}
	r.fired[event]++
	r.events++
	next := r.graph.Follow(r.at, event)
	if !slices.Equal(r.now()[:r.m.N], r.graph.Config(next)[:r.m.N]) {
		r.changes++
	}
	r.arrive(next)
	return !r.over
}

func (r *run) arrive(at int32) {
	g, before, here := r.m.Goal, r.graph.Standing(r.at), r.graph.Standing(at)
	r.at = at
	r.quiet++
	if here.Premise && here.Assumed {
		r.owed = true
		r.premise++
		if g.OneStep() {
			r.graph.Expand(at)
		}
	}
	switch {
	case r.mustSettle() && (!r.graph.Settled(at) || here.Holder != before.Holder):
		r.quiet = 0
	case g.Trap == goal.VictimNeverHolds:
		r.noteHolders()
	}
	if r.quiet == 0 || !r.mustSettle() && r.laps == 0 {
		r.heldOut = r.changes
	}
	escaped := g.Target == goal.Kept && !here.Target
	r.over = !here.Assumed || r.graph.Broken() || r.owed && (escaped || r.graph.Ends(at)) || !r.m.Spend(1)
}

func (r *run) mustSettle() bool { return r.m.Goal.Trap == goal.NeverSettles }

func (r *run) noteHolders() {
	r.m.Spend(r.m.N)
	for p := range r.held {
		r.held[p] = r.held[p] || r.m.Holds(r.now(), p)
	}
	if !slices.Contains(r.held, false) {
		r.laps++
		clear(r.held)
	}
}

func (r *run) beginEpisode() {
	r.quiet = 0
	r.laps = 0
	clear(r.held)
}

// shown reports whether this episode has shown what the goal promises. For a goal that
// promises no progress, that is only that it has gone on for long enough.
func (r *run) shown() bool {
	const enoughLaps = 3
	switch g := r.m.Goal; {
	case g.Trap == goal.VictimNeverHolds:
		return r.laps >= enoughLaps
	case g.Target == goal.Reached && r.owed:
		return r.over
	case g.OneStep() && r.owed:
		return r.quiet >= r.m.Width
	}
	return r.quiet >= r.limits.lasting
}

// play runs the case's own events, then the adversary's episodes, and then sees that the
// ring recovers.
func (r *run) play(c Case) (o Outcome, _ error) {
	if err := r.playChosen(c); err != nil {
		return o, err
	}
	towards := r.anySide()
	gentle := r.gentle(towards, r.dice)
	if c.Choose == nil {
		r.playEpisodes(gentle)
	} else {
		r.seekPremise(gentle)
	}
	recovered := !r.owed || !r.m.Goal.RefutedByTrap() || r.repeat(gentle, 4*r.limits.long, r.shown)
	if !recovered && r.m.Layout.BothWays { // against the messages, a lap takes N rounds
		recovered = r.repeat(r.gentle(towards.Opposite(), r.dice), 4*r.limits.long, r.shown)
	}
	if r.look(); r.found == nil && !recovered {
		o.Slow = true
		o.Stalled = r.followUp()
	}
	o.Witness = r.m.Witness(r.found)
	o.Runs = 1
	o.Tested = r.owed
	o.Premise = r.premise
	return o, nil
}

func (r *run) anySide() core.Side { return core.Side(r.dice.IntN(int(r.m.Layout.Sides()))) }

func (r *run) seekPremise(gentle schedule) {
	if !r.owed {
		r.repeat(gentle, r.limits.long, func() bool { return r.owed || r.shown() })
	}
}

func (r *run) playEpisodes(gentle schedule) {
	r.seekPremise(gentle)
	for episodes := anyOf(r.dice, 1, 1, 1, 2, 3, 8); episodes > 0 && !r.over; episodes-- {
		r.playEpisode(gentle)
		if episodes > 1 && !oneIn(r.dice, 3) {
			r.repeat(gentle, r.limits.short, r.shown)
		}
	}
}

// look looks for a violation in the graph, unless one has been found.
func (r *run) look() {
	if r.found == nil {
		r.found = r.graph.Violation(0)
	}
	r.over = r.over || r.found != nil
}

func (r *run) playChosen(c Case) error {
	end := r.m.Work + r.limits.long
	for i := 0; !r.over && (i < len(c.Picks) || r.m.Work < end && !r.shown()); i++ {
		event, chosen, err := r.chosen(c, i, r.now())
		if err != nil || !chosen {
			return err
		}
		r.m.Spend(r.m.Events())
		r.take(event)
	}
	return nil
}

func (r *run) playEpisode(gentle schedule) {
	switch r.dice.IntN(18) {
	case 0, 1, 2, 3, 4:
		r.repeat(r.sweep(r.drawRecipe(r.dice)), r.limits.long, r.shown)
	case 5, 6, 7, 8:
		r.repeat(r.upset(r.sweep(r.drawRecipe(r.dice)), r.dice), r.someWork(), r.shown)
	case 9, 10, 11:
		r.repeat(r.upset(gentle, r.dice), r.someWork(), r.shown)
	case 12:
		// What goes wrong once in each turn of a counter makes a trap only all the way round.
		r.repeat(anyOf(r.dice, gentle, r.sweep(r.drawRecipe(r.dice)), r.upset(gentle, r.dice)), r.someWork(), func() bool { return false })
	case 13, 14:
		if r.owed {
			r.explore(r.limits.short)
		}
	default:
		weight := func() int { return 1 << r.dice.IntN(5) }
		r.wander(engine.Weights{Tick: weight(), Deliver: 2 * weight(), Duplicate: weight(), Lose: weight()}, r.dice.IntN(4), r.limits.short)
	}
}

// someWork returns the work for an episode that may never end: now and then a lot.
func (r *run) someWork() int64 {
	if oneIn(r.dice, 8) {
		return r.limits.long
	}
	return r.limits.short
}

// repeat plays a schedule until it has done enough, comes back to where it has been, or has
// taken some work. It reports whether the goal's promise was shown.
func (r *run) repeat(wishes schedule, work int64, enough func() bool) bool {
	r.beginEpisode()
	type moment struct{ events, laps int }
	began := map[int32]moment{} // by the node at which a round began
	for end := r.m.Work + work; !r.over && !enough() && r.m.Work < end; {
		if then, again := began[r.at]; again {
			return r.mustSettle() && r.quiet >= r.events-then.events || r.laps > then.laps || r.shown()
		}
		began[r.at] = moment{r.events, r.laps}
		for i := 0; i < len(wishes) && r.m.Work < end && r.grant(wishes[i], r.now, r.take); i++ {
			if r.forgetIfFull() {
				clear(began)
			}
		}
	}
	return r.over || r.shown()
}

// wander takes random events for some work. It draws again, up to so many times, if one
// would help the ring. It reports whether the goal's promise was shown.
func (r *run) wander(weights engine.Weights, redraws int, work int64) bool {
	r.beginEpisode()
	victim := r.dice.IntN(r.m.N)
	for end := r.m.Work + work; !r.over && !r.shown() && r.m.Work < end; {
		r.forgetIfFull()
		event := r.m.Draw(r.now(), weights, r.dice)
		for i := 0; i < redraws && r.helps(event, victim); i++ {
			event = r.m.Draw(r.now(), weights, r.dice)
		}
		r.take(event)
	}
	return r.over || r.shown()
}

func (r *run) helps(event netsim.Event, victim int) bool {
	next := r.graph.Follow(r.at, event)
	if r.m.Goal.Trap == goal.VictimNeverHolds {
		return r.m.Holds(r.graph.Config(next), victim)
	}
	return r.graph.Settled(next)
}

// forgetIfFull starts a new graph if the old one has grown too large, and reports whether it did.
func (r *run) forgetIfFull() bool {
	if r.graph.Len()*r.m.Width < mostGraphWords {
		return false
	}
	r.look()
	now := r.now()
	r.graph = r.newGraph()
	r.at = r.graph.Add(now)
	return true
}

// followUp goes on with a run that has not recovered, and reports whether it stalls. It lists
// all that can happen nearby, and then goes on at random, since any one schedule can make a
// correct ring very slow.
func (r *run) followUp() (stalled bool) {
	if r.explore(r.limits.short) {
		return false
	}
	dice := engine.NewDice(r.followUpSeed, uint64(r.m.N))
	r.dice = &dice
	recovered := r.wander(engine.Benign(r.m.N), 0, max(r.limits.stalled, r.limits.long))
	if r.look(); recovered || r.found != nil {
		return false
	}
	return !r.explore(max(min(r.limits.stalled/2, 2*mostGraphWords), r.limits.long))
}

// explore adds what the current configuration leads to. It reports whether that settles the
// run: there is a violation, or none in all that can follow.
func (r *run) explore(work int64) (settled bool) {
	complete := r.graph.Explore([]int32{r.at}, r.m.Work+work)
	r.look()
	return complete || r.found != nil
}
