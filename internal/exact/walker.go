package exact

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/mdp"
)

// walker plays paths of the graph on a concrete ring, which undoes the symmetry.
type walker struct {
	*graph
	ring   *engine.Ring
	counts engine.Counts
	trace  *engine.Witness
	// concrete is at the configuration last located, and abstract at its node.
	concrete, abstract *cursor
}

// walkFrom returns a walker at a start.
func (g *graph) walkFrom(ctx context.Context, start uint32) *walker {
	w := &walker{graph: g, ring: g.NewRing(ctx), concrete: g.newCursor(ctx), abstract: g.newCursor(ctx)}
	w.trace = &engine.Witness{Start: g.config(g.classAt(start))}
	w.ring.Reset(w.trace.Start)
	return w
}

// play spells out a path.
func (g *graph) play(ctx context.Context, start uint32, path []hop) (*walker, error) {
	w := g.walkFrom(ctx, start)
	for _, h := range path {
		if err := cmp.Or(ctx.Err(), w.take(h)); err != nil {
			return nil, err
		}
	}
	return w, w.err()
}

func (w *walker) err() error {
	return cmp.Or(w.ring.Err(), w.concrete.eval.Err(), w.abstract.eval.Err())
}

// nodeAt returns the node with a code and the concrete cursor's raised counts, and
// how far right it is turned to give them.
func (w *walker) nodeAt(code uint32) (v uint32, turn int) {
	if w.table == nil {
		return w.classOf(code)
	}
	key, turn := w.keyOf(&w.concrete.counts, code)
	return w.table.find(key), turn
}

// locate returns the node of a concrete position, and the concrete processes of
// each of the node's picks. If the node is not live, there are none.
func (w *walker) locate(states []engine.State, counts engine.Counts) (v uint32, picks []group) {
	c := w.concrete
	copy(c.states, states)
	if c.scan(); w.table != nil {
		c.setCounts(counts)
		c.raise(0)
	}
	v, turn := w.nodeAt(w.encode(states[0], states[1:]))
	if !w.live.Has(v) {
		return v, nil
	}
	w.loadNode(w.abstract, v)
	picks = w.abstract.picks()
	if len(picks) != int(w.FirstPick[v+1]-w.FirstPick[v]) || w.abstract.enabled.turned(turn, w.N) != c.enabled {
		return mdp.Outside, nil // user code has changed its mind
	}
	for i, pick := range picks {
		picks[i] = pick.turned(turn, w.N)
	}
	return v, picks
}

// take makes the concrete step that a hop stands for.
func (w *walker) take(h hop) error {
	v, picks := w.locate(w.ring.Config(), w.counts)
	if v == w.NodeOf(h.pick) && picks != nil {
		pick := picks[h.pick-w.FirstPick[v]]
		if w.table != nil {
			w.concrete.raise(pick)
		}
		for outcome, code := range w.concrete.successors(pick) {
			if to, _ := w.nodeAt(code); to == h.to {
				return w.apply(w.concrete.step(pick, outcome))
			}
		}
	}
	return cmp.Or(w.err(), w.impure())
}

func (w *walker) apply(step []engine.Move) error {
	for _, m := range step {
		if !w.ring.CellOf(m.Process).Enabled() {
			return cmp.Or(w.err(), w.impure())
		}
	}
	w.counts, w.trace.Steps = w.ring.ApplyCounting(step, w.counts), append(w.trace.Steps, step)
	if w.ring.Moves > engine.MaxTraceMoves {
		return errLongTrace()
	}
	return nil
}

func errLongTrace() error {
	return &TooLargeError{Reason: fmt.Sprintf("needs a trace past the limit of %d moves", engine.MaxTraceMoves), Refuted: true}
}

// traceOf is the finding that a path is a violation.
func (g *graph) traceOf(start uint32, path []hop) finding {
	return func(ctx context.Context) (*engine.Witness, error) {
		w, err := g.play(ctx, start, path)
		if err != nil {
			return nil, err
		}
		return w.trace, nil
	}
}
