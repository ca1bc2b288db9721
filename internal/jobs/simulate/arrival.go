package simulate

import (
	"cmp"
	"context"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Arrival is how a run ended.
type Arrival struct {
	// Cost is that of reaching the target, if it was Reached, and otherwise of the run.
	Cost    engine.Cost
	Reached bool
	// Escaped is set if the run ended outside the assumption.
	Escaped bool
	// Trap is set if the ring became terminal outside the target.
	Trap *engine.Witness
}

// Timer runs a problem's one goal, a Converges, under a daemon without malice. It is
// for the goroutine that was given its context.
type Timer struct {
	ring      *engine.Ring
	monitor   *engine.Monitor
	forgetter engine.Forgetter
}

// NewTimer returns a timer of a problem.
func NewTimer(ctx context.Context, p *engine.Problem) *Timer {
	r := p.Scratch().NewRing(ctx)
	return &Timer{ring: r, monitor: r.NewMonitor(0), forgetter: r.NewForgetter()}
}

// Time runs from a start until the target holds, or some moves have been made.
func (t *Timer) Time(ctx context.Context, start []engine.State, seed uint64, moves int) (a Arrival, _ error) {
	r := t.ring
	r.Coins = engine.NewDice(seed, 1)
	r.Schedule = engine.NewDice(seed, 2)
	r.Reset(start)
	a.Trap = t.monitor.Start()
	for nextPoll := 0; t.monitor.Owed && len(r.Enabled()) > 0 && r.Moves < moves && r.Err() == nil; {
		if r.Moves >= nextPoll {
			if err := ctx.Err(); err != nil {
				return a, err
			}
			nextPoll = r.Moves + max(1, pollMoves/r.N)
		}
		t.forgetter.Forget()
		limit := min(moves, nextPoll) - r.Moves
		if t.monitor.EveryStep() {
			limit = 1
		}
		if r.Advance(limit, r.Daemon.Single) == 0 {
			r.Step(r.PickUniform())
		}
		a.Trap = t.monitor.Observe()
	}
	a.Escaped = r.Assume != nil && !r.Holds(r.Assume)
	r.KeepWitness(a.Trap)
	t.forgetter.Forget()
	a.Cost = r.Cost()
	a.Reached = !t.monitor.Owed
	return a, cmp.Or(r.Err(), ctx.Err())
}
