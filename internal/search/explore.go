package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/trap"
)

// explorer looks for what lies far from a start. It notes where a run first gave some
// measure a new value, goes back there, and tries another way on (after Ecoffet and
// others, "First return, then explore", 2021). So it follows a long run for as long as
// anything in it is new, and raises a variable that most schedules would reset.
//
// Only novelty counts, and not size, so it does not matter how values are numbered.
type explorer struct {
	runner *Runner
	dice   *engine.Dice
	// work is all that it was given, and end the runner's work at which it stops.
	work, end int64

	measures []measure
	// lastFind is the runner's work when any measure last had a new value.
	lastFind int64
	// soughtTrap is set once a relapse has had its search for a trap.
	soughtTrap bool

	// here is where the current run has got to.
	here position
	// pattern holds picks that the run repeats, if any.
	pattern []daemon.Pick
	// focus is a process near which the run picks, or -1.
	focus int
	wish  daemon.Pick
	// before holds the states that the movers of the last step had.
	before []engine.State
}

const (
	// mostRoots is how many starts one exploration tries. Each gets three quarters of the
	// work that is left, unless it runs out of new values first.
	mostRoots = 3
	// mostRunMoves is the moves after which another measure gets a turn.
	mostRunMoves = 1 << 12
)

// followsPremise reports whether a certificate must show the whole way from the premise.
func followsPremise(g *engine.Goal) bool { return g.HasPremise && g.Target != goal.NoTarget }

// explore spends up to some work on exploring from a few starts. The first may be given.
func (r *Runner) explore(ctx context.Context, dice *engine.Dice, work int64, first []engine.State) (*engine.Witness, error) {
	if hasDeadline(r.goal) {
		return nil, nil // the bound ends every run early, and the climb looks for the longest
	}
	end := r.work() + work
	for range mostRoots {
		e := explorer{runner: r, dice: dice, work: work, end: end - (end-r.work())/4}
		e.measures = r.newMeasures(dice, e.end-r.work())
		if len(e.measures) == 0 || r.work() >= end {
			break
		}
		root := r.drawInPremise(func() []engine.State { return r.anyStart(r.builder.anchor(dice), dice) })
		if first != nil && r.inPremise(first) {
			root = first
		}
		first = nil
		if root == nil {
			continue
		}
		if w, err := e.exploreFrom(ctx, root); w != nil || err != nil {
			return w, err
		}
	}
	return nil, nil
}

func (e *explorer) exploreFrom(ctx context.Context, root []engine.State) (*engine.Witness, error) {
	r := e.runner
	origin := position{segment: &segment{start: root}}
	for i := range e.measures {
		e.measures[i].finds = []find{{first: origin, latest: origin}}
	}
	began := r.work()
	e.lastFind = began
	for r.work() < e.end && !e.exhausted(began) {
		m := e.nextMeasure()
		before := r.work()
		w, err := e.tryOnce(ctx, m)
		if err := cmp.Or(r.Err(), err, ctx.Err()); w != nil || err != nil {
			return w, err
		}
		m.spent += r.work() - before
	}
	return e.seekTrapsAtFrontier(ctx)
}

// exhausted reports whether nothing has been new for a fifth of the work so far, and for
// some hundreds of short runs.
func (e *explorer) exhausted(began int64) bool {
	r := e.runner
	least := (1<<12 + 256*int64(r.ring.N)) * r.budget.moveCost
	return r.work()-e.lastFind > least+(e.lastFind-began)/4
}

// nextMeasure shares the work among the measures. Work since a measure's last new value
// counts nine times, so those that have stopped gaining get little.
func (e *explorer) nextMeasure() *measure {
	weight := func(m *measure) int64 { return m.spent + 8*(m.spent-m.spentAtFind) }
	next := &e.measures[0]
	for i := range e.measures {
		if m := &e.measures[i]; weight(m) < weight(next) {
			next = m
		}
	}
	return next
}

