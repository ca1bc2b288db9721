package engine

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
)

// State is the number of a local state. Numbers follow lexicographic order, unless
// the numbering is wide.
type State = uint64

// Model is a protocol at one ring size. It is immutable.
type Model struct {
	core.Numbering
	Name    string
	N       int
	Actions []string
	// Overlap and FairActions are as in Program.
	Overlap     bool
	FairActions [][]int
	// Roles lists the distinct roles, and Class gives each process's place in it.
	Roles []int
	Class []int32
	// HeedsIgnored is set if a network's node was seen to act on a field that is ignored.
	HeedsIgnored bool

	table *table // nil if the views are too many
	rules []Rule // by the table's cells; rules[0] stands for "disabled"

	source Source
	// guardNames and statementNames are what the watchdog calls each action's parts.
	guardNames, statementNames []string
}

// Callbacks returns the names of the user's callbacks at this size.
func (m *Model) Callbacks() Callbacks { return Callbacks{m.Name, m.N} }

// RoleOf returns the role of process p. It has the form of ring.Protocol's Role.
func (m *Model) RoleOf(p, _ int) int { return m.Roles[m.Class[p]] }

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
	withRight = withRight && m.N > 2
	if withRight {
		i, v.Right = i/m.States, i%m.States
	}
	i, v.Self = i/m.States, i%m.States
	v.Class = int32(i / m.States)
	v.Left = i % m.States
	if !withRight {
		v.Right = v.Left
	}
	return v
}
