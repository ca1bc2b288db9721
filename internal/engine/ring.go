package engine

import (
	"context"
	"math"
	"math/bits"

	"github.com/ringcheck/ringcheck/internal/core"
)

// Ring is a configuration that changes step by step. It keeps the enabled set,
// the tally and the rounds up to date at a constant cost per move.
type Ring struct {
	*Evaluator
	// Steps, Moves and Rounds count from the last Reset. A round ends when every
	// process enabled at its start has acted or been disabled.
	Steps, Moves, Rounds int
	// Fired counts the moves of each action, and is never reset.
	Fired []int
	// Coins and Luck decide the coins. Schedule is for the daemon's choices.
	Coins, Schedule Dice
	Luck            Luck

	states    []State
	processes []process
	enabled   []int
	tally     Tally
	flipped   uint32 // labels that changed at some process in the last step
	last      []change

	roundStart, roundPending int

	overtaking *overtaking // nil without a Fair goal
	recent     []recent    // nil unless the daemon is bounded
	point      func() uint64
	pickStamp  int
	pick       []int
	moves      []Move
}

type process struct {
	cell Cell
	// since is the step count at which the process last acted or became enabled.
	since  int
	slot   int32 // its place in the enabled list
	class  int32
	picked int // equals pickStamp while it is in the pick being built
}

// change is a move as an undo record.
type change struct {
	old     State
	process int32
	first   bool // it begins a step
}

// NewRing returns a ring for the goroutine that was given ctx. Reset it first.
func (p *Problem) NewRing(ctx context.Context) *Ring {
	r := &Ring{
		Evaluator: p.NewEvaluator(ctx),
		Fired:     make([]int, len(p.Actions), len(p.Actions)+cacheLinePadding),
		states:    make([]State, p.N, p.N+cacheLinePadding),
		processes: make([]process, p.N),
		enabled:   make([]int, 0, p.N+cacheLinePadding),
		last:      make([]change, 0, cacheLinePadding),
	}
	r.point = r.drawPoint
	bound := math.MaxInt
	for _, g := range p.Goals {
		if g.Kind == core.Fair {
			bound = min(bound, g.Bound)
			r.overtaking = newOvertaking(p.N, bound)
		}
	}
	if p.Daemon.Kind == core.Bounded {
		r.recent = make([]recent, p.N)
	}
	return r
}

// cacheLinePadding keeps the small, hot slices of different rings apart.
const cacheLinePadding = 16

// Reset starts a new run from a configuration, which it copies.
func (r *Ring) Reset(states []State) {
	copy(r.states, states)
	r.Steps, r.Moves, r.Rounds, r.roundStart = 0, 0, 0, 0
	r.enabled, r.last, r.flipped = r.enabled[:0], r.last[:0], 0
	clear(r.tally[:r.Atoms])
	for p := range r.processes {
		cell := r.Cell(r.ViewOf(r.states, p))
		r.processes[p] = process{cell: cell, slot: int32(len(r.enabled)), class: r.Class[p]}
		if r.tally.Add(cell.Labels(), 1); cell.Enabled() {
			r.enabled = append(r.enabled, p)
		}
	}
	r.roundPending = len(r.enabled)
	if r.overtaking != nil {
		r.overtaking.reset()
	}
	for p := range r.recent {
		r.recent[p].reset()
	}
}

// Config returns the current states. The slice is the ring's own.
func (r *Ring) Config() []State { return r.states }

// Enabled returns the enabled processes, in no set order. The slice is the
// ring's own.
func (r *Ring) Enabled() []int { return r.enabled }

// CellOf returns the cell of process p.
func (r *Ring) CellOf(p int) Cell { return r.processes[p].cell }

// RuleOf returns the rule of the enabled process p.
func (r *Ring) RuleOf(p int) *Rule { return r.Rule(r.ViewOf(r.states, p), r.processes[p].cell) }

// Since returns the step count at which p last acted or became enabled.
func (r *Ring) Since(p int) int { return r.processes[p].since }

// Tally returns how many processes have each label.
func (r *Ring) Tally() *Tally { return &r.tally }

// Holds evaluates a formula on the current configuration.
func (r *Ring) Holds(f *Formula) bool { return r.Satisfies(f, r.states, &r.tally) }

