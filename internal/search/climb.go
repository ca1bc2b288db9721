package search

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
)

// schedule is a run in a form that survives edits: moves that are no longer
// enabled are skipped, and a strategy carries on after the last.
type schedule struct {
	Strategy
	start []engine.State
	moves []scheduled
	steps int
}

// scheduled is a move, and the branch that its coins take.
type scheduled struct {
	process, branch int32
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
		c.Picks[len(c.Picks)-1] = append(c.Picks[len(c.Picks)-1], int(m.process))
	}
	return c
}

// climber looks for the longest run outside a goal's target by hill climbing over
// starts, picks and coins. No fixed strategy comes near a protocol's worst case,
// but many small edits of a slow run do.
type climber struct {
	*Runner
	dice       *engine.Dice
	best, next schedule
	// chancy is set once a move has had more than one branch.
	chancy bool

	script   []scheduled // what is left to play of the edited moves
	edited   []scheduled
	branches []int32 // by process
	wish     []int
	step     []engine.Move
}

// someBranch bounds the branch numbers drawn, which wrap round a rule's own.
const someBranch = 1 << 16

func (r *Runner) newClimber(dice *engine.Dice) *climber {
	return &climber{Runner: r, dice: dice, branches: make([]int32, r.ring.N)}
}

// climb spends a tenth of its work on fresh cases, three tenths on varying the
// best, and the rest on editing its moves. It ends early at a violation.
func (c *climber) climb(ctx context.Context, work int) (w *engine.Witness) {
	for left := work; w == nil && left > 0 && ctx.Err() == nil && c.Err() == nil; {
		switch {
		case left > work/10*9 && c.dice.IntN(4) == 0:
			c.restart(c.opening(c.dice.IntN(len(openings)), c.dice))
		case left > work/10*9:
			c.restart(c.generate(c.dice))
		case left > work/10*6:
			varied := c.vary(Case{Start: c.best.start, Strategy: c.best.Strategy}, c.dice)
			for c.dice.IntN(2) == 0 {
				varied = c.vary(varied, c.dice)
			}
			c.restart(varied)
		default:
			c.edit()
		}
		w = c.play(left/c.budget.moveCost + 1)
		if left -= (c.ring.N + c.ring.Moves + c.player.scanned/4) * c.budget.moveCost; c.next.steps >= c.best.steps {
			c.best, c.next = c.next, c.best
		}
	}
	return w
}

func (c *climber) restart(from Case) {
	c.next.start, c.next.Strategy, c.script = append(c.next.start[:0], from.Start...), from.Strategy, nil
}

// edit takes the best schedule with a change or a few.
func (c *climber) edit() {
	n, dice := c.ring.N, c.dice
	if c.restart(Case{Start: c.best.start, Strategy: c.best.Strategy}); dice.IntN(2) == 0 {
		c.next.Strategy = c.strategy(dice)
	}
	moves := append(c.edited[:0], c.best.moves...)
	for more := true; more; more = dice.IntN(2) == 0 {
		switch at, kind := dice.IntN(len(moves)+1), dice.IntN(8); {
		case kind < 2:
			c.corrupt(c.next.start, dice)
		case kind < 3:
			moves = slices.Delete(moves, at, min(at+1, len(moves)))
		case kind < 4:
			moves = moves[:at]
		default:
			// One more move, or a wave of them to the left or right.
			from, along, length := dice.IntN(n), 1+dice.IntN(2)*(n-2), 1+dice.IntN(2)*dice.IntN(n)
			moves = slices.Insert(moves, at, make([]scheduled, length)...)
			for i := range length {
				moves[at+i] = scheduled{int32((from + i*along) % n), int32(dice.IntN(someBranch)), dice.IntN(8) == 0}
			}
		}
	}
	c.edited, c.script = moves, moves
}

// play runs the next schedule for up to some moves, and writes down those made.
func (c *climber) play(moves int) *engine.Witness {
	ring := c.ring
	w := c.begin(Case{Start: c.next.start, Strategy: c.next.Strategy, Seed: c.dice.Uint64()}, engine.FairLuck)
	c.next.moves = c.next.moves[:0]
	for w == nil && c.monitor.Owed && len(ring.Enabled()) > 0 && ring.Moves < min(moves, engine.MaxTraceMoves) {
		c.step = c.step[:0]
		for i, p := range c.pick() {
			branches := ring.RuleOf(p).Branches
			c.chancy = c.chancy || len(branches) > 1
			c.step = append(c.step, engine.Move{Process: p, Next: branches[int(c.branches[p])%len(branches)].Next})
			c.next.moves = append(c.next.moves, scheduled{int32(p), c.branches[p], i > 0})
		}
		if len(c.step) > 0 {
			ring.Apply(c.step)
			w = c.monitor.Observe()
		}
	}
	c.next.steps = ring.Steps
	return w
}

// pick returns the next legal pick, which may be empty, and sets its branches.
func (c *climber) pick() []int {
	if len(c.script) == 0 {
		pick := c.player.pick()
		for _, p := range pick {
			c.branches[p] = int32(c.dice.IntN(someBranch))
		}
		return pick
	}
	for c.wish = c.wish[:0]; len(c.script) > 0 && (len(c.wish) == 0 || c.script[0].joins); c.script = c.script[1:] {
		m := c.script[0]
		c.wish, c.branches[m.process] = append(c.wish, int(m.process)), m.branch
	}
	return c.ring.Legalize(c.wish)
}

// vary changes one thing about a case.
func (r *Runner) vary(c Case, dice *engine.Dice) Case {
	switch dice.IntN(4) {
	case 0:
		c.Strategy = r.strategy(dice)
	case 1:
		c.Strategy.Victim, c.Seed = dice.IntN(r.ring.N), dice.Uint64()
	case 2:
		c.Start = r.generate(dice).Start
	default:
		c.Start = slices.Clone(c.Start)
		r.corrupt(c.Start, dice)
	}
	return c
}
