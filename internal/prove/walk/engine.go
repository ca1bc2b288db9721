package walk

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// Prover is the walk as a [proof.Prover]. It keeps nothing between sizes:
// to compare two tables would cost about as much as to walk one.
type Prover struct{}

// Supports lists the features that the walk handles. Of a Preserves or an Attracts it
// can tell only that the premise is empty. No first step depends on fairness or a bound.
func (Prover) Supports() []engine.Feature {
	return append(engine.Kinds(core.Closed, core.PreservesEach, core.Always, core.NoDeadlock, core.Preserves, core.Attracts),
		engine.Where, engine.Distinct,
		engine.SingleDaemon, engine.ApartDaemon, engine.EveryoneDaemon, engine.FairDaemon, engine.BoundedDaemon,
		engine.Overlap, engine.FairActions, engine.Roles, engine.Assumption, engine.RightNeighbour,
	)
}

// Decide proves the problem's goal, or refutes it with a trace of at most one step.
func (Prover) Decide(ctx context.Context, p *engine.Problem, l proof.Limits) (proof.Answer, error) {
	goal := &p.Goals[0]
	e := p.NewEvaluator(ctx)
	meter := proof.NewMeter(ctx, l)
	t := table.Read(e, meter)
	if t == nil {
		return meter.Finish(proof.Answer{})
	}
	a := attempt{
		eval: e, goal: goal, premise: engine.Both(p.Assume, goal.From),
		solver: &solver{table: t, daemon: table.DaemonOf(p), meter: meter},
		each:   &userCondition{goal: goal, newEvaluator: func() *engine.Evaluator { return p.NewEvaluator(ctx) }},
	}
	answer := a.decide()
	if err := e.Err(); err != nil {
		return proof.Answer{}, err
	}
	return meter.Finish(answer)
}

// userCondition is the condition of a PreservesEach.
type userCondition struct {
	goal         *engine.Goal
	newEvaluator func() *engine.Evaluator
	evaluator    *engine.Evaluator // nil until needed, and after a fault
	sawRight     bool
}

// allows takes a panic for a breach. The walk also asks about views that no step from the
// premise gives, and a panic is the user's fault only if a whole step bears it out.
func (u *userCondition) allows(before, after table.View) bool {
	if u.evaluator == nil {
		u.evaluator = u.newEvaluator()
	}
	allowed := u.evaluator.AllowsEach(u.goal, before.Numbered(), after.Numbered())
	u.sawRight = u.evaluator.ReadRight() || u.sawRight
	if u.evaluator.Err() != nil {
		u.evaluator = nil
		return false
	}
	return allowed
}

func (u *userCondition) readRight() bool { return u.sawRight }

// isStart reports whether a configuration satisfies the assumption and the premise, opaque
// parts and all.
func (a *attempt) isStart(configuration []table.Letter) bool {
	return !a.premise.IsOpaque() || table.Satisfies(a.eval, a.premise, table.States(configuration))
}

// refutation returns the answer of which an example is the witness.
func (a *attempt) refutation(found *example) proof.Answer {
	w := &engine.Witness{Start: table.States(found.before)}
	if a.goal.Kind == core.PreservesEach {
		a.eval.Allows(a.goal, w.Start, table.States(found.after)) // to raise a panic that it meets
	}
	var step []engine.Move
	for p, moved := range found.moved {
		if moved {
			step = append(step, a.move(w.Start, p, engine.State(found.after[p])))
		}
	}
	if len(step) > 0 {
		w.Steps = [][]engine.Move{step}
	}
	return proof.Answer{Status: proof.Refuted, Witness: w, Shortest: true}
}

// move finds the first action by which a process reaches a state.
func (a *attempt) move(states []engine.State, p int, next engine.State) engine.Move {
	view := a.eval.ViewOf(states, p)
	move := engine.Move{Process: p, Next: next}
	for _, rule := range a.eval.Rules(view, a.eval.Cell(view)) {
		move.Action = rule.Action
		if slices.ContainsFunc(rule.Branches, func(b engine.Branch) bool { return b.Next == next }) {
			break
		}
	}
	return move
}
