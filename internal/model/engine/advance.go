package engine

import "github.com/ringcheck/ringcheck/internal/model/daemon"

// Advance takes up to limit steps of one move each, as fast as the engine can,
// and returns how many it took. It goes on while exactly one process is enabled
// or, with anyOne, while any is, picking uniformly; that must be legal. It stops
// after a step that a [Monitor] needs to see.
//
// It gives the same run as Step would. Where guards overlap it takes no step.
func (r *Ring) Advance(limit int, anyOne bool) int {
	if r.Overlap {
		return 0
	}
	start := r.Steps
	if r.views != nil && r.views.rightStride == 0 {
		if r.Atoms == 0 && r.overtaking == nil && r.CoinMode == FairCoins {
			r.advanceUnlabelled(start+limit, anyOne)
		} else {
			r.advanceByTable(start+limit, anyOne)
		}
		return r.Steps - start
	}
	for r.Steps-start < limit && (len(r.enabled) == 1 || anyOne && len(r.enabled) > 1) {
		at := 0
		if len(r.enabled) > 1 {
			at = r.Schedule.IntN(len(r.enabled))
		}
		r.builder.Begin()
		r.addToPick(daemon.Any(r.enabled[at]))
		r.Step(r.builder.Pick)
		if r.flipped != 0 || r.overtaking != nil && r.overtaking.violated() {
			break
		}
	}
	return r.Steps - start
}

// advanceUnlabelled is advanceByTable where no step needs to be seen.
func (r *Ring) advanceUnlabelled(end int, anyOne bool) {
	const stretch = 256 // steps between two looks for a lone token
	for before := -1; before != r.Steps; {
		before = r.Steps
		if len(r.enabled) == 1 {
			r.passToken(end)
		}
		r.advanceByTable(r.Steps+min(end-r.Steps, stretch), anyOne)
	}
}

// passToken goes on for as long as the one enabled process hands over to its right
// neighbour, as it does in a token ring that has stabilized. Each step is then a
// round, and all that changes fits in registers.
func (r *Ring) passToken(end int) {
	t, states, rules := r.views, r.states, r.rules
	processes := r.processes[:len(states)]
	p := r.enabled[0]
	cell := processes[p].cell
	row := states[r.Left(p)] * t.leftStride
	steps, coins := r.Steps, r.Coins
	// The last step is left to the caller, which keeps a record of it.
	for steps < end-1 {
		rule := &rules[uint32(cell)]
		// Peeking lets the processor toss while it still waits for the rule.
		next := rule.eighths[coins.peek()>>61]
		q := p + 1
		if q == len(states) {
			q = 0
		}
		mover, neighbour := &processes[p], &processes[q]
		self := t.cells[uint64(mover.class)*t.classStride+row+next]
		row = next * t.leftStride
		cell = t.cells[uint64(neighbour.class)*t.classStride+row+states[q]]
		if self.Enabled() || !cell.Enabled() || !rule.byEighths {
			break
		}
		steps++
		coins.roll(rule.tosses)
		r.Fired[rule.Action]++
		states[p] = next
		mover.cell, mover.since = self, steps
		neighbour.cell, neighbour.since, neighbour.slot = cell, steps, 0
		p = q
	}
	if taken := steps - r.Steps; taken > 0 {
		r.Moves += taken
		r.Rounds += taken
		r.Steps, r.roundStart = steps, steps
		r.Coins = coins
		r.enabled[0] = p
	}
}

// advanceByTable is Advance on a table that ignores right neighbours. It leaves a
// bounded daemon's records alone: a lone mover keeps nobody waiting.
func (r *Ring) advanceByTable(end int, anyOne bool) {
	t, states, processes, enabled := r.views, r.states, r.processes[:len(r.states)], r.enabled
	start := r.Steps
	last := change{}
	fair := r.CoinMode == FairCoins
	flipped := r.flipped
	r.flipped = 0
	for r.Steps < end && (len(enabled) == 1 || anyOne && len(enabled) > 1) {
		slot := 0
		if len(enabled) > 1 {
			slot = r.Schedule.IntN(len(enabled))
		}
		p := enabled[slot]
		left, q := p-1, p+1
		if p == 0 {
			left = len(states) - 1
		} else if q == len(states) {
			q = 0
		}
		mover, neighbour := &processes[p], &processes[q]
		rule := &r.rules[uint32(mover.cell)]
		var next State
		if fair && rule.byEighths {
			next = rule.eighths[r.Coins.roll(rule.tosses)>>61]
		} else {
			next = r.draw(daemon.Mover{Process: p, Action: rule.Action})
		}
		r.Steps++
		r.Fired[rule.Action]++
		last = change{states[p], int32(p), uint16(rule.Action), true}
		states[p] = next
		r.serve(mover)

		oldSelf, oldRight := mover.cell, neighbour.cell
		self := t.cells[uint64(mover.class)*t.classStride+states[left]*t.leftStride+next]
		right := t.cells[uint64(neighbour.class)*t.classStride+states[q]+next*t.leftStride]
		mover.cell, neighbour.cell = self, right
		if !self.Enabled() && !oldRight.Enabled() && right.Enabled() {
			// A token has moved on: disable and enable, in one.
			top := len(enabled) - 1
			enabled[slot], processes[enabled[top]].slot = enabled[top], int32(slot)
			enabled[top] = q
			neighbour.slot = int32(top)
			neighbour.since = r.Steps
		} else {
			r.relist(p, oldSelf, self)
			r.relist(q, oldRight, right)
			enabled = r.enabled
		}
		r.endStep()
		violated := r.overtaking != nil && r.overtaking.alone(last)
		if ((oldSelf ^ self) | (oldRight ^ right)).Labels() != 0 {
			r.relabel(oldSelf, self)
			r.relabel(oldRight, right)
			break
		}
		if violated {
			break
		}
	}
	if r.Steps == start {
		r.flipped = flipped
		return
	}
	r.Moves += r.Steps - start
	r.last = append(r.last[:0], last)
}
