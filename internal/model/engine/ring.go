package engine

import (
	"context"
	"math"
	"math/bits"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/ring"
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
	// Coins and CoinMode decide the coins. Schedule is for the daemon's choices.
	Coins, Schedule Dice
	CoinMode        CoinMode
	// Prefer, if set, chooses among the rules of a process whose action is open.
	// Otherwise Schedule does.
	Prefer func(p int, rules []Rule) *Rule

	states    []State
	processes []process
	enabled   []int
	tally     Tally
	flipped   uint32 // labels that changed at some process in the last step
	last      []change

	roundStart, roundPending int

	overtaking *overtaking      // nil unless a goal limits it
	histories  []daemon.History // nil unless the daemon is bounded
	point      func() uint64
	builder    daemon.Builder
	moves      []Move
	monitors   []*Monitor
}

type process struct {
	cell Cell
	// since is the step count at which the process last acted or became enabled.
	since int
	slot  int32 // its place in the enabled list
	class int32
}

// change is a move as an undo record.
type change struct {
	old     State
	process int32
	action  uint16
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
		builder:   p.Daemon.NewBuilder(p.N),
	}
	r.point = r.drawPoint
	bound := math.MaxInt
	for _, g := range p.Goals {
		if g.Limit == goal.Overtaking {
			bound = min(bound, g.Bound)
			r.overtaking = newOvertaking(p.N, bound)
		}
	}
	if p.Daemon.Bound > 0 {
		r.histories = make([]daemon.History, p.N)
	}
	return r
}

// cacheLinePadding keeps the small, hot slices of different rings apart.
const cacheLinePadding = 16

// Reset starts a new run from a configuration, which it copies.
func (r *Ring) Reset(states []State) {
	copy(r.states, states)
	r.Steps = 0
	r.Moves = 0
	r.Rounds = 0
	r.roundStart = 0
	r.enabled = r.enabled[:0]
	r.last = r.last[:0]
	r.flipped = 0
	clear(r.tally[:r.Atoms])
	for p := range r.processes {
		cell := r.Cell(r.ViewOf(r.states, p))
		r.processes[p] = process{cell: cell, slot: int32(len(r.enabled)), class: r.Class[p]}
		r.tally.Add(cell.Labels(), 1)
		if cell.Enabled() {
			r.enabled = append(r.enabled, p)
		}
	}
	r.roundPending = len(r.enabled)
	if r.overtaking != nil {
		r.overtaking.reset()
	}
	for p := range r.histories {
		r.histories[p].Reset()
	}
}

// Config returns the current states. The slice is the ring's own.
func (r *Ring) Config() []State { return r.states }

// Enabled returns the enabled processes, in no set order. The slice is the
// ring's own.
func (r *Ring) Enabled() []int { return r.enabled }

// CellOf returns the cell of process p.
func (r *Ring) CellOf(p int) Cell { return r.processes[p].cell }

// RulesOf returns a rule for each action that is enabled at process p.
func (r *Ring) RulesOf(p int) []Rule { return r.Rules(r.ViewOf(r.states, p), r.processes[p].cell) }

// RuleOf returns the rule of a mover, or nil if its action is not enabled.
func (r *Ring) RuleOf(m daemon.Mover) *Rule {
	return r.RuleFor(r.ViewOf(r.states, m.Process), r.processes[m.Process].cell, m.Action)
}

// Cost is the length of a run in each unit. A round counts from its first step.
type Cost struct{ Steps, Moves, Rounds int }

// In returns the cost in one unit.
func (c Cost) In(unit ring.Unit) int {
	switch unit {
	case ring.Moves:
		return c.Moves
	case ring.Rounds:
		return c.Rounds
	case ring.Steps:
	}
	return c.Steps
}

// Cost returns the cost of the run since the last Reset.
func (r *Ring) Cost() Cost {
	cost := Cost{r.Steps, r.Moves, r.Rounds}
	if r.Steps > r.roundStart {
		cost.Rounds++
	}
	return cost
}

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
func (r *Ring) Step(pick daemon.Pick) {
	r.moves = r.moves[:0]
	for _, m := range pick {
		r.moves = append(r.moves, Move{m.Process, m.Action, r.draw(m)})
	}
	r.Apply(r.moves)
}

func (r *Ring) draw(m daemon.Mover) State {
	evenly := r.CoinMode == EvenCoins
	if r.views == nil {
		return r.sample(r.ViewOf(r.states, m.Process), m.Action, r.point, evenly)
	}
	rule := &r.rules[uint32(r.processes[m.Process].cell)]
	if rule.Action != m.Action {
		rule = r.RuleOf(m)
	}
	if rule.paths == nil {
		return rule.only
	}
	return rule.at(r.drawPoint(), evenly)
}

func (r *Ring) drawPoint() uint64 {
	switch r.CoinMode {
	case LowCoins:
		return 0
	case HighCoins:
		return core.Span - 1
	case FairCoins, EvenCoins:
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
		r.Fired[m.Action]++
		r.last = append(r.last, change{r.states[m.Process], int32(m.Process), uint16(m.Action), i == 0})
		r.states[m.Process] = m.Next
		r.serve(mover)
		if r.histories != nil {
			r.histories[m.Process].Add(r.Steps, r.Daemon.Bound)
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
		r.roundStart = r.Steps
		r.roundPending = len(r.enabled)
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
