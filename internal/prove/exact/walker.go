package exact

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// errUnlisted says that the goal is false, but that its counterexample cannot be kept.
var errUnlisted = errors.New("the counterexample is too large to keep")

// walker plays paths of a graph on a concrete ring, which undoes the symmetry.
type walker struct {
	graph *graph
	ring  *engine.Ring
	trace *engine.Witness
	// counts and pending are the past of the ring's run.
	counts  daemon.Counts
	pending daemon.Set
	// concrete is at the configuration last located, and abstract at its node.
	concrete, abstract *cursor
}

// walkFrom returns a walker at a start.
func (g *graph) walkFrom(ctx context.Context, start []engine.State) *walker {
	w := &walker{
		graph: g, ring: g.problem.NewRing(ctx), trace: &engine.Witness{Start: slices.Clone(start)},
		concrete: g.space.newCursor(ctx), abstract: g.space.newCursor(ctx),
	}
	w.ring.Reset(w.trace.Start)
	return w
}

// play spells out a path.
func (g *graph) play(ctx context.Context, start uint32, path []hop) (*walker, error) {
	w := g.walkFrom(ctx, g.configAt(start))
	for _, h := range path {
		if err := cmp.Or(ctx.Err(), w.take(h)); err != nil {
			return nil, err
		}
	}
	return w, w.err()
}

// traceOf is the finding that a path is a violation.
func (g *graph) traceOf(start uint32, path []hop, shortest bool) finding {
	return func(ctx context.Context) (*engine.Witness, bool, error) {
		w, err := g.play(ctx, start, path)
		if err != nil {
			return nil, false, err
		}
		return w.trace, shortest, nil
	}
}

func (w *walker) err() error {
	return cmp.Or(w.ring.Err(), w.concrete.err(), w.abstract.err())
}

// lost is the error for a path that the ring cannot follow.
func (w *walker) lost() error { return cmp.Or(w.err(), impure(w.graph.problem)) }

// nodeAt returns the node with a code and the concrete cursor's next past, and how
// far right it is turned to give them.
func (w *walker) nodeAt(code uint32) (v uint32, turn int) {
	g := w.graph
	if g.table == nil {
		return g.space.classOf(code)
	}
	key, turn := g.survey.keyOf(&w.concrete.memory, code)
	return g.table.find(key), turn
}

// place is where a concrete position is in the graph.
type place struct {
	// node is mdp.Outside unless it is live.
	node  uint32
	turn  int
	picks []pick // the node's own, valid until the next position is located
}

func (w *walker) locate(states []engine.State, counts daemon.Counts) place {
	g, c := w.graph, w.concrete
	c.loadStates(states)
	c.arrive(counts, w.pending&c.enabled)
	v, turn := w.nodeAt(c.codeOf(states))
	if !g.live.Has(v) {
		return place{node: mdp.Outside}
	}
	picks := g.loadNode(w.abstract, v)
	if len(picks) != int(g.FirstPick[v+1]-g.FirstPick[v]) || w.abstract.enabled.Turned(turn, g.problem.N) != c.enabled {
		return place{node: mdp.Outside} // user code has changed its mind
	}
	return place{v, turn, picks}
}

// spell returns the concrete form of one of the picks at a place.
func (w *walker) spell(at place, k uint32) daemon.Pick {
	return w.abstract.spell(at.picks[k-w.graph.FirstPick[at.node]], at.turn)
}

// prepare readies the concrete cursor for one of the picks at a place.
func (w *walker) prepare(at place, k uint32) (_ pick, ok bool) {
	if at.node != w.graph.NodeOf(k) {
		return pick{}, false
	}
	concrete, ok := w.concrete.read(w.spell(at, k))
	w.graph.survey.remember(w.concrete, concrete.movers)
	return concrete, ok
}

// take makes the concrete step that a hop stands for.
func (w *walker) take(h hop) error {
	k, ok := w.prepare(w.locate(w.ring.Config(), w.counts), h.pick)
	if !ok {
		return w.lost()
	}
	for outcome, code := range w.concrete.successors(k) {
		if to, _ := w.nodeAt(code); to == h.to {
			return w.apply(w.concrete.step(k, outcome))
		}
	}
	return w.lost()
}

// apply takes a step of the pick that was last prepared.
func (w *walker) apply(step []engine.Move) error {
	for _, m := range step {
		if w.ring.RuleOf(m.Mover()) == nil {
			return w.lost()
		}
	}
	w.counts = w.ring.ApplyCounting(step, w.counts)
	w.pending = w.concrete.memory.next.pending
	w.trace.Steps = append(w.trace.Steps, step)
	if w.ring.Moves > engine.MaxTraceMoves {
		return errUnlisted
	}
	return nil
}
