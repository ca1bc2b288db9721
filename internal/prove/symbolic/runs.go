package symbolic

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/mdd"
)

// run is a list of configurations, each a step from the one before.
type run [][]state

// word returns a configuration of x, which is not Empty. Wherever n states can come next,
// choose(n) says which.
func (s *space) word(x mdd.Node, choose func(n int) int) []state {
	states := make([]state, 0, s.n)
	for _, letter := range s.forest.Word(x, choose) {
		states = append(states, state(letter))
	}
	return states
}

func first(int) int { return 0 }

// shortestRun returns one from a set of starts to a set of ends, all of whose steps begin
// within a region. It returns nil if there is none, or if the meter stops.
func (s *space) shortestRun(starts, region, ends mdd.Node) run {
	var layers []mdd.Node
	latest, seen := starts, starts
	for s.forest.And(latest, ends) == mdd.Empty {
		if latest == mdd.Empty || s.meter.Stopped() {
			return nil
		}
		latest = s.forest.And(latest, region)
		layers = append(layers, latest)
		latest = s.forest.Without(s.successors(latest, movers{}), seen)
		seen = s.forest.Or(seen, latest)
	}
	var found run
	candidates := s.forest.And(latest, ends)
	for i := len(layers); !s.meter.Stopped(); i-- {
		found = append(found, s.word(candidates, first))
		if i == 0 {
			slices.Reverse(found)
			return found
		}
		candidates = s.canEnter(layers[i-1], s.forest.Least(candidates))
	}
	return nil
}

// slowRun returns a run that rests in a region, or else one that stays there for a number
// of steps and then takes one more. There must be one. It returns nil if the meter stops.
func (s *space) slowRun(region mdd.Node, steps int) run {
	if resting := s.resting(region); resting != mdd.Empty && !s.meter.Stopped() {
		return run{s.word(resting, first)}
	}
	// From layers[i], a run can stay for i steps. The last one serves for any more.
	layers := []*mdd.Node{&region}
	scope := s.forest.Scope(s.slack)
	for len(layers) <= steps && !s.meter.Stopped() {
		last := *layers[len(layers)-1]
		next := s.canEnter(last, last)
		if next == last {
			break
		}
		layers = append(layers, &next)
		scope.Tidy(layers...)
	}
	var found run
	scope = s.forest.Scope(s.slack)
	candidates := s.all
	for left := steps; left >= -1; left-- {
		if left >= 0 {
			candidates = s.forest.And(candidates, *layers[min(left, len(layers)-1)])
		}
		const stateBytes = 8
		if !s.meter.Hold(stateBytes * int64(s.n)) {
			return nil
		}
		found = append(found, s.word(candidates, first))
		candidates = s.successors(s.forest.Least(candidates), movers{})
		scope.Tidy(&candidates)
	}
	return found
}

// steps spells out the moves of a run. It returns false if they are too many to keep.
func (r run) steps(e *engine.Evaluator, everyone bool) (steps [][]engine.Move, ok bool) {
	moves := 0
	for i := 1; i < len(r); i++ {
		steps = append(steps, stepBetween(e, r[i-1], r[i], everyone))
		moves += len(steps[i-1])
	}
	return steps, moves <= engine.MaxTraceMoves
}

// stepBetween returns the moves from one configuration to the next: those of all the
// enabled processes if everyone is set, and otherwise as few as will do.
func stepBetween(e *engine.Evaluator, before, after []state, everyone bool) []engine.Move {
	var possible, needed []engine.Move
	for p := range before {
		view := e.ViewOf(before, p)
		rules := e.Rules(view, e.Cell(view))
		leadsThere := func(b engine.Branch) bool { return b.Next == after[p] }
		at := slices.IndexFunc(rules, func(r engine.Rule) bool { return slices.ContainsFunc(r.Branches, leadsThere) })
		if at < 0 {
			continue
		}
		move := engine.Move{Process: p, Action: rules[at].Action, Next: after[p]}
		possible = append(possible, move)
		if everyone || before[p] != after[p] {
			needed = append(needed, move)
		}
	}
	if len(needed) == 0 {
		return possible[:1]
	}
	return needed
}
