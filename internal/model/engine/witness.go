package engine

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
)

// MaxTraceMoves is the most moves that the engine keeps for a trace.
const MaxTraceMoves = 1 << 21

// Witness is an unconfirmed counterexample in numbered states. Its fields mean
// what those of properties.Counterexample do.
type Witness struct {
	Start []State
	Steps [][]Move
	Trap  []Node
}

// Move is a process, the action that it takes, and the state that it moves to.
type Move struct {
	Process, Action int
	Next            State
}

// Mover returns the daemon's part in the move.
func (m Move) Mover() daemon.Mover { return daemon.Mover{Process: m.Process, Action: m.Action} }

// Node is a member of a trap. Each pick is ascending.
type Node struct {
	States []State
	Counts daemon.Counts
	Picks  []daemon.Pick
}

// PickOf returns the pick of a step, ascending.
func PickOf(step []Move) daemon.Pick {
	pick := make(daemon.Pick, len(step))
	for i, m := range step {
		pick[i] = m.Mover()
	}
	return pick.Sorted()
}

// Moves returns the number of moves in the trace.
func (w *Witness) Moves() (moves int) {
	for _, step := range w.Steps {
		moves += len(step)
	}
	return moves
}

// At returns the configuration after some steps of the trace.
func (w *Witness) At(steps int) []State {
	states := slices.Clone(w.Start)
	for _, step := range w.Steps[:steps] {
		for _, m := range step {
			states[m.Process] = m.Next
		}
	}
	return states
}

// Mapped returns a copy of the witness with each state replaced.
func (w *Witness) Mapped(replace func(State) State) *Witness {
	replaceAll := func(states []State) []State {
		replaced := make([]State, len(states))
		for p, s := range states {
			replaced[p] = replace(s)
		}
		return replaced
	}
	mapped := &Witness{Start: replaceAll(w.Start), Steps: slices.Clone(w.Steps), Trap: slices.Clone(w.Trap)}
	for i, step := range w.Steps {
		mapped.Steps[i] = slices.Clone(step)
		for j, m := range step {
			mapped.Steps[i][j].Next = replace(m.Next)
		}
	}
	for i, node := range w.Trap {
		mapped.Trap[i].States = replaceAll(node.States)
	}
	return mapped
}

// Compare orders witnesses from simplest: by ring size, traces before traps,
// then by nodes, steps, moves and start. The numbering is that of w.
func (w *Witness) Compare(other *Witness, numbering core.Numbering) int {
	order := cmp.Or(
		cmp.Compare(len(w.Start), len(other.Start)),
		cmp.Compare(len(w.Trap), len(other.Trap)),
		cmp.Compare(len(w.Steps), len(other.Steps)),
		cmp.Compare(w.Moves(), other.Moves()),
	)
	if order != 0 {
		return order
	}
	return slices.CompareFunc(w.Start, other.Start, numbering.Compare)
}

// rewind returns the trace of the changes that led to the current configuration.
func (r *Ring) rewind(changes []change) *Witness {
	w := &Witness{Start: slices.Clone(r.states)}
	moves := make([]Move, len(changes))
	for i, end := len(changes)-1, len(changes); i >= 0; i-- {
		c := changes[i]
		moves[i] = Move{int(c.process), int(c.action), w.Start[c.process]}
		w.Start[c.process] = c.old
		if c.first {
			step := moves[i:end:end]
			slices.SortFunc(step, func(a, b Move) int { return cmp.Compare(a.Process, b.Process) })
			w.Steps = append(w.Steps, step)
			end = i
		}
	}
	slices.Reverse(w.Steps)
	return w
}

// LastStep returns the moves of the last step.
func (r *Ring) LastStep() []Move {
	step := make([]Move, len(r.last))
	for i, c := range r.last {
		step[i] = Move{int(c.process), int(c.action), r.states[c.process]}
	}
	slices.SortFunc(step, func(a, b Move) int { return cmp.Compare(a.Process, b.Process) })
	return step
}
