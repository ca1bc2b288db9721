package exact

import (
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/ring"
)

// WorstCase is the expected cost of reaching a predicate, from the worst start and
// under the worst strategy.
type WorstCase struct {
	// Low and High enclose it. They are at most [Precision] apart, unless the limit
	// on work ran out first, or the digits of a float64 did: for x steps the gap can
	// be about 1e-14·x², which matters from 10,000 steps.
	Low, High float64
	// Deterministic is set if no coin matters anywhere. Then Low equals High.
	Deterministic bool
	// Unbounded is set if Low and High are infinite. Trap then shows that the
	// predicate may never be reached. It is nil if the daemon is fair, and can only
	// put that off for as long as it likes.
	Unbounded bool
	Trap      *engine.Witness
	// Start is the worst start. It and the functions are nil if Unbounded, or if there is no start.
	Start []engine.State
	// Sample plays the worst strategy from Start, with fair coins, until the
	// predicate holds or the steps are taken.
	Sample func(ctx context.Context, seed uint64, maxSteps int) (*engine.Witness, error)
	// Choices lists the positions that the worst strategy can reach, breadth first from
	// Start. More than a limit is a *TooLargeError.
	Choices func(ctx context.Context, limit int) ([]Choice, error)
}

func (w *WorstCase) follow(s *strategy) {
	w.Start = s.start
	w.Sample = s.sample
	w.Choices = s.choices
}

// Precision is how close [Times.Worst] brings its bounds.
const Precision = 1e-6

// Worst returns the worst case of the time until the target first holds.
func (t Times) Worst(ctx context.Context, unit ring.Unit) (WorstCase, error) {
	return solve(ctx, t, func(j job) (WorstCase, error) { return j.worst(ctx, unit) })
}

// WorstForGood returns the worst case of the time until the ring is in the largest closed
// part of the target, or [ErrClosed]. It gives no Trap.
func (t Times) WorstForGood(ctx context.Context, unit ring.Unit) (WorstCase, error) {
	return solve(ctx, t, func(j job) (WorstCase, error) {
		j.forGood = true
		return j.worst(ctx, unit)
	})
}

var unbounded = WorstCase{Low: math.Inf(1), High: math.Inf(1), Unbounded: true}

func (j job) worst(ctx context.Context, unit ring.Unit) (worst WorstCase, err error) {
	// A trap knows nothing of rounds, so it is sought in a graph without them.
	wanted := needs{chances: true, unit: unit}
	first := wanted
	if unit == ring.Rounds {
		first = needs{}
	}
	g, err := j.measured(ctx, first)
	if err != nil {
		return worst, err
	}
	violation, err := g.trap(ctx)
	lingers := violation != nil
	if lingers && j.forGood && (unit != ring.Rounds || !j.problem.Daemon.Fair) {
		return unbounded, nil
	}
	if lingers && j.problem.Daemon.Fair {
		j.budget.releaseAll()
		_, violation, err = j.solve(ctx)
	}
	switch {
	case err != nil:
		return worst, err
	case violation != nil && j.forGood:
		return unbounded, nil
	case violation != nil:
		worst = unbounded
		worst.Trap, _, err = violation(ctx)
		return worst, err
	case unit == ring.Rounds:
		j.budget.releaseAll()
		if g, err = j.measured(ctx, wanted); err != nil {
			return worst, err
		}
	case lingers:
		return unbounded, nil
	}
	return g.worst(ctx, lingers)
}

// worst measures a graph without a trap. lingers says that it has end components
// all the same, which a fair daemon must leave.
func (g *graph) worst(ctx context.Context, lingers bool) (WorstCase, error) {
	worst := WorstCase{Deterministic: !g.survey.hasCoins}
	if g.starts.Len() == 0 {
		if start := g.survey.firstStart(); start != nil {
			worst.follow(&strategy{start: start, graph: g})
		}
		return worst, nil
	}
	r, err := g.reach(ctx)
	if err != nil {
		return worst, err
	}
	const roundingsPerProcess = 16
	e := &expectation{graph: g.Graph, labels: g.labels, starts: g.starts, budget: g.budget, rounding: roundingsPerProcess * g.problem.N}
	pickAt := func(v uint32) uint32 {
		_, k := e.best(v)
		return k
	}
	var c *collapsed
	if lingers {
		if c, err = g.collapse(ctx, r.nodes); c == nil {
			return unbounded, err
		}
		e.graph, e.labels = c.graph, c.labels
	}
	if err := e.solve(ctx, r.nodes); err != nil {
		return worst, err
	}
	if lingers {
		pickAt, err = c.worstPicks(ctx, e)
	}
	worst.Low, worst.High = e.bounds()
	worst.follow(&strategy{start: g.configAt(e.worstStart()), graph: g, pickAt: pickAt, values: e.x})
	return worst, err
}

// firstStart returns the least configuration of which the goal speaks, or nil.
func (s *survey) firstStart() []engine.State {
	if class := slices.IndexFunc(s.marks, mark.isStart); class >= 0 {
		return s.space.config(uint32(class))
	}
	return nil
}
