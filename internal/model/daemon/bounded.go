package daemon

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// bounded is as distributed, but lets no process act more than k times while
// another waits.
func bounded(k int) Daemon {
	d := distributed
	d.name = ring.Bounded(k)
	d.Bound = k
	return d
}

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
func (c Counts) Complete(pick Pick, bound int) Pick {
	for grown := len(c) > 0; grown; {
		grown = false
		for _, count := range c {
			if count.Times < bound || !pick.Has(count.Actor) {
				continue
			}
			if at, picked := pick.find(count.Waiter); !picked {
				pick = slices.Insert(pick, at, Any(count.Waiter))
				grown = true
			}
		}
	}
	return pick
}

// After appends to buf the counts after a step with an ascending pick. enabled
// lists, ascending, the processes that are enabled both before and after it.
func (c Counts) After(buf Counts, pick Pick, enabled []int) Counts {
	for _, p := range enabled {
		if !pick.Has(p) {
			buf = appendRaised(buf, p, c.of(p), pick)
		}
	}
	return buf
}

// of returns the counts of one waiter.
func (c Counts) of(waiter int) Counts {
	from, _ := slices.BinarySearchFunc(c, waiter, func(count properties.Count, p int) int { return cmp.Compare(count.Waiter, p) })
	to := from
	for to < len(c) && c[to].Waiter == waiter {
		to++
	}
	return c[from:to]
}

// appendRaised merges a waiter's old counts with one more action of each actor.
func appendRaised(buf Counts, waiter int, old Counts, actors Pick) Counts {
	for _, actor := range actors {
		for len(old) > 0 && old[0].Actor < actor.Process {
			buf = append(buf, old[0])
			old = old[1:]
		}
		count := properties.Count{Waiter: waiter, Actor: actor.Process, Times: 1}
		if len(old) > 0 && old[0].Actor == actor.Process {
			count.Times += old[0].Times
			old = old[1:]
		}
		buf = append(buf, count)
	}
	return append(buf, old...)
}

// History is the same state in the form that a long run needs: the steps of one
// process's last K actions. Comparing times saves keeping a count for every pair.
type History struct {
	steps []int
	next  int
}

// Reset forgets every action.
func (h *History) Reset() {
	h.steps = h.steps[:0]
	h.next = 0
}

// Add notes an action at some step.
func (h *History) Add(step, k int) {
	if len(h.steps) < k {
		h.steps = append(h.steps, step)
		return
	}
	h.steps[h.next] = step
	h.next++
	if h.next == k {
		h.next = 0
	}
}

// Horizon returns the step of the K-th last action, or 0 if there were fewer.
// Whoever has waited since before then must be picked with this process.
func (h *History) Horizon(k int) int {
	if len(h.steps) < k {
		return 0
	}
	return h.steps[h.next]
}
