package members

import (
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// paths is a graph in which each path gives every process, from 0 on, a group of states.
// The paths are the configurations that a formula's counts allow, and none is a dead end.
type paths struct {
	groups [][]engine.State
	root   *node
}

type node struct {
	edges []edge
	// logWays is the logarithm of the number of ways to fill in the rest of the ring.
	logWays float64
}

type edge struct {
	to    *node
	group int32
	// share is the part of its node's ways that begin with this edge.
	share float32
}

func (g *paths) draw(states []engine.State, dice *engine.Dice) {
	at := g.root
	for p := range states {
		point := dice.Float64()
		edges := at.edges
		for ; len(edges) > 1 && point >= float64(edges[0].share); edges = edges[1:] {
			point -= float64(edges[0].share)
		}
		group := g.groups[edges[0].group]
		states[p] = group[dice.IntN(len(group))]
		at = edges[0].to
	}
}

const (
	// maxCounts is how many of a formula's counts are solved. Others are tested, like a Where.
	maxCounts = 8
	// maxEntries bounds the edges that are kept and the nodes that are remembered, and so the memory.
	maxEntries = 1 << 22
	// maxProcesses bounds the depth of the recursion.
	maxProcesses = 1 << 16
	// nodeViews is what remembering a node costs, and directViews a view without a table.
	nodeViews, directViews = 32, 16
)

// tally holds, for each count, how many processes have its label so far, or its outcome
// once the remaining processes cannot change that.
type tally [maxCounts]int32

const countFails, countHolds = -1, -2

// position is all that matters about the processes that have a state, but for the first.
type position struct {
	filled int32
	last   [2]int32
	tally  tally
}

// solver builds the paths of a formula.
type solver struct {
	grouping
	eval    *engine.Evaluator
	formula *engine.Formula
	counts  []*engine.Formula
	bits    uint32

	// first holds the groups of the first processes, on which the ring must close.
	first [2]int32
	// known holds the node of each position, or nil for a dead end, for the current first.
	known        map[position]*node
	end          *node
	views, edges int
}

// solveCounts returns nil if the formula has no counts, or they take more than some views.
func solveCounts(ctx context.Context, e *engine.Evaluator, f *engine.Formula, views int) *paths {
	s := &solver{eval: e, formula: f, end: &node{}, views: views}
	s.collectCounts(f)
	if len(s.counts) == 0 || e.N > maxProcesses {
		return nil
	}
	var ok bool
	if s.grouping, ok = groupStates(ctx, e, s.bits, neededLabels(f, e.N)&s.bits); !ok {
		return nil
	}
	root := s.nodeAt(ctx, position{})
	if s.exhausted(ctx) {
		return nil
	}
	if root == nil {
		root = &node{logWays: math.Inf(-1)}
	}
	return &paths{groups: s.groups, root: root}
}

func (s *solver) collectCounts(f *engine.Formula) {
	if f == nil {
		return
	}
	if f.Op == core.OpCount && len(s.counts) < maxCounts {
		s.counts = append(s.counts, f)
		s.bits |= 1 << f.Atom
	}
	for _, part := range f.Parts {
		s.collectCounts(part)
	}
}

func (s *solver) exhausted(ctx context.Context) bool {
	return s.views < 0 || s.edges+len(s.known) > maxEntries || ctx.Err() != nil || s.eval.Err() != nil
}

// nodeAt returns nil if no way to fill in the rest of the ring satisfies the counts.
func (s *solver) nodeAt(ctx context.Context, at position) *node {
	filled := int(at.filled)
	if filled == s.eval.N {
		return s.closeRing(at)
	}
	if filled <= s.overlap() {
		s.known = map[position]*node{} // what was known depended on other first processes
	}
	v, known := s.known[at]
	if known || s.exhausted(ctx) {
		return v
	}
	v = s.expand(ctx, at)
	s.known[at] = v
	return v
}

func (s *solver) expand(ctx context.Context, at position) *node {
	s.views -= nodeViews + len(s.groups)
	if !s.eval.Tabled() {
		s.views -= directViews * len(s.groups)
	}
	// Most groups give the same few labels, so the last outcome is kept.
	var (
		v        node
		labels   = uint64(math.MaxUint64)
		after    = at.tally
		possible = true
	)
	for group := range int32(len(s.groups)) {
		if int(at.filled) < s.overlap() {
			s.first[at.filled] = group
		} else if here := s.labelsAfter(at, group); uint64(here) != labels {
			labels = uint64(here)
			after, possible = s.count(at, here)
		}
		if !possible {
			continue
		}
		if to := s.nodeAt(ctx, s.next(at, group, after)); to != nil {
			v.edges = append(v.edges, edge{to: to, group: group})
		}
	}
	if len(v.edges) == 0 {
		return nil
	}
	s.edges += 2 + len(v.edges)
	return s.weighed(v.edges)
}

// weighed returns the node that has some edges, and fills in their shares.
func (s *solver) weighed(edges []edge) *node {
	logWays := func(e edge) float64 { return math.Log(float64(len(s.groups[e.group]))) + e.to.logWays }
	v := &node{edges: edges, logWays: math.Inf(-1)}
	for _, e := range edges {
		v.logWays = logSum(v.logWays, logWays(e))
	}
	for i, e := range edges {
		edges[i].share = float32(math.Exp(logWays(e) - v.logWays))
	}
	return v
}

// closeRing goes on over the first processes, which completes the last views.
func (s *solver) closeRing(at position) *node {
	for _, group := range s.first[:s.overlap()] {
		s.views--
		after, possible := s.count(at, s.labelsAfter(at, group))
		if !possible {
			return nil
		}
		at = s.next(at, group, after)
	}
	return s.end
}

// labelsAfter returns the labels of the view that one more group completes.
func (s *solver) labelsAfter(at position, group int32) uint32 {
	view := s.viewEndingAt(s.eval.Model, int(at.filled), [3]int32{at.last[0], at.last[1], group})
	return s.eval.Cell(view).Labels() & s.bits
}

// next forgets the groups that no later view reads.
func (s *solver) next(at position, group int32, after tally) position {
	next := position{filled: at.filled + 1, last: [2]int32{at.last[1], group}, tally: after}
	clear(next.last[:len(next.last)-s.overlap()])
	return next
}

// count adds one more process's labels to the tally, and reports whether the formula can still hold.
func (s *solver) count(at position, labels uint32) (_ tally, possible bool) {
	remaining := s.eval.N + s.overlap() - int(at.filled) - 1
	for i, f := range s.counts {
		if at.tally[i] < 0 {
			continue
		}
		at.tally[i] += int32(labels >> f.Atom & 1)
		least, most := int(at.tally[i]), int(at.tally[i])+remaining
		if least > f.Most || most < f.Least {
			at.tally[i] = countFails
		} else if least >= f.Least && most <= f.Most {
			at.tally[i] = countHolds
		}
	}
	return at.tally, s.mayBe(true, s.formula, &at.tally)
}

// mayBe reports whether a formula can still come to have a value.
func (s *solver) mayBe(value bool, f *engine.Formula, t *tally) bool {
	if i := slices.Index(s.counts, f); i >= 0 {
		return t[i] >= 0 || (t[i] == countHolds) == value
	}
	if f.Op == core.OpNot {
		return s.mayBe(!value, f.Parts[0], t)
	}
	if f.Op != core.OpAnd && f.Op != core.OpOr {
		return true
	}
	needsEveryPart := (f.Op == core.OpAnd) == value
	for _, part := range f.Parts {
		if s.mayBe(value, part, t) != needsEveryPart {
			return !needsEveryPart
		}
	}
	return needsEveryPart
}
