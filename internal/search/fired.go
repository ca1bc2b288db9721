package search

// Fired counts the moves of each action in the runner's last batch or, before any,
// in all its runs.
func (r *Runner) Fired() []int { return r.ring.Fired }
