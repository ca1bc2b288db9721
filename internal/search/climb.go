package search

import (
	"cmp"
	"context"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/ring"
)

// attempt is a run that the climber can edit.
type attempt struct {
	start    []engine.State
	strategy Strategy
	seed     uint64
	// allowsCoins lets the run go on past a coin that the daemon cannot wait out.
	allowsCoins bool

	// moves and score are what came of it.
	moves []scheduled
	score int
}

// copyFrom makes a the same as another, which is yet to be played.
func (a *attempt) copyFrom(other *attempt) {
	*a = attempt{
		start: append(a.start[:0], other.start...), strategy: other.strategy, seed: other.seed, allowsCoins: other.allowsCoins,
		moves: a.moves[:0],
	}
}

// climber looks for runs in which the daemon holds out for long. It edits a start,
// keeps the edit if the run lasts at least as long, and begins afresh when edits stop
// gaining. A run that lasts for ever is a trap, and one that lasts too long breaks a bound.
type climber struct {
	runner *Runner
	dice   *engine.Dice
	// unit is set if the length of a run is itself what is sought.
	unit ring.Unit
	// end is the runner's work at which the climb is over.
	end int64

	// current is the best of this ascent, next the edit of it, and best that of all.
	current, next, best attempt
	// stuck ends an ascent whose run goes on, but in no trap that could be found.
	stuck bool
	// metCoins is set once a move has had more than one branch.
	metCoins bool
	// screening is set while runs end early if many processes fall idle.
	screening bool
	// runs counts the attempts played.
	runs int

	script script
	cycle  cycleFinder
	step   []engine.Move

	witness *engine.Witness
	err     error
}

// rewardsLongRuns reports whether a goal is one that a longer run comes nearer to breaking.
func rewardsLongRuns(g *engine.Goal) bool { return g.RefutedByTrap() || hasDeadline(g) }

func hasDeadline(g *engine.Goal) bool { return g.Limit == goal.Deadline || g.Limit == goal.Cost }

// newClimber returns a climber with some work to spend.
func (r *Runner) newClimber(dice *engine.Dice, work int64) *climber {
	c := &climber{runner: r, dice: dice, end: r.work() + work}
	c.script.branches = make([]int32, r.ring.N)
	if hasDeadline(r.goal) {
		c.unit = r.goal.Unit
	}
	return c
}

func (c *climber) mayContinue(ctx context.Context, end int64) bool {
	c.err = cmp.Or(c.err, c.runner.Err(), ctx.Err())
	return c.witness == nil && c.err == nil && c.runner.work() < end
}

// climb spends the work, and ends early at a violation. The first ascent is from a
// given case, if there is one.
func (c *climber) climb(ctx context.Context, first *Case) (*engine.Witness, error) {
	exploreUntil := c.end
	if c.unit != "" {
		exploreUntil -= (c.end - c.runner.work()) / 3
	} else {
		c.screen(ctx, c.runner.work()+(c.end-c.runner.work())/4)
	}
	for c.mayContinue(ctx, exploreUntil) {
		c.restart(first)
		first = nil
		c.ascend(ctx, exploreUntil)
	}
	if c.unit != "" && c.best.start != nil {
		c.refineBest(ctx)
	}
	return c.witness, c.err
}

// screen tries fresh starts, each with a few strategies, and drops a run as soon as an eighth
// of the enabled processes have fallen idle. A wave that is to last for ever loses none, and
// it needs a start and a strategy that suit each other exactly, which an ascent tries too few of.
func (c *climber) screen(ctx context.Context, end int64) {
	const strategiesPerStart = 4
	c.screening = true
	for tried := 0; c.mayContinue(ctx, end); tried++ {
		if tried%strategiesPerStart == 0 {
			c.restart(nil)
		} else {
			anchor := c.next.strategy.Victim
			c.next.seed = c.dice.Uint64()
			c.drawStrategy()
			c.next.strategy.Victim = anchor
		}
		if oneIn(c.dice, 2) {
			// Moves that go against the flow overwrite nothing that is still to be passed on.
			c.next.strategy.preference.rightward = !c.runner.builder.downstream(c.dice)
		}
		c.play(ctx)
	}
	c.screening = false
}

