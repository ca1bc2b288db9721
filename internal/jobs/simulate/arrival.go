package simulate

import (
	"cmp"
	"context"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// Arrival is how a run from a random start ended.
type Arrival struct {
	// Cost is that of reaching the target, if it was Reached, and otherwise of the run.
	Cost    engine.Cost
	Reached bool
	// Repaired is set if no draw fell inside the assumption, so one was moved there.
	Repaired bool
	// Trap is set if the ring became terminal outside the target.
	Trap *engine.Witness
}

// Timer runs a problem's one goal, a Converges, under a daemon without malice. It is
// for the goroutine that was given its context.
type Timer struct {
	ring       *engine.Ring
	monitor    *engine.Monitor
	assumption *start.Assumption
	start      []engine.State
}

// NewTimer returns a timer of a problem.
func NewTimer(ctx context.Context, p *engine.Problem) *Timer {
	r := p.NewRing(ctx)
	return &Timer{ring: r, monitor: r.NewMonitor(0), assumption: start.NewAssumption(r.Evaluator), start: make([]engine.State, p.N)}
}

// Time runs from a random start until the target holds, or some moves have been made.
func (t *Timer) Time(ctx context.Context, seed uint64, moves int) (Arrival, error) {
	r := t.ring
	r.Coins = engine.NewDice(seed, 1)
	r.Schedule = engine.NewDice(seed, 2)
	a := Arrival{Repaired: t.drawStart(engine.NewDice(seed, 3))}
	r.Reset(t.start)
	a.Trap = t.monitor.Start()
	for nextPoll := 0; t.monitor.Owed && len(r.Enabled()) > 0 && r.Moves < moves && r.Err() == nil; {
		if r.Moves >= nextPoll {
			if err := ctx.Err(); err != nil {
				return a, err
			}
			nextPoll = r.Moves + max(1, pollMoves/r.N)
		}
		limit := min(moves, nextPoll) - r.Moves
		if t.monitor.EveryStep() {
			limit = 1
		}
		if r.Advance(limit, r.Daemon.Single) == 0 {
			r.Step(r.PickUniform())
		}
		a.Trap = t.monitor.Observe()
	}
	a.Cost = r.Cost()
	a.Reached = !t.monitor.Owed
	return a, cmp.Or(r.Err(), ctx.Err())
}

// startDraws is how many uniform configurations are tried for one inside the assumption.
const startDraws = 256

// drawStart draws uniformly from inside the assumption, unless that is too rare.
func (t *Timer) drawStart(dice engine.Dice) (repaired bool) {
	for range startDraws {
		for p := range t.start {
			t.start[p] = dice.Below(t.ring.States)
		}
		if t.assumption.Holds(t.start) {
			return false
		}
	}
	t.assumption.Arrange(t.start, &dice)
	return true
}
