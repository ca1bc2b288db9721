package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
)

// Legalize returns the legal pick nearest to a wish, or an empty one if the wish
// names no enabled process. Processes earlier in the wish win where the daemon
// forbids a pair, and those that it would keep waiting too long are added. An
// action that is open or disabled is chosen by Prefer. A legal wish comes back as
// it is. The result is valid until the next pick.
func (r *Ring) Legalize(wish daemon.Pick) daemon.Pick {
	r.builder.Begin()
	for _, m := range wish {
		if r.processes[m.Process].cell.Enabled() && r.builder.Fits(m.Process) {
			r.addToPick(m)
		}
	}
	return r.completePick()
}

// PickUniform draws a pick as a daemon without malice would: one enabled
// process under a central daemon, and otherwise each with probability 1/2,
// made legal. Every legal pick can come up. Somebody must be enabled.
func (r *Ring) PickUniform() daemon.Pick {
	if r.Daemon.Events {
		return r.pickEvent()
	}
	r.builder.Begin()
	switch {
	case len(r.enabled) == 1 || r.Daemon.Everyone:
		r.addToPick(daemon.Any(r.enabled[0]))
	case r.Daemon.Single:
		r.addToPick(daemon.Any(r.enabled[r.Schedule.IntN(len(r.enabled))]))
	}
	for len(r.builder.Pick) == 0 {
		var coins uint64
		for i, p := range r.enabled {
			if i%64 == 0 {
				coins = r.Schedule.Uint64()
			}
			if coins>>(i%64)&1 == 1 && r.builder.Fits(p) {
				r.addToPick(daemon.Any(p))
			}
		}
	}
	return r.completePick()
}

// Contested reports whether more than one move is enabled.
func (r *Ring) Contested() bool {
	return len(r.enabled) > 1 || r.Overlap && len(r.enabled) == 1 && len(r.RulesOf(r.enabled[0])) > 1
}

func (r *Ring) addToPick(m daemon.Mover) {
	if r.Overlap {
		m.Action = r.chooseAction(m)
	} else {
		m.Action = r.Action(r.processes[m.Process].cell)
	}
	r.builder.Add(m)
}

func (r *Ring) chooseAction(m daemon.Mover) int {
	rules := r.RulesOf(m.Process)
	switch {
	case len(rules) == 1:
		return rules[0].Action
	case r.RuleOf(m) != nil:
		return m.Action
	case r.Prefer != nil:
		return r.Prefer(m.Process, rules).Action
	}
	return rules[r.Schedule.IntN(len(rules))].Action
}

func (r *Ring) completePick() daemon.Pick {
	switch {
	case len(r.builder.Pick) == 0:
	case r.Daemon.Everyone:
		if !r.Overlap {
			r.builder.Begin() // the wish adds nothing, and its order would decide who gets which coin
		}
		for _, p := range r.enabled {
			if !r.builder.Has(p) {
				r.addToPick(daemon.Any(p))
			}
		}
	case r.Daemon.Bound > 0:
		r.addOverdue()
	}
	return r.builder.Pick
}

// addOverdue adds every process that has already waited through K actions of
// one in the pick.
func (r *Ring) addOverdue() {
	for checked, horizon := 0, 0; checked < len(r.builder.Pick); {
		previous := horizon
		for _, m := range r.builder.Pick[checked:] {
			horizon = max(horizon, r.histories[m.Process].Horizon(r.Daemon.Bound))
		}
		if horizon == previous {
			return
		}
		checked = len(r.builder.Pick)
		for _, p := range r.enabled {
			if r.processes[p].since < horizon && !r.builder.Has(p) {
				r.addToPick(daemon.Any(p))
			}
		}
	}
}

// ApplyCounting is Apply, and returns what the step makes of the daemon's counts.
func (r *Ring) ApplyCounting(step []Move, counts daemon.Counts) daemon.Counts {
	if r.Daemon.Bound == 0 {
		r.Apply(step)
		return nil
	}
	enabled := slices.Sorted(slices.Values(r.enabled))
	r.Apply(step)
	enabled = slices.DeleteFunc(enabled, func(p int) bool { return !r.processes[p].cell.Enabled() })
	return counts.After(nil, PickOf(step), enabled)
}
