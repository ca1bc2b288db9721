package verify

import (
	"fmt"
	"math"
	"slices"
)

// counter is an automaton that reads the labels of one process after another, and says
// whether a formula holds. Its states are lists of counts, each of which stops where more
// would make no difference. State 0 is before any process.
type counter struct {
	next  [][]int32 // by state, and by the place of the labels in the list of all that occur
	holds []bool
	// hopeful is set for the states after which the formula can still come to hold.
	hopeful []bool
}

func newCounter(f Formula, labelSets []uint32, budget Budget) (*counter, error) {
	const stateWork = 60
	leaves := f.leaves()
	states := [][]int{make([]int, len(leaves))}
	known := map[string]int32{fmt.Sprint(states[0]): 0}
	c := new(counter)
	for s := 0; s < len(states); s++ {
		var next []int32
		for _, labels := range labelSets {
			counts := slices.Clone(states[s])
			for i, leaf := range leaves {
				counts[i] = leaf.add(counts[i], labels)
			}
			key := fmt.Sprint(counts)
			if _, seen := known[key]; !seen {
				known[key] = int32(len(states))
				states = append(states, counts)
			}
			next = append(next, known[key])
		}
		holds, _ := f.holds(states[s])
		c.next, c.holds = append(c.next, next), append(c.holds, holds)
		if err := budget.Spend(stateWork * len(labelSets)); err != nil {
			return nil, err
		}
	}
	c.hopeful = slices.Clone(c.holds)
	for changed := true; changed; {
		changed = false
		for s, next := range slices.Backward(c.next) {
			if !c.hopeful[s] && slices.ContainsFunc(next, func(to int32) bool { return c.hopeful[to] }) {
				c.hopeful[s], changed = true, true
			}
		}
	}
	return c, nil
}

// leaves lists the parts that count, from left to right.
func (f Formula) leaves() (leaves []Formula) {
	if f.Op == Count || f.Op == All {
		return []Formula{f}
	}
	for _, part := range f.Parts {
		leaves = append(leaves, part.leaves()...)
	}
	return leaves
}

// add returns a leaf's count after one more process. All counts those without the atom.
func (f Formula) add(count int, labels uint32) int {
	has := labels>>f.Atom&1 == 1
	switch {
	case f.Op == All && !has:
		return 1
	case f.Op == All || !has:
		return count
	case f.Most == math.MaxInt:
		return min(count+1, f.Least)
	}
	return min(count+1, f.Most+1)
}

// holds evaluates the formula on the counts of its leaves, and returns those after them.
func (f Formula) holds(counts []int) (holds bool, rest []int) {
	switch f.Op {
	case Count:
		return f.Least <= counts[0] && counts[0] <= f.Most, counts[1:]
	case All:
		return counts[0] == 0, counts[1:]
	case And, Or, Not:
	}
	all, some := true, false
	for _, part := range f.Parts {
		holds, counts = part.holds(counts)
		all, some = all && holds, some || holds
	}
	return f.Op == And && all || f.Op == Or && some || f.Op == Not && !some, counts
}
