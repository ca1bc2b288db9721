package engine

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
)

// State is the number of a local state. Numbers follow lexicographic order.
type State = uint64

// Model is a protocol at one ring size. It is immutable.
type Model struct {
	Name      string
	N         int
	Variables []core.Variable
	// States is the number of local states.
	States  uint64
	Actions []string
	// Roles lists the distinct roles, and Class gives each process's place in it.
	Roles []int
	Class []int32

	table *table // nil if the views are too many
	rules []Rule // by the table's cells; rules[0] stands for "disabled"
}

// Anonymous reports whether every process has the same role.
func (m *Model) Anonymous() bool { return len(m.Roles) == 1 }

// Left returns the left neighbour of p.
func (m *Model) Left(p int) int {
	if p == 0 {
		return m.N - 1
	}
	return p - 1
}

// Right returns the right neighbour of p.
func (m *Model) Right(p int) int {
	if p == m.N-1 {
		return 0
	}
	return p + 1
}

// View is what a process sees. Class indexes the model's Roles. On a ring of 2,
// Left and Right are always equal.
type View struct {
	Class             int32
	Left, Self, Right State
}

// ViewOf returns the view of process p.
func (m *Model) ViewOf(states []State, p int) View {
	return View{m.Class[p], states[m.Left(p)], states[p], states[m.Right(p)]}
}

// Rule is what an enabled process does in one view.
type Rule struct {
	Action int
	// Branches lists the distinct next states.
	Branches []Branch

	only  State  // the next state, if no coin is drawn
	paths []path // the ways that the coins can fall; nil if none is drawn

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
		if r.eighths[i] = r.only; len(r.paths) > 0 {
			r.eighths[i] = r.at(uint64(i)*eighth, false)
		}
	}
}

// Branch is a next state with its probability.
type Branch struct {
	Next        State
	Probability float64
}

// MergeBranches orders branches by state, and adds up those that agree.
func MergeBranches(branches []Branch) []Branch {
	slices.SortStableFunc(branches, func(a, b Branch) int { return cmp.Compare(a.Next, b.Next) })
	merged := branches[:min(1, len(branches))]
	for _, b := range branches[len(merged):] {
		if last := &merged[len(merged)-1]; last.Next == b.Next {
			last.Probability += b.Probability
		} else {
			merged = append(merged, b)
		}
	}
	return merged
}

// path is a coin outcome, with where it starts on a core.Tape's line.
type path struct {
	next       State
	fair, even uint64
}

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

// Cell is what the engine keeps about a view: a rule in the low half, 0 if the
// process is disabled, and in the high half a bit for each atom that holds.
type Cell uint64

// Enabled reports whether a guard holds.
func (c Cell) Enabled() bool { return uint32(c) != 0 }

// Labels returns the atoms that hold, as a bit set.
func (c Cell) Labels() uint32 { return uint32(c >> 32) }

// table maps views to cells. rightStride is 0 if no cell depends on the right
// neighbour.
type table struct {
	cells                                            []Cell
	classStride, leftStride, selfStride, rightStride uint64
}

func (t *table) at(v View) Cell {
	return t.cells[uint64(v.Class)*t.classStride+v.Left*t.leftStride+v.Self*t.selfStride+v.Right*t.rightStride]
}

// Views returns how many views there are, as a float since it can be huge.
func (m *Model) Views(withRight bool) float64 {
	views := float64(len(m.Roles)) * float64(m.States) * float64(m.States)
	if withRight && m.N > 2 {
		views *= float64(m.States)
	}
	return views
}

// NthView returns the i-th of the views that [Model.Views] counts. Where the
// right neighbour is not enumerated, it is in the left one's state.
func (m *Model) NthView(i uint64, withRight bool) (v View) {
	if withRight = withRight && m.N > 2; withRight {
		i, v.Right = i/m.States, i%m.States
	}
	i, v.Self = i/m.States, i%m.States
	v.Class, v.Left = int32(i/m.States), i%m.States
	if !withRight {
		v.Right = v.Left
	}
	return v
}

// RandomView draws a view. Neighbours are often equal, as guards so often ask.
func (m *Model) RandomView(dice *Dice) View {
	near := func(s State) State {
		if dice.IntN(4) == 0 {
			return s
		}
		return dice.Below(m.States)
	}
	v := View{Class: int32(dice.IntN(len(m.Roles))), Self: dice.Below(m.States)}
	v.Left, v.Right = near(v.Self), near(v.Self)
	if m.N == 2 {
		v.Right = v.Left
	}
	return v
}

// tabulate fills a table from cell, leaving out the right neighbour until
// *readRight shows that it is needed. It returns nil if the views pass the
// limit or cell gives up.
func (m *Model) tabulate(limit int, readRight *bool, cell func(View) (Cell, bool)) *table {
	withRight := *readRight && m.N > 2
	if m.Views(withRight) > float64(limit) {
		return nil
	}
	t := &table{cells: make([]Cell, int(m.Views(withRight))), selfStride: 1}
	if withRight {
		t.selfStride, t.rightStride = m.States, 1
	}
	t.leftStride = t.selfStride * m.States
	t.classStride = t.leftStride * m.States
	for i := range t.cells {
		var ok bool
		if t.cells[i], ok = cell(m.NthView(uint64(i), withRight)); !ok {
			return nil
		}
		if *readRight && m.N > 2 && !withRight {
			return m.tabulate(limit, readRight, cell)
		}
	}
	return t
}

// Convert carries a state over to the same protocol's variables at another size,
// wrapping values that the domains there lack.
func Convert(s State, from, to []core.Variable) (converted State) {
	for i := range to {
		converted += from[i].Get(s) % to[i].Values * to[i].Stride
	}
	return converted
}
