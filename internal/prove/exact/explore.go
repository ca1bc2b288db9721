package exact

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// growth allows for slices that are copied as they grow, and for the old copies
// that wait for the collector.
const growth = 3

// waveChunks is how many chunks the cores expand before new nodes are numbered.
const waveChunks = 32

// fragment is the steps of one chunk, with holes for the nodes not yet listed.
type fragment struct {
	graph  mdp.Graph
	labels labels
	holes  []int    // edges
	keys   []uint64 // their targets, end to end
}

// reset empties the fragment, and keeps its arrays.
func (f *fragment) reset() {
	*f = fragment{
		graph:  mdp.Graph{FirstPick: append(f.graph.FirstPick[:0], 0), FirstEdge: append(f.graph.FirstEdge[:0], 0), To: f.graph.To[:0]},
		labels: labels{f.labels.movers[:0], f.labels.cost[:0], f.labels.chance[:0]},
		holes:  f.holes[:0], keys: f.keys[:0],
	}
}

// explore builds a graph whose nodes have a past, breadth first from the starts,
// which have none. The cores only read the table. New nodes are numbered between
// their waves, in order, so that the graph does not depend on timing.
func (g *graph) explore(ctx context.Context) error {
	if fieldWidth(g.problem.Daemon.Bound)*(g.problem.N-1) > 64 {
		return tooLarge("has too many counts to list under the %v daemon", g.problem.Daemon)
	}
	g.Graph = mdp.NewGraph()
	g.table = newNodeTable(g.survey.keyWidth())
	key := make([]uint64, g.table.width)
	for class, m := range g.survey.marks {
		if !m.isStart() || m&ended != 0 {
			continue
		}
		key[0] = uint64(class)
		if _, err := g.intern(key); err != nil {
			return err
		}
	}
	starts := g.table.len()
	fragments := make([]fragment, waveChunks)
	for g.Nodes() < g.table.len() {
		if err := g.wave(ctx, fragments); err != nil {
			return err
		}
	}
	g.markNodes(g.Nodes(), starts)
	return nil
}

func (g *graph) wave(ctx context.Context, fragments []fragment) error {
	first := uint32(g.Nodes())
	nodes := min(g.table.len()-g.Nodes(), len(fragments)*chunkSize)
	err := g.space.eachChunk(ctx, nodes, func(c *cursor, chunk int, from, to uint32) error {
		f := fragments[chunk] // a copy, so that the cores share no cache line
		defer func() { fragments[chunk] = f }()
		f.reset()
		for v := first + from; v < first+to; v++ {
			if err := g.expand(ctx, c, &f, v); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = g.budget.spend(waveWork, 0)
	}
	for i := 0; i < chunksOf(nodes) && err == nil; i++ {
		err = g.merge(&fragments[i])
	}
	return err
}

func (g *graph) expand(ctx context.Context, c *cursor, f *fragment, v uint32) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var picks []pick
	if g.markAt(v)&ended == 0 {
		picks = g.loadNode(c, v)
	}
	s := g.survey
	edgesBefore := len(f.graph.To)
	roomBefore := cap(f.keys)
	for _, k := range picks {
		s.remember(c, k.movers)
		for _, code := range c.successors(k) {
			key, _ := s.keyOf(&c.memory, code)
			g.addEdge(f, key)
		}
		f.graph.AddPick()
		if s.needs.identities {
			f.labels.movers = append(f.labels.movers, k.movers)
		}
		if s.needs.costs() {
			f.labels.cost = append(f.labels.cost, c.cost(k, s.needs.unit))
		}
		if s.needs.chances {
			f.labels.chance = c.chances(f.labels.chance, k)
		}
	}
	f.graph.EndNode()
	const keyWordBytes = 16
	edges := len(f.graph.To) - edgesBefore
	work := int(s.loadWork()) + rememberedWork*(len(picks)+edges) + edges*int(g.space.lookupWork())
	if g.problem.Daemon.Bound > 0 && len(picks) > 0 {
		work += pickWork << c.enabled.Len() // every set was listed, before the bound dropped some
	}
	bytes := int(growth*s.graphBytes(size{float64(len(picks)), float64(edges)})) + keyWordBytes*(cap(f.keys)-roomBefore)
	return g.budget.spend(work, bytes)
}

// addEdge adds an edge to the node with a key. Where a run ends well needs no node.
func (g *graph) addEdge(f *fragment, key []uint64) {
	target := uint32(mdp.Outside)
	if m := g.survey.marks[uint32(key[0])]; m&ended == 0 || g.survey.escapes(m) {
		target = g.table.find(key)
		if target == mdp.Outside {
			f.holes = append(f.holes, len(f.graph.To))
			f.keys = append(f.keys, key...)
		}
	} else if m&absent != 0 {
		g.metAbsent.Store(true)
	}
	f.graph.To = append(f.graph.To, target)
}

func (g *graph) merge(f *fragment) (err error) {
	if uint64(len(g.To))+uint64(len(f.graph.To)) > maxIndex {
		return tooLarge("has more transitions than the limit of %.3g", float64(maxIndex))
	}
	width := g.table.width
	for i, edge := range f.holes {
		if f.graph.To[edge], err = g.intern(f.keys[i*width:][:width]); err != nil {
			return err
		}
	}
	g.Append(&f.graph)
	g.movers = append(mdp.Room(g.movers, len(f.labels.movers)), f.labels.movers...)
	g.cost = append(mdp.Room(g.cost, len(f.labels.cost)), f.labels.cost...)
	g.chance = append(mdp.Room(g.chance, len(f.labels.chance)), f.labels.chance...)
	return nil
}

func (g *graph) intern(key []uint64) (uint32, error) {
	if v := g.table.find(key); v != mdp.Outside {
		return v, nil
	}
	return g.table.add(key), g.budget.spend(rememberedWork*len(key), nodeBytes+keyBytes(len(key)))
}
