package search

import (
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/ring"
)

// budget is the work that one case may take. Effort multiplies each formula below.
type budget struct {
	// moves bounds the run under the adversary: 2,000 + 4N³, at most 2²⁴. Rings that
	// stabilize by merging random walks need about N³.
	moves int
	// choices bounds the work of the strategy where it has a choice: 1,000 + 12N², at most 2²².
	choices int
	// randomMoves bounds the rest of a stalled run, under the uniform strategy:
	// 2²⁰ + 128N³, at most 2²⁸.
	randomMoves int
	// lasting is the moves for which something must hold to count as lasting: 64 + 3N²,
	// at most 2²¹, and at most half of the work on a batch's cases if that is above 8N.
	lasting int
	// toPremise bounds a run that seeks a way into the premise: as moves, but at most that work.
	toPremise int
	// inside is the steps for which closure is followed: 32 + 4N, at most 2¹⁶.
	inside int
	// traps is what a batch may spend on traps near runs that ended: 2,000 + 60N + N²/2
	// successors, at most 2¹⁸.
	traps int
	// stalledTraps is what a stalled run may spend on each order of picks: 2²⁰ successors,
	// and a quarter of that in a size's later batches of cases.
	stalledTraps int
	// probes is the windows that a batch may try for a move out of a predicate: 2¹⁵.
	probes int

	// whereInterval is the moves between two looks at a Where that a run waits for, or 0.
	whereInterval int
	// pollMoves is the moves between two looks at the context.
	pollMoves int
	// historyMoves bounds the run that gives a history.
	historyMoves int64
	// lastRunWork is the work that a climb's last run may take, whatever is left.
	lastRunWork int64

	// These are the work of evaluating a view, of a move that the goal must judge, and
	// of moving a start inside the assumption.
	lookupCost, moveCost, arrangeCost int64
	// setAt is the work that the runner had done when a batch was given this budget.
	setAt int64
}

// newBudget returns the budget of a case. caseWork is what all the cases of a batch may take.
func newBudget(p *engine.Problem, effort int, caseWork int64) budget {
	n := float64(p.N)
	scaled := func(work, most float64) int { return int(min(min(work, most)*float64(effort), 1<<30)) }
	b := budget{
		moves:        scaled(2000+4*n*n*n, 1<<24),
		choices:      scaled(1000+12*n*n, 1<<22),
		randomMoves:  scaled(1<<20+128*n*n*n, 1<<28),
		lasting:      min(scaled(64+3*n*n, 1<<21), 1<<21),
		inside:       scaled(32+4*n, 1<<16),
		traps:        scaled(2000+60*n+n*n/2, 1<<18),
		stalledTraps: scaled(1<<20, 1<<20),
		probes:       scaled(1<<15, 1<<15),
	}
	g := &p.Goals[0]
	if g.Limit == goal.Deadline || g.Limit == goal.Cost && g.Unit != ring.Rounds {
		// The promise is about the adversary, so it keeps control for all the steps.
		b.choices = 1 << 30
		b.moves = engine.MaxTraceMoves
	}
	if g.Opaque() {
		b.inside = b.inside/4 + 16
		b.whereInterval = 2*p.N + 1
	}
	b.setCosts(p)
	b.lasting = min(b.lasting, max(8*p.N, int(min(caseWork/2/b.moveCost, 1<<30))))
	b.toPremise = int(min(int64(b.moves), caseWork/b.lookupCost))
	b.allowOvertaking(p, caseWork)
	b.pollMoves = int(pollEvery/b.moveCost) + 1
	b.historyMoves = historyWork / b.lookupCost
	b.lastRunWork = min(lapMoves*int64(p.N)*b.moveCost, whereCost(p)*int64(scaled(mostLastRunWork, mostLastRunWork)))
	return b
}

// allowOvertaking gives a starved process the time to be overtaken k+1 times, (k+2)N moves,
// as far as some work allows. That is of no use if no trace could be so long.
func (b *budget) allowOvertaking(p *engine.Problem, work int64) {
	g := &p.Goals[0]
	if g.Limit != goal.Overtaking || g.Bound >= engine.MaxTraceMoves {
		return
	}
	moves := (int64(g.Bound) + 2) * int64(p.N)
	b.moves = max(b.moves, int(min(moves, work/b.moveCost, 2*engine.MaxTraceMoves)))
	b.choices = max(b.choices, int(min(2*moves, 4*work/b.moveCost, 1<<26)))
}

func (b *budget) setCosts(p *engine.Problem) {
	n := int64(p.N)
	b.lookupCost = 1
	if !p.Tabled() {
		b.lookupCost = directCallCost
	}
	b.moveCost = b.lookupCost
	if p.Goals[0].Opaque() {
		b.moveCost += n * whereCost(p)
	}
	if p.Assume != nil {
		b.arrangeCost = 8 * n * b.lookupCost
	}
	if p.Assume.IsPositional() {
		b.arrangeCost *= n
	}
}

// whereCost is the work, for each process, of judging a step by a goal that must see the whole
// ring. It doubles if there are two such predicates, and again if there is no table.
func whereCost(p *engine.Problem) int64 {
	g := &p.Goals[0]
	return 1 << (count(g.From.IsOpaque() && g.To.IsOpaque()) + count(g.Opaque() && !p.Tabled()))
}

// workPerTry bounds one try, in moves by table: a few tens of milliseconds.
const workPerTry = 1 << 21

// forOneTry cuts a budget down for a fuzzer, which limits the time of each input.
func (b budget) forOneTry(p *engine.Problem) budget {
	moveCost := int(b.moveCost)
	if !p.Tabled() {
		moveCost += coldCallCost - directCallCost
	}
	most := workPerTry/moveCost + 1
	b.choices = min(b.choices, most)
	b.moves = min(b.moves, most)
	b.inside = min(b.inside, most)
	b.traps = min(b.traps/2, workPerTry/64)
	b.stalledTraps = workPerTry / 256
	b.randomMoves = 0
	if p.Daemon.Bound > 0 {
		b.moves = min(b.moves, workPerTry*64/p.N)
	}
	return b
}

// within cuts a budget down so that no one run or search takes much more than some work.
func (b budget) within(p *engine.Problem, work int) budget {
	b = b.forOneTry(p)
	most := int(int64(work)/2/b.moveCost) + 1
	b.choices = min(b.choices, most)
	b.moves = min(b.moves, most)
	b.inside = min(b.inside, most)
	b.lasting = min(b.lasting, most)
	b.traps = min(2*b.traps, work/trapCost)
	b.stalledTraps = min(b.stalledTraps, work/trapCost/8)
	b.probes = min(b.probes, work)
	b.historyMoves = min(b.historyMoves, int64(work)/4/b.lookupCost)
	b.lastRunWork = min(b.lastRunWork, int64(work)/4)
	return b
}
