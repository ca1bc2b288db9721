package search

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/daemon"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/start"
	"github.com/ringcheck/ringcheck/ring"
)

// schedule is a run in a form that survives edits: moves that are no longer
// enabled are skipped, and a strategy carries on after the last.
type schedule struct {
	Strategy
	start []engine.State
	moves []scheduled
	cost  int
}

// scheduled is a move, and the branch that its coins take.
type scheduled struct {
	mover  daemon.Mover
	branch int32
	// joins puts it in the same step as the move before.
	joins bool
}

// asCase returns the case that takes the schedule's picks.
func (s schedule) asCase() Case {
	c := Case{Start: s.start}
	for _, m := range s.moves {
		if !m.joins {
			c.Picks = append(c.Picks, nil)
		}
		c.Picks[len(c.Picks)-1] = append(c.Picks[len(c.Picks)-1], m.mover)
	}
	return c
}

// climber looks for the longest run outside a goal's target by hill climbing over
// starts, picks and coins. No fixed strategy comes near a protocol's worst case,
// but many small edits of a slow run do.
type climber struct {
	runner     *Runner
	unit       ring.Unit
	dice       *engine.Dice
	best, next schedule
	// chancy is set once a move has had more than one branch.
	chancy bool

	script   []scheduled // what is left to play of the edited moves
	edited   []scheduled
	branches []int32 // by process
	wish     daemon.Pick
	step     []engine.Move
}

// someBranch bounds the branch numbers drawn, which wrap round a rule's own.
const someBranch = 1 << 16

func (r *Runner) newClimber(dice *engine.Dice, unit ring.Unit) *climber {
	return &climber{runner: r, unit: unit, dice: dice, branches: make([]int32, r.ring.N)}
}

// climb spends a tenth of its work on fresh cases, three tenths on varying the
// best, and the rest on editing its moves. It ends early at a violation.
func (c *climber) climb(ctx context.Context, work int) (w *engine.Witness) {
	for left := work; w == nil && left > 0 && ctx.Err() == nil && c.runner.Err() == nil; {
		switch {
		case left > work/10*9 && c.dice.IntN(4) == 0:
			c.restart(c.runner.opening(c.dice.IntN(len(openings)), c.dice))
		case left > work/10*9:
			c.restart(c.runner.generate(c.dice))
		case left > work/10*6:
			varied := c.runner.vary(Case{Start: c.best.start, Strategy: c.best.Strategy}, c.dice)
			for c.dice.IntN(2) == 0 {
				varied = c.runner.vary(varied, c.dice)
			}
			c.restart(varied)
		default:
			c.edit()
		}
		w = c.play(left/c.runner.budget.moveCost + 1)
		left -= (c.runner.ring.N + c.runner.ring.Moves + c.runner.player.scanned/4) * c.runner.budget.moveCost
		if c.next.cost >= c.best.cost {
			c.best, c.next = c.next, c.best
		}
	}
	return w
}

func (c *climber) restart(from Case) {
	c.next.start = append(c.next.start[:0], from.Start...)
	c.next.Strategy = from.Strategy
	c.script = nil
}

// edit takes the best schedule with a change or a few.
func (c *climber) edit() {
	n, dice := c.runner.ring.N, c.dice
	c.restart(Case{Start: c.best.start, Strategy: c.best.Strategy})
	if dice.IntN(2) == 0 {
		c.next.Strategy = c.runner.strategy(dice)
	}
	moves := append(c.edited[:0], c.best.moves...)
	for more := true; more; more = dice.IntN(2) == 0 {
		switch at, kind := dice.IntN(len(moves)+1), dice.IntN(8); {
		case kind < 2:
			c.runner.corrupt(c.next.start, dice)
		case kind < 3:
			moves = slices.Delete(moves, at, min(at+1, len(moves)))
		case kind < 4:
			moves = moves[:at]
		default:
			// One more move, or a wave of them to the left or right.
			from := dice.IntN(n)
			along := 1 + dice.IntN(2)*(n-2)
			length := 1 + dice.IntN(2)*dice.IntN(n)
			moves = slices.Insert(moves, at, make([]scheduled, length)...)
			for i := range length {
				moves[at+i] = scheduled{daemon.Any((from + i*along) % n), int32(dice.IntN(someBranch)), dice.IntN(8) == 0}
			}
		}
	}
	c.edited, c.script = moves, moves
}

// play runs the next schedule for up to some moves, and writes down those made.
func (c *climber) play(moves int) *engine.Witness {
	ring := c.runner.ring
	w := c.runner.begin(Case{Start: c.next.start, Strategy: c.next.Strategy, Seed: c.dice.Uint64()}, engine.FairCoins)
	c.next.moves = c.next.moves[:0]
	for w == nil && c.runner.monitor.Owed && len(ring.Enabled()) > 0 && ring.Moves < min(moves, engine.MaxTraceMoves) {
		c.step = c.step[:0]
		for i, m := range c.pick() {
			p, branches := m.Process, ring.RuleOf(m).Branches
			c.chancy = c.chancy || len(branches) > 1
			c.step = append(c.step, engine.Move{Process: p, Action: m.Action, Next: branches[int(c.branches[p])%len(branches)].Next})
			c.next.moves = append(c.next.moves, scheduled{m, c.branches[p], i > 0})
		}
		if len(c.step) > 0 {
			ring.Apply(c.step)
			w = c.runner.monitor.Observe()
		}
	}
	c.next.cost = ring.Cost().In(c.unit)
	return w
}

// pick returns the next legal pick, which may be empty, and sets its branches.
func (c *climber) pick() daemon.Pick {
	if len(c.script) == 0 {
		pick := c.runner.player.pick()
		for _, m := range pick {
			c.branches[m.Process] = int32(c.dice.IntN(someBranch))
		}
		return pick
	}
	for c.wish = c.wish[:0]; len(c.script) > 0 && (len(c.wish) == 0 || c.script[0].joins); c.script = c.script[1:] {
		m := c.script[0]
		c.wish = append(c.wish, m.mover)
		c.branches[m.mover.Process] = m.branch
	}
	return c.runner.ring.Legalize(c.wish)
}

// vary changes one thing about a case.
func (r *Runner) vary(c Case, dice *engine.Dice) Case {
	switch dice.IntN(4) {
	case 0:
		c.Strategy = r.strategy(dice)
	case 1:
		c.Strategy.Victim = dice.IntN(r.ring.N)
		c.Seed = dice.Uint64()
	case 2:
		c.Start = r.generate(dice).Start
	default:
		c.Start = slices.Clone(c.Start)
		r.corrupt(c.Start, dice)
	}
	return c
}

// corrupt changes a start a little, inside the assumption.
func (r *Runner) corrupt(states []engine.State, dice *engine.Dice) {
	start.Corrupt(states, r.ring.Variables, dice)
	r.starts.Assumption.Arrange(states, dice)
}
