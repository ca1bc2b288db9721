package symbolic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// twin is a space beside its plain graph, whose sets have a flag for each configuration.
type twin struct {
	graph *prooftest.Graph
	space *space
	dice  *rand.Rand
}

func eachTwin(t *testing.T, seeds int, check func(twin)) {
	for seed := range sample.Of(seeds) {
		g := prooftest.TinyGraph(t, seed)
		meter := proof.NewMeter(t.Context(), ample)
		s := newSpace(table.Read(g.Evaluator, meter), table.DaemonOf(g.Evaluator.Problem), 0, meter)
		check(twin{graph: g, space: s, dice: rand.New(rand.NewPCG(uint64(seed), 2))})
		require.False(t, meter.Stopped())
	}
}

func (w twin) where(holds func(c int) bool) []bool {
	set := make([]bool, len(w.graph.Configurations))
	for c := range set {
		set[c] = holds(c)
	}
	return set
}

// random returns about so many eighths of the configurations.
func (w twin) random(eighths int) []bool {
	return w.where(func(int) bool { return w.dice.IntN(8) < eighths })
}

func (w twin) node(set []bool) mdd.Node {
	if len(set) == 1 {
		return endIf(set[0])
	}
	draft := w.space.forest.Draft()
	for letter, part := range slices.Collect(slices.Chunk(set, len(set)/len(draft))) {
		draft[letter] = w.node(part)
	}
	return w.space.forest.Make(draft)
}

func (w twin) flags(x mdd.Node) []bool {
	return w.where(func(c int) bool {
		rest := x
		for _, s := range w.graph.Configurations[c] {
			rest = w.space.forest.Children(rest)[s]
		}
		return rest == mdd.End
	})
}

func (w twin) successors(set []bool, allowed func(prooftest.Pick) bool) []bool {
	next := make([]bool, len(set))
	for c, picks := range w.graph.Picks {
		if !set[c] {
			continue
		}
		for _, pick := range picks {
			for _, to := range pick.Outcomes {
				next[to] = next[to] || allowed(pick)
			}
		}
	}
	return next
}

func (w twin) canEnter(source, target []bool) []bool {
	return w.where(func(c int) bool {
		return source[c] && slices.ContainsFunc(w.graph.Picks[c], func(pick prooftest.Pick) bool {
			return slices.ContainsFunc(pick.Outcomes, func(to int) bool { return target[to] })
		})
	})
}

func (w twin) canForce(source, target []bool) []bool {
	return w.where(func(c int) bool {
		return source[c] && slices.ContainsFunc(w.graph.Picks[c], func(pick prooftest.Pick) bool {
			return !slices.ContainsFunc(pick.Outcomes, func(to int) bool { return !target[to] })
		})
	})
}

func fixedPoint(set []bool, next func([]bool) []bool) []bool {
	for following := next(set); !slices.Equal(set, following); following = next(set) {
		set = following
	}
	return set
}

func TestStepsOnSetsAgreeWithPlainOnes(t *testing.T) {
	t.Parallel()
	eachTwin(t, 60, func(w twin) {
		s, name := w.space, w.graph.Case
		few, many := w.random(1), w.random(5)
		require.Equal(t, w.canEnter(many, few), w.flags(s.canEnter(w.node(many), w.node(few))), name)
		require.Equal(t, w.canForce(many, many), w.flags(s.canForce(w.node(many), w.node(many))), name)
		require.Equal(t, w.where(func(c int) bool { return len(w.graph.Picks[c]) == 0 }), w.flags(s.resting(s.all)), name)

		m := movers{from: w.dice.IntN(2), fromMoves: w.dice.IntN(2) == 0}
		allowed := func(pick prooftest.Pick) bool {
			return pick.Movers[0] == m.from || pick.Movers[0] > m.from && !m.fromMoves
		}
		require.Equal(t, w.successors(few, allowed), w.flags(s.successors(w.node(few), m)), name)

		most := w.random(7)
		closed := fixedPoint(most, func(x []bool) []bool {
			leaving := w.canEnter(x, w.where(func(c int) bool { return !x[c] }))
			return w.where(func(c int) bool { return x[c] && !leaving[c] })
		})
		require.Equal(t, closed, w.flags(s.core(w.node(most))), name)
	})
}

func TestSaturationReachesWhatPlainStepsDo(t *testing.T) {
	t.Parallel()
	eachTwin(t, 120, func(w twin) {
		if w.space.daemon.Everyone {
			return
		}
		for range 12 {
			from := 1 + w.dice.IntN(2)
			start := w.dice.IntN(len(w.graph.Configurations))
			one := w.where(func(c int) bool { return c == start })
			reached := fixedPoint(one, func(x []bool) []bool {
				next := w.successors(x, func(pick prooftest.Pick) bool { return pick.Movers[0] >= from })
				return w.where(func(c int) bool { return x[c] || next[c] })
			})
			require.Equal(t, reached, w.flags(w.space.following(w.node(one), w.space.all, from)), w.graph.Case)
		}
	})
}

func TestTrapsAreLeftExactlyIfThereAreAny(t *testing.T) {
	t.Parallel()
	eachTwin(t, 160, func(w twin) {
		g, s := w.graph, w.space
		check := func(region []bool, alike bool) {
			moving := w.where(func(c int) bool { return region[c] && len(g.Picks[c]) > 0 })
			lasting := fixedPoint(moving, func(x []bool) []bool { return w.canForce(x, x) })
			left := w.flags(s.trapped(w.node(moving), alike))
			require.Equal(t, left, w.where(func(c int) bool { return left[c] && lasting[c] }), g.Case)
			require.Equal(t, slices.Contains(lasting, true), slices.Contains(left, true), g.Case)
		}
		for atom := range min(2, g.Evaluator.Atoms) {
			for count := range g.Case.N + 1 {
				region := w.where(func(c int) bool { return g.Count(c, atom) == count })
				require.Equal(t, region, w.flags(s.satisfying(table.Exactly(count, atom))), g.Case)
				check(region, true)
			}
			p := w.dice.IntN(g.Case.N)
			region := w.where(func(c int) bool { return g.Cell(c, p).Has(atom) })
			require.Equal(t, region, w.flags(s.labelled(p, atom)), g.Case)
			check(region, false)
		}
	})
}
