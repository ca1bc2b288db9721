package engine

// Advance takes up to limit steps of one move each, as fast as the engine can,
// and returns how many it took. It goes on while exactly one process is enabled
// or, with anyOne, while any is, picking uniformly; that must be legal. It stops
// after a step that a [Monitor] needs to see.
//
// It gives the same run as Step would.
func (r *Ring) Advance(limit int, anyOne bool) int {
	start := r.Steps
	for r.Steps-start < limit {
		var p int
		switch enabled := r.enabled; {
		case len(enabled) == 1:
			p = enabled[0]
		case len(enabled) == 0 || !anyOne:
			return r.Steps - start
		default:
			p = enabled[r.Schedule.IntN(len(enabled))]
		}
		if r.views == nil || r.views.rightStride != 0 {
			r.pick = append(r.pick[:0], p)
			r.Step(r.pick)
		} else {
			r.moveOne(p)
		}
		if r.flipped != 0 || r.overtaking != nil && r.overtaking.violated() {
			break
		}
	}
	return r.Steps - start
}

// moveOne is Step for one process, on a table that ignores right neighbours. It
// leaves a bounded daemon's records alone: a lone mover keeps nobody waiting.
func (r *Ring) moveOne(p int) {
	t, states, q := r.views, r.states, r.Right(p)
	mover, neighbour := &r.processes[p], &r.processes[q]
	rule := &r.rules[uint32(mover.cell)]
	next := rule.only
	if rule.paths != nil {
		next = rule.at(r.drawPoint(), r.Luck == EvenLuck)
	}
	r.Steps++
	r.Moves++
	r.Fired[rule.Action]++
	r.last, r.flipped = r.last[:1], 0
	r.last[0] = change{states[p], int32(p), true}
	states[p] = next
	r.serve(mover)

	oldSelf, oldRight := mover.cell, neighbour.cell
	self := t.cells[uint64(mover.class)*t.classStride+states[r.Left(p)]*t.leftStride+next]
	right := t.cells[uint64(neighbour.class)*t.classStride+next*t.leftStride+states[q]]
	mover.cell, neighbour.cell = self, right
	if ((oldSelf ^ self) | (oldRight ^ right)).Labels() != 0 {
		r.relabel(oldSelf, self)
		r.relabel(oldRight, right)
	}
	if !self.Enabled() {
		r.disable(p)
	}
	switch {
	case oldRight.Enabled() == right.Enabled():
	case right.Enabled():
		r.enable(q)
	default:
		r.disable(q)
	}
	r.endStep()
	if r.overtaking != nil {
		r.overtaking.step(r.last)
	}
}
