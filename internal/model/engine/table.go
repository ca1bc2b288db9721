package engine

import (
	"context"
	"slices"
	"sync/atomic"
)

// Cell is what the engine keeps about a view. The low half is 0 if the process is
// disabled, and otherwise finds its rules: with a table it is the place of the
// first, and without one the first enabled action plus one. The high half has a
// bit for each atom that holds.
type Cell uint64

const labelShift = 32

// Enabled reports whether a guard holds.
func (c Cell) Enabled() bool { return uint32(c) != 0 }

// enabledCount is Enabled as 1 or 0.
func (c Cell) enabledCount() int { return int(min(1, uint32(c))) }

// Labels returns the atoms that hold, as a bit set.
func (c Cell) Labels() uint32 { return uint32(c >> labelShift) }

// Has reports whether the atom with a label bit holds.
func (c Cell) Has(atom int) bool { return c.Labels()>>atom&1 == 1 }

// table maps views to cells. rightStride is 0 if no cell depends on the right
// neighbour.
type table struct {
	cells                                            []Cell
	classStride, leftStride, selfStride, rightStride uint64
	// rechecked is set once every cell has been evaluated again.
	rechecked atomic.Bool
}

func (t *table) at(v View) Cell {
	return t.cells[uint64(v.Class)*t.classStride+v.Left*t.leftStride+v.Self*t.selfStride+v.Right*t.rightStride]
}

// rulesOf returns the rules of a cell from the model's table.
func (m *Model) rulesOf(c Cell) []Rule {
	rules := m.rules[uint32(c):]
	return rules[:rules[0].inView]
}

// RulesByAction counts the distinct rules that each action has in the model's table.
func (m *Model) RulesByAction() []int {
	counts := make([]int, len(m.Actions))
	for i := 1; i < len(m.rules); i++ {
		counts[m.rules[i].Action]++
	}
	return counts
}

// tabulate fills a table from cell. Unless withRight is set, it leaves out the
// right neighbour until the user's code reads it. It returns nil if the views pass
// the limit or cell gives up.
func (c *Caller) tabulate(limit int, withRight bool, cell func(View) (Cell, bool)) *table {
	m := c.model
	withRight = withRight && m.N > 2
	if m.Views(withRight) > float64(limit) {
		return nil
	}
	t := &table{cells: make([]Cell, int(m.Views(withRight))), selfStride: 1}
	if withRight {
		t.selfStride = m.States
		t.rightStride = 1
	}
	t.leftStride = t.selfStride * m.States
	t.classStride = t.leftStride * m.States
	for i := range t.cells {
		var ok bool
		t.cells[i], ok = cell(m.NthView(uint64(i), withRight))
		if !ok {
			return nil
		}
		if !withRight && m.N > 2 && c.ReadRight() {
			return c.tabulate(limit, true, cell)
		}
	}
	return t
}

const (
	tableCalls = 1 << 22 // runs of statements that filling a table may take
	tablePaths = 1 << 19 // distinct coin outcomes that it may keep
)

// tabulateRules gives the model its table, unless that would take too much.
// Views with equal rules share them.
func (c *Caller) tabulateRules(ctx context.Context, limit int) {
	var (
		m            = c.model
		rules        = []Rule{{Action: -1}}
		known        = map[uint64]Cell{}
		here         []Rule
		calls, paths int
	)
	m.table = c.tabulate(limit, false, func(v View) (Cell, bool) {
		if v.Self == 0 && ctx.Err() != nil {
			return 0, false
		}
		here = c.Rules(v, here)
		if len(here) == 0 {
			return 0, c.err == nil
		}
		for i := range here {
			calls += len(here[i].paths)
		}
		hash := hashRules(here)
		cell, seen := known[hash]
		if !seen || !equalRules(rules[cell:][:rules[cell].inView], here) {
			cell = Cell(len(rules))
			known[hash] = cell
			for i := range here {
				rules = append(rules, here[i].forTable(len(here)))
				paths += len(here[i].paths) + 1
			}
		}
		return cell, c.err == nil && calls < tableCalls && paths < tablePaths
	})
	if m.table != nil {
		m.rules = rules
	}
}

func hashRules(rules []Rule) uint64 {
	var d Dice
	for i := range rules {
		r := &rules[i]
		d = NewDice(d.state, uint64(r.Action), r.Branches[0].Next)
		for _, p := range r.paths {
			d = NewDice(d.state, p.next^p.fair)
		}
	}
	return d.state
}

func equalRules(a, b []Rule) bool {
	for i := range min(len(a), len(b)) {
		if !a[i].equal(&b[i]) {
			return false
		}
	}
	return len(a) == len(b)
}

func (r *Rule) forTable(inView int) Rule {
	stored := Rule{Action: r.Action, Branches: slices.Clone(r.Branches), only: r.only, paths: append([]path(nil), r.paths...), inView: inView}
	stored.fillEighths()
	return stored
}

// tabulateLabels returns the model's table with the labels of some atoms, or nil.
func (c *Caller) tabulateLabels(ctx context.Context, limit int, atoms []watchedAtom) *table {
	rules := c.model.table
	if rules == nil {
		return nil
	}
	return c.tabulate(limit, rules.rightStride != 0, func(v View) (Cell, bool) {
		cell := rules.at(v) | Cell(c.labels(atoms, v))<<labelShift
		return cell, c.err == nil && (v.Self != 0 || ctx.Err() == nil)
	})
}
