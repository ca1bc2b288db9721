// Package trap finds traps by solving the daemon's game locally, from one
// configuration, without listing the others.
//
// Every node starts out assumed winning for the daemon, and takes its first
// pick with no outcome known to be lost. A node that runs out of picks is lost,
// and those that relied on it choose again (after X. Liu and S. Smolka, "Simple
// linear-time algorithms for minimal fixed points", 1998). What stays open
// contains an end component.
//
// game.go has that loop. candidates.go orders the picks at a node, and successors.go follows
// one. reduce.go cuts a small trap out of what stays open, and witness.go lists it.
package trap

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// Options says which game to play, and for how long.
type Options struct {
	// Budget is roughly the number of successors that may be looked at.
	Budget int
	// Victim is the process that must never be served, if the goal has one.
	Victim int
	// AvoidSettled confines a goal that must settle to unsettled configurations. That
	// misses traps that pass through settled ones, but is far cheaper.
	AvoidSettled bool
	// Order is the order in which picks are tried.
	Order Order
	// Preferred lists picks to try first. Their counts are ignored.
	Preferred []engine.Node
	// Picks, if set, supplies a node's legal picks, best first, each ascending.
	// It must give the same list each time, and not keep its arguments.
	Picks func(states []engine.State, counts daemon.Counts) []daemon.Pick
	// AnyPick allows picks with as many joint outcomes as the budget does. They are
	// worth that only where a trap is known to exist.
	AnyPick bool
	// KeepLead keeps the whole way into the trap, which a goal with no premise does not need.
	KeepLead bool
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

// game is one search for a trap.
type game struct {
	*storage
	eval    *engine.Evaluator
	options Options
	goal    *engine.Goal
	// legitimate is what HarmlessFirst steers away from.
	legitimate *engine.Formula
	// opaque is set if judging a configuration takes a look at all of it.
	opaque bool
	keys   keys
	at     cursor

	preferred map[string][]daemon.Pick
	open      []uint32 // nodes that want another pick
	terminal  []uint32 // a lone terminal node that is a trap, once found
	spent     int
	nextPoll  int // what will have been spent when ctx is next looked at
	bytes     int
	place     []uint32 // scratch: a node's number in the last graph built
}

const root = 0

func newGame(e *engine.Evaluator, o Options) *game {
	target := &e.Goals[0]
	g := &game{
		storage: storagePool.Get().(*storage), eval: e, options: o, goal: target, legitimate: target.Legitimate(),
		opaque: target.Opaque() || e.Assume.IsOpaque(), keys: keysFor(e.Model), at: newCursor(e.Problem),
	}
	if len(o.Preferred) > 0 {
		g.preferred = map[string][]daemon.Pick{}
	}
	for _, n := range o.Preferred {
		key := string(g.keys.encode(n.States))
		for _, p := range n.Picks {
			if !slices.ContainsFunc(g.preferred[key], func(q daemon.Pick) bool { return slices.Equal(p, q) }) {
				g.preferred[key] = append(g.preferred[key], p)
			}
		}
	}
	return g
}

func (g *game) addRoot(ctx context.Context, lead *engine.Witness) {
	states, counts := g.replay(ctx, lead.Start, lead.Steps)
	g.eval.Scan(states, g.at.cells, &g.at.tally)
	lost := g.forbidden(states, &g.at.tally) || !g.eval.Admits(g.goal, lead)
	g.add(string(appendCounts(g.keys.encode(states), counts)), lost)
	g.need(root)
}

// replay returns where steps lead from a start with zero counts.
func (g *game) replay(ctx context.Context, start []engine.State, steps [][]engine.Move) ([]engine.State, daemon.Counts) {
	if len(steps) == 0 {
		return start, nil
	}
	r := g.eval.NewRing(ctx)
	r.Reset(start)
	var counts daemon.Counts
	for _, step := range steps {
		counts = r.ApplyCounting(step, counts)
	}
	return r.Config(), counts
}

// forbidden reports whether a configuration may not be in the trap.
func (g *game) forbidden(states []engine.State, tally *engine.Tally) bool {
	e := g.eval
	if !e.Assumed(states, tally) {
		return true
	}
	switch g.goal.Trap {
	case goal.AvoidsTarget:
		return e.Satisfies(g.goal.To, states, tally)
	case goal.NeverSettles:
		return g.options.AvoidSettled && g.goal.Settled(e.Standing(g.goal, states, tally))
	case goal.VictimNeverHolds:
		return e.Cell(e.ViewOf(states, g.options.Victim)).Has(g.goal.Atom)
	case goal.NoTrap, goal.VictimNeverActs:
	}
	return false
}

func (g *game) add(key string, lost bool) uint32 {
	id := uint32(len(g.nodes))
	g.nodes = append(g.nodes, node{key: key, lost: lost})
	g.index[key] = id
	g.bytes += len(key) + nodeBytes
	return id
}

func (g *game) need(v uint32) {
	if n := &g.nodes[v]; n.want == 0 && !n.lost {
		n.want = 1
		g.open = append(g.open, v)
	}
}

func (g *game) outOfBudget() bool {
	return g.spent >= g.options.Budget || g.options.Budget != Unlimited && g.bytes > maxBytes
}

// interrupted reports whether ctx has ended. It looks only now and then.
func (g *game) interrupted(ctx context.Context) bool {
	const pollEvery = 256
	if g.spent < g.nextPoll {
		return false
	}
	if ctx.Err() != nil {
		return true
	}
	g.nextPoll = g.spent + pollEvery
	return false
}

// solve plays until a trap closes. It looks for one each time that the work has
// quadrupled, since a small trap can close long before the whole game does.
func (g *game) solve(ctx context.Context) (best *component, err error) {
	const firstCheckpoint = 64
	for checkpoint := firstCheckpoint; ; checkpoint = max(checkpoint, 4*g.spent) {
		for len(g.open) > 0 && g.spent < checkpoint && !g.outOfBudget() && !g.nodes[root].lost && g.terminal == nil {
			v := g.open[len(g.open)-1]
			g.open = g.open[:len(g.open)-1]
			g.expand(ctx, v)
			if g.interrupted(ctx) {
				return nil, ctx.Err()
			}
		}
		if g.terminal != nil {
			return &component{nodes: g.terminal}, nil
		}
		settled := len(g.open) == 0
		over := g.outOfBudget() || g.nodes[root].lost || g.eval.Err() != nil
		if !g.options.Smallest || over || settled && !g.widen() {
			best, err = g.smallestTrap(ctx)
			if best != nil || err != nil || over {
				return best, err
			}
			if settled && !g.widen() {
				return nil, nil
			}
		}
	}
}

// widen asks for more picks at every open node. One pick a node may make only
// traps that are unfair, or in which the ring is settled.
func (g *game) widen() bool {
	g.spent += len(g.nodes) / 4
	for v := range slices.Backward(g.nodes) {
		if n := &g.nodes[v]; n.want > 0 && !n.lost && !n.exhausted {
			n.want = 2*n.live + 1
			g.open = append(g.open, uint32(v))
		}
	}
	return len(g.open) > 0
}

// expand gives a node the picks that it wants, or finds that it is lost.
func (g *game) expand(ctx context.Context, v uint32) {
	if n := &g.nodes[v]; n.lost || n.live >= n.want {
		return
	}
	g.load(v)
	if c := &g.at; len(c.enabled) == 0 && g.goal.FailsAtRest(g.eval.Standing(g.goal, c.states, &c.tally)) {
		g.terminal = []uint32{v}
		return
	}
	const emptyPerUnit = 4 // candidates that came to nothing, for one unit of budget
	for g.nodes[v].live < g.nodes[v].want && !g.nodes[v].exhausted {
		// On a huge ring, one node has enough candidates to exceed the budget.
		if g.outOfBudget() || g.interrupted(ctx) {
			return
		}
		movers := g.nextCandidate(&g.nodes[v])
		if len(movers) > 0 || g.nodes[v].tried%emptyPerUnit == 0 {
			g.spent++
		}
		if len(movers) > 0 && !g.tookBefore(v, movers) {
			g.try(v, movers)
		}
	}
	if g.nodes[v].live == 0 {
		g.lose(v)
	}
}

// try takes a pick unless one of its outcomes is known to be lost.
func (g *game) try(v uint32, movers daemon.Pick) {
	to, safe := g.successors(movers)
	if !safe {
		return
	}
	k := uint32(len(g.picks))
	g.picks = append(g.picks, pick{node: v, movers: slices.Clone(movers), to: slices.Clone(to)})
	g.bytes += moverBytes*len(movers) + edgeBytes*len(to) + pickBytes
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
