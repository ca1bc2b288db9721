package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// play runs on until the goal is violated, or its promise shown, or the daemon
// has spent its choices or the run its moves.
func (r *Runner) play(ctx context.Context, choices, moves int) (_ *engine.Witness, shown bool) {
	ring := r.ring
	end := ring.Moves + moves
	nextLook := 0
	charged := r.player.scanned / scansPerMove
	forgetter := ring.NewForgetter()
	for {
		forgetter.Forget(r.beforeArrival...)
		if len(ring.Enabled()) == 0 || r.monitor.Escaped || len(r.picks) == 0 && r.shown() {
			r.shapes.Remember(ring)
			return nil, true
		}
		if ring.Moves >= end || choices <= 0 || r.monitor.TooLong {
			return nil, false
		}
		if r.pollDue() && (ctx.Err() != nil || r.Err() != nil) {
			return nil, true
		}
		sampling := r.sampling()
		steps := ring.Steps
		wasSettled := r.monitor.Settled()
		if !r.advance(sampling) {
			r.limitScans()
			pick, contested := r.nextPick(), ring.Contested()
			if len(pick) == 0 {
				return nil, true // Choose failed, and Err says how
			}
			ring.Step(pick)
			if contested {
				choices -= len(pick) + int(r.player.scanned/scansPerMove-charged)
				charged = r.player.scanned / scansPerMove
			}
		}
		if sampling && ring.Moves < nextLook && len(ring.Enabled()) > 0 {
			r.unobserved += ring.Steps - steps
			continue
		}
		if w := r.observe(sampling, wasSettled); w != nil {
			return w, false
		}
		nextLook = ring.Moves + r.budget.whereInterval
	}
}

// advance takes several steps on the engine's fast path, and reports whether it could.
func (r *Runner) advance(sampling bool) bool {
	if len(r.picks) > 0 || r.current.Choose != nil || r.monitor.EveryStep() && !sampling {
		return false
	}
	// The fast path has one strategy built in: any one process, at random.
	anyOne := r.ring.Daemon.Single && r.player.Tactic <= AnyOne && !r.player.Starve
	return r.ring.Advance(min(2*r.ring.N, r.budget.pollMoves), anyOne) > 0
}

// observe has the monitor judge the last steps, and notes what a search for traps will need.
func (r *Runner) observe(sampling, wasSettled bool) *engine.Witness {
	m := r.monitor
	wasOwed, changed := m.Owed, m.Changed
	w := m.Observe()
	arrived := !sampling && wasOwed && !m.Owed || !wasSettled && m.Settled()
	if sampling && m.Owed {
		r.beforeArrival = append(r.beforeArrival[:0], r.ring.Config()...)
	} else if arrived {
		r.beforeArrival = r.ring.Before(r.beforeArrival)
	}
	if wasSettled {
		r.longestSettled = max(r.longestSettled, m.Changed-changed)
	}
	return w
}

// limitScans gives up a tactic that looks at much of a large ring for each move. Against
// a bound the daemon's choices have no other limit, and would take N times the moves.
func (r *Runner) limitScans() {
	const freeScans, scansForAMove = 1 << 19, 32
	if r.player.scanned > freeScans+scansForAMove*int64(r.ring.Moves) && hasDeadline(r.goal) {
		r.player.Tactic = AnyOne
	}
}

// sampling reports whether the run is only waiting to enter a Where, and may ask
// now and then rather than pay N for every step. A visit that it misses just makes
// the run longer, and one that has gone on for very long misses none.
func (r *Runner) sampling() bool {
	if moves := r.ring.Moves; r.budget.whereInterval == 0 || len(r.picks) > 0 || moves < 2*r.budget.whereInterval || moves > 2*r.budget.moves {
		return false
	}
	if !r.goal.HasPremise {
		return r.goal.Target == goal.Reached && r.goal.Limit == goal.NoLimit && r.goal.To.Opaque
	}
	return r.goal.From.Opaque && !r.monitor.Inside() && !r.monitor.Owed
}

// nextPick returns the case's next explicit pick, made legal, or else its strategy's.
func (r *Runner) nextPick() daemon.Pick {
	var wish daemon.Pick
	switch {
	case len(r.picks) > 0:
		wish = r.picks[0]
		r.picks = r.picks[1:]
	case r.current.Choose != nil:
		r.player.scanned += int64(r.ring.N)
		processes, err := r.current.Choose(r.ring.Config(), slices.Sorted(slices.Values(r.ring.Enabled())))
		if err != nil {
			r.err = err
			return nil
		}
		wish = daemon.PickOf(processes...)
	default:
		return r.player.pick()
	}
	r.player.wish = r.player.wish[:0]
	for _, m := range wish {
		for !r.ring.CellOf(m.Process).Enabled() {
			m.Process = r.ring.Right(m.Process)
		}
		r.player.wish = append(r.player.wish, m)
	}
	return r.ring.Legalize(r.player.wish)
}

// CheckPick rejects a pick that cannot be mended.
func CheckPick(pick []int, n int) error {
	if len(pick) == 0 || slices.Min(pick) < 0 || slices.Max(pick) >= n {
		return fmt.Errorf("pick %v must name at least one process, and only those in 0..%d", pick, n-1)
	}
	return nil
}

// shown reports whether the run has shown all that one run can of the goal.
func (r *Runner) shown() bool {
	g, m, moves := r.goal, r.monitor, r.ring.Moves
	switch {
	case g.Step != goal.AnyStep:
		return m.Premise >= r.budget.inside || !m.Inside() && moves >= r.movesToPremise()
	case g.Target == goal.Kept:
		return m.Owed && moves >= r.budget.lasting || moves >= max(r.budget.lasting, r.movesToPremise())
	case g.Target == goal.Reached:
		return !m.Owed && (!g.HasPremise || m.Premise > 0 || moves >= r.movesToPremise())
	case g.Trap == goal.NeverSettles:
		// It must stay settled far longer than it did before, or a rare change would pass for none.
		longer := min(4*r.longestSettled, max(r.budget.randomMoves/8, r.budget.moves/2))
		return m.Settled() && moves-m.Changed >= max(r.budget.lasting, longer)
	case !g.HasVictim():
		return moves >= r.budget.lasting
	}
	if !r.awaitingService && moves >= r.budget.lasting {
		r.awaitingService = true
		m.AwaitService()
	}
	return r.awaitingService && m.Unserved() < 0
}

// movesToPremise is how many moves a run gets to come into the goal's premise: few if
// there is a cheaper way in.
func (r *Runner) movesToPremise() int {
	if r.shapes.LacksPremise() {
		return min(r.budget.toPremise, r.budget.moves)
	}
	return r.budget.lasting / 4
}
