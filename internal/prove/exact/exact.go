// Package exact decides a property on a small ring by exhaustion, and measures
// worst cases there.
//
// Configurations that differ only by a symmetry of the tables form one class. A
// survey of the classes settles what needs no paths, and sizes the rest: a graph
// with a node for each class or, if runs have a memory, for each class and memory
// that a run can reach. Traces are paths in it and traps are end components; both
// are then played again on a concrete ring.
package exact

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search/members"
	"github.com/ringcheck/ringcheck/ring"
)

// Prover decides by exhaustion. It prefers a trace to a trap, unless the goal's
// bound would make the trace very long.
type Prover struct{}

// Supports lists the features that exhaustion handles.
func (Prover) Supports() []engine.Feature {
	kinds := engine.Kinds(
		core.Closed, core.Preserves, core.PreservesEach, core.NeverGrows, core.Always, core.NoDeadlock, core.Fair,
		core.Converges, core.Attracts, core.ConvergesWithin, core.ConvergesIn,
		core.Stabilizes, core.EventuallyUnique, core.Circulates,
	)
	return append(kinds,
		engine.CostInMoves, engine.CostInRounds, engine.Where, engine.Distinct,
		engine.SingleDaemon, engine.ApartDaemon, engine.EveryoneDaemon, engine.FairDaemon, engine.BoundedDaemon,
		engine.Overlap, engine.FairActions, engine.Roles, engine.Assumption, engine.NoTable, engine.RightNeighbour,
	)
}

// Decide settles the problem's one goal, if that fits the limits.
func (Prover) Decide(ctx context.Context, p *engine.Problem, l proof.Limits) (proof.Answer, error) {
	j := newJob(p, l)
	answer, err := j.answer(ctx)
	if tooLarge, ok := errors.AsType[*TooLargeError](err); ok {
		answer = proof.Answer{Status: proof.GaveUp, Why: tooLarge.Reason}
		err = nil
	}
	if errors.Is(err, errUnlisted) {
		answer = proof.Unlisted("the property is false")
		err = nil
	}
	if err != nil {
		return proof.Answer{}, err
	}
	answer.Work = float64(j.budget.work.Load())
	return answer, nil
}

// Hopeless reports, without compiling anything, that no problem on a ring of n
// with these many local states can fit.
func Hopeless(states uint64, n int, l proof.Limits) bool {
	// At best, shifts fix the state of one process, and rotations divide by n.
	codes := math.Pow(float64(states), float64(n-1))
	return n > maxProcesses || codes > maxIndex || codes*tabledViewWork > l.Work || codes > float64(l.Memory)
}

// job is a problem with what may be spent on it.
type job struct {
	problem *engine.Problem
	goal    *engine.Goal
	budget  *budget

	// premise, if set, confines the job to what its members reach, after up to so many faults.
	premise *members.Set
	faults  int
	// forGood narrows the target to its largest closed part.
	forGood bool
}

func newJob(p *engine.Problem, l proof.Limits) job {
	return job{problem: p, goal: &p.Goals[0], budget: &budget{limits: l}}
}

func (j job) loosened() job {
	j.problem = j.problem.Under(j.problem.Daemon.Loosened())
	return j
}

// finding is a violation that can be spelt out, which may cost more than finding
// it did. It is nil where the goal holds.
type finding func(context.Context) (_ *engine.Witness, shortest bool, _ error)

// found returns the finding of a witness that needs no more work.
func found(w *engine.Witness) finding {
	return func(context.Context) (*engine.Witness, bool, error) { return w, true, nil }
}

func (j job) answer(ctx context.Context) (proof.Answer, error) {
	answer, violation, err := j.decide(ctx)
	answer.Status = proof.Proved
	if err == nil && violation != nil {
		answer.Status = proof.Refuted
		answer.Witness, answer.Shortest, err = violation(ctx)
	}
	if violation != nil && isTooLarge(err) {
		err = errUnlisted
	}
	return answer, cmp.Or(ctx.Err(), err)
}

// decide takes the simplest daemon that gives the answer.
func (j job) decide(ctx context.Context) (proof.Answer, finding, error) {
	switch d := j.problem.Daemon; {
	case d.Bound == 0 && !d.Fair:
	case j.goal.OneStep(), d.Bound == 0 && !j.goal.RefutedByTrap():
		// A bound forbids no first step, and fairness forbids no trace.
		j = j.loosened()
	case d.Bound > 0 || !j.goal.HasVictim():
		// What holds under the looser daemon holds here, and its graph is the smaller.
		answer, violation, err := j.loosened().solve(ctx)
		if violation == nil && !isTooLarge(err) {
			return answer, nil, err
		}
		j.budget.releaseAll()
	}
	return j.solve(ctx)
}

func (j job) solve(ctx context.Context) (proof.Answer, finding, error) {
	wanted := needs{identities: j.goal.HasVictim() || j.problem.Daemon.Fair}
	if j.goal.Limit == goal.Cost {
		wanted.unit = j.goal.Unit
	}
	s, err := j.survey(ctx, wanted)
	if err != nil {
		return proof.Answer{}, nil, err
	}
	answer := proof.Answer{Configurations: s.space.classes, Premise: s.premise, Fired: s.fired}
	answer.Vacuous = j.goal.HasPremise && s.premise == 0
	if violation := s.badStart(); violation != nil || answer.Vacuous {
		return answer, violation, nil
	}
	if j.goal.OneStep() {
		violation, err := s.badStep(ctx)
		return answer, violation, err
	}
	g, err := s.graph(ctx)
	if err != nil {
		return answer, nil, err
	}
	answer.Configurations = g.Nodes()
	violation, err := g.violation(ctx)
	return answer, violation, err
}

// longBound is the bound past which a trace is too long to read. A trap is then
// preferred, and a trace need not be the shortest.
const longBound = 1 << 12

func (g *graph) violation(ctx context.Context) (finding, error) {
	first, second := g.badTrace, g.badTrap
	if g.goal.Bound > longBound {
		first, second = second, first
	}
	if violation, err := first(ctx); violation != nil || err != nil {
		return violation, err
	}
	return second(ctx)
}

func (g *graph) badTrace(ctx context.Context) (finding, error) {
	switch g.goal.Limit {
	case goal.Overtaking:
		return g.overtaking(ctx)
	case goal.Deadline, goal.Cost:
		return g.slowRun(ctx)
	case goal.NoLimit:
	}
	if g.goal.Target == goal.Kept {
		return g.escape(ctx)
	}
	return nil, nil
}

func (g *graph) badTrap(ctx context.Context) (finding, error) {
	if !g.goal.RefutedByTrap() {
		return nil, nil
	}
	if g.survey.needs.unit != ring.Rounds {
		return g.trap(ctx)
	}
	// A trap knows nothing of rounds, so it is sought in the graph without them.
	plain, err := g.survey.job.graph(ctx, needs{identities: g.survey.needs.identities})
	if err != nil {
		return nil, err
	}
	return plain.trap(ctx)
}

// impure is the error for user code that contradicts its earlier answers.
func impure(p *engine.Problem) error {
	return core.Malformed("protocol %s at N=%d: a guard, statement or predicate is impure: "+
		"it gives different answers for one configuration; draw only from Coins, and keep no state", p.Name, p.N)
}

// maxProcesses is the largest ring that can be exhausted.
const maxProcesses = min(core.MaxExhausted, daemon.MaxSetSize)
