package exact

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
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
	// Start is the worst start. It is nil if Unbounded, or if there is no start.
	Start []engine.State
	// Sample plays the worst strategy from Start, with fair coins, until the
	// predicate holds or the steps are taken. It is nil if Start is.
	Sample func(ctx context.Context, seed uint64, maxSteps int) (*engine.Witness, error)
}

// Precision is how close [Worst] brings its bounds.
const Precision = 1e-6

// Worst measures, in a unit, the problem's one goal, a Converges or Attracts, or
// returns a *TooLargeError. The problem's assumption must be closed.
func Worst(ctx context.Context, p *engine.Problem, unit ring.Unit, l proof.Limits) (WorstCase, error) {
	worst, err := newJob(p, l).worst(ctx, unit)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return WorstCase{}, err
	}
	return worst, nil
}

// measured builds a graph for a measure. Fairness forbids no finite run, so it
// changes none.
func (j job) measured(ctx context.Context, wanted needs) (*graph, error) {
	if j.goal.Target != goal.Reached || j.goal.Limit != goal.NoLimit {
		return nil, fmt.Errorf("%s cannot be measured: only Converges and Attracts can", j.goal.Name)
	}
	if j.problem.Daemon.Fair {
		j = j.loosened()
	}
	return j.graph(ctx, wanted)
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
	if lingers && j.problem.Daemon.Fair {
		j.budget.releaseAll()
		_, violation, err = j.solve(ctx)
	}
	switch {
	case err != nil:
		return worst, err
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
		worst.Start = g.survey.firstStart()
		if worst.Start != nil {
			worst.Sample = func(context.Context, uint64, int) (*engine.Witness, error) {
				return &engine.Witness{Start: g.survey.firstStart()}, nil
			}
		}
		return worst, nil
	}
	r, err := g.reach(ctx)
	if err != nil {
		return worst, err
	}
	const roundingsPerProcess = 16
	e := &expectation{graph: g.Graph, labels: g.labels, starts: g.starts, budget: g.budget, rounding: roundingsPerProcess * g.problem.N}
	strategy := func(v uint32, _ *engine.Dice) uint32 {
		_, k := e.best(v)
		return k
	}
	if lingers {
		c, err := g.collapse(ctx, r.nodes)
		if c == nil {
			return unbounded, err
		}
		e.graph, e.labels = c.graph, c.labels
		strategy = func(v uint32, dice *engine.Dice) uint32 { return c.worstPick(e, v, dice) }
	}
	if err := e.solve(ctx, r.nodes); err != nil {
		return worst, err
	}
	start := e.worstStart()
	worst.Low, worst.High = e.bounds()
	worst.Start = g.configAt(start)
	worst.Sample = func(ctx context.Context, seed uint64, maxSteps int) (*engine.Witness, error) {
		return g.walkFrom(ctx, start).sample(ctx, strategy, engine.NewDice(seed), maxSteps)
	}
	return worst, nil
}

// firstStart returns the least configuration of which the goal speaks, or nil.
func (s *survey) firstStart() []engine.State {
	if class := slices.IndexFunc(s.marks, mark.isStart); class >= 0 {
		return s.space.config(uint32(class))
	}
	return nil
}

// sample plays a strategy, which gives a node's pick, with fair coins.
func (w *walker) sample(ctx context.Context, strategy func(uint32, *engine.Dice) uint32, dice engine.Dice, maxSteps int) (*engine.Witness, error) {
	for range maxSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		at := w.locate(w.ring.Config(), w.counts)
		if len(at.picks) == 0 || w.ring.Moves+w.ring.N > engine.MaxTraceMoves {
			break
		}
		k, ok := w.prepare(at, strategy(at.node, &dice))
		if !ok {
			return nil, w.lost()
		}
		step := w.concrete.step(k, 0)
		for i, m := range step {
			step[i].Next = toss(w.concrete.chosen[m.Process].Branches, &dice)
		}
		if err := w.apply(step); err != nil {
			return nil, err
		}
	}
	return w.trace, w.err()
}

func toss(branches []engine.Branch, dice *engine.Dice) engine.State {
	point := float64(dice.Uint64()>>11) / (1 << 53)
	for _, b := range branches[1:] {
		point -= b.Probability
		if point < 0 {
			return b.Next
		}
	}
	return branches[0].Next
}
