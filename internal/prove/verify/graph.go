package verify

import (
	"cmp"
	"math"
	"slices"
)

// The two ends of every path.
const (
	source = iota
	sink
)

// graph has a path of N arcs from source to sink for each step of a ring of N that it
// holds. Its arcs are in order of the nodes that they leave.
type graph struct {
	nodes int
	arcs  []arc
}

// arc is the part that one process has in a step.
type arc struct {
	from, to      int32
	before, after window
	moves         int32 // 1 if the process acts
}

// window is the number of a view, with six bits on where it lies in the ring.
type window int32

const (
	tokenToLeft window = 1 << iota
	tokenToRight
	atVictim
	pastVictim
	atFirst
	atLast
	windowsPerView
)

// windowOf returns the window of a view, with its place. Even a ring without roles has places.
func windowOf(view int, place Place) window {
	return window(view)*windowsPerView + window(place)*atFirst
}

func (w window) view() int { return int(w / windowsPerView) }

const (
	arcWork   = 10
	arcBytes  = 40 // with the room that a growing list keeps
	stopBytes = 120
)

// explore builds a graph whose nodes are values of N. expand lists the arcs that leave a
// node, each with the node that it leads to, or with nil for the sink.
func explore[N comparable](budget Budget, start N, nodeWork int, expand func(from N, emit func(arc, *N))) (*graph, error) {
	nodes := []N{source: start, sink: start}
	numbers := map[N]int32{}
	g := new(graph)
	from := int32(source)
	var err error
	emit := func(a arc, to *N) {
		a.from, a.to = from, sink
		if err != nil {
			return
		}
		if to != nil {
			if a.to = numbers[*to]; a.to == source {
				a.to = int32(len(nodes))
				numbers[*to] = a.to
				nodes = append(nodes, *to)
			}
		}
		g.arcs = append(g.arcs, a)
		err = cmp.Or(budget.Spend(arcWork), budget.Fit(arcBytes*int64(len(g.arcs))+stopBytes*int64(len(nodes))))
	}
	for ; int(from) < len(nodes); from++ {
		if from != sink {
			expand(nodes[from], emit)
		}
		if err := cmp.Or(err, budget.Spend(nodeWork)); err != nil {
			return nil, err
		}
	}
	g.nodes = len(nodes)
	return g.trimmed(budget)
}

// trimmed keeps the arcs that lead on to the sink.
func (g *graph) trimmed(budget Budget) (*graph, error) {
	toSink, err := g.longest(budget, sink, func(arc) int64 { return 0 })
	if err != nil {
		return nil, err
	}
	return g.keep(func(a arc) bool { return toSink[a.to] != noPath }), nil
}

func (g *graph) keep(test func(arc) bool) *graph {
	kept := &graph{nodes: g.nodes}
	for _, a := range g.arcs {
		if test(a) {
			kept.arcs = append(kept.arcs, a)
		}
	}
	return kept
}

// follow runs an automaton along every path, from its state 0. read may stop a path,
// fork it and add to its windows. A path ends if read passes on its last arc.
func (g *graph) follow(budget Budget, read func(state int, a arc, pass func(state int, a arc))) (*graph, error) {
	type node struct{ inner, state int32 }
	return explore(budget, node{}, arcWork, func(from node, emit func(arc, *node)) {
		var to node
		pass := func(state int, a arc) {
			if to = (node{inner: a.to, state: int32(state)}); a.to == sink {
				emit(a, nil)
			} else {
				emit(a, &to)
			}
		}
		i, _ := slices.BinarySearchFunc(g.arcs, from.inner, func(a arc, n int32) int { return cmp.Compare(a.from, n) })
		for ; i < len(g.arcs) && g.arcs[i].from == from.inner; i++ {
			read(int(from.state), g.arcs[i], pass)
		}
	})
}

// through keeps the paths that have an arc which passes a test.
func (g *graph) through(budget Budget, test func(arc) bool) (*graph, error) {
	if !slices.ContainsFunc(g.arcs, test) {
		return &graph{nodes: sink + 1}, nil
	}
	return g.follow(budget, func(met int, a arc, pass func(int, arc)) {
		if test(a) {
			met = 1
		}
		if met == 1 || a.to != sink {
			pass(met, a)
		}
	})
}

// ofLengths keeps the paths whose lengths are in a set.
func (g *graph) ofLengths(budget Budget, l Lengths) (*graph, error) {
	if !slices.Contains(l.Listed[min(LeastSize, l.Loop):], false) {
		return g, nil
	}
	return g.follow(budget, func(length int, a arc, pass func(int, arc)) {
		if length = l.place(length + 1); l.Listed[length] || a.to != sink {
			pass(length, a)
		}
	})
}

// lengths returns the lengths of the paths, from the nodes that so many arcs lead to.
func (g *graph) lengths(budget Budget) (Lengths, error) {
	start := make([]byte, g.nodes)
	start[source] = 1
	return untilRepeat(budget, start, func(reached, next []byte) (bool, error) {
		for _, a := range g.arcs {
			next[a.to] |= reached[a.from]
		}
		return reached[sink] == 1, budget.Spend(arcWork + len(g.arcs)/4 + g.nodes/32)
	})
}

const (
	noPath = math.MinInt64
	// heaviest is the most that a path may weigh. Three such weights add up without overflow.
	heaviest = 1 << 58
	// mostRounds ends the search for longest paths, which a cycle of positive weight
	// would keep going.
	mostRounds = 1000
)

// longest returns, for each node, the greatest weight of a path between it and an end.
func (g *graph) longest(budget Budget, end int, weight func(arc) int64) ([]int64, error) {
	best := slices.Repeat([]int64{noPath}, g.nodes)
	best[end] = 0
	for range mostRounds {
		settled := true
		for i := range g.arcs {
			a := g.arcs[i]
			near, far := a.from, a.to
			if end == sink {
				a = g.arcs[len(g.arcs)-1-i]
				near, far = a.to, a.from
			}
			if best[near] == noPath {
				continue
			}
			sum := best[near] + weight(a)
			if sum > heaviest || sum < -heaviest {
				return nil, reject("a sum is too large")
			}
			if sum > best[far] {
				best[far], settled = sum, false
			}
		}
		if err := budget.Spend(len(g.arcs) / 2); err != nil || settled {
			return best, err
		}
	}
	return nil, reject("a sum may rise without bound")
}