// tryOnce runs on from one of a measure's finds, for as long as the measure gains.
func (e *explorer) tryOnce(ctx context.Context, m *measure) (*engine.Witness, error) {
	r, ring := e.runner, e.runner.ring
	from, previous := m.drawFind(e.dice)
	e.drawSchedule(*from, previous)
	if w := e.returnTo(from); w != nil {
		return e.completed(w), nil
	}
	// Most runs give up soon, and some wait for several laps of the ring.
	maxFruitless := 1 + e.dice.IntN(2<<e.dice.IntN(bits.Len(uint(16*ring.N))))
	finds := m.total
	for fruitless := 0; fruitless < maxFruitless && e.mayStep(ctx); {
		moves, relapsed, w := e.step()
		if w != nil {
			return e.completed(w), nil
		}
		if relapsed && !e.soughtTrap {
			return e.seekTrapThroughRelapse(ctx)
		}
		if r.monitor.Escaped || followsPremise(r.goal) && !r.monitor.Owed {
			break
		}
		e.noteValues(moves, m)
		fruitless += len(moves)
		if m.total > finds {
			finds = m.total
			fruitless = 0
		}
	}
	return nil, nil
}

func (e *explorer) mayStep(ctx context.Context) bool {
	r := e.runner
	if r.pollDue() && (r.work() >= e.end || ctx.Err() != nil || r.Err() != nil) {
		return false
	}
	return len(r.ring.Enabled()) > 0 && e.here.moves < mostRunMoves && e.here.depth()+r.ring.N <= engine.MaxTraceMoves
}

// drawSchedule decides how the next run picks: as on the way from an earlier find to this
// one, or at random near this one, or by a strategy.
func (e *explorer) drawSchedule(from, previous position) {
	const mostPatternMoves = 256
	e.pattern = nil
	e.focus = -1
	switch moves := from.depth() - previous.depth(); e.dice.IntN(3) {
	case 0:
		if moves <= 0 || oneIn(e.dice, 4) {
			moves = 1 + e.dice.IntN(2*e.runner.ring.N)
		}
		e.pattern = from.lastPicks(min(moves, mostPatternMoves))
		e.runner.spent += int64(len(e.pattern))
	case 1:
		e.focus = from.mover
	}
}

// returnTo begins a run at a position.
func (e *explorer) returnTo(at *position) *engine.Witness {
	r := e.runner
	r.spent += int64(at.moves / scansPerMove)
	at.detach()
	if !followsPremise(r.goal) || r.inPremise(at.segment.start) {
		at.segment.needsLeadIn = false
	}
	// A bounded daemon's counts depend on the last KN steps, since nobody waits longer.
	recent := at.trace(r.ring.Daemon.Bound * r.ring.N)
	c := Case{Start: recent.Start, Strategy: r.strategy(e.dice, caseTactics), Seed: e.dice.Uint64()}
	r.reset(c, anyOf(e.dice, []engine.CoinMode{engine.EvenCoins, engine.EvenCoins, engine.LowCoins, engine.HighCoins}))
	for _, step := range recent.Steps {
		r.ring.Apply(step)
	}
	e.here = at.branch()
	for i := range e.measures {
		e.measures[i].restart(r.ring.Config())
	}
	r.spent += int64(len(e.measures) * r.ring.N / 2 / scansPerMove)
	w := r.monitor.Start()
	r.monitor.Owed = r.monitor.Owed || at.segment.needsLeadIn
	return w
}

// step takes one step. A relapse is a change in a ring that had long been settled.
func (e *explorer) step() (moves []loggedMove, relapsed bool, _ *engine.Witness) {
	r, ring := e.runner, e.runner.ring
	pick := e.nextPick()
	e.before = e.before[:0]
	for _, m := range pick {
		e.before = append(e.before, ring.Config()[m.Process])
	}
	changed := r.monitor.Changed
	ring.Step(pick)
	moves = e.here.add(pick, ring.Config())
	w := r.monitor.Observe()
	if r.monitor.Settled() && r.monitor.Changed == changed {
		e.here.settledFor += len(moves)
		return moves, false, w
	}
	relapsed = e.here.settledFor >= r.budget.lasting
	e.here.settledFor = 0
	return moves, relapsed, w
}

