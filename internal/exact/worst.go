package exact

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// WorstCase is the expected number of steps to a predicate, from the worst start
// and under the worst strategy.
type WorstCase struct {
	// Low and High enclose it. They are at most [Precision] apart, unless the limit
	// on work ran out first, or the digits of a float64 did: for x steps the gap can
	// be about 1e-14·x², which matters from 10,000 steps.
	Low, High float64
	// Deterministic is set if no coin matters anywhere. Then Low equals High.
	Deterministic bool
	// Unbounded is set if Low and High are infinite. Trap then shows that the
	// predicate may never be reached. It is nil if the daemon is weakly fair, and
	// can only put that off for as long as it likes.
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

// Worst measures the problem's one goal, a Converges or Attracts, or returns a
// *TooLargeError.
func Worst(ctx context.Context, p *engine.Problem, l Limits) (WorstCase, error) {
	worst, err := newJob(p, l).worst(ctx)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return WorstCase{}, err
	}
	return worst, nil
}

// measure builds the graph with its chances. Weak fairness forbids no finite run,
// so it changes no measure.
func (j job) measure(ctx context.Context) (*graph, error) {
	if j.goal.Kind != core.Converges && j.goal.Kind != core.Attracts {
		return nil, fmt.Errorf("%s cannot be measured: only Converges and Attracts can", j.goal.Name)
	}
	if j.Daemon.Kind == core.WeaklyFair {
		j = j.distributed()
	}
	s, err := j.survey(ctx, needs{chances: true})
	if err != nil {
		return nil, err
	}
	s.chances = !s.deterministic
	return s.graph(ctx)
}

func (j job) worst(ctx context.Context) (WorstCase, error) {
	g, err := j.measure(ctx)
	if err != nil {
		return WorstCase{}, err
	}
	worst := WorstCase{Deterministic: g.deterministic}
	found, err := g.trap(ctx)
	switch {
	case err != nil:
		return worst, err
	case found == nil:
		return g.finiteWorst(ctx)
	case j.Daemon.Kind == core.WeaklyFair:
		j.budget.releaseAll()
		_, found, err = j.settle(ctx)
	}
	worst.Low, worst.High, worst.Unbounded = math.Inf(1), math.Inf(1), true
	if found != nil && err == nil {
		worst.Trap, err = found(ctx)
	}
	return worst, err
}

func (g *graph) finiteWorst(ctx context.Context) (WorstCase, error) {
	worst := WorstCase{Deterministic: g.deterministic}
	if g.starts.Len() == 0 {
		if worst.Start = g.firstInFrom(); worst.Start != nil {
			worst.Sample = func(context.Context, uint64, int) (*engine.Witness, error) {
				return &engine.Witness{Start: g.firstInFrom()}, nil
			}
		}
		return worst, nil
	}
	e, err := g.expectation(ctx)
	if err != nil {
		return worst, err
	}
	start := e.worstStart()
	worst.Low, worst.High = e.bounds()
	worst.Start = g.config(g.classAt(start))
	worst.Sample = func(ctx context.Context, seed uint64, maxSteps int) (*engine.Witness, error) {
		return e.sample(ctx, start, seed, maxSteps)
	}
	return worst, nil
}

// firstInFrom returns the least configuration in the goal's From, or nil.
func (s *survey) firstInFrom() []engine.State {
	if class := slices.IndexFunc(s.marks, func(m mark) bool { return m&inFrom != 0 }); class >= 0 {
		return s.config(uint32(class))
	}
	return nil
}

func (e *expectation) sample(ctx context.Context, start uint32, seed uint64, maxSteps int) (*engine.Witness, error) {
	w, dice := e.walkFrom(ctx, start), engine.NewDice(seed)
	for range maxSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v, picks := w.locate(w.ring.Config(), w.counts)
		if len(picks) == 0 || w.ring.Moves+e.N > engine.MaxTraceMoves {
			break
		}
		_, k := e.best(v)
		var step []engine.Move
		for _, p := range picks[k-e.FirstPick[v]].list() {
			step = append(step, engine.Move{Process: p, Next: toss(w.concrete.branches[p], &dice)})
		}
		if err := w.apply(step); err != nil {
			return nil, err
		}
	}
	if err := w.err(); err != nil {
		return nil, err
	}
	return w.trace, nil
}

func toss(branches []engine.Branch, dice *engine.Dice) engine.State {
	point := float64(dice.Uint64()>>11) / (1 << 53)
	for _, b := range branches[1:] {
		if point -= b.Probability; point < 0 {
			return b.Next
		}
	}
	return branches[0].Next
}
