package engine

// Overtaken returns the most times that one process has acted since another's
// last action, at any point of the run. The ring must have a Fair goal.
func (r *Ring) Overtaken() int { return r.overtaking.peak }