func (e *explorer) nextPick() daemon.Pick {
	ring := e.runner.ring
	e.wish = e.wish[:0]
	if len(e.pattern) > 0 {
		e.wish = append(e.wish, e.pattern[e.here.steps%len(e.pattern)]...)
	}
	for more := e.focus >= 0; more; more = oneIn(e.dice, 3) {
		offset := anyOf(e.dice, []int{0, 0, 0, 1, 1, -1, -1, 2, -2})
		e.wish = append(e.wish, daemon.Any((e.focus+offset+ring.N)%ring.N))
	}
	if pick := ring.Legalize(e.wish); len(pick) > 0 {
		return pick
	}
	return e.runner.player.pick()
}

// noteValues gives every measure the last step.
func (e *explorer) noteValues(moves []loggedMove, wanted *measure) {
	const measuresPerMove = 2
	r := e.runner
	r.spent += int64(len(moves) * (1 + len(e.measures)/measuresPerMove))
	for i := range e.measures {
		m := &e.measures[i]
		m.follow(moves, e.before)
		for _, move := range moves {
			e.here.mover = int(move.process)
			key := m.key(r.ring, e.here.mover)
			if m.note(key, e.here) {
				e.lastFind = r.work()
			} else if last := &m.finds[len(m.finds)-1]; m == wanted && key == last.key && oneIn(e.dice, 4) {
				last.latest = e.here
			}
		}
	}
}

// completed adds the way from the premise to a violation that the current run has shown.
func (e *explorer) completed(w *engine.Witness) *engine.Witness {
	r := e.runner
	if !e.here.segment.needsLeadIn || r.inPremise(w.Start) {
		return w
	}
	began := position{segment: e.here.segment}
	whole := began.trace(math.MaxInt)
	whole.Steps = append(whole.Steps, w.Steps...)
	whole.Trap = w.Trap
	if !r.ring.Admits(r.goal, whole) {
		e.end = 0 // the run has left the assumption, whose own check will say so
		return nil
	}
	return whole
}

// seekTrapThroughRelapse looks for a trap that takes the last step again and again. It is
// about as long as the wait for that step, and far larger with coins, so it gets four times
// the work of the exploration.
func (e *explorer) seekTrapThroughRelapse(ctx context.Context) (*engine.Witness, error) {
	r := e.runner
	e.soughtTrap = true
	before := r.ring.Before(nil)
	relapse := engine.Node{States: before, Picks: []daemon.Pick{engine.PickOf(r.ring.LastStep())}}
	o := trap.Options{Budget: int(min(4*e.work/trapCost, int64(r.budget.stalledTraps))), Preferred: []engine.Node{relapse}}
	return r.findTrap(ctx, &engine.Witness{Start: before}, o)
}

// seekTrapsAtFrontier looks at each measure's last find. Nothing new came after it, and
// the reason may be a trap.
func (e *explorer) seekTrapsAtFrontier(ctx context.Context) (*engine.Witness, error) {
	r := e.runner
	if !r.goal.RefutedByTrap() {
		return nil, nil
	}
	var tried []position
	end := r.work() + e.work/8
	for i := 0; i < len(e.measures) && r.work() < end; i++ {
		finds := e.measures[i].finds
		at := finds[len(finds)-1].first
		if slices.Contains(tried, at) {
			continue
		}
		tried = append(tried, at)
		if w, err := e.seekTrapAt(ctx, at); w != nil || err != nil {
			return w, err
		}
	}
	return nil, nil
}

func (e *explorer) seekTrapAt(ctx context.Context, at position) (*engine.Witness, error) {
	r := e.runner
	if followsPremise(r.goal) {
		return r.findTrap(ctx, at.trace(math.MaxInt), trap.Options{Budget: r.budget.traps})
	}
	r.trapBudget = r.budget.traps
	o, err := r.run(ctx, Case{Start: at.config(), Strategy: r.strategy(e.dice, climbTactics), Seed: e.dice.Uint64()})
	return o.Witness, err
}
