package exact

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// strategy is the worst start and the worst pick at each node.
type strategy struct {
	start  []engine.State
	graph  *graph
	pickAt func(node uint32) uint32
	// values holds, by node, the expected cost from there.
	values []float64
}

func (s *strategy) sample(ctx context.Context, seed uint64, maxSteps int) (*engine.Witness, error) {
	w, dice := s.graph.walkFrom(ctx, s.start), engine.NewDice(seed)
	for range maxSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		at := w.locate(w.ring.Config(), w.counts)
		if len(at.picks) == 0 || w.ring.Moves+w.ring.N > engine.MaxTraceMoves {
			break
		}
		k, ok := w.prepare(at, s.pickAt(at.node))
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
	point := dice.Float64()
	for _, b := range branches[1:] {
		point -= b.Probability
		if point < 0 {
			return b.Next
		}
	}
	return branches[0].Next
}

// Position is a configuration, with what matters of the run that led to it.
type Position struct {
	States []engine.State
	// Pending holds those that the current round still waits for, if rounds are counted.
	Pending daemon.Set
	Counts  daemon.Counts
}

// Choice is what a strategy does in one position. Where the target holds, Pick is empty.
type Choice struct {
	Position
	Pick daemon.Pick
	// Expected is the cost that is still to come.
	Expected float64
}

func (s *strategy) choices(ctx context.Context, limit int) ([]Choice, error) {
	w := s.graph.walkFrom(ctx, s.start)
	choices := []Choice{{Position: Position{States: s.start}}}
	seen := newNodeTable(w.positionWidth())
	seen.add(w.positionKey(choices[0].Position))
	for i := 0; i < len(choices); i++ {
		w.pending = choices[i].Pending
		at := w.locate(choices[i].States, choices[i].Counts)
		if len(at.picks) == 0 {
			continue
		}
		k, ok := w.prepare(at, s.pickAt(at.node))
		if !ok {
			return nil, w.lost()
		}
		choices[i].Pick = w.concrete.spell(k, 0)
		choices[i].Expected = s.values[at.node]
		for after := range w.concrete.outcomes(k) {
			next := w.positionAfter(choices[i], after)
			if key := w.positionKey(next); !seen.has(key) {
				seen.add(key)
				next.States = slices.Clone(after)
				choices = append(choices, Choice{Position: next})
			}
			if len(choices) > limit {
				return nil, tooLarge("has a worst strategy that reaches more than %s configurations, too many to list", words.Grouped(limit))
			}
			if err := cmp.Or(w.err(), ctx.Err()); err != nil {
				return nil, err
			}
		}
	}
	return choices, w.err()
}

// positionAfter returns where a choice has led, whose pick was the last to be prepared.
func (w *walker) positionAfter(from Choice, states []engine.State) Position {
	next := Position{States: states}
	if !w.graph.survey.remembers() {
		return next
	}
	w.abstract.loadStates(states)
	waiting := w.concrete.memory.waiting & w.abstract.enabled
	next.Pending = w.concrete.memory.next.pending & waiting
	if w.graph.problem.Daemon.Bound > 0 {
		next.Counts = from.Counts.After(nil, from.Pick, waiting.Members())
	}
	return next
}

// A position's key has its states, its pending processes and, under a bounded daemon, a row
// of counts for each process.
func (w *walker) positionWidth() int { return w.graph.problem.N + w.graph.survey.keyWidth() }

func (w *walker) positionKey(at Position) []uint64 {
	key := make([]uint64, w.positionWidth())
	past := key[copy(key, at.States):]
	past[0] = uint64(at.Pending)
	for _, count := range at.Counts {
		past[1+count.Waiter] |= uint64(count.Times) << w.concrete.field(count.Waiter, count.Actor)
	}
	return key
}
