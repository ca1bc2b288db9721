package mdp

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// randomPart returns a part of a graph of up to 8 nodes.
func randomPart(seed uint64) Part {
	dice := rand.New(rand.NewPCG(seed, 0))
	g, nodes := NewGraph(), 1+dice.IntN(8)
	for range nodes {
		for range dice.IntN(4) {
			to := make([]uint32, 1+dice.IntN(3))
			for i := range to {
				if to[i] = uint32(dice.IntN(nodes)); dice.IntN(20) == 0 {
					to[i] = Outside
				}
			}
			g.AddPick(to...)
		}
		g.EndNode()
	}
	p := g.Whole()
	for _, set := range []Set{p.NodeSet, p.PickSet} {
		for i := range set.All() {
			if dice.IntN(10) == 0 {
				set.Remove(i)
			}
		}
	}
	return p
}

// staying lists the picks of v that cannot leave a set of nodes.
func staying(p Part, v uint32, nodes Set) []uint32 {
	return slices.DeleteFunc(slices.Collect(p.PicksOf(v)), func(k uint32) bool {
		return slices.ContainsFunc(p.Successors(k), func(to uint32) bool { return !nodes.Has(to) })
	})
}

// reached returns the part's nodes that some picks lead to from v, and v.
func reached(p Part, v uint32, picks func(v uint32) []uint32) uint64 {
	seen := Set{1 << v}
	for range p.Nodes() {
		for from := range seen.All() {
			for _, k := range picks(from) {
				for _, to := range p.Successors(k) {
					if p.NodeSet.Has(to) {
						seen.Add(to)
					}
				}
			}
		}
	}
	return seen[0]
}

// bySubsets tries every set of nodes against the definitions.
func bySubsets(p Part) (safe uint64, maximal []uint64) {
	for set := p.NodeSet[0]; set != 0; set = (set - 1) & p.NodeSet[0] {
		closed, connected := true, true
		picks := func(v uint32) []uint32 { return staying(p, v, Set{set}) }
		for v := range (Set{set}).All() {
			closed = closed && len(picks(v)) > 0
			connected = connected && closed && reached(p, v, picks) == set
		}
		if closed {
			safe |= set
		}
		// Supersets come first.
		if connected && !slices.ContainsFunc(maximal, func(larger uint64) bool { return set&^larger == 0 }) {
			maximal = append(maximal, set)
		}
	}
	return safe, maximal
}

func asWord(nodes []uint32) (word uint64) {
	for _, v := range nodes {
		word |= 1 << v
	}
	return word
}

func TestEndComponentsAndSafeMeetTheirDefinitions(t *testing.T) {
	several := 0
	for seed := range uint64(sample.Of(4000)) {
		p := randomPart(seed)
		safe, maximal := bySubsets(p)

		cut := p.Clone()
		require.NoError(t, cut.Safe(t.Context()))
		require.Equal(t, safe, cut.NodeSet[0], "seed %d", seed)

		cut = p.Clone()
		components, err := cut.EndComponents(t.Context())
		require.NoError(t, err)
		var found []uint64
		for _, nodes := range components {
			require.True(t, slices.IsSorted(nodes))
			found = append(found, asWord(nodes))
			for _, v := range nodes {
				require.Equal(t, staying(p, v, Set{asWord(nodes)}), slices.Collect(cut.PicksOf(v)), "seed %d", seed)
			}
		}
		require.ElementsMatch(t, maximal, found, "seed %d", seed)
		require.Equal(t, asWord(slices.Concat(components...)), cut.NodeSet[0], "seed %d", seed)
		if len(found) > 1 {
			several++
		}
	}
	assert.Greater(t, several, sample.Floor(50))
}

func TestStrongComponentsComeAfterAllThatTheyReach(t *testing.T) {
	for seed := range uint64(sample.Of(2000)) {
		p := randomPart(seed)
		picks := func(v uint32) []uint32 { return slices.Collect(p.PicksOf(v)) }
		var visited uint64
		require.NoError(t, p.StrongComponents(t.Context(), func(nodes []uint32) {
			require.Zero(t, visited&asWord(nodes))
			require.Len(t, nodes, bits.OnesCount64(asWord(nodes)))
			for _, v := range nodes {
				require.Equal(t, asWord(nodes), reached(p, v, picks)&^visited, "seed %d", seed)
			}
			visited |= asWord(nodes)
		}))
		require.Equal(t, p.NodeSet[0], visited)
	}
}

// chain leads from each node to the next, and from the last to end.
func chain(nodes int, end uint32) *Graph {
	g := NewGraph()
	for v := 1; v < nodes; v++ {
		g.AddPick(uint32(v))
		g.EndNode()
	}
	g.AddPick(end)
	g.EndNode()
	return g
}

func TestChainsLongerThanTheSweeps(t *testing.T) {
	const nodes = 5000
	components, err := chain(nodes, Outside).Whole().EndComponents(t.Context())
	require.NoError(t, err)
	assert.Empty(t, components)

	components, err = chain(nodes, nodes-2).Whole().EndComponents(t.Context())
	require.NoError(t, err)
	assert.Equal(t, [][]uint32{{nodes - 2, nodes - 1}}, components)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := chain(10_000, 0)
	_, err := g.Whole().EndComponents(ctx)
	require.ErrorIs(t, err, context.Canceled)
	require.ErrorIs(t, g.Whole().Safe(ctx), context.Canceled)
	require.ErrorIs(t, g.Whole().StrongComponents(ctx, func([]uint32) {}), context.Canceled)
}

func TestAppendKeepsEveryPickWithItsNode(t *testing.T) {
	for seed := range uint64(sample.Of(200)) {
		first, second := randomPart(seed).Graph, randomPart(seed+1000).Graph
		g := NewGraph()
		g.Append(first)
		g.Append(second)
		require.Equal(t, first.Nodes()+second.Nodes(), g.Nodes())
		for v := range uint32(second.Nodes()) {
			at := v + uint32(first.Nodes())
			require.True(t, slices.Equal(second.Edges(v), g.Edges(at)))
			for k := range second.Whole().PicksOf(v) {
				require.Equal(t, second.Successors(k), g.Successors(k+uint32(first.Picks())))
				require.Equal(t, at, g.NodeOf(k+uint32(first.Picks())))
			}
		}
	}
}
