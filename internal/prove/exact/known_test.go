package exact

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// The figures here come from other solvers, PRISM among them, and from the papers.

func expectExactSteps(t *testing.T, p ring.Protocol[int], d ring.Daemon, to properties.Predicate[int], want map[int]int) {
	t.Helper()
	for n, steps := range want {
		got, job := compile(t, p, d, properties.Converges(to), n).worst(), fmt.Sprint(p.Name, " N=", n)
		assert.True(t, got.Deterministic, job)
		assert.Equal(t, [2]float64{float64(steps), float64(steps)}, [2]float64{got.Low, got.High}, job)
		within := func(steps int) properties.Property[int] {
			return properties.ConvergesWithin("k", to, func(int) int { return steps })
		}
		assert.Equal(t, holds, compile(t, p, d, within(steps), n).decide(), job)
		assert.Equal(t, traceOf(steps-1), compile(t, p, d, within(steps-1), n).decide(), job)
	}
}

func TestWorstStepsOfTheClassics(t *testing.T) {
	t.Parallel()
	expectExactSteps(t, protocols.KState(), ring.Distributed, protocols.KStateOnePrivilege(), map[int]int{4: 13, 5: 24, 6: 38})
	expectExactSteps(t, protocols.ThreeState(), ring.Distributed, protocols.ThreeStateOnePrivilege(), map[int]int{3: 1, 4: 10, 5: 22, 6: 39})
	expectExactSteps(t, protocols.Huang(), ring.Central, protocols.HuangLegitimate(), map[int]int{3: 3, 5: 15})
	expectExactSteps(t, protocols.Colouring(), ring.Central, protocols.ColouringLegitimate(), map[int]int{3: 2, 4: 3, 5: 4, 6: 5, 7: 6})
}

// plainGraph has a node for every configuration, if the subject is plain.
func (s subject) plainGraph() *graph {
	g, err := newJob(s.problem, ample).graph(s.Context(), needs{identities: true})
	require.NoError(s, err)
	return g
}

// avoiding counts the configurations from which a distributed daemon can keep out
// of a predicate for certain, and all of them.
func avoiding[S comparable](t *testing.T, p ring.Protocol[S], to properties.Predicate[S], n int) [2]int {
	g := compilePlain(t, p, ring.Distributed, properties.Converges(to), n).plainGraph()
	part := g.part(g.live)
	require.NoError(t, part.Safe(t.Context()))
	return [2]int{part.NodeSet.Len(), g.Nodes()}
}

func TestConfigurationsThatKeepCTCIllegitimate(t *testing.T) {
	for n, want := range map[int][2]int{4: {69, 81}, 5: {22, 32}, 6: {4072, 4096}, 7: {114, 128}} {
		assert.Equal(t, want, avoiding(t, protocols.CTC(), protocols.CTCOnePrivilege(), n))
	}
}

func TestKStateWithTooFewStates(t *testing.T) {
	one := protocols.KStateOnePrivilege()
	for n := 3; n <= 6; n++ {
		p := protocols.KStateWith(func(n int) int { return n - 1 })
		assert.Equal(t, holds, compile(t, p, ring.Central, properties.Converges(one), n).decide())
		assert.Equal(t, traps, compile(t, p, ring.Distributed, properties.Converges(one), n).decide())
		assert.Equal(t, [2]int{n - 1, int(math.Pow(float64(n-1), float64(n)))}, avoiding(t, p, one, n))
		if p = protocols.KStateWith(func(n int) int { return n - 2 }); n >= 4 {
			assert.Equal(t, traps, compile(t, p, ring.Central, properties.Converges(one), n).decide())
		}
	}
}

func TestClassicsFailOutsideTheirAssumptions(t *testing.T) {
	huang, elects := protocols.Huang(), properties.Converges(protocols.HuangLegitimate())
	assert.Equal(t, traps, compile(t, huang, ring.Distributed, elects, 3).decide())
	huang.Supports = nil
	for _, n := range []int{4, 6} {
		assert.Equal(t, traps, compile(t, huang, ring.Central, elects, n).decide())
	}
	for _, d := range []ring.Daemon{ring.Distributed, ring.Synchronous} {
		assert.Equal(t, traps, compile(t, protocols.Colouring(), d, properties.Converges(protocols.ColouringLegitimate()), 3).decide())
	}
}

func TestCTCUnderEachDaemon(t *testing.T) {
	converges := properties.Converges(protocols.CTCOnePrivilege())
	for _, d := range []ring.Daemon{ring.Distributed, ring.Central, ring.WeaklyFair} {
		assert.Equal(t, holds, compile(t, protocols.CTC(), d, converges, 3).decide(), d)
		assert.Equal(t, traps, compile(t, protocols.CTC(), d, converges, 4).decide(), d)
	}
	for _, d := range []ring.Daemon{ring.Synchronous, ring.Bounded(1), ring.Bounded(2)} {
		assert.Equal(t, holds, compile(t, protocols.CTC(), d, converges, 4).decide(), d)
	}
}
