package fuzz_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func try[S comparable](t testing.TB, s fuzz.Suite[S], c fuzz.Case[S]) fuzz.Trial[S] {
	t.Helper()
	run, err := s.Try(c)
	require.NoError(t, err)
	return run
}

func picksOf(steps []ring.Step) (picks [][]int) {
	for _, step := range steps {
		var pick []int
		for _, m := range step {
			pick = append(pick, m.Process)
		}
		slices.Sort(pick)
		picks = append(picks, pick)
	}
	return picks
}

func seeded(seed uint64) func(string, int) int {
	dice := rand.New(rand.NewPCG(seed, 0))
	return func(_ string, n int) int { return dice.IntN(n) }
}

func violatingRun[S comparable](t testing.TB, runner *fuzz.Runner[S]) fuzz.Trial[S] {
	t.Helper()
	for seed := range uint64(1000) {
		c, err := runner.Generate(seeded(seed))
		require.NoError(t, err)
		run, err := runner.Try(c)
		require.NoError(t, err)
		if run.Violated != "" {
			return run
		}
	}
	require.Fail(t, "no case is a violation")
	return fuzz.Trial[S]{}
}

func TestAHandWrittenCaseRunsAsWritten(t *testing.T) {
	run := try(t, levelling(3), fuzz.Case[int]{Start: []int{3, 2, 1, 0}, Picks: [][]int{{3}, {1, 2}, {2, 3}}})
	assert.Empty(t, run.Violated)
	var configs [][]int
	for i, c := range run.Configs() {
		require.Len(t, configs, i)
		configs = append(configs, c.States())
	}
	assert.Equal(t, [][]int{{3, 2, 1, 0}, {3, 2, 1, 1}, {3, 3, 2, 1}, {3, 3, 3, 2}, {3, 3, 3, 3}}, configs)
	for range run.Configs() {
		break // an iterator that went on would panic
	}
}

func TestPicksAreMendedToSuitTheDaemon(t *testing.T) {
	s := levelling(3)
	for daemon, want := range map[ring.Daemon][]int{
		ring.Distributed: {1, 2}, ring.Central: {1}, ring.LocallyCentral: {1}, ring.Synchronous: {1, 2, 3},
	} {
		s.Daemon = daemon
		run := try(t, s, fuzz.Case[int]{Start: []int{3, 2, 1, 0}, Picks: [][]int{{0, 2, 2}}, Steps: 1})
		assert.Equal(t, [][]int{want}, picksOf(run.Steps), daemon)
	}
}

// The checker is the judge: a run of k steps that never meets "false" refutes
// "within k" exactly when every step is legal.
func TestEveryStrategyMakesALegalRunUnderEveryDaemon(t *testing.T) {
	const steps = 40
	never := properties.ConvergesWithin("k", properties.Or[protocols.Privilege](), func(int) int { return steps })
	for _, daemon := range []ring.Daemon{ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral, ring.WeaklyFair, ring.Bounded(1)} {
		s := suiteOf(protocols.CTC(), nil, properties.Closed(protocols.CTCOnePrivilege()))
		s.Daemon = daemon
		for tactic := fuzz.Uniform; tactic <= fuzz.Lockstep; tactic++ {
			c := fuzz.Case[protocols.Privilege]{
				Start: make([]protocols.Privilege, 7), Steps: steps, Seed: uint64(tactic),
				Strategy: fuzz.Strategy{Tactic: tactic, Victim: 3, Starve: tactic%2 == 1},
			}
			run := try(t, s, c)
			assert.Empty(t, run.Violated)
			assert.Equal(t, run.Steps, try(t, s, c).Steps, "a case decides its run")
			claim := properties.Claim[protocols.Privilege]{Protocol: s.Protocol, Daemon: daemon, Property: never}
			assert.NoError(t, claim.Confirm(properties.Counterexample[protocols.Privilege]{Start: c.Start, Steps: run.Steps}), "%v, %v", daemon, c)
		}
	}
}

func TestTheCoinsOfARunAreFair(t *testing.T) {
	s := suiteOf(doing(1, func(_ view, c ring.Coins) int {
		if c.Chance(1, 4) {
			return 1
		}
		return 0
	}), nil, properties.NoDeadlock[int]())
	s.Daemon = ring.Central
	heads := 0
	for _, step := range try(t, s, fuzz.Case[int]{Start: []int{0, 0}, Steps: 4000}).Steps {
		heads += step[0].Coins[0]
	}
	assert.InDelta(t, 1000, heads, 110)
}

func TestAStrategyOfYourOwnFindsAViolation(t *testing.T) {
	s := unfairDTC()
	c := fuzz.Case[token]{Start: make([]token, 9), Picks: [][]int{{0, 1, 2, 3, 4, 5, 6, 7, 8}}, Strategy: fuzz.Strategy{Tactic: fuzz.Everyone}}
	require.Empty(t, try(t, s, c).Violated)

	c.Choose = func(config ring.Config[token], enabled []int) []int {
		assert.True(t, slices.IsSorted(enabled))
		assert.True(t, protocols.HasToken(config.View(enabled[0])))
		if len(enabled) > 1 && enabled[0] == 0 {
			return enabled[1:]
		}
		return enabled
	}
	run := try(t, s, c)
	require.Equal(t, "fair:n-2", run.Violated)
	assert.NoError(t, properties.Claim[token]{Protocol: s.Protocol, Property: s.Properties[0]}.Confirm(run.Counterexample))
	assert.Equal(t, "ring of 9, 1 pick, then own strategy, seed 0", c.String())
}

