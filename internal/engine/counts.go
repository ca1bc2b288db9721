package engine

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/properties"
)

// Counts is a bounded daemon's state spelt out, as the nodes of a trap need it:
// the non-zero counts, ordered by waiter and then actor.
type Counts []properties.Count

// SortCounts returns a copy of counts in order.
func SortCounts(counts []properties.Count) Counts {
	return slices.SortedFunc(slices.Values(counts), func(a, b properties.Count) int {
		return cmp.Or(cmp.Compare(a.Waiter, b.Waiter), cmp.Compare(a.Actor, b.Actor))
	})
}

// Complete returns an ascending pick with every process added that it would
// keep waiting past the bound. It may reorder pick's array.
func (c Counts) Complete(pick []int, bound int) []int {
	for grown := len(c) > 0; grown; {
		grown = false
		for _, count := range c {
			if count.Times < bound || !contains(pick, count.Actor) {
				continue
			}
			if at, picked := slices.BinarySearch(pick, count.Waiter); !picked {
				pick, grown = slices.Insert(pick, at, count.Waiter), true
			}
		}
	}
	return pick
}

// After appends to buf the counts after a step with an ascending pick. waiting
// lists, ascending, the processes that are enabled both before and after it.
func (c Counts) After(buf Counts, pick, waiting []int) Counts {
	for _, p := range waiting {
		if contains(pick, p) {
			continue
		}
		from, _ := slices.BinarySearchFunc(c, p, func(count properties.Count, p int) int { return cmp.Compare(count.Waiter, p) })
		old, actors := c[from:], pick
		for {
			hasOld := len(old) > 0 && old[0].Waiter == p
			if !hasOld && len(actors) == 0 {
				break
			}
			count := properties.Count{Waiter: p}
			if hasOld && (len(actors) == 0 || old[0].Actor <= actors[0]) {
				count, old = old[0], old[1:]
			} else {
				count.Actor = actors[0]
			}
			if len(actors) > 0 && actors[0] == count.Actor {
				count.Times, actors = count.Times+1, actors[1:]
			}
			buf = append(buf, count)
		}
	}
	return buf
}

func contains(ascending []int, p int) bool {
	_, found := slices.BinarySearch(ascending, p)
	return found
}

// ApplyCounting is Apply, and returns what the step makes of the daemon's counts.
func (r *Ring) ApplyCounting(step []Move, counts Counts) Counts {
	if r.Daemon.Kind != core.Bounded {
		r.Apply(step)
		return nil
	}
	waiting := slices.Sorted(slices.Values(r.enabled))
	r.Apply(step)
	waiting = slices.DeleteFunc(waiting, func(p int) bool { return !r.processes[p].cell.Enabled() })
	return counts.After(nil, PickOf(step), waiting)
}
