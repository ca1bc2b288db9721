package shrink

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// script is a trace in a form that survives edits: its moves name coin outcomes,
// not states, and those that no longer apply are skipped.
type script struct {
	start []engine.State
	steps [][]move
}

type move struct {
	daemon.Mover
	outcome int
}

// editBudget is the most that the passes may spend, in moves.
const editBudget = 1 << 24

// stepsPerPoll is how many steps are played between looks at the context.
const stepsPerPoll = 16

// directCallCost is what a move costs without tables.
const directCallCost = 32

// editor applies passes to a trace, keeping the edits that still violate.
type editor struct {
	ctx     context.Context
	ring    *engine.Ring
	monitor *engine.Monitor
	budget  int

	best   *engine.Witness
	script script
	edits  int
}

// simplifyTrace runs the passes until none helps. A lone terminal configuration
// counts as a trace here; a larger trap does not.
func (s *shrinker) simplifyTrace(ctx context.Context, p *engine.Problem) error {
	if len(s.best.Trap) > 0 && len(s.best.Trap[0].Picks) > 0 {
		return nil
	}
	ring := p.Scratch().NewRing(ctx)
	e := editor{ctx: ctx, ring: ring, monitor: ring.NewMonitor(0), budget: min(s.budget, editBudget)}
	e.adopt(s.best)
	e.try(e.script) // cuts off what comes before and after the violation
	passes := []func(){e.dropSteps, e.mergeSteps, e.dropMoves, e.rotate, e.shiftVariables, e.lowerStates, e.lowerCoins}
	for before := -1; before != e.edits && e.going(); {
		before = e.edits
		for _, pass := range passes {
			pass()
		}
	}
	if ring.Err() == nil {
		s.best = e.best
		ring.KeepWitness(s.best)
	}
	return cmp.Or(ring.Err(), ctx.Err())
}

func (e *editor) going() bool { return e.budget > 0 && e.ctx.Err() == nil && e.ring.Err() == nil }

func (e *editor) adopt(w *engine.Witness) {
	e.best, e.script = w, e.scriptOf(w)
	e.edits++
}

func (e *editor) scriptOf(w *engine.Witness) script {
	s := script{start: w.Start}
	e.ring.Reset(w.Start)
	for _, step := range w.Steps {
		moves := make([]move, len(step))
		for i, m := range step {
			moves[i].Mover = m.Mover()
			if rule := e.ring.RuleOf(m.Mover()); rule != nil { // nil only if user code is impure
				moves[i].outcome = rule.OutcomeFor(m.Next)
			}
		}
		s.steps = append(s.steps, moves)
		e.ring.Apply(step)
	}
	return s
}

// try adopts a script if it violates the goal, and is simpler than the best.
func (e *editor) try(s script) bool {
	w := e.play(s)
	if w == nil {
		return false
	}
	order := w.Compare(e.best, e.ring.Numbering)
	if order == 0 {
		order = e.scriptOf(w).outcomes() - e.script.outcomes()
	}
	if order < 0 {
		e.adopt(w)
	}
	return order < 0
}

func (s script) outcomes() (sum int) {
	for _, step := range s.steps {
		for _, m := range step {
			sum += m.outcome
		}
	}
	return sum
}

func (e *editor) play(s script) *engine.Witness {
	e.ring.Reset(s.start)
	w := e.monitor.Start()
	var (
		wish  daemon.Pick
		moves []engine.Move
	)
	outcomes := make([]int, len(s.start))
	for i := 0; w == nil && i < len(s.steps); i++ {
		if i%stepsPerPoll == 0 && e.ctx.Err() != nil {
			return nil
		}
		wish, moves = wish[:0], moves[:0]
		for _, m := range s.steps[i] {
			wish = append(wish, m.Mover)
			outcomes[m.Process] = m.outcome
		}
		for _, m := range e.ring.Legalize(wish) {
			moves = append(moves, engine.Move{Process: m.Process, Action: m.Action, Next: e.ring.RuleOf(m).Outcome(outcomes[m.Process])})
		}
		if len(moves) > 0 {
			e.ring.Apply(moves)
			w = e.monitor.Observe()
		}
	}
	cost := len(s.start) + len(s.steps) + e.ring.Moves
	if !e.ring.Tabled() {
		cost *= directCallCost
	}
	if e.monitor.Goal.Opaque() {
		cost += len(s.start) * e.ring.Steps
	}
	e.budget -= cost
	return w
}

// withSteps returns the script with steps from..to replaced.
func (e *editor) withSteps(from, to int, steps ...[]move) script {
	return script{e.script.start, slices.Replace(slices.Clone(e.script.steps), from, to, steps...)}
}

func (e *editor) dropSteps() {
	for run := len(e.script.steps) / 2; run > 0; run /= 2 {
		for at := 0; at+run <= len(e.script.steps) && e.going(); {
			if !e.try(e.withSteps(at, at+run)) {
				at += run
			}
		}
	}
}

// mergeSteps moves each move into the step before, which empties steps where
// the daemon allows moves to be simultaneous.
func (e *editor) mergeSteps() {
	for at := 1; at < len(e.script.steps) && e.going(); {
		if !e.try(e.withSteps(at-1, at+1, slices.Concat(e.script.steps[at-1:at+1]...))) {
			at++
		}
	}
}

func (e *editor) dropMoves() {
	for at := 0; at < len(e.script.steps); at++ {
		for run := len(e.script.steps[at]) / 2; run > 0; run /= 2 {
			for i := 0; at < len(e.script.steps) && i+run <= len(e.script.steps[at]) && e.going(); {
				if !e.try(e.withSteps(at, at+1, slices.Delete(slices.Clone(e.script.steps[at]), i, i+run))) {
					i += run
				}
			}
		}
	}
}

func (e *editor) rotate() {
	from, n := e.script, e.ring.N
	for by := 1; by < n && e.ring.Anonymous() && e.going(); by++ {
		turned := script{start: slices.Concat(from.start[by:], from.start[:by])}
		e.budget -= n
		if !e.lowersStart(turned.start) {
			continue
		}
		for _, step := range from.steps {
			step = slices.Clone(step)
			for i := range step {
				step[i].Process = (step[i].Process - by + n) % n
			}
			turned.steps = append(turned.steps, step)
		}
		e.try(turned)
	}
}

func (e *editor) lowerCoins() {
	for at := 0; at < len(e.script.steps); at++ {
		for i := 0; at < len(e.script.steps) && i < len(e.script.steps[at]) && e.going(); i++ {
			if step := slices.Clone(e.script.steps[at]); step[i].outcome > 0 {
				step[i].outcome = 0
				e.try(e.withSteps(at, at+1, step))
			}
		}
	}
}
