package properties

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/ring"
)

// position is a configuration with the daemon's state.
type position[S comparable] struct {
	config ring.Config[S]
	counts map[wait]int // no zeros
}

type wait struct{ waiter, actor int }

// step takes one step, if the protocol and the daemon both allow it.
func (k checker[S]) step(from position[S], step ring.Step) (to position[S], err error) {
	if to.config, err = k.protocol.Apply(from.config, step); err != nil {
		return to, err
	}
	picked := make(map[int]bool, len(step))
	for _, m := range step {
		picked[m.Process] = true
	}
	switch k.daemon.Kind {
	case core.Central:
		if len(step) > 1 {
			return to, errors.New("the central daemon may pick only one process")
		}
	case core.LocallyCentral:
		for _, m := range step {
			if right := (m.Process + 1) % k.n; picked[right] {
				return to, fmt.Errorf("the locally central daemon may not pick neighbours %d and %d", m.Process, right)
			}
		}
	case core.Synchronous:
		waiting, err := k.waiting(from.config, picked)
		if err == nil && len(waiting) > 0 {
			err = fmt.Errorf("the synchronous daemon must pick process %d too", waiting[0])
		}
		return to, err
	case core.Bounded:
		to.counts, err = k.count(from, to.config, step, picked)
	}
	return to, err
}

// count returns a bounded daemon's counts after a step.
func (k checker[S]) count(from position[S], after ring.Config[S], step ring.Step, picked map[int]bool) (map[wait]int, error) {
	waiting, err := k.waiting(from.config, picked)
	if err != nil {
		return nil, err
	}
	counts := map[wait]int{}
	maps.Copy(counts, from.counts)
	for _, p := range waiting {
		for _, m := range step {
			w := wait{p, m.Process}
			if counts[w]++; counts[w] > k.daemon.Bound {
				return nil, fmt.Errorf("the %v daemon may not pick process %d again while process %d waits", k.daemon, m.Process, p)
			}
		}
	}
	enabled, err := k.enabled(after)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(counts, func(w wait, _ int) bool { return picked[w.waiter] || !enabled[w.waiter] })
	return counts, nil
}

// waiting lists the processes that are enabled and not picked.
func (k checker[S]) waiting(c ring.Config[S], picked map[int]bool) (waiting []int, err error) {
	enabled, err := k.enabled(c)
	for p := range enabled {
		if enabled[p] && !picked[p] {
			waiting = append(waiting, p)
		}
	}
	return waiting, err
}

func (k checker[S]) enabled(c ring.Config[S]) ([]bool, error) {
	enabled := make([]bool, k.n)
	for p := range enabled {
		outcomes, err := k.protocol.Outcomes(c.View(p))
		if err != nil {
			return nil, err
		}
		enabled[p] = len(outcomes) > 0
	}
	return enabled, nil
}

// expectWeaklyFair checks that each process is picked or disabled somewhere.
func (k checker[S]) expectWeaklyFair(trap []Node[S], nodes []position[S]) error {
	served := k.actors(trap)
	for _, node := range nodes {
		enabled, err := k.enabled(node.config)
		if err != nil {
			return err
		}
		for p := range served {
			served[p] = served[p] || !enabled[p]
		}
	}
	if p := slices.Index(served, false); p >= 0 {
		return fmt.Errorf("the trap is not weakly fair: process %d is always enabled and never picked", p)
	}
	return nil
}
