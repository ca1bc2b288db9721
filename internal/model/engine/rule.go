package engine

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// Rule is what an enabled process does in one view, by one action.
type Rule struct {
	Action int
	// Branches lists the distinct next states.
	Branches []Branch

	only  State  // the next state, if no coin is drawn
	paths []path // the ways that the coins can fall; nil if none is drawn
	// inView is, in a table, the number of rules that the view has, side by side.
	inView int

	// If byEighths is set, each eighth of the line lies within one path, and eighths
	// gives its next state. tosses is 1 if a coin is drawn.
	eighths   [8]State
	tosses    uint64
	byEighths bool
}

// fillEighths lets a rule with up to three fair coins be drawn without a branch.
func (r *Rule) fillEighths() {
	const eighth = core.Span / 8
	r.byEighths = !slices.ContainsFunc(r.paths, func(p path) bool { return p.fair%eighth != 0 })
	r.tosses = uint64(min(1, len(r.paths)))
	for i := range r.eighths {
		r.eighths[i] = r.only
		if len(r.paths) > 0 {
			r.eighths[i] = r.at(uint64(i)*eighth, false)
		}
	}
}

// Branch is a next state with its probability.
type Branch struct {
	Next        State
	Probability float64
}

// MergeBranches orders branches by state, and adds up those that agree. It uses Kahan's
// summation, so that the error of a probability does not grow with the number of coin results.
func MergeBranches(branches []Branch) []Branch {
	slices.SortStableFunc(branches, func(a, b Branch) int { return cmp.Compare(a.Next, b.Next) })
	merged := branches[:0]
	var excess float64 // what rounding has added to the last sum
	for _, b := range branches {
		if len(merged) == 0 || merged[len(merged)-1].Next != b.Next {
			merged = append(merged, b)
			excess = 0
			continue
		}
		last, term := &merged[len(merged)-1], b.Probability-excess
		sum := last.Probability + term
		excess = sum - last.Probability - term
		last.Probability = sum
	}
	return merged
}

// path is a coin outcome, with where it starts on a core.Tape's line.
type path struct {
	next       State
	fair, even uint64
}

// Outcomes counts the ways that the coins can fall.
func (r *Rule) Outcomes() int { return max(1, len(r.paths)) }

// Outcome returns the next state for the i-th way that the coins can fall, or the
// last way if there are fewer.
func (r *Rule) Outcome(i int) State {
	if len(r.paths) == 0 {
		return r.only
	}
	return r.paths[min(i, len(r.paths)-1)].next
}

// OutcomeFor returns the first way that the coins can fall to give a next state.
func (r *Rule) OutcomeFor(next State) int {
	return max(0, slices.IndexFunc(r.paths, func(p path) bool { return p.next == next }))
}

// at returns the next state that a point on the line stands for.
func (r *Rule) at(point uint64, evenly bool) State {
	paths := r.paths
	for len(paths) > 1 {
		half := len(paths) / 2
		from := paths[half].fair
		if evenly {
			from = paths[half].even
		}
		if from <= point {
			paths = paths[half:]
		} else {
			paths = paths[:half]
		}
	}
	return paths[0].next
}

func (r *Rule) equal(other *Rule) bool {
	return r.Action == other.Action && slices.Equal(r.Branches, other.Branches) && slices.Equal(r.paths, other.paths)
}
