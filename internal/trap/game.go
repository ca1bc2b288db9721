// Package trap finds traps by solving the daemon's game locally, from one
// configuration, without listing the others.
//
// Every node starts out assumed winning for the daemon, and takes its first
// pick with no outcome known to be lost. A node that runs out of picks is lost,
// and those that relied on it choose again (after X. Liu and S. Smolka, "Simple
// linear-time algorithms for minimal fixed points", 1998). What stays open
// contains an end component.
package trap

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// Options says which game to play, and for how long.
type Options struct {
	// Budget is roughly the number of successors that may be looked at.
	Budget int
	// Victim is the process that must never act, for Fair, or never hold, for
	// Circulates.
	Victim int
	// AvoidUnique confines EventuallyUnique to configurations without exactly one
	// leader. That misses leaders that only move, but is far cheaper.
	AvoidUnique bool
	// Order is the order in which picks are tried.
	Order Order
	// Preferred lists picks to try first. Their counts are ignored.
	Preferred []engine.Node
	// Picks, if set, supplies a node's legal picks, best first, each ascending.
	// It must give the same list each time, and not keep its arguments.
	Picks func(states []engine.State, counts engine.Counts) [][]int
	// Smallest spends the whole budget looking for a smaller trap.
	Smallest bool
}

// Unlimited is a Budget that never runs out.
const Unlimited = math.MaxInt

// maxBytes bounds the memory of a game with a budget.
const maxBytes = 1 << 28

// Find looks for a trap that refutes the problem's goal and can be entered from
// the end of lead, a trace that meets the goal's conditions on lead-ins. It
// returns nil if it finds none, and the budget that it spent.
func Find(ctx context.Context, e *engine.Evaluator, lead *engine.Witness, o Options) (_ *engine.Witness, spent int, _ error) {
	g := newGame(e, o)
	defer g.release()
	g.addRoot(ctx, lead)
	found, err := g.solve(ctx)
	if found == nil || err != nil {
		return nil, g.spent, cmp.Or(e.Err(), err)
	}
	w := g.witness(ctx, lead, found)
	return w, g.spent, e.Err()
}

type game struct {
	*engine.Evaluator
	Options
	goal       *engine.Goal
	legitimate *engine.Formula

	*board
	preferred map[string][][]int
	open      []uint32 // nodes that want another pick
	terminal  []uint32 // a lone terminal node that is a trap, once found
	spent     int
	bytes     int
	place     []uint32 // scratch: a node's number in the last graph built

	cursor
}

// board is the part of a game that grows. The search plays thousands of small
// games, and collecting their boards would keep both cores from working.
type board struct {
	nodes []node
	picks []pick
	index map[string]uint32
}

var boards = sync.Pool{New: func() any { return &board{index: map[string]uint32{}} }}

// reusedNodes is the largest board that is worth clearing for the next game.
const reusedNodes = 1 << 14

func (b *board) release() {
	if len(b.nodes) <= reusedNodes {
		clear(b.nodes)
		clear(b.picks)
		clear(b.index)
		b.nodes, b.picks = b.nodes[:0], b.picks[:0]
		boards.Put(b)
	}
}

type node struct {
	key      string
	picks    []uint32 // all that it ever took
	watchers []uint32 // picks that may lead here
	enabled  []int32  // kept under the weakly fair daemon only
	tried    int32    // candidates used up
	live     int32    // picks not yet lost
	want     int32    // live picks to keep; 0 until it is first needed
	leader   int32    // the only holder of the goal's atom, or -1
	lost     bool
	spent    bool // no candidate is left
}

type pick struct {
	node      uint32
	processes []int
	to        []uint32
	lost      bool
}

const root = 0

func newGame(e *engine.Evaluator, o Options) *game {
	g := &game{Evaluator: e, Options: o, goal: &e.Goals[0], legitimate: e.Goals[0].Legitimate(), board: boards.Get().(*board), cursor: newCursor(e.Model)}
	for _, n := range o.Preferred {
		if g.preferred == nil {
			g.preferred = map[string][][]int{}
		}
		key := string(g.encode(nil, n.States))
		for _, p := range n.Picks {
			if !slices.ContainsFunc(g.preferred[key], func(q []int) bool { return slices.Equal(p, q) }) {
				g.preferred[key] = append(g.preferred[key], p)
			}
		}
	}
	return g
}

func (g *game) addRoot(ctx context.Context, lead *engine.Witness) {
	states, counts := g.replay(ctx, lead.Start, lead.Steps)
	g.Scan(states, g.cells, &g.tally)
	g.add(string(encodeCounts(g.encode(nil, states), counts)), g.forbidden(states, &g.tally))
	g.need(root)
}

