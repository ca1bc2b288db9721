package properties

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// scheduler is the checker's own reading of a daemon.
type scheduler struct {
	// picks is the daemon without memory whose picks it may make.
	picks ring.Daemon
	fair  bool
	bound int // K, or 0
}

// schedulerOf rejects a daemon that the checker does not know.
func schedulerOf(d ring.Daemon) (scheduler, error) {
	switch d {
	case "":
		return scheduler{picks: ring.Distributed}, nil
	case ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral:
		return scheduler{picks: d}, nil
	case ring.WeaklyFair:
		return scheduler{picks: ring.Distributed, fair: true}, nil
	case ring.FairCentral:
		return scheduler{picks: ring.Central, fair: true}, nil
	}
	digits, isBounded := strings.CutPrefix(string(d), "bounded:")
	k, err := strconv.Atoi(digits)
	if !isBounded || err != nil || k < 1 || k > core.MaxBound {
		return scheduler{}, core.Malformed("unknown daemon %q: use one of package ring's, or bounded:K with K in 1..%d", d, core.MaxBound)
	}
	return scheduler{picks: ring.Distributed, bound: k}, nil
}

// position is a configuration with the daemon's state.
type position[S comparable] struct {
	config ring.Config[S]
	counts counts
}

// counts is a bounded daemon's state. It holds no zeros.
type counts map[wait]int

type wait struct{ waiter, actor int }

// step takes one step, if the protocol and the daemon both allow it.
func (k *checker[S]) step(from position[S], step ring.Step) (to position[S], err error) {
	if to.config, err = k.protocol.Apply(from.config, step); err != nil {
		return to, err
	}
	if k.domain.Layout != nil {
		_, err = k.network().event(k.stations(from.config), step)
		return to, err
	}
	var before, after [][]int
	if k.daemon.picks == ring.Synchronous || k.daemon.bound > 0 {
		if before, err = k.enabled(from.config); err != nil {
			return to, err
		}
	}
	if err := k.daemon.allow(step, before, k.n); err != nil || k.daemon.bound == 0 {
		return to, err
	}
	if after, err = k.enabled(to.config); err != nil {
		return to, err
	}
	to.counts, err = k.daemon.count(from.counts, step, before, after)
	return to, err
}

func moversOf(step ring.Step) map[int]bool {
	picked := make(map[int]bool, len(step))
	for _, m := range step {
		picked[m.Process] = true
	}
	return picked
}

// allow checks a pick. Only the synchronous daemon needs to know who is enabled.
func (s scheduler) allow(step ring.Step, enabled [][]int, n int) error {
	picked := moversOf(step)
	switch s.picks {
	case ring.Distributed:
	case ring.Central:
		if len(step) > 1 {
			return errors.New("the central daemon may pick only one process")
		}
	case ring.LocallyCentral:
		for _, m := range step {
			if right := (m.Process + 1) % n; picked[right] {
				return core.Errorf("the locally central daemon may not pick neighbours %d and %d", m.Process, right)
			}
		}
	case ring.Synchronous:
		for p, actions := range enabled {
			if len(actions) > 0 && !picked[p] {
				return core.Errorf("the synchronous daemon must pick process %d too", p)
			}
		}
	default:
		return core.Errorf("the checker does not know the picks of the %s daemon", s.picks)
	}
	return nil
}

// count returns a bounded daemon's counts after a step.
func (s scheduler) count(old counts, step ring.Step, before, after [][]int) (counts, error) {
	picked := moversOf(step)
	raised := counts{}
	maps.Copy(raised, old)
	for p, actions := range before {
		if len(actions) == 0 || picked[p] {
			continue
		}
		for _, m := range step {
			w := wait{p, m.Process}
			raised[w]++
			if raised[w] > s.bound {
				return nil, core.Errorf("the %s daemon may not pick process %d again while process %d waits", ring.Bounded(s.bound), m.Process, p)
			}
		}
	}
	maps.DeleteFunc(raised, func(w wait, _ int) bool { return picked[w.waiter] || len(after[w.waiter]) == 0 })
	return raised, nil
}

// shunned returns a process at which one of some actions is enabled in every node
// of a trap, though none of them is ever taken there, or -1. enabled is by node
// and process, and taken by process.
func shunned(actions []int, enabled [][][]int, taken [][]int) int {
	hasOne := func(list []int) bool {
		return slices.ContainsFunc(list, func(a int) bool { return slices.Contains(actions, a) })
	}
	for p := range taken {
		disabledSomewhere := slices.ContainsFunc(enabled, func(node [][]int) bool { return !hasOne(node[p]) })
		if !disabledSomewhere && !hasOne(taken[p]) {
			return p
		}
	}
	return -1
}

// expectFair checks that each process, and each fair action of it, is picked or
// disabled somewhere in a trap.
func (k *checker[S]) expectFair(nodes []position[S], taken [][]int) (err error) {
	enabled := make([][][]int, len(nodes))
	for i, node := range nodes {
		if enabled[i], err = k.enabled(node.config); err != nil {
			return err
		}
	}
	everyAction := make([]int, len(k.protocol.Actions))
	promises := make([][]string, len(k.protocol.Actions))
	for i := range k.protocol.Actions {
		a := &k.protocol.Actions[i]
		everyAction[i] = i
		promises[i] = core.Promises(a, a.Name, a.Fair)
	}
	if p := shunned(everyAction, enabled, taken); p >= 0 {
		return core.Errorf("the trap is not weakly fair: process %d is always enabled and never picked", p)
	}
	for _, actions := range core.FairActions(promises) {
		if p := shunned(actions, enabled, taken); p >= 0 {
			name := k.protocol.Actions[actions[0]].Name
			return core.Errorf("the trap is not weakly fair: the fair action %q is always enabled at process %d and never taken", name, p)
		}
	}
	return nil
}
