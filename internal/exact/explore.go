package exact

import (
	"context"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/mdp"
)

// growth allows for slices that are copied as they grow, and for the old copies
// that wait for the collector.
const growth = 3

// fragment is the steps of one chunk, with holes for the nodes not yet listed.
type fragment struct {
	steps
	holes []int    // edges
	keys  []uint64 // their targets, end to end
}

// explore builds the graph of a bounded daemon, breadth first from zero counts.
// The cores only read the table. New nodes are numbered between their rounds, in
// order, so that the graph does not depend on timing.
func (g *graph) explore(ctx context.Context) error {
	if g.fieldWidth()*(g.N-1) > 64 {
		return tooLarge("has too many counts to list under the %v daemon", g.Daemon)
	}
	g.Graph, g.table = mdp.NewGraph(), newNodeTable(g.N+1)
	key := make([]uint64, g.N+1)
	for class, m := range g.marks {
		if key[0] = uint64(class); m&(inFrom|inTo) == inFrom {
			if _, err := g.intern(key); err != nil {
				return err
			}
		}
	}
	starts := g.table.len()
	fragments := make([]fragment, 32)
	for g.Nodes() < g.table.len() {
		first, round := uint32(g.Nodes()), min(g.table.len()-g.Nodes(), len(fragments)*chunkSize)
		err := g.eachChunk(ctx, round, func(c *cursor, chunk int, from, to uint32) error {
			return g.expand(ctx, c, &fragments[chunk], first+from, first+to)
		})
		if err == nil {
			err = g.budget.spend(roundWork, 0)
		}
		for i := 0; i < chunksOf(round) && err == nil; i++ {
			err = g.merge(&fragments[i])
		}
		if err != nil {
			return err
		}
	}
	g.live, g.starts = mdp.FullSet(g.Nodes()), mdp.NewSet(g.Nodes())
	copy(g.starts, mdp.FullSet(starts))
	return nil
}

func (g *graph) expand(ctx context.Context, c *cursor, into *fragment, from, to uint32) error {
	f := fragment{steps{mdp.NewGraph(), into.movers[:0], into.chance[:0]}, into.holes[:0], into.keys[:0]}
	if into.Graph != nil {
		f.Graph = &mdp.Graph{FirstPick: into.FirstPick[:1], FirstEdge: into.FirstEdge[:1], To: into.To[:0]}
	}
	defer func() { *into = f }()
	for v := from; v < to; v++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		g.loadNode(c, v)
		picks, edges, room := c.picks(), len(f.To), cap(f.keys)
		for _, pick := range picks {
			c.raise(pick)
			for _, code := range c.successors(pick) {
				target := uint32(mdp.Outside)
				if key, _ := g.keyOf(&c.counts, code); g.marks[key[0]]&inTo == 0 {
					if target = g.table.find(key); target == mdp.Outside {
						f.holes, f.keys = append(f.holes, len(f.To)), append(f.keys, key...)
					}
				}
				f.To = append(f.To, target)
			}
			if f.AddPick(); g.identities {
				f.movers = append(f.movers, pick)
			}
			if g.chances {
				f.chance = c.chances(f.chance, pick)
			}
		}
		f.EndNode()
		edges = len(f.To) - edges
		work := int(g.loadWork()) + pickWork<<c.enabled.len() + countedWork*(len(picks)+edges)
		bytes := int(growth*g.graphBytes(size{float64(len(picks)), float64(edges)})) + 16*(cap(f.keys)-room)
		if err := g.budget.spend(work, bytes); err != nil {
			return err
		}
	}
	return nil
}

func (g *graph) merge(f *fragment) (err error) {
	if len(g.To)+len(f.To) > maxIndex {
		return tooLarge("has more transitions than the limit of %.3g", float64(maxIndex))
	}
	width := g.N + 1
	for i, edge := range f.holes {
		if f.To[edge], err = g.intern(f.keys[i*width:][:width]); err != nil {
			return err
		}
	}
	g.Append(f.Graph)
	g.movers = append(mdp.Room(g.movers, len(f.movers)), f.movers...)
	g.chance = append(mdp.Room(g.chance, len(f.chance)), f.chance...)
	return nil
}

func (g *graph) intern(key []uint64) (uint32, error) {
	if v := g.table.find(key); v != mdp.Outside {
		return v, nil
	}
	return g.table.add(key), g.budget.spend(countedWork*len(key), nodeBytes+int(growth*8*float64(len(key)+1)))
}

// nodeTable numbers keys of one width in the order in which they come.
type nodeTable struct {
	width int
	keys  []uint64
	slots []uint32 // open addressing: a node plus one, or 0
}

func newNodeTable(width int) *nodeTable { return &nodeTable{width: width, slots: make([]uint32, 64)} }

func (t *nodeTable) len() int { return len(t.keys) / t.width }

func (t *nodeTable) key(v uint32) []uint64 { return t.keys[int(v)*t.width:][:t.width] }

// slot returns where a key is or would go.
func (t *nodeTable) slot(key []uint64) *uint32 {
	var hash uint64
	for _, word := range key {
		hi, lo := bits.Mul64(hash^word^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
		hash = hi ^ lo
	}
	for ; ; hash++ {
		if slot := &t.slots[hash&uint64(len(t.slots)-1)]; *slot == 0 || slices.Equal(t.key(*slot-1), key) {
			return slot
		}
	}
}

// find returns a key's node, or mdp.Outside.
func (t *nodeTable) find(key []uint64) uint32 { return *t.slot(key) - 1 }

// add numbers a new key.
func (t *nodeTable) add(key []uint64) uint32 {
	v := uint32(t.len())
	if 2*int(v) >= len(t.slots) {
		t.slots = make([]uint32, 2*len(t.slots))
		for old := range v {
			*t.slot(t.key(old)) = old + 1
		}
	}
	*t.slot(key) = v + 1
	t.keys = append(mdp.Room(t.keys, len(key)), key...)
	return v
}
