package symbolic

// loss is work that was spent on a size without proving it.
type loss struct {
	n      int
	states uint64
	work   float64
}

// losses keeps a prover from failing at every size in turn. A ring that is no smaller,
// and has no fewer local states, is seldom easier, so it gets only what the failures
// below it have left of the limit.
type losses []loss

// below returns the work lost on problems no larger than this one, and the least size of those.
func (l losses) below(n int, states uint64) (work float64, smallest int) {
	smallest = n
	for _, lost := range l {
		if lost.n <= n && lost.states <= states {
			work += lost.work
			smallest = min(smallest, lost.n)
		}
	}
	return work, smallest
}
