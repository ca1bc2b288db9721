package exact

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// The figures here come from other solvers, PRISM among them, and from the papers.

// expectSteps checks worst cases, by ring size, against values with 7 decimals.
func expectSteps[S comparable](t *testing.T, p ring.Protocol[S], d ring.Daemon, to properties.Predicate[S], want map[int]float64) {
	t.Helper()
	for n, steps := range want {
		got, job := compile(t, p, d, properties.Converges(to), n).worst(), fmt.Sprint(p.Name, " ", d, " N=", n)
		assert.LessOrEqual(t, got.Low, steps+5e-8, job)
		assert.GreaterOrEqual(t, got.High, steps-5e-8, job)
		assert.LessOrEqual(t, got.High-got.Low, Precision, job)
	}
}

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

func TestWorstExpectedSteps(t *testing.T) {
	t.Parallel()
	ssctc, one := protocols.SSCTC(), protocols.SSCTCOnePrivilege()
	for _, d := range []ring.Daemon{ring.Central, ring.Distributed} {
		expectSteps(t, ssctc, d, one, map[int]float64{2: 2, 3: 2, 4: 21, 5: 11.9166667, 7: 37.7992237})
		expectSteps(t, protocols.SSLE(), d, protocols.SSLELegitimate(), map[int]float64{2: 10, 3: 15, 4: 68.3313797})
	}
	expectSteps(t, ssctc, ring.Synchronous, one, map[int]float64{2: 2, 3: 2, 4: 9.5, 5: 6, 7: 13})
	expectSteps(t, protocols.CTC(), ring.Bounded(1), protocols.CTCOnePrivilege(), map[int]float64{3: 2, 4: 24, 5: 12.2577657})
	expectSteps(t, protocols.CTC(), ring.Bounded(2), protocols.CTCOnePrivilege(), map[int]float64{3: 2, 4: 56.1144812})
	expectSteps(t, protocols.Herman(), ring.Synchronous, protocols.HermanOnePrivilege(), map[int]float64{3: 4.0 / 3, 5: 3.2, 7: 48.0 / 7, 9: 12})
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

func transitions[S comparable](t *testing.T, p ring.Protocol[S], d ring.Daemon, n int) int {
	return len(compilePlain(t, p, d, properties.Converges(properties.Or[S]()), n).plainGraph().To)
}

func TestTransitionCounts(t *testing.T) {
	for d, want := range map[ring.Daemon][]int{
		ring.Central:     {144, 29_160, 3_840, 9_984},
		ring.Distributed: {308, 123_120, 16_028, 22_752},
	} {
		ssctc := protocols.SSCTC()
		got := []int{transitions(t, ssctc, d, 3), transitions(t, ssctc, d, 4), transitions(t, ssctc, d, 5), transitions(t, protocols.SSLE(), d, 3)}
		assert.Equal(t, want, got, d)
	}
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

func TestDTCOvertakesNMinusOneTimes(t *testing.T) {
	tight := properties.Fair[protocols.Token]("n-2", func(n int) int { return n - 2 })
	for n := 2; n <= 9; n++ {
		assert.Equal(t, traceOf(n), compile(t, protocols.DTC(), ring.Distributed, tight, n).decide())
		want := holds
		if n%2 == 0 {
			want = traceOf(1 + n*(n-1)/2)
		}
		assert.Equal(t, want, compile(t, protocols.DTC(), ring.Central, tight, n).decide())
	}
}

// Up to rotation the token stands still, in a node with an edge to itself.
func TestRotationDoesNotHideAMovingLeader(t *testing.T) {
	s := compile(t, protocols.DTC(), ring.Central, properties.EventuallyUnique("token", protocols.HasToken), 3)
	result, err := decide(t.Context(), s.problem, ample)
	require.NoError(t, err)
	assert.Equal(t, 2, result.Configurations)
	assert.Equal(t, traps, s.decide())
}

func TestRotationDoesNotMoveASettledLeader(t *testing.T) {
	unique := properties.EventuallyUnique("leader", protocols.IsLeader)
	assert.Equal(t, holds, compile(t, protocols.LE(), ring.Distributed, unique, 3).decide())
	assert.Equal(t, traps, compile(t, protocols.LE(), ring.Distributed, unique, 4).decide())
	assert.Equal(t, holds, compile(t, protocols.LE(), ring.Bounded(1), unique, 4).decide())
}

// Lemma 5: in SSCTC, the actions of CTC are (N-1)-bounded. The bound is tight.
func TestLemma5(t *testing.T) {
	for n := 2; n <= 4; n++ {
		privileged := ring.OnWeak[protocols.Token](protocols.HasPrivilege)
		s := compilePlain(t, protocols.SSCTC(), ring.Distributed, properties.Circulates("privilege", privileged), n)
		assert.Equal(t, n-1, mostActionsWhileWaiting(s.plainGraph(), n))
	}
}

// mostActionsWhileWaiting returns how often, up to a limit, one holder of the
// goal's atom can act while process 0 holds it and does not.
func mostActionsWhileWaiting(g *graph, limit int) (most int) {
	for rival := 1; rival < g.problem.N; rival++ {
		actions := make([]int, g.Nodes()) // the most with which a wait reaches each node
		for grown := true; grown; {
			grown = false
			for k, movers := range g.movers {
				v := g.NodeOf(uint32(k))
				if !g.survey.holders[v].Has(0) || movers.Has(0) {
					continue
				}
				after := min(limit, actions[v]+(movers&g.survey.holders[v]&(1<<rival)).Len())
				most = max(most, after)
				for _, to := range g.Successors(uint32(k)) {
					if after > actions[to] {
						actions[to], grown = after, true
					}
				}
			}
		}
	}
	return most
}

func TestShiftsAreFoundOnlyWhereRulesAndLabelsShareThem(t *testing.T) {
	names := func(p *engine.Problem) (names []string) {
		for _, v := range shiftable(p.NewEvaluator(t.Context())) {
			names = append(names, v.Name)
		}
		return names
	}
	ssle := protocols.SSLE()
	assert.Equal(t, []string{"Weak.LM", "Weak.T", "Weak.C", "Strong.DT"},
		names(compile(t, ssle, "", properties.Converges(protocols.SSLELegitimate()), 4).problem))
	coloured := properties.All("coloured", func(v ring.View[protocols.SSLEState]) bool { return v.Self().Weak.C })
	assert.Equal(t, []string{"Weak.LM", "Weak.T", "Strong.DT"}, names(compile(t, ssle, "", properties.Converges(coloured), 4).problem))

	biased := protocols.Herman()
	assert.Equal(t, []string{"x"}, names(compile(t, biased, "", properties.NoDeadlock[bool](), 3).problem))
	biased.Actions[0].Do = func(_ ring.View[bool], c ring.Coins) bool { return c.Chance(1, 3) }
	assert.Empty(t, names(compile(t, biased, "", properties.NoDeadlock[bool](), 3).problem))
}

func TestAWhereGetsNoSymmetry(t *testing.T) {
	// Every shift and rotation of this configuration is outside the predicate.
	odd := []protocols.Token{{DT: 2}, {DT: 1}, {DT: 1}, {DT: 0}}
	only := properties.Where("odd", func(c ring.Config[protocols.Token]) bool { return slices.Equal(c.States(), odd) })
	s := compile(t, protocols.DTC(), ring.Distributed, properties.Closed(only), 4)
	assert.Equal(t, traceOf(1), s.decide())
}
