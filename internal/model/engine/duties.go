package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
)

// A fair daemon has some duties to each process: to pick it, and then to take each
// list of its FairActions.
func (m *Model) dutiesEach() int { return 1 + len(m.FairActions) }

// NewLedger returns a ledger of the model's duties.
func (m *Model) NewLedger() *daemon.Ledger { return daemon.NewLedger(m.N * m.dutiesEach()) }

// AppendDue appends the duties that are due in a configuration, given its cells.
func (e *Evaluator) AppendDue(duties []int32, states []State, cells []Cell) []int32 {
	for p, cell := range cells {
		if !cell.Enabled() {
			continue
		}
		first := p * e.dutiesEach()
		duties = append(duties, int32(first))
		for i, actions := range e.FairActions {
			enabled := func(action int) bool { return e.RuleFor(e.ViewOf(states, p), cell, action) != nil }
			if slices.ContainsFunc(actions, enabled) {
				duties = append(duties, int32(first+1+i))
			}
		}
	}
	return duties
}

// AppendServed appends the duties that a pick serves.
func (m *Model) AppendServed(duties []int32, pick daemon.Pick) []int32 {
	for _, mover := range pick {
		first := mover.Process * m.dutiesEach()
		duties = append(duties, int32(first))
		for i, actions := range m.FairActions {
			if slices.Contains(actions, mover.Action) {
				duties = append(duties, int32(first+1+i))
			}
		}
	}
	return duties
}
