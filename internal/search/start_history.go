package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// history is the states that one process went through in some run. In a travelling
// wave, those are also the states along the ring: this finds a counter's ramp under
// any naming of its values.
type history struct {
	states []engine.State
	// rests are those in which a move left it disabled: one for each wave that passed.
	rests []engine.State
	// arrivals are the whole ring, each time that a wave came to the reference process. An
	// anonymous ring has none.
	arrivals [][]engine.State
	// usesLeft spreads the cost of the run over several starts.
	usesLeft int
}

const (
	// A history is long enough at so many states, or rests, for each process.
	statesWanted, restsWanted = 8, 3
	// historyWork bounds the run.
	historyWork = 1 << 19
	// mostHistoryUses is how many starts the longest run must serve.
	mostHistoryUses = 8
)

var (
	historyShapes  = []start.Shape{start.Constant, start.Constant, start.Random, start.Corrupted}
	historyTactics = []Tactic{roundRobin, roundRobin, Everyone}
)

// renewHistory records a new history, unless the last has uses left. It takes over
// the ring, so no run may be under way.
func (r *Runner) renewHistory(dice *engine.Dice) {
	r.builder.history.usesLeft--
	if r.builder.history.usesLeft > 0 {
		return
	}
	if len(r.builder.wide) > 0 && oneIn(dice, 4) {
		r.recordHistory(r.built(r.builder.anchor(dice), dice, (*startBuilder).boundaries), dice)
		return
	}
	r.recordHistory(r.shaped(anyOf(dice, historyShapes), dice), dice)
}

// recordHistory runs the ring from a start, and keeps the states of one process.
func (r *Runner) recordHistory(from []engine.State, dice *engine.Dice) {
	h, ring := &r.builder.history, r.ring
	strategy := r.strategy(dice, historyTactics)
	strategy.Starve = false
	strategy.preference.keepMovesEnabled = false
	r.reset(Case{Start: from, Strategy: strategy, Seed: dice.Uint64()}, engine.FairCoins)
	watched := dice.IntN(ring.N)
	reference := r.builder.reference()
	h.arrivals = h.arrivals[:0]
	h.states = append(h.states[:0], ring.Config()[watched])
	h.rests = h.rests[:0]
	wanted := statesWanted * ring.N
	mostArrivals := min(wanted, historyWork/ring.N) * count(!ring.Anonymous())
	moves := int(min(int64(wanted)*int64(ring.N), r.budget.historyMoves))
	for len(h.states) < wanted && len(h.rests) < restsWanted*ring.N && len(ring.Enabled()) > 0 && ring.Moves < moves {
		waited := !ring.CellOf(reference).Enabled()
		ring.Step(r.player.pick())
		if waited && ring.CellOf(reference).Enabled() && len(h.arrivals) < mostArrivals {
			h.arrivals = append(h.arrivals, slices.Clone(ring.Config()))
		}
		state := ring.Config()[watched]
		if state == h.states[len(h.states)-1] {
			continue
		}
		h.states = append(h.states, state)
		if !ring.CellOf(watched).Enabled() {
			h.rests = append(h.rests, state)
		}
	}
	r.unobserved = ring.Steps
	h.usesLeft = min(mostHistoryUses, ring.Moves/(4*ring.N))
}

// sampled returns a list of states, and by how many of them neighbours are to differ:
// one move, or the moves that one or two waves take to pass.
func (h *history) sampled(dice *engine.Dice) (past []engine.State, stride int) {
	if len(h.rests) > 1 && oneIn(dice, 4) {
		return h.rests, 1
	}
	const mostMoves = 4
	movesAWave := min(mostMoves, (len(h.states)+len(h.rests)/2)/max(1, len(h.rests)))
	return h.states, anyOf(dice, []int{1, movesAWave, 2 * movesAWave, 1 + dice.IntN(2*movesAWave)})
}

// renames reports whether a wave leaves many processes unlike their neighbours. Then
// they may each have their own name for a value, and one's past means nothing to another.
func (h *history) renames() bool {
	if len(h.arrivals) < 2 {
		return false
	}
	const fewJumps = 4 // a root or two ends may differ from the rest
	states := h.arrivals[len(h.arrivals)-1]
	jumps := 0
	for p := 1; p < len(states); p++ {
		jumps += count(states[p] != states[p-1])
	}
	return jumps > fewJumps
}

// recovers reports whether the history begins with a long stretch of states that do not
// come again. That is a recovery from a fault, and laid along a ring of n it may
// never end.
func (h *history) recovers(n int) bool {
	midway := n / 2
	return midway < len(h.states) && !slices.Contains(h.states[midway+1:], h.states[midway])
}

// followHistory lays the history along the ring from the anchor, the way that moves spread. The
// anchor is where its two ends meet, so it often gets a state that enables it instead.
func (b *startBuilder) followHistory(states []engine.State, anchor int, dice *engine.Dice) {
	past, stride := b.history.sampled(dice)
	length := len(past)
	stateAt := func(_, time int) engine.State { return past[time] }
	if b.history.renames() && oneIn(dice, 2) {
		// Each process takes a state from its own past.
		arrivals := b.history.arrivals
		length = len(arrivals)
		stride = anyOf(dice, []int{1, 1, 2})
		stateAt = func(p, time int) engine.State { return arrivals[time][p] }
	}
	span := stride * (len(states) - 1)
	at := span + dice.IntN(max(1, length-span))
	if b.history.recovers(len(states)) && !oneIn(dice, 3) {
		const firstMoves = 6 // the recovery begins at one of these
		at = span + dice.IntN(1+dice.IntN(firstMoves))
	}
	rightward := b.downstream(dice)
	for p, laid := anchor, 0; laid < len(states); laid++ {
		states[p] = stateAt(p, at%length)
		at -= stride
		p = neighbour(b.eval.Model, p, rightward)
	}
	if oneIn(dice, 2) {
		b.enabledChain(states, anchor, 1, dice)
	}
}