func TestABadCaseIsNamed(t *testing.T) {
	start := []int{1, 0, 0}
	for want, c := range map[string]fuzz.Case[int]{
		"size 0 is below 2":                            {},
		"supports none of the sizes 5":                 {Start: make([]int, 5)},
		"bad case: process 1 has x = 4, outside 0..3":  {Start: []int{0, 4}},
		"bad case: pick [] must name at least one":     {Start: start, Picks: [][]int{{1}, {}}},
		"bad case: pick [3] must name":                 {Start: start, Picks: [][]int{{3}}},
		"bad case: there is no Tactic(99)":             {Start: start, Strategy: fuzz.Strategy{Tactic: 99}},
		"the victim, process 3, is not on a ring of 3": {Start: start, Strategy: fuzz.Strategy{Victim: 3}},
		"bad case: its Steps is negative":              {Start: start, Steps: -1},

		"the case's Choose, in configuration (N=3) [1 0 0]: pick [-1] must": {Start: start, Choose: func(config, []int) []int { return []int{-1} }},
		"the case's Choose panics in configuration (N=3) [1 0 0]: boom":     {Start: start, Choose: func(config, []int) []int { panic("boom") }},
	} {
		s := levelling(3)
		s.Protocol.Supports = func(n int) bool { return n < 5 }
		assert.ErrorContains(t, second(s.Try(c)), want)
		runner, err := s.Runner()
		require.NoError(t, err)
		assert.Error(t, second(runner.Try(c)), want)
	}
	synctest.Test(t, func(t *testing.T) {
		release := make(chan []int)
		defer close(release)
		_, err := levelling(3).Try(fuzz.Case[int]{Start: start, Choose: func(config, []int) []int { return <-release }})
		assert.ErrorContains(t, err, "the case's Choose has not returned after 5s")
	})
}

func TestStrategiesDescribeThemselves(t *testing.T) {
	assert.Equal(t, "uniform", fuzz.Strategy{}.String())
	assert.Equal(t, "upstream of p2", fuzz.Strategy{Tactic: fuzz.Upstream, Victim: 2}.String())
	assert.Equal(t, "greedy starving p1", fuzz.Strategy{Tactic: fuzz.Greedy, Victim: 1, Starve: true}.String())
}

func TestAnyChoicesDrawALegalCase(t *testing.T) {
	runner, err := suiteOf(protocols.KState(), []int{3, 4, 7}, properties.Closed(protocols.KStateOnePrivilege())).Runner()
	require.NoError(t, err)
	simplest, err := runner.Generate(func(string, int) int { return 0 })
	require.NoError(t, err)
	assert.Equal(t, fuzz.Case[int]{Start: []int{0, 0, 0}}, simplest)

	var workers sync.WaitGroup
	for worker := range uint64(4) {
		workers.Go(func() {
			dice := rand.New(rand.NewPCG(worker, 0))
			for range 50 {
				c, err := runner.Generate(func(string, int) int { return int(dice.Uint64()) })
				assert.NoError(t, err)
				run, err := runner.Try(c)
				assert.NoError(t, err)
				assert.Empty(t, run.Violated)
			}
		})
	}
	workers.Wait()
}

func TestSimplerCasesAreLegalAndEndAtTheSimplest(t *testing.T) {
	runner, err := suiteOf(protocols.KState(), []int{3, 4, 7}, properties.NoDeadlock[int]()).Runner()
	require.NoError(t, err)
	for seed := range uint64(sample.Of(10)) {
		c, err := runner.Generate(seeded(seed))
		require.NoError(t, err)
		for choose := seeded(seed); ; {
			before := asJSON(t, []any{c.Start, c.Picks})
			simpler := slices.Collect(runner.Simpler(c))
			require.Equal(t, before, asJSON(t, []any{c.Start, c.Picks}), "the case itself is left alone")
			if len(simpler) == 0 {
				break
			}
			c = simpler[choose("", len(simpler))]
			require.NoError(t, second(runner.Try(c)))
		}
		assert.Equal(t, "ring of 3, 0 picks, then uniform, seed 0", c.String())
		assert.Equal(t, []int{0, 0, 0}, c.Start)
	}
}

func TestADriverFailsAndReplaysAsTestDoes(t *testing.T) {
	inEmptyFolder(t)
	runner, err := unfairDTC(3, 4, 5).Runner()
	require.NoError(t, err)
	assert.False(t, asTest(runner.ReplaySaved).failed)
	assert.Contains(t, asTest(func(t testing.TB) { runner.Fail(t, fuzz.Trial[token]{}) }).log, "the run violates none")

	found := violatingRun(t, runner)
	test := asTest(func(t testing.TB) { runner.Fail(t, found) })
	assert.True(t, test.failed)
	golden(t, "test-fails", test.log)

	test = asTest(func(fake testing.TB) {
		runner.ReplaySaved(fake)
		t.Error("the test went on")
	})
	assert.True(t, test.failed)
	golden(t, "test-replays", test.log)
}