// replay returns where steps lead from a start with zero counts.
func (g *game) replay(ctx context.Context, start []engine.State, steps [][]engine.Move) ([]engine.State, engine.Counts) {
	if len(steps) == 0 {
		return start, nil
	}
	r := g.NewRing(ctx)
	r.Reset(start)
	var counts engine.Counts
	for _, step := range steps {
		counts = r.ApplyCounting(step, counts)
	}
	return r.Config(), counts
}

// forbidden reports whether a configuration may not be in the trap.
func (g *game) forbidden(states []engine.State, tally *engine.Tally) bool {
	switch g.goal.Kind {
	case core.Converges, core.Attracts:
		return g.Satisfies(g.goal.To, states, tally)
	case core.EventuallyUnique:
		return g.AvoidUnique && tally[g.goal.Atom] == 1
	case core.Circulates:
		return g.Cell(g.ViewOf(states, g.Victim)).Labels()>>g.goal.Atom&1 == 1
	}
	return false
}

func (g *game) add(key string, lost bool) uint32 {
	id := uint32(len(g.nodes))
	g.nodes, g.index[key] = append(g.nodes, node{key: key, lost: lost}), id
	g.bytes += len(key) + 256
	return id
}

func (g *game) need(v uint32) {
	if n := &g.nodes[v]; n.want == 0 && !n.lost {
		n.want = 1
		g.open = append(g.open, v)
	}
}

func (g *game) exhausted() bool {
	return g.spent >= g.Budget || g.Budget != Unlimited && g.bytes > maxBytes
}

// solve plays until a trap closes. It looks for one each time that the work has
// quadrupled, since a small trap can close long before the whole game does.
func (g *game) solve(ctx context.Context) (best *component, err error) {
	for checkpoint := 64; ; checkpoint = max(checkpoint, 4*g.spent) {
		for len(g.open) > 0 && g.spent < checkpoint && !g.exhausted() && !g.nodes[root].lost && g.terminal == nil {
			v := g.open[len(g.open)-1]
			g.open = g.open[:len(g.open)-1]
			if g.expand(v); len(g.open)%256 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		if g.terminal != nil {
			return &component{nodes: g.terminal}, nil
		}
		settled := len(g.open) == 0
		over := g.exhausted() || g.nodes[root].lost || g.Err() != nil
		if !g.Smallest || over || settled && !g.widen() {
			if best, err = g.smallestTrap(ctx); best != nil || err != nil || over {
				return best, err
			}
			if settled && !g.widen() {
				return nil, nil
			}
		}
	}
}

// widen asks for more picks at every open node. One pick a node may make only
// traps that are unfair, or in which the leader is settled.
func (g *game) widen() bool {
	g.spent += len(g.nodes) / 4
	for v := range slices.Backward(g.nodes) {
		if n := &g.nodes[v]; n.want > 0 && !n.lost && !n.spent {
			n.want = 2*n.live + 1
			g.open = append(g.open, uint32(v))
		}
	}
	return len(g.open) > 0
}

// expand gives a node the picks that it wants, or finds that it is lost.
func (g *game) expand(v uint32) {
	if n := &g.nodes[v]; n.lost || n.live >= n.want {
		return
	}
	g.load(v)
	if len(g.enabled) == 0 && (g.goal.Kind != core.EventuallyUnique || g.nodes[v].leader < 0) {
		g.terminal = []uint32{v}
		return
	}
	for g.nodes[v].live < g.nodes[v].want && !g.nodes[v].spent {
		processes, more := g.candidate(int(g.nodes[v].tried))
		g.nodes[v].tried++
		g.nodes[v].spent = !more
		if len(processes) > 0 || g.nodes[v].tried%4 == 0 {
			g.spent++
		}
		if len(processes) > 0 && !g.tookBefore(v, processes) {
			g.try(v, processes)
		}
	}
	if g.nodes[v].live == 0 {
		g.lose(v)
	}
}

func (g *game) tookBefore(v uint32, processes []int) bool {
	return slices.ContainsFunc(g.nodes[v].picks, func(k uint32) bool { return slices.Equal(g.picks[k].processes, processes) })
}

// try takes a pick unless one of its outcomes is known to be lost.
func (g *game) try(v uint32, processes []int) {
	to, safe := g.successors(processes)
	if !safe {
		return
	}
	k := uint32(len(g.picks))
	g.picks = append(g.picks, pick{node: v, processes: slices.Clone(processes), to: slices.Clone(to)})
	g.bytes += 8*len(processes) + 8*len(to) + 64
	g.nodes[v].picks = append(g.nodes[v].picks, k)
	g.nodes[v].live++
	for _, next := range to {
		if next != v {
			g.nodes[next].watchers = append(g.nodes[next].watchers, k)
			g.need(next)
		}
	}
}

func (g *game) lose(v uint32) {
	g.nodes[v].lost = true
	for _, k := range g.nodes[v].watchers {
		if p := &g.picks[k]; !p.lost {
			p.lost = true
			g.nodes[p.node].live--
			g.open = append(g.open, p.node)
		}
	}
}
