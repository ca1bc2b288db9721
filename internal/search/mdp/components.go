package mdp

import (
	"context"
	"slices"
)

// EndComponents cuts the part down to its maximal end components, and returns
// the nodes of each, ascending. In one, every node has a pick, every pick stays
// inside, and each node can reach every other. Nodes without picks are dropped:
// the caller deals with terminal configurations.
func (p Part) EndComponents(ctx context.Context) ([][]uint32, error) {
	// Sweeps are cheap and usually leave nothing. But each may take only one node off a
	// long chain, which Tarjan's pass removes at once.
	const visitsPerDrop = 256
	component := make([]uint32, p.Nodes())
	for {
		if err := p.prune(ctx, visitsPerDrop); err != nil {
			return nil, err
		}
		var components [][]uint32
		stable := true
		err := p.StrongComponents(ctx, func(nodes []uint32) {
			for _, v := range nodes {
				component[v] = nodes[0] + 1
			}
			if !p.keepInside(nodes, component) {
				stable = false
			}
			if stable {
				components = append(components, slices.Sorted(slices.Values(nodes)))
			}
		})
		if err != nil || stable {
			return components, err
		}
	}
}

// keepInside drops the picks that leave a strong component, and the nodes that
// this leaves without one. It reports whether nothing was dropped.
func (p Part) keepInside(nodes, component []uint32) bool {
	intact := true
	for _, v := range nodes {
		hasPick := false
		for k := range p.PicksOf(v) {
			leaves := func(to uint32) bool { return !p.NodeSet.Has(to) || component[to] != component[v] }
			if slices.ContainsFunc(p.Successors(k), leaves) {
				p.PickSet.Remove(k)
				intact = false
			} else {
				hasPick = true
			}
		}
		if !hasPick {
			p.NodeSet.Remove(v)
			intact = false
		}
	}
	return intact
}

// Safe cuts the part down to the nodes from which the daemon can stay in it for
// certain.
func (p Part) Safe(ctx context.Context) error { return p.prune(ctx, p.Nodes()) }

// prune drops nodes all of whose picks may leave the part, for as long as a sweep drops
// one in so many. Each node keeps its place among its picks, so no pick is rejected twice.
func (p Part) prune(ctx context.Context, visitsPerDrop int) error {
	current := slices.Clone(p.FirstPick)
	for {
		visits, dropped := 0, 0
		for v := range p.NodeSet.All() {
			visits++
			if visits%4096 == 1 && ctx.Err() != nil {
				return ctx.Err()
			}
			k, end := current[v], p.FirstPick[v+1]
			for ; k < end && !p.stays(k); k++ {
				p.PickSet.Remove(k)
			}
			current[v] = k
			if k == end {
				p.NodeSet.Remove(v)
				dropped++
			}
		}
		if dropped == 0 || visits/dropped > visitsPerDrop {
			return nil
		}
	}
}

func (p Part) stays(pick uint32) bool {
	if !p.PickSet.Has(pick) {
		return false
	}
	for _, to := range p.Successors(pick) {
		if !p.NodeSet.Has(to) {
			return false
		}
	}
	return true
}

// StrongComponents visits the part's strongly connected components, each after
// all that it can reach (Tarjan, 1972). visit may drop the nodes that it is
// given, and their picks, but must not keep the slice.
func (p Part) StrongComponents(ctx context.Context, visit func(nodes []uint32)) error {
	const finished = Outside
	type frame struct{ node, pick, edge, order, base uint32 }
	var (
		low    = make([]uint32, p.Nodes()) // 0 until visited
		frames []frame
		open   []uint32
		order  uint32
	)
	enter := func(v uint32) {
		order++
		low[v] = order
		frames = append(frames, frame{v, p.FirstPick[v], p.FirstEdge[p.FirstPick[v]], order, uint32(len(open))})
		open = append(open, v)
	}
	for root := range p.NodeSet.All() {
		if low[root] == 0 {
			enter(root)
		}
	descend:
		for len(frames) > 0 {
			if order%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			f := &frames[len(frames)-1]
			for ; f.pick < p.FirstPick[f.node+1]; f.pick++ {
				end := p.FirstEdge[f.pick+1]
				if !p.PickSet.Has(f.pick) {
					f.edge = end
				}
				for ; f.edge < end; f.edge++ {
					to := p.To[f.edge]
					if !p.NodeSet.Has(to) {
						continue
					}
					if low[to] == 0 {
						enter(to) // this edge is looked at again on the way back
						continue descend
					}
					low[f.node] = min(low[f.node], low[to])
				}
			}
			if low[f.node] == f.order {
				nodes := open[f.base:]
				for _, v := range nodes {
					low[v] = finished
				}
				visit(nodes)
				open = open[:f.base]
			}
			frames = frames[:len(frames)-1]
		}
	}
	return nil
}
