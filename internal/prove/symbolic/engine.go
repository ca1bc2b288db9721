package symbolic

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/ring"
)

type state = engine.State

// Prover is the symbolic method as a [proof.Prover]. The zero value is ready for use.
type Prover struct {
	// tidy frees garbage at every chance, so that tests reach that code on small rings.
	tidy bool
}

const (
	// maxSize bounds the depth of recursion, which has a few frames for each process.
	maxSize = 1 << 12
	// usualSlack is how many nodes of garbage are not worth freeing.
	usualSlack = 1 << 14
	// leastPasses is how many passes over every pair of neighbours a proof takes at the least.
	leastPasses = 4
)

// Supports lists the features that the method handles. It takes a fair or bounded daemon
// to be unfair, which only adds runs.
func (Prover) Supports() []engine.Feature {
	kinds := engine.Kinds(
		core.Converges, core.Attracts, core.ConvergesWithin, core.ConvergesIn,
		core.Always, core.Stabilizes, core.EventuallyUnique, core.Circulates,
	)
	return append(kinds,
		engine.CostInMoves, engine.Where, engine.Distinct,
		engine.SingleDaemon, engine.ApartDaemon, engine.EveryoneDaemon, engine.FairDaemon, engine.BoundedDaemon,
		engine.Overlap, engine.FairActions, engine.Roles, engine.Assumption, engine.RightNeighbour,
	)
}

// Decide proves or refutes the problem's goal, or leaves it open.
func (s Prover) Decide(ctx context.Context, p *engine.Problem, l proof.Limits) (proof.Answer, error) {
	if why := uncovered(p); why != "" {
		return proof.Decline("%s", why), nil
	}
	e := p.NewEvaluator(ctx)
	g := &p.Goals[0]
	if why := table.Unseen(g.From, g.To); why != "" {
		return proof.Decline("%s", why), nil
	}
	if leastPasses*float64(p.N)*float64(p.States)*float64(p.States) > l.Work {
		return proof.Answer{Status: proof.GaveUp, Why: fmt.Sprintf("cannot afford %d local states at this size", p.States)}, nil
	}
	meter := proof.NewMeter(ctx, l)
	t := table.Read(e, meter)
	if t == nil {
		return meter.Finish(proof.Answer{})
	}
	slack := usualSlack
	if s.tidy {
		slack = 0
	}
	a := attempt{
		space: newSpace(t, table.DaemonOf(p), slack, meter), eval: e, goal: g,
		trapBudget: int(min(mostTrapBudget, l.Work/workPerSuccessor)),
	}
	answer, err := a.decide(ctx)
	if err := cmp.Or(err, e.Err(), ctx.Err()); err != nil {
		return proof.Answer{}, err
	}
	if answer.Status == proof.Refuted {
		answer.Work = meter.Work()
		return answer, nil
	}
	answer.MaybeVacuous = answer.Status == proof.Proved && g.HasPremise && !answer.Vacuous && p.Assume.IsOpaque()
	return meter.Finish(answer)
}

// uncovered says why the method does not apply to a problem, or returns "".
func uncovered(p *engine.Problem) string {
	goal := &p.Goals[0]
	switch {
	case goal.Kind == core.ConvergesIn && goal.Unit == ring.Moves && !p.Daemon.Single:
		return "can count moves only under a central daemon"
	case p.N > maxSize:
		return fmt.Sprintf("covers rings of up to %d", maxSize)
	}
	return ""
}