// Before returns the configuration before the last step, in buf.
func (r *Ring) Before(buf []State) []State {
	buf = append(buf[:0], r.states...)
	for _, c := range r.last {
		buf[c.process] = c.old
	}
	return buf
}

// Step moves the picked processes, tossing their coins. The pick must be legal.
func (r *Ring) Step(pick []int) {
	r.moves = r.moves[:0]
	for _, p := range pick {
		r.moves = append(r.moves, Move{p, r.draw(p)})
	}
	r.Apply(r.moves)
}

func (r *Ring) draw(p int) State {
	cell := r.processes[p].cell
	if r.views == nil {
		return r.sample(r.ViewOf(r.states, p), r.Action(cell), r.point, r.Luck == EvenLuck)
	}
	rule := &r.rules[uint32(cell)]
	if rule.paths == nil {
		return rule.only
	}
	return rule.at(r.drawPoint(), r.Luck == EvenLuck)
}

func (r *Ring) drawPoint() uint64 {
	switch r.Luck {
	case LowLuck:
		return 0
	case HighLuck:
		return core.Span - 1
	}
	return r.Coins.Uint64() >> 1
}

// Apply takes a legal step whose outcome is given.
func (r *Ring) Apply(step []Move) {
	r.Steps++
	r.Moves += len(step)
	r.last, r.flipped = r.last[:0], 0
	for i, m := range step {
		mover := &r.processes[m.Process]
		r.Fired[r.Action(mover.cell)]++
		r.last = append(r.last, change{r.states[m.Process], int32(m.Process), i == 0})
		r.states[m.Process] = m.Next
		r.serve(mover)
		if r.recent != nil {
			r.recent[m.Process].add(r.Steps, r.Daemon.Bound)
		}
	}
	for _, c := range r.last {
		if p := int(c.process); c.old != r.states[p] {
			r.refresh(p)
			r.refresh(r.Right(p))
		}
	}
	// Left neighbours come last, so that looking at them needlessly, as direct calls
	// do, cannot reorder the enabled list.
	if r.ReadsRight() {
		for _, c := range r.last {
			if p := int(c.process); c.old != r.states[p] {
				r.refresh(r.Left(p))
			}
		}
	}
	r.endStep()
	if r.overtaking != nil {
		r.overtaking.step(r.last)
	}
}

// serve ends a process's wait, because it acts or is disabled.
func (r *Ring) serve(p *process) {
	// One less if since <= roundStart, without a branch that nothing could predict.
	r.roundPending += (p.since - r.roundStart - 1) >> (bits.UintSize - 1)
	p.since = r.Steps
}

func (r *Ring) endStep() {
	if r.roundPending == 0 {
		r.Rounds++
		r.roundStart, r.roundPending = r.Steps, len(r.enabled)
	}
}

func (r *Ring) refresh(p int) {
	proc := &r.processes[p]
	v := View{proc.class, r.states[r.Left(p)], r.states[p], r.states[r.Right(p)]}
	var cell Cell
	if r.views != nil {
		cell = r.views.at(v)
	} else {
		cell = r.Cell(v)
	}
	old := proc.cell
	proc.cell = cell
	if (old ^ cell).Labels() != 0 {
		r.relabel(old, cell)
	}
	if old.Enabled() != cell.Enabled() {
		r.relist(p, old, cell)
	}
}

func (r *Ring) relist(p int, old, cell Cell) {
	switch {
	case old.Enabled() == cell.Enabled():
	case cell.Enabled():
		r.enable(p)
	default:
		r.disable(p)
	}
}

func (r *Ring) relabel(old, cell Cell) {
	flipped := (old ^ cell).Labels()
	r.flipped |= flipped
	r.tally.Add(flipped&old.Labels(), -1)
	r.tally.Add(flipped&cell.Labels(), 1)
}

func (r *Ring) enable(p int) {
	r.processes[p].since, r.processes[p].slot = r.Steps, int32(len(r.enabled))
	r.enabled = append(r.enabled, p)
}

func (r *Ring) disable(p int) {
	proc, end := &r.processes[p], len(r.enabled)-1
	r.serve(proc)
	filler := r.enabled[end]
	r.enabled[proc.slot], r.processes[filler].slot = filler, proc.slot
	r.enabled = r.enabled[:end]
}
