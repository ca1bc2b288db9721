package levels

import (
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
)

// family is a shape of level: what a weight may depend on.
type family struct {
	// width is 1 for the process's own state, 2 with its left neighbour's, and 3 with both.
	width                           int
	places, tokens, victim, indexed bool
}

// pattern blanks out what the family does not depend on.
func (f family) pattern(w verify.Surroundings) verify.Surroundings {
	if f.width < 2 {
		w.Left = verify.Any
	}
	if f.width < 3 {
		w.Right = verify.Any
	}
	if !f.places {
		w.Place = verify.Any
	}
	if !f.tokens {
		w.Tokens = verify.Any
	}
	if !f.victim {
		w.Victim = verify.Any
	}
	return w
}

// search looks for one level of a family, by a linear program with only the weights as
// variables. Each step or cycle that a solution gets wrong is added as a cut.
//
// Pattern j of n has the variables 2j and 2j+1 for the two signs of its weight, and those of
// j+n for its weight per index. Pattern 0 stands for the windows that the graph lacks.
type search struct {
	meter    *proof.Meter
	graph    *walk.Graph
	family   family
	patterns []verify.Surroundings
	// patternOf gives the pattern of each window.
	patternOf []int
}

func newSearch(meter *proof.Meter, g *walk.Graph, f family) *search {
	s := &search{meter: meter, graph: g, family: f, patterns: make([]verify.Surroundings, 1), patternOf: make([]int, len(g.Windows))}
	used := make([]bool, len(g.Windows))
	for _, e := range g.Edges {
		used[e.Before], used[e.After] = true, true
	}
	numbers := map[verify.Surroundings]int{}
	for i, w := range g.Windows {
		if p := f.pattern(w); used[i] && numbers[p] == 0 {
			numbers[p] = len(s.patterns)
			s.patterns = append(s.patterns, p)
		}
	}
	for i, w := range g.Windows {
		s.patternOf[i] = numbers[f.pattern(w)]
	}
	meter.Spend(len(g.Edges)/4 + 10*len(g.Windows))
	return s
}

func (s *search) variables() int {
	if s.family.indexed {
		return 4 * len(s.patterns)
	}
	return 2 * len(s.patterns)
}

func (s *search) newCut(limit float64) cut {
	s.meter.Spend(s.variables() / 4)
	return cut{coefficient: make([]float64, s.variables()), limit: limit}
}

// addChange adds to a cut a multiple of an edge's change in the weights, or in those per index.
func (s *search) addChange(c cut, edge int32, perIndex bool, times float64) {
	e := &s.graph.Edges[edge]
	after, before := 2*s.patternOf[e.After], 2*s.patternOf[e.Before]
	if perIndex {
		after, before = after+2*len(s.patterns), before+2*len(s.patterns)
	}
	if after != before {
		c.coefficient[after] += times
		c.coefficient[after+1] -= times
		c.coefficient[before] -= times
		c.coefficient[before+1] += times
	}
}

// weights returns a solution's level, by window.
func (s *search) weights(x []float64) (w weights) {
	part := func(x []float64) []float64 {
		byWindow := make([]float64, len(s.patternOf))
		for i, j := range s.patternOf {
			byWindow[i] = x[2*j] - x[2*j+1]
		}
		return byWindow
	}
	if w.plain = part(x); s.family.indexed {
		w.perIndex = part(x[2*len(s.patterns):])
	}
	return w
}

// mostCuts is how many cuts are added between two solutions, out of mostCandidates.
const mostCuts, mostCandidates = 40, 200

// broken returns cuts that a solution breaks: steps, or stretches that can be repeated.
func (s *search) broken(x []float64, toll float64) (cuts []cut) {
	rises, rest := s.weights(x).rises(s.meter, s.graph, toll)
	add := func(c cut) {
		if !slices.ContainsFunc(cuts, func(d cut) bool { return d.limit == c.limit && slices.Equal(d.coefficient, c.coefficient) }) {
			cuts = append(cuts, c)
		}
	}
	for i := 0; i < len(rest.cycles) && len(cuts) < mostCuts; i++ {
		c := s.newCut(0)
		for _, edge := range rest.cycles[i] {
			s.addChange(c, edge, true, 1)
		}
		add(c)
	}
	if cuts != nil || s.meter.Stopped() {
		return cuts
	}
	var suffix []int32
	for _, path := range s.rising(rises) {
		c := s.newCut(0)
		for _, edge := range path {
			s.addChange(c, edge, false, 1)
			c.limit -= float64(toll * float64(s.graph.Edges[edge].Moves))
			if s.family.indexed {
				suffix = rest.appendWay(suffix[:0], s.graph.Edges[edge].To)
			}
			for _, later := range suffix {
				s.addChange(c, later, true, 1)
			}
		}
		if add(c); len(cuts) == mostCuts {
			break
		}
	}
	return cuts
}

// rising returns cycles, or else some whole paths, whose sums are positive.
func (s *search) rising(rises []float64) (paths [][]int32) {
	best := heaviest(s.meter, s.graph, rises)
	if best.cycles != nil || s.meter.Stopped() {
		return best.cycles
	}
	var starts []int32
	for i, e := range s.graph.Edges {
		if e.From == walk.Source && rises[i]+best.weight[e.To] > tolerance {
			starts = append(starts, int32(i))
		}
	}
	dice := engine.NewDice(1)
	shuffle(&dice, starts)
	for _, first := range starts[:min(len(starts), mostCandidates)] {
		paths = append(paths, best.appendWay([]int32{first}, s.graph.Edges[first].To))
	}
	return paths
}

