package search

// Work is counted in moves by table. These are what other things cost in those.
const (
	// scansPerMove is how many processes can be looked at for the cost of one move.
	scansPerMove = 4
	// directCallCost is a move without tables, and coldCallCost one whose views no
	// cache has seen.
	directCallCost, coldCallCost = 6, 32
	// trapCost is the trap solver's unit of work.
	trapCost = 16
	// workPerRun is what beginning a run costs on any ring.
	workPerRun = 8
	// pollEvery is how much work passes between looks at the context.
	pollEvery = 1 << 10
)

// The limits on the traps that the search can find.
const (
	// mostTrapStates bounds a cycle's nodes times its processes, which must all be held.
	mostTrapStates = 1 << 24
	// lapNodes is the nodes, for each process, of a trap in which a few tokens go round
	// the ring, and lapMoves the moves that it takes to notice one.
	lapNodes, lapMoves = 8, 32
	// mostLastRunWork bounds the work of such a run.
	mostLastRunWork = 1 << 22
)

// work returns all the work that the runner has done.
func (r *Runner) work() int64 {
	return r.spent + r.runWork() + r.builder.lookups*r.budget.lookupCost/scansPerMove
}

// runWork returns that of the current run.
func (r *Runner) runWork() int64 {
	b := &r.budget
	judging := int64(r.ring.Steps-r.unobserved) * (b.moveCost - b.lookupCost)
	return int64(r.ring.Moves)*b.lookupCost + judging + r.player.scanned*b.lookupCost/scansPerMove
}

// pollDue reports whether enough work has passed for another look at the context.
func (r *Runner) pollDue() bool {
	work := r.runWork()
	if work < r.nextPoll {
		return false
	}
	r.nextPoll = work + pollEvery
	return true
}

// startAfresh drops all that earlier cases have left, and sets the budget for the next.
func (r *Runner) startAfresh(b budget) {
	r.budget = b
	r.shapes.Forget()
	r.wayIn = nil
	r.builder.history.usesLeft = 0
	r.builder.lookups = 0
	r.trapSkipped = false
	clear(r.ring.Fired)
	r.budget.setAt = r.work()
}

// tooLargeForTraps reports whether the limits rule out even a trap in which a few
// tokens go round the ring.
func (r *Runner) tooLargeForTraps() bool {
	n := r.ring.N
	return lapNodes*n > mostTrapStates/n || r.budget.lastRunWork < lapMoves*int64(n)*r.budget.moveCost
}
