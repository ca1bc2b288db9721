package nettest

import "slices"

// Verdict is what the naive solver says of a claim.
type Verdict string

// The verdicts.
const (
	Holds    Verdict = "holds"
	Violated Verdict = "violated"
	// NoFairRun is for a claim about the long run that no fair run breaks, if some world
	// that it is about has none. The engine relies on there being no such network.
	NoFairRun Verdict = "no fair run"
)

func (s *Solver) assumed(w int) bool { return !s.Assumes || s.worlds[w].states[0] < s.States-1 }

func (s *Solver) holders(w int) (holders []int) {
	for node, state := range s.worlds[w].states {
		if s.marked[node][state] {
			holders = append(holders, node)
		}
	}
	return holders
}

func (s *Solver) inPremise(w int) bool {
	for node, state := range s.worlds[w].states {
		if !s.premised[node][state] {
			return false
		}
	}
	return true
}

func (s *Solver) inTarget(w int) bool {
	return len(s.holders(w)) <= 1 && (!s.OnLinks || s.worlds[w].messages() < 2)
}

// Solve returns the verdict on one of Kinds and, if a trace breaks it, the fewest steps of one.
func (s *Solver) Solve(kind string) (_ Verdict, fewestSteps int) {
	starts := s.where(func(w int) bool { return s.assumed(w) && s.inPremise(w) })
	if breaks := s.brokenSteps()[kind]; breaks != nil {
		if slices.ContainsFunc(s.steps, func(e step) bool { return s.inPremise(e.from) && breaks(e) }) {
			return Violated, 1
		}
		return Holds, 0
	}
	if kind == "always" {
		fewestSteps = len(s.worlds)
		for w, steps := range distances(starts, s.steps) {
			if !s.inTarget(w) {
				fewestSteps = min(fewestSteps, steps)
			}
		}
		if fewestSteps < len(s.worlds) {
			return Violated, fewestSteps
		}
		return Holds, 0
	}
	if kind != "attracts" {
		starts = s.where(s.assumed)
	}
	return s.solveLongRun(kind, starts), 0
}

func (s *Solver) brokenSteps() map[string]func(step) bool {
	return map[string]func(step) bool{
		"closed":    func(e step) bool { return !s.inPremise(e.to) },
		"preserves": func(e step) bool { return s.worlds[e.to].states[1] > s.worlds[e.from].states[1] },
		"preserves-each": func(e step) bool {
			return slices.ContainsFunc(s.holders(e.to), func(node int) bool { return !slices.Contains(s.holders(e.from), node) })
		},
	}
}

func (s *Solver) solveLongRun(kind string, starts []int) Verdict {
	hasTrap := func(steps []step, bad func(step) bool) bool { return slices.ContainsFunc(fairSteps(steps), bad) }
	always := func(step) bool { return true }
	violated := false
	switch kind {
	case "converges", "attracts":
		outside := filter(s.steps, func(e step) bool { return !s.inTarget(e.from) })
		reached := distances(starts, outside)
		violated = hasTrap(outside, func(e step) bool { _, ok := reached[e.from]; return ok })
	case "stabilizes":
		violated = hasTrap(s.steps, func(e step) bool { return !s.inTarget(e.from) })
	case "unique":
		violated = hasTrap(s.steps, func(e step) bool {
			return len(s.holders(e.from)) != 1 || !slices.Equal(s.holders(e.from), s.holders(e.to))
		})
	case "circulates":
		for victim := range s.N {
			violated = violated || hasTrap(filter(s.steps, func(e step) bool { return !slices.Contains(s.holders(e.from), victim) }), always)
		}
	default:
		panic("no such kind: " + kind)
	}
	if violated {
		return Violated
	}
	// A run that leaves the assumption is the business of the assumption's own closure.
	ends := s.where(func(w int) bool { return !s.assumed(w) })
	for _, e := range fairSteps(s.steps) {
		ends = append(ends, e.from)
	}
	hasFairRun := distances(ends, reversed(s.steps))
	for w := range distances(starts, s.steps) {
		if _, ok := hasFairRun[w]; !ok {
			return NoFairRun
		}
	}
	return Holds
}

func (s *Solver) where(holds func(int) bool) (worlds []int) {
	for w := range s.worlds {
		if holds(w) {
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// fairSteps returns those of some steps that a fair run can take infinitely often, without
// any other. It drops steps that are on no cycle, or that call for what no step on a cycle
// with them keeps, until there are none to drop.
func fairSteps(steps []step) []step {
	for {
		component := components(steps)
		onCycles := filter(steps, func(e step) bool { return component[e.from] == component[e.to] })
		type promise struct {
			component int
			name      string
		}
		kept := map[promise]bool{}
		for _, e := range onCycles {
			for _, name := range e.keep {
				kept[promise{component[e.from], name}] = true
			}
		}
		fair := filter(onCycles, func(e step) bool {
			return !slices.ContainsFunc(e.callsFor, func(name string) bool { return !kept[promise{component[e.from], name}] })
		})
		if len(fair) == len(steps) {
			return fair
		}
		steps = fair
	}
}

// components names the strongly connected component of each world, by Kosaraju's algorithm.
func components(steps []step) map[int]int {
	var (
		finished []int
		forward  = successors(steps)
		backward = successors(reversed(steps))
		seen     = map[int]bool{}
		named    = map[int]int{}
		visit    func(w int)
		name     func(w, root int)
	)
	visit = func(w int) {
		if !seen[w] {
			seen[w] = true
			for _, next := range forward[w] {
				visit(next)
			}
			finished = append(finished, w)
		}
	}
	name = func(w, root int) {
		if _, known := named[w]; !known {
			named[w] = root
			for _, previous := range backward[w] {
				name(previous, root)
			}
		}
	}
	for _, e := range steps {
		visit(e.from)
	}
	for _, w := range slices.Backward(finished) {
		name(w, w)
	}
	return named
}

func distances(from []int, steps []step) map[int]int {
	next, distance := successors(steps), map[int]int{}
	for _, w := range from {
		distance[w] = 0
	}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for _, w := range next[queue[0]] {
			if _, known := distance[w]; !known {
				distance[w] = distance[queue[0]] + 1
				queue = append(queue, w)
			}
		}
	}
	return distance
}

func successors(steps []step) map[int][]int {
	next := map[int][]int{}
	for _, e := range steps {
		next[e.from] = append(next[e.from], e.to)
	}
	return next
}

func reversed(steps []step) (back []step) {
	for _, e := range steps {
		back = append(back, step{from: e.to, to: e.from})
	}
	return back
}

func filter(steps []step, keep func(step) bool) []step {
	return slices.DeleteFunc(slices.Clone(steps), func(e step) bool { return !keep(e) })
}
