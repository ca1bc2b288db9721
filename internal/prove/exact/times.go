package exact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search/members"
)

// Times works out figures about the runs to the target of a problem's one goal. That is a
// Converges, whose runs start anywhere, or an Attracts. What does not fit the limits is a
// *TooLargeError.
type Times struct {
	Problem *engine.Problem
	// Faults adds to the starts of an Attracts all that differs from one at up to so many processes.
	Faults int
	Limits proof.Limits
}

// solve runs a job on the space that suits the starts: every configuration, or a listing
// of what they reach. If one does not fit, the other may.
func solve[T any](ctx context.Context, t Times, work func(job) (T, error)) (result T, err error) {
	spaces, err := t.spaces(ctx)
	if err != nil {
		return result, err
	}
	var refusal error
	for _, premise := range spaces {
		j := newJob(t.Problem, t.Limits)
		j.premise = premise
		j.faults = t.Faults
		result, err = work(j)
		if !isTooLarge(err) {
			return result, cmp.Or(ctx.Err(), err)
		}
		if refusal == nil || premise != nil {
			refusal = err
		}
		j.budget.releaseAll()
	}
	return result, cmp.Or(ctx.Err(), refusal)
}

// spaces returns what to try, in order: the set to list from, or nil for every configuration.
func (t Times) spaces(ctx context.Context) ([]*members.Set, error) {
	p, g := t.Problem, &t.Problem.Goals[0]
	if g.Target != goal.Reached || g.Limit != goal.NoLimit {
		return nil, fmt.Errorf("%s cannot be measured: only Converges and Attracts can", g.Name)
	}
	if feature, found := p.Unsupported(Prover{}.Supports()); found {
		return nil, tooLarge("cannot be exhausted: that does not cover %s", feature)
	}
	if g.From == nil || p.N > maxProcesses {
		return []*members.Set{nil}, nil
	}
	const mostViews = 1 << 30
	premise, err := members.Solve(ctx, p.NewEvaluator(ctx), engine.Both(g.From, p.Assume), int(min(t.Limits.Work, mostViews)))
	// A listed configuration costs about this many times what one among all does.
	const listingCost = 16
	switch {
	case err != nil:
		return nil, err
	case t.Faults > 0:
		return []*members.Set{premise}, nil
	case premise.Candidates()*listingCost > math.Pow(float64(p.States), float64(p.N)):
		return []*members.Set{nil, premise}, nil
	}
	return []*members.Set{premise, nil}, nil
}

// measured builds a graph for a figure. Fairness forbids no finite run, so it changes none.
func (j job) measured(ctx context.Context, wanted needs) (*graph, error) {
	if j.problem.Daemon.Fair {
		j = j.loosened()
	}
	g, err := j.graph(ctx, wanted)
	if err == nil && g.leavesAssumption() {
		return nil, ErrLeavesAssumption
	}
	return g, err
}

// ErrLeavesAssumption says that a step leads outside the assumption, so that no figure has a meaning.
var ErrLeavesAssumption = errors.New("a step leaves the assumption")

func (g *graph) leavesAssumption() bool {
	if g.table != nil || g.problem.Assume == nil {
		return g.metAbsent.Load()
	}
	return slices.ContainsFunc(g.To, func(to uint32) bool { return g.markAt(to)&absent != 0 })
}
