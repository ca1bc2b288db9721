package search

import (
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/ring"
)

// budget is the work that one case may take. Rings that stabilize by merging
// random walks need about N³ moves, so that is the scale of a full run.
type budget struct {
	// choices is the work that the strategy may spend where it has a choice, and
	// moves the length of its run.
	choices, moves int
	// patience is the further moves under the uniform strategy.
	patience int
	// lasting is the moves for which something must last to count as lasting.
	lasting int
	// inside is the steps for which closure is followed.
	inside int
	// traps is what a batch may spend on traps unprompted, and lastResort what a
	// stalled run may.
	traps, lastResort int
	// probes is the windows that a batch may try for a move out of a predicate.
	probes int
	// whereInterval is the moves between two looks at a Where that a run waits for, or 0.
	whereInterval int
	// pollMoves is the moves between two looks at the context.
	pollMoves int
	// historyMoves bounds the run that gives a history.
	historyMoves int64
	// overtime is the work that a climb's last run may take, whatever is left.
	overtime int64

	// These are the work of evaluating a view, of a move that the goal must judge, and
	// of moving a start inside the assumption.
	lookupCost, moveCost, arrangeCost int64
}

func newBudget(p *engine.Problem, effort int) budget {
	n := float64(p.N)
	scaled := func(work, most float64) int { return int(min(min(work, most)*float64(effort), 1<<30)) }
	b := budget{
		choices:    scaled(1000+12*n*n, 1<<22),
		moves:      scaled(2000+4*n*n*n, 1<<24),
		patience:   scaled(1<<20+128*n*n*n, 1<<28),
		lasting:    min(scaled(64+3*n*n, 1<<21), 1<<21),
		inside:     scaled(32+4*n, 1<<16),
		traps:      scaled(2000+60*n+n*n/2, 1<<18),
		lastResort: scaled(1<<20, 1<<20),
		probes:     scaled(1<<15, 1<<15),
		lookupCost: 1,
	}
	g := &p.Goals[0]
	if g.Limit == goal.Deadline || g.Limit == goal.Cost && g.Unit != ring.Rounds {
		// The promise is about the adversary, so it keeps control for all the steps.
		b.choices, b.moves = 1<<30, engine.MaxTraceMoves
	}
	if g.Limit == goal.Overtaking {
		// A starved process must be given the time to be overtaken k+1 times.
		overtaking := (float64(g.Bound) + 2) * n
		b.choices = max(b.choices, scaled(2*overtaking, 1<<26))
		b.moves = max(b.moves, scaled(overtaking, 2*engine.MaxTraceMoves))
	}
	if !p.Tabled() {
		b.lookupCost = directCallCost
	}
	b.moveCost = b.lookupCost
	if p.Assume != nil {
		b.arrangeCost = 8 * int64(p.N) * b.lookupCost
	}
	if p.Assume.IsPositional() {
		b.arrangeCost *= int64(p.N)
	}
	if g.Opaque() {
		b.moveCost += int64(p.N)
		b.inside = b.inside/4 + 16
		b.whereInterval = 2*p.N + 1
	}
	b.pollMoves = int(pollEvery/b.moveCost) + 1
	b.historyMoves = historyWork / b.lookupCost
	b.overtime = min(lapMoves*int64(p.N)*b.moveCost, int64(scaled(mostOvertime, mostOvertime)))
	return b
}

// briefWork bounds one try, in moves by table: a few tens of milliseconds.
const briefWork = 1 << 21

// brief cuts a budget down for a fuzzer, which limits the time of each input.
func (b budget) brief(p *engine.Problem) budget {
	moveCost := int(b.moveCost)
	if !p.Tabled() {
		moveCost += coldCallCost - directCallCost
	}
	most := briefWork/moveCost + 1
	b.choices = min(b.choices, most)
	b.moves = min(b.moves, most)
	b.inside = min(b.inside, most)
	b.traps = min(b.traps/2, briefWork/64)
	b.lastResort = briefWork / 256
	b.patience = 0
	if p.Daemon.Bound > 0 {
		b.moves = min(b.moves, briefWork*64/p.N)
	}
	return b
}

// within cuts a budget down so that no one run or search takes much more than some work.
func (b budget) within(p *engine.Problem, work int) budget {
	b = b.brief(p)
	most := int(int64(work)/2/b.moveCost) + 1
	b.choices = min(b.choices, most)
	b.moves = min(b.moves, most)
	b.inside = min(b.inside, most)
	b.lasting = min(b.lasting, most)
	b.traps = min(2*b.traps, work/trapCost)
	b.lastResort = min(b.lastResort, work/trapCost/8)
	b.probes = min(b.probes, work)
	b.historyMoves = min(b.historyMoves, int64(work)/4/b.lookupCost)
	b.overtime = min(b.overtime, int64(work)/4)
	return b
}
