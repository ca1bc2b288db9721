//go:build whole

package exact

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

// The figures come from other solvers, PRISM among them, and from the papers.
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

func TestWhatCannotFitIsRefusedBeforeAnyWork(t *testing.T) {
	for _, test := range []struct {
		n      int
		limits proof.Limits
		reason string
	}{
		{13, ample, "GiB, past the limit of 2 GiB"},
		{11, proof.Limits{Work: 1e7, Memory: 2 << 30}, "units of work, past the limit of 1e+07"},
		{21, ample, "configurations"},
		{33, ample, "33 processes"},
	} {
		j := newJob(compile(t, protocols.SSCTC(), "", properties.Converges(protocols.SSCTCOnePrivilege()), test.n).problem, test.limits)
		_, err := j.answer(t.Context())
		requireTooLarge(t, err, test.reason)
		assert.Zero(t, j.budget.work.Load())
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	ssle, leader := protocols.SSLE(), properties.Exactly(1, "leader", ring.OnWeak[protocols.Token](protocols.IsLeader))
	for _, p := range []*engine.Problem{
		compile(t, ssle, "", properties.Closed(properties.Not(leader)), 5).problem,
		compile(t, protocols.SSCTC(), "", properties.Fair[protocols.SSCTCState]("2", func(int) int { return 2 }), 5).problem,
		compile(t, protocols.LE(), "", properties.EventuallyUnique("leader", protocols.IsLeader), 4).problem,
		compile(t, protocols.CTC(), ring.Bounded(2), properties.EventuallyUnique("privilege", protocols.HasPrivilege), 4).problem,
	} {
		var results []proof.Answer
		for _, cores := range []int{1, 4} {
			runtime.GOMAXPROCS(cores)
			result, err := decide(t.Context(), p, ample)
			require.NoError(t, err)
			require.NotNil(t, result.Witness)
			results = append(results, result)
		}
		assert.Equal(t, results[0], results[1])
	}
}

func TestATraceTooLongToKeepIsRefused(t *testing.T) {
	never := properties.ConvergesWithin("long", properties.Or[protocols.Token](), func(int) int { return math.MaxInt })
	_, err := decide(t.Context(), compile(t, protocols.DTC(), "", never, 3).problem, ample)
	require.ErrorIs(t, err, errUnlisted)

	huge := func(int) int { return math.MaxInt }
	_, err = decide(t.Context(), compile(t, protocols.CTC(), "", properties.Fair[protocols.Privilege]("huge", huge), 4).problem, ample)
	require.ErrorIs(t, err, errUnlisted)
	assert.Equal(t, traps, compile(t, protocols.Herman(), "", properties.Fair[bool]("huge", huge), 3).decide())
	assert.Equal(t, holds, compile(t, protocols.DTC(), "", properties.Fair[protocols.Token]("huge", huge), 4).decide())
}

// The graph is about a tenth too large, which a small sample cannot tell.
func TestACloseCallIsRefusedBeforeAnyWork(t *testing.T) {
	p := compile(t, protocols.SSCTC(), ring.Central, properties.Converges(protocols.SSCTCOnePrivilege()), 15).problem
	j := newJob(p, proof.Limits{Work: 2e10, Memory: 3 << 30})
	_, err := j.answer(t.Context())
	requireTooLarge(t, err, "past the limit of 3 GiB")
	assert.Zero(t, j.budget.work.Load())
}

func TestSamplesAverageTheWorstCase(t *testing.T) {
	const runs = 1000
	for _, s := range []func() WorstCase{
		compile(t, protocols.SSCTC(), ring.Distributed, properties.Converges(protocols.SSCTCOnePrivilege()), 5).worst,
		compile(t, protocols.CTC(), ring.Bounded(1), properties.Converges(protocols.CTCOnePrivilege()), 4).worst,
		climb(t, 2, 3).worst,
	} {
		worst, steps := s(), 0
		for seed := range uint64(runs) {
			run, err := worst.Sample(t.Context(), seed, math.MaxInt)
			require.NoError(t, err)
			steps += len(run.Steps)
		}
		assert.InEpsilon(t, worst.Low, float64(steps)/runs, 0.08)
	}
}

func TestAStrategyTooLargeToList(t *testing.T) {
	worst := compile(t, protocols.SSCTC(), ring.Central, properties.Converges(protocols.SSCTCOnePrivilege()), 5).worst()
	_, err := worst.Choices(t.Context(), 10)
	requireTooLarge(t, err, "more than 10 configurations, too many to list")
}
