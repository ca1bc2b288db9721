package engine

import "github.com/ringcheck/ringcheck/internal/core"

// Legalize returns the legal pick nearest to a wish, or an empty one if the wish
// names no enabled process. Processes earlier in the wish win where the daemon
// forbids a pair, and those that it would keep waiting too long are added. A
// legal wish comes back as it is. The result is valid until the next pick.
func (r *Ring) Legalize(wish []int) []int {
	r.beginPick()
	for _, p := range wish {
		if proc := &r.processes[p]; proc.cell.Enabled() && proc.picked != r.pickStamp && r.fits(p) {
			r.addToPick(p)
		}
	}
	return r.completePick()
}

// PickUniform draws a pick as a daemon without malice would: one enabled
// process under the central daemon, and otherwise each with probability 1/2,
// made legal. Every legal pick can come up. Somebody must be enabled.
func (r *Ring) PickUniform() []int {
	r.beginPick()
	switch {
	case len(r.enabled) == 1 || r.Daemon.Kind == core.Synchronous:
		r.addToPick(r.enabled[0])
	case r.Daemon.Kind == core.Central:
		r.addToPick(r.enabled[r.Schedule.IntN(len(r.enabled))])
	}
	for len(r.pick) == 0 {
		var coins uint64
		for i, p := range r.enabled {
			if i%64 == 0 {
				coins = r.Schedule.Uint64()
			}
			if coins>>(i%64)&1 == 1 && r.fits(p) {
				r.addToPick(p)
			}
		}
	}
	return r.completePick()
}

func (r *Ring) beginPick() {
	r.pick = r.pick[:0]
	r.pickStamp++
}

func (r *Ring) addToPick(p int) {
	r.processes[p].picked = r.pickStamp
	r.pick = append(r.pick, p)
}

func (r *Ring) isPicked(p int) bool { return r.processes[p].picked == r.pickStamp }

func (r *Ring) fits(p int) bool {
	switch r.Daemon.Kind {
	case core.Central:
		return len(r.pick) == 0
	case core.LocallyCentral:
		return !r.isPicked(r.Left(p)) && !r.isPicked(r.Right(p))
	}
	return true
}

func (r *Ring) completePick() []int {
	switch {
	case len(r.pick) == 0:
	case r.Daemon.Kind == core.Synchronous:
		r.pick = append(r.pick[:0], r.enabled...)
	case r.Daemon.Kind == core.Bounded:
		r.addOverdue()
	}
	return r.pick
}

// addOverdue adds every process that has already waited through K actions of
// one in the pick. Comparing times saves keeping a count for every pair.
func (r *Ring) addOverdue() {
	for checked, horizon := 0, 0; checked < len(r.pick); {
		previous := horizon
		for _, q := range r.pick[checked:] {
			horizon = max(horizon, r.recent[q].oldest(r.Daemon.Bound))
		}
		if checked = len(r.pick); horizon == previous {
			return
		}
		for _, p := range r.enabled {
			if r.processes[p].since < horizon && !r.isPicked(p) {
				r.addToPick(p)
			}
		}
	}
}

// recent holds the steps of a process's last K actions.
type recent struct {
	steps []int
	next  int
}

func (h *recent) reset() { h.steps, h.next = h.steps[:0], 0 }

func (h *recent) add(step, k int) {
	if len(h.steps) < k {
		h.steps = append(h.steps, step)
		return
	}
	h.steps[h.next] = step
	if h.next++; h.next == k {
		h.next = 0
	}
}

// oldest returns the step of the K-th last action, or 0 if there were fewer.
func (h *recent) oldest(k int) int {
	if len(h.steps) < k {
		return 0
	}
	return h.steps[h.next]
}
