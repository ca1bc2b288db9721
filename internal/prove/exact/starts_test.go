package exact

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/members"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// listed returns a job that lists what its starts reach, however many they are.
func (s subject) listed(faults int) job {
	p := s.problem
	premise, err := members.Solve(s.Context(), p.NewEvaluator(s.Context()), engine.Both(p.Goals[0].From, p.Assume), math.MaxInt)
	require.NoError(s, err)
	j := newJob(p, ample)
	j.premise = premise
	j.faults = faults
	return j
}

func TestTimesFromStartsAgreeWithTheNaiveSolver(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for seed := range sample.Of(600) {
		c, model := measured(t, 2*seed+1) // an Attracts
		faults := seed % 3
		model.AddFaults(faults)
		costs, bounded := model.ExpectedCost()
		trapped := model.Solve() == traps
		eachEngine(t, seed, c, func(s subject) {
			got, err := s.listed(faults).worst(s.Context(), c.Unit)
			require.NoError(s, err)
			require.Equal(s, !bounded, got.Unbounded)
			require.Equal(s, trapped, got.Trap != nil)
			switch {
			case trapped:
				seen["trap"] = true
				_, isStart := model.ProbabilityWithin(0).At(s.decode(got.Trap.Start))
				require.True(s, isStart)
				anywhere := c
				anywhere.Kind = modeltest.Converges
				compileWith(s, anywhere.Claim(), c.N, 0).certify(got.Trap)
			case bounded && len(costs) == 0:
				require.Nil(s, got.Start)
			case bounded:
				seen[fmt.Sprint(c.Unit, faults)] = true
				checkFinite(s, c, costs, got)
				checkStrategy(s, model, got)
			}
			least, err := s.listed(faults).leastProbabilities(s.Context(), 4)
			require.NoError(s, err)
			for _, steps := range []int{0, 1, 4} {
				want := slices.Min(slices.AppendSeq([]float64{1}, maps.Values(model.ProbabilityWithin(steps))))
				require.InDelta(s, want, least.Within(steps), want*1e-12)
			}
		})
	}
	if sample.Whole() {
		assert.Len(t, seen, 1+3*3)
	}
}

// checkStrategy has the naive solver follow the table of choices.
func checkStrategy(s subject, model *modeltest.Model, got WorstCase) {
	choices, err := got.Choices(s.Context(), math.MaxInt)
	require.NoError(s, err)
	var plain []modeltest.Choice
	for _, c := range choices {
		choice := modeltest.Choice{States: s.decode(c.States), Counts: c.Counts, Pending: uint(c.Pending)}
		for _, m := range c.Pick {
			choice.Movers |= 1 << m.Process
			choice.Actions[m.Process] = m.Action
		}
		plain = append(plain, choice)
	}
	expected, err := model.ExpectedUnder(plain)
	require.NoError(s, err)
	require.InDelta(s, got.Low, expected[0], 1e-5*(1+got.Low))
	for i, c := range choices {
		require.InDelta(s, expected[i], c.Expected, 1e-5*(1+got.Low))
	}
}

func TestTimesForGoodAgreeWithTheNaiveSolver(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := range sample.Of(600) {
		c, model := measured(t, seed)
		faults := seed % 2 * (seed % 3)
		if c.Kind == modeltest.Attracts {
			model.AddFaults(faults)
		}
		atFirst, boundedAtFirst := model.ExpectedCost()
		narrowed := model.NarrowToClosed()
		costs, bounded := model.ExpectedCost()
		eachEngine(t, seed, c, func(s subject) {
			got, err := Times{s.problem, faults, ample}.WorstForGood(s.Context(), c.Unit)
			if errors.Is(err, ErrClosed) {
				seen["closed"]++
				require.False(s, narrowed && c.Kind == modeltest.Converges)
				require.Equal(s, boundedAtFirst, bounded)
				require.InDeltaMapValues(s, atFirst, costs, 1e-9)
				return
			}
			require.NoError(s, err)
			require.True(s, narrowed)
			require.Equal(s, !bounded, got.Unbounded)
			if bounded && len(costs) > 0 {
				seen["finite"]++
				want := slices.Max(slices.Collect(maps.Values(costs)))
				require.InDelta(s, want, got.Low, Precision+1e-12*want*want)
				checkStrategy(s, model, got)
			}
		})
	}
	assert.Greater(t, seen["closed"], sample.Floor(40))
	assert.Greater(t, seen["finite"], sample.Floor(20))
}

// A fair daemon may linger within a round, and the table must still lead out.
func TestAStrategyLeavesWhereAFairDaemonLingers(t *testing.T) {
	c := modeltest.Example(0).Unassuming()
	c.Kind, c.Daemon, c.Unit, c.N = modeltest.Converges, ring.FairCentral, ring.Rounds, 2
	type view = ring.View[modeltest.State]
	c.Protocol = ring.Protocol[modeltest.State]{
		Name: "spinner",
		Max:  func(int) modeltest.State { return modeltest.State{A: 3} },
		Role: ring.Rooted,
		Actions: []ring.Action[modeltest.State]{{
			Name:  "count",
			Guard: func(v view) bool { return v.Role() == 1 || v.Self().A < 3 },
			Do: func(v view, _ ring.Coins) modeltest.State {
				if v.Role() == 1 {
					return modeltest.State{A: (v.Self().A + 1) % 4}
				}
				return modeltest.State{A: min(3, v.Self().A+1+min(1, v.Left().A))}
			},
		}},
	}
	c.To = properties.All("done", func(v view) bool { return v.Role() == 1 || v.Self().A == 3 })
	model, err := c.Model()
	require.NoError(t, err)
	s := compileWith(t, c.Claim(), c.N, engine.TableViews)
	got, err := Times{Problem: s.problem, Limits: ample}.Worst(t.Context(), ring.Rounds)
	require.NoError(t, err)
	assert.Equal(t, 3.0, got.Low)
	checkStrategy(s, model, got)
}

func TestKStateAfterFaults(t *testing.T) {
	legitimate := protocols.KStateOnePrivilege()
	for n, steps := range map[int][]float64{4: {0, 12, 13, 13}, 5: {0, 17, 23, 24}} {
		s := compile(t, protocols.KState(), ring.Central, properties.Attracts(legitimate, legitimate), n)
		for i, faults := range []int{0, 1, 2, math.MaxInt} {
			got, err := Times{s.problem, faults, ample}.Worst(t.Context(), ring.Steps)
			require.NoError(t, err)
			assert.Equal(t, steps[i], got.Low, "N=%d, %d faults", n, faults)
		}
	}
}

// Such a step would otherwise count as an arrival.
func TestAStepOutOfTheAssumptionGivesNoFigure(t *testing.T) {
	noTwo := properties.All("no-two", func(v ring.View[int]) bool { return v.Self() != 2 })
	claim := properties.Claim[int]{Protocol: protocols.KState(), Assume: noTwo, Property: properties.Converges(protocols.KStateOnePrivilege())}
	for _, claim.Daemon = range []ring.Daemon{ring.Central, ring.Bounded(1)} {
		_, err := Times{Problem: compileWith(t, claim, 3, engine.TableViews).problem, Limits: ample}.Worst(t.Context(), ring.Steps)
		require.ErrorIs(t, err, ErrLeavesAssumption)
	}
}