func shuffle(dice *engine.Dice, list []int32) {
	for i := range list {
		j := dice.IntN(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

// progress asks that the level fall over a sample of the steps of part of the graph, taken together.
func (s *search) progress(part *walk.Graph) cut {
	const sampled, fall = 3000, 100
	dice := engine.NewDice(1)
	order := make([]int32, len(part.Edges))
	for i := range order {
		order[i] = int32(i)
	}
	into := slices.Repeat([]int32{noEdge}, part.Nodes)
	onward := routes{graph: part, first: slices.Clone(into)}
	for changed := true; changed; s.meter.Spend(2 * len(order)) {
		changed = false
		shuffle(&dice, order)
		for _, i := range order {
			e := &part.Edges[i]
			if into[e.To] == noEdge && (e.From == walk.Source || into[e.From] != noEdge) {
				into[e.To], changed = i, true
			}
			if onward.first[e.From] == noEdge && (e.To == walk.Sink || onward.first[e.To] != noEdge) {
				onward.first[e.From], changed = i, true
			}
		}
	}
	inPart := *s
	inPart.graph = part
	c, sample := s.newCut(-fall), order[:min(len(order), sampled)]
	share := fall / float64(len(sample))
	var path []int32
	for _, i := range sample {
		path = append(path[:0], i)
		for n := part.Edges[i].From; n != walk.Source; n = part.Edges[into[n]].From {
			path = append(path, into[n])
		}
		slices.Reverse(path)
		path = onward.appendWay(path, part.Edges[i].To)
		for index, edge := range path {
			if inPart.addChange(c, edge, false, share); s.family.indexed {
				inPart.addChange(c, edge, true, float64(float64(index)*share))
			}
		}
		s.meter.Spend(2 * len(path))
	}
	return c
}

// solve adds cuts until a solution breaks none. It returns nil if there is none, or it gives up.
func (s *search) solve(p *program, toll float64) []float64 {
	const mostRounds, largest = 2000, 1e6
	for range mostRounds {
		x := p.solve()
		if x == nil || slices.Max(x) > largest {
			return nil
		}
		cuts := s.broken(x, toll)
		if s.meter.Stopped() {
			return nil
		}
		if cuts == nil {
			return x
		}
		for _, c := range cuts {
			p.add(c)
		}
	}
	return nil
}

// whole divides a solution by a unit, and scales it until it is in whole numbers. An error
// in that can only lose a proof.
func whole(x []float64, unit float64) (scaled []float64, scale float64) {
	const largestScale, closeEnough = 5000, 1e-3
	isFraction := func(v float64) bool { return math.Abs(v*scale/unit-math.Round(v*scale/unit)) > closeEnough }
	for scale = 1; scale < largestScale && slices.ContainsFunc(x, isFraction); {
		scale++
	}
	for _, v := range x {
		scaled = append(scaled, math.Round(v*scale/unit))
	}
	return scaled, scale
}

// level is a level that has been found.
type level struct {
	*search
	x []float64
}

// find looks for a level that lowers every step, if toll is 1, or as many as it can. It
// returns the steps that keep the level equal, or nil if it lowers none.
func (s *search) find(toll float64) (found level, left *walk.Graph) {
	found = level{search: s, x: make([]float64, s.variables())}
	for rest := s.graph; len(rest.Edges) > 0; rest = left {
		p := newProgram(s.meter, slices.Repeat([]float64{1}, s.variables()))
		if toll == 0 {
			p.add(s.progress(rest))
		}
		x := s.solve(p, toll)
		if x == nil {
			break
		}
		unit := math.Inf(1)
		for _, v := range x {
			if v > tolerance {
				unit = min(unit, v)
			}
		}
		sum, _ := whole(x, unit) // two levels that hold on one graph add up to one
		for j := range sum {
			sum[j] += found.x[j]
		}
		tight := s.weights(sum).keptEqual(s.meter, s.graph, 0)
		if tight == nil || len(tight.Edges) >= len(rest.Edges) || slices.Max(sum) > verify.MostWeight {
			break
		}
		found.x, left = sum, tight
	}
	return found, left
}

// findToll looks for the level with the least spread that each move lowers by a toll. The
// toll is 0 if there is none.
func (s *search) findToll() (found level, toll float64) {
	cost := slices.Repeat([]float64{1e-4}, s.variables())
	cost[0] = 1 // the first variable stands for the greatest weight
	p := newProgram(s.meter, cost)
	for j := 1; j < len(s.patterns) && !s.meter.Stopped(); j++ {
		belowGreatest, notNegative := s.newCut(0), s.newCut(0)
		belowGreatest.coefficient[2*j], belowGreatest.coefficient[0] = 1, -1
		notNegative.coefficient[2*j+1] = 1
		p.add(belowGreatest)
		p.add(notNegative)
	}
	x := s.solve(p, 1)
	if x == nil {
		return level{}, 0
	}
	x[0] = 0
	x, toll = whole(x, 1)
	if slices.Max(x) > verify.MostWeight || s.weights(x).keptEqual(s.meter, s.graph, toll) == nil {
		return level{}, 0
	}
	return level{search: s, x: x}, toll
}

// terms returns the level as a certificate states it.
func (l level) terms() verify.Level {
	terms := verify.Level{}
	for j, pattern := range l.patterns {
		t := verify.Term{Surroundings: pattern, Weight: int64(l.x[2*j] - l.x[2*j+1])}
		if k := j + len(l.patterns); l.family.indexed {
			t.PerIndex = int64(l.x[2*k] - l.x[2*k+1])
		}
		if t.Weight != 0 || t.PerIndex != 0 {
			terms = append(terms, t)
		}
	}
	return terms
}