// restart draws a strategy, and a start for it.
func (c *climber) restart(from *Case) {
	c.next.seed = c.dice.Uint64()
	c.next.allowsCoins = c.unit != "" || c.metCoins && oneIn(c.dice, 3)
	c.drawStrategy()
	c.drawStart()
	if from != nil {
		copy(c.next.start, from.Start)
		c.script.left = nil
		if from.Strategy.Tactic > AnyOne {
			c.next.strategy = from.Strategy
		}
	}
}

func (c *climber) drawStrategy() {
	r := c.runner
	c.next.strategy = r.strategy(c.dice, climbTactics)
	c.next.strategy.Starve = r.goal.HasVictim() || oneIn(c.dice, 16)
	if r.ring.Daemon.Single && !oneIn(c.dice, 8) {
		c.next.strategy.Tactic = roundRobin
	}
}

func (c *climber) drawStart() {
	r := c.runner
	anchor := r.builder.anchor(c.dice)
	c.next.strategy.Victim = anchor
	r.builder.moveOrder = nil
	if r.goal.HasPremise || oneIn(c.dice, 3) {
		c.next.start = r.anyStart(anchor, c.dice)
	} else {
		c.next.start = r.ruleStart(anchor, c.dice)
	}
	// Other moves may be enabled in a wave too, and a strategy could not tell them apart.
	c.script.left = r.builder.moveOrder
}

// ascend plays the next attempt, some other starts, and then edits of the best, until
// so many in a row have gained nothing. Most ascents give up early, and a few late.
func (c *climber) ascend(ctx context.Context, end int64) {
	const freshStarts, mostDoublings = 8, 5
	maxFailedEdits := c.runner.ring.N
	for i := 0; i < mostDoublings && oneIn(c.dice, 2); i++ {
		maxFailedEdits *= 2
	}
	c.current.score = -1
	c.stuck = false
	for played, failed := 1, 0; ; played++ {
		failed++
		if c.playNext(ctx) {
			failed = 0
		}
		if c.stuck || failed > freshStarts+maxFailedEdits || !c.mayContinue(ctx, end) {
			break
		}
		c.next.copyFrom(&c.current)
		if played < freshStarts || oneIn(c.dice, 4) {
			c.redraw()
		} else {
			c.edit()
		}
	}
	if c.current.score >= c.best.score {
		c.best, c.current = c.current, c.best
	}
}

// redraw keeps the strategy in a search for traps: the one with the longest runs from
// poor starts is seldom the one that a trap needs.
func (c *climber) redraw() {
	if c.unit != "" {
		c.drawStrategy()
	}
	c.drawStart()
}

// playNext keeps the next attempt if it is no worse, and reports whether it is better.
func (c *climber) playNext(ctx context.Context) (better bool) {
	c.play(ctx)
	better = c.next.score > c.current.score
	if c.next.score >= c.current.score {
		c.current, c.next = c.next, c.current
	}
	return better
}

// edit changes the next attempt's start a little or, now and then, its strategy.
func (c *climber) edit() {
	switch {
	case !oneIn(c.dice, 8):
		c.runner.editStart(c.next.start, c.dice)
	case c.unit != "" && oneIn(c.dice, 2):
		c.drawStrategy()
	default:
		c.next.strategy.Victim = c.runner.builder.anchor(c.dice)
	}
}

// refineBest spends the rest of the work on the best run of all, and edits its moves
// too: no fixed strategy reaches a protocol's worst case.
func (c *climber) refineBest(ctx context.Context) {
	c.current, c.best = c.best, c.current
	for c.mayContinue(ctx, c.end) {
		c.next.copyFrom(&c.current)
		switch c.dice.IntN(4) {
		case 0:
			c.edit()
		case 1:
			c.script.edit(c.current.moves, c.runner.ring.N, c.dice)
			c.edit()
		default:
			c.script.edit(c.current.moves, c.runner.ring.N, c.dice)
		}
		if oneIn(c.dice, 3) {
			c.drawStrategy()
		}
		c.playNext(ctx)
	}
	c.current, c.best = c.best, c.current
}
