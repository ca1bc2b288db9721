// Package exact decides a property on a small ring by exhaustion, and measures
// worst cases there.
//
// Configurations that differ only by a symmetry of the tables form one class. A
// survey of the classes settles what needs no paths, and sizes the rest: a graph
// with a node for each class or, under a bounded daemon, for each class and
// counts that a run can reach. Traces are paths in it and traps are end
// components; both are then played again on a concrete ring.
package exact

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// Result is the answer for one problem.
type Result struct {
	// Witness is nil if the goal holds. A trace is as short as any at this size,
	// and is preferred to a trap unless the goal's bound makes it too long to keep.
	Witness *engine.Witness
	// Vacuous is set if no configuration satisfies the goal's premise.
	Vacuous bool
	// Nodes and Transitions count what was visited, after symmetry.
	Nodes, Transitions int
	// Premise counts the configurations, after symmetry, that satisfy the goal's
	// premise. It is 0 if the goal has none.
	Premise int
	// Fired counts, by action, the enabled processes of all configurations, after
	// symmetry.
	Fired []int
}

// Hopeless reports, without compiling anything, that no problem on a ring of n
// with these many local states can fit.
func Hopeless(states uint64, n int, l Limits) bool {
	// At best, shifts fix the state of one process, and rotations divide by n.
	codes := math.Pow(float64(states), float64(n-1))
	return n > maxProcesses || codes > maxIndex || codes*tabledViewWork > l.Work || codes > float64(l.Memory)
}

// Decide settles the problem's one goal, or returns a *TooLargeError.
func Decide(ctx context.Context, p *engine.Problem, l Limits) (Result, error) {
	return newJob(p, l).result(ctx)
}

// job is a problem with what may be spent on it.
type job struct {
	*engine.Problem
	goal   *engine.Goal
	budget *budget
	// plain turns symmetry off, as the twin that tests compare it with.
	plain bool
}

func newJob(p *engine.Problem, l Limits) job {
	return job{Problem: p, goal: &p.Goals[0], budget: &budget{Limits: l}}
}

func (j job) distributed() job {
	j.Problem = j.Under(core.Daemon{Kind: core.Distributed})
	return j
}

// finding is a violation that can be spelt out, which may cost more than finding
// it did. It is nil where the goal holds.
type finding func(context.Context) (*engine.Witness, error)

func (j job) result(ctx context.Context) (Result, error) {
	result, found, err := j.decide(ctx)
	if err == nil && found != nil {
		result.Witness, err = found(ctx)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return Result{}, err
	}
	return result, nil
}

func (j job) decide(ctx context.Context) (Result, finding, error) {
	kind := j.goal.Kind
	switch daemon := j.Daemon.Kind; {
	case daemon != core.Bounded && daemon != core.WeaklyFair:
	case j.oneStep(), daemon == core.WeaklyFair && kind == core.ConvergesWithin:
		// These daemons may begin with any pick, and weak fairness forbids no trace.
		j = j.distributed()
	case daemon == core.Bounded || kind != core.Fair && kind != core.Circulates:
		// What holds under the distributed daemon holds under all, and its graph is
		// the smaller.
		result, found, err := j.distributed().settle(ctx)
		if _, tooLarge := errors.AsType[*TooLargeError](err); found == nil && !tooLarge {
			return result, nil, err
		}
		j.budget.releaseAll()
	}
	return j.settle(ctx)
}

// oneStep reports whether the goal needs no path longer than a step.
func (j job) oneStep() bool {
	return j.goal.Kind == core.Closed || j.goal.Kind == core.Preserves || j.goal.Kind == core.NoDeadlock
}

func (j job) settle(ctx context.Context) (Result, finding, error) {
	kind := j.goal.Kind
	identities := kind == core.Fair || kind == core.Circulates || j.Daemon.Kind == core.WeaklyFair
	s, err := j.survey(ctx, needs{identities: identities})
	if err != nil {
		return Result{}, nil, err
	}
	result := Result{Vacuous: kind.HasPremise() && s.premise == 0, Nodes: s.classes, Premise: s.premise, Fired: s.fired}
	if kind != core.Fair && kind != core.Attracts {
		if found := s.atRest(); found != nil || kind == core.NoDeadlock {
			return result, found, nil
		}
	}
	if result.Vacuous {
		return result, nil, nil
	}
	if j.oneStep() {
		found, err := s.badStep(ctx)
		result.Transitions = int(s.total.edges)
		return result, found, err
	}
	g, err := s.graph(ctx)
	if err != nil {
		return Result{}, nil, err
	}
	result.Nodes, result.Transitions = g.Nodes(), len(g.To)
	found, err := g.violation(ctx)
	return result, found, err
}

func (g *graph) violation(ctx context.Context) (finding, error) {
	switch g.goal.Kind {
	case core.ConvergesWithin:
		return g.slowRun(ctx)
	case core.Fair:
		first, second := g.overtaking, g.trap
		if g.goal.Bound >= engine.MaxTraceMoves {
			first, second = second, first // no trace could be kept
		}
		if found, err := first(ctx); found != nil || err != nil {
			return found, err
		}
		return second(ctx)
	}
	return g.trap(ctx)
}

// impure is the error for user code that contradicts its earlier answers.
func (j job) impure() error {
	return core.Malformed("protocol %s at N=%d: a guard, statement or predicate is impure: "+
		"it gives different answers for one configuration; draw only from Coins, and keep no state", j.Name, j.N)
}
