package fuzz_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/shrink"
)

// dithering lets a process below 0 wait or, by a fair action, rise. One at 0 or
// above never acts.
func dithering() ring.Protocol[int] {
	below := func(v view) bool { return v.Self() < 0 }
	return ring.Protocol[int]{
		Name: "dithering", Min: func(int) int { return -2 }, Max: func(int) int { return 1 }, Overlap: true,
		Actions: []ring.Action[int]{
			{Name: "rise", Guard: below, Do: func(v view, _ ring.Coins) int { return v.Self() + 1 }, Fair: true},
			{Name: "wait", Guard: below, Do: idle},
		},
	}
}

var (
	risen     = properties.All("risen", func(v view) bool { return v.Self() >= 0 })
	oneAnchor = properties.Exactly(1, "anchor", is(1))
)

// anchored uses every part of the wider model. It fails unless the daemon is fair.
func anchored(d ring.Daemon, sizes ...int) fuzz.Suite[int] {
	s := suiteOf(dithering(), sizes, properties.Converges(risen))
	s.Daemon, s.Assume = d, oneAnchor
	return s
}

func judged(t *testing.T, s fuzz.Suite[int]) (report fuzz.Report, all []fuzz.Verdict) {
	t.Helper()
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	for _, r := range report.Results {
		all = append(all, r.Verdict)
	}
	return report, all
}

func TestAFairDaemonOwesAFairAction(t *testing.T) {
	skipIfShort(t)
	for d, want := range map[ring.Daemon]fuzz.Verdict{
		ring.Central: fuzz.Violated, ring.Synchronous: fuzz.Violated, ring.Bounded(1): fuzz.Violated,
		ring.FairCentral: fuzz.Proved, ring.WeaklyFair: fuzz.Proved,
	} {
		_, got := judged(t, anchored(d, 2, 3, 4))
		assert.Equal(t, []fuzz.Verdict{fuzz.Proved, want}, got, d)

		s := anchored(d, 20)
		s.SearchOnly = true
		_, got = judged(t, s)
		assert.Equal(t, want == fuzz.Violated, got[1] == fuzz.Violated, d)
		assert.NotContains(t, got, fuzz.Inconclusive, d)
	}
	unfair := anchored(ring.FairCentral, 2)
	unfair.Protocol.Actions[0].Fair = false
	report, _ := judged(t, unfair)
	assert.Equal(t, fuzz.Violated, report.Verdict())
}

func TestAWiderCounterexampleIsShrunkSavedAndReplayed(t *testing.T) {
	s := anchored(ring.Central, 9)
	s.SearchOnly = true
	report, _ := judged(t, s)
	path := filepath.Join(t.TempDir(), "trap.json")
	require.NoError(t, report.Results[1].Counterexample.Save(path))
	for _, key := range []string{`"version": 2`, `"min": -2`, `"overlap": true`, `"assume": "one-anchor"`, `"fair_actions": ["rise"]`} {
		assert.Contains(t, read(t, path), key)
	}

	s.Sizes = nil
	small, err := s.Shrink(t.Context(), load(t, path))
	require.NoError(t, err)
	claim, cx, err := s.Certificate(t.Context(), small.Counterexample)
	require.NoError(t, err)
	require.NoError(t, claim.Confirm(cx))
	assert.Len(t, cx.Start, 2)
	assert.True(t, oneAnchor.Holds(s.Protocol.Config(cx.Start...)))
	assert.Equal(t, [][]int{{1}}, cx.Trap[0].Actions)

	for why, stale := range map[string]func(*fuzz.Suite[int]){
		"not weakly fair":        func(s *fuzz.Suite[int]) { s.Daemon = ring.FairCentral },
		"outside the assumption": func(s *fuzz.Suite[int]) { s.Assume = properties.Exactly(2, "anchor", is(1)) },
		"now outside 0..1":       func(s *fuzz.Suite[int]) { s.Protocol.Min = nil },
		`an action "wait"`:       func(s *fuzz.Suite[int]) { s.Protocol.Actions = s.Protocol.Actions[:1] },
	} {
		changed := s
		stale(&changed)
		_, err := changed.Replay(t.Context(), load(t, path))
		assert.ErrorIs(t, err, fuzz.ErrStale)
		assert.ErrorContains(t, err, why)
	}
}

func TestNothingIsProvedOnAnAssumptionThatIsNotClosed(t *testing.T) {
	s := anchored(ring.FairCentral, 2, 3)
	s.Assume = properties.AtLeast(1, "lowest", is(-2))
	report, got := judged(t, s)
	assert.Equal(t, []fuzz.Verdict{fuzz.Violated, fuzz.Inconclusive}, got)
	assert.Equal(t, "closed:at-least-one-lowest", report.Results[0].Property)
	assert.False(t, report.Results[1].Covers(2))

	_, err := s.WorstIn(t.Context(), ring.Rounds, 3, risen)
	assert.ErrorContains(t, err, "a step can leave the assumption")
}

func TestListingTheAssumptionsClosureAddsNothing(t *testing.T) {
	s := anchored(ring.FairCentral, 2)
	s.Properties = append(s.Properties, properties.Closed(s.Assume))
	_, got := judged(t, s)
	assert.Len(t, got, 2)
}

func TestMistakesInTheWiderModelAreNamed(t *testing.T) {
	for want, mistake := range map[string]func(*fuzz.Suite[int]){
		"field x has a Min, 2, above its Max, 1":                        func(s *fuzz.Suite[int]) { s.Protocol.Min = func(int) int { return 2 } },
		"no configuration satisfies the assumption distinct-ids at N=5": func(s *fuzz.Suite[int]) { s.Assume = properties.Distinct("ids", func(x int) int { return x }) },
		`predicate "distinct-ids" has a nil function`:                   func(s *fuzz.Suite[int]) { s.Assume = properties.Distinct[int]("ids", nil) },
		`predicate "distinct-ids" panics`:                               func(s *fuzz.Suite[int]) { s.Assume = properties.Distinct("ids", func(x int) int { return 1 / x }) },
		"set the protocol's Overlap":                                    func(s *fuzz.Suite[int]) { s.Protocol.Overlap = false },
		"sets x = -3, outside -2..1": func(s *fuzz.Suite[int]) {
			s.Protocol.Actions[1].Do = func(v view, _ ring.Coins) int { return v.Self() - 1 }
		},
		`unknown unit "laps"`: func(s *fuzz.Suite[int]) {
			s.Properties = []property{properties.ConvergesIn("one", risen, "laps", func(int) int { return 1 })}
		},
	} {
		s := anchored(ring.FairCentral, 4, 5)
		mistake(&s)
		_, err := s.Run(t.Context())
		assert.ErrorIs(t, err, ring.ErrMalformed, want)
		assert.ErrorContains(t, err, want)
	}
	_, err := anchored("").WorstIn(t.Context(), "laps", 3, risen)
	assert.ErrorContains(t, err, `unknown unit "laps"`)
}

func TestCasesAndSimulationsKeepToTheAssumption(t *testing.T) {
	s := anchored(ring.FairCentral, 2, 5, 30)
	runner, err := s.Runner()
	require.NoError(t, err)
	for seed := range uint64(60) {
		c, err := runner.Generate(seeded(seed))
		require.NoError(t, err)
		require.True(t, oneAnchor.Holds(s.Protocol.Config(c.Start...)), c.Start)
		for simpler := range runner.Simpler(c) {
			require.True(t, oneAnchor.Holds(s.Protocol.Config(simpler.Start...)), simpler.Start)
		}
		run, err := runner.Try(c)
		require.NoError(t, err)
		require.Empty(t, run.Violated)
	}
	_, err = runner.Try(fuzz.Case[int]{Start: []int{0, 0}})
	assert.ErrorContains(t, err, "the start is outside the assumption, one-anchor")

	sim, err := s.Simulate(t.Context(), fuzz.Scenario[int]{Size: 9, Steps: 400, Check: true, Faults: []fuzz.Fault{{Step: 200, Processes: 9}}})
	require.NoError(t, err)
	require.Nil(t, sim.Violation)
	require.Len(t, sim.Recoveries, 2)
	for _, r := range sim.Recoveries {
		assert.True(t, r.Reached && r.Moves == r.Steps && 0 < r.Rounds && r.Rounds < r.Steps, "%+v", r)
	}
}

func TestAGivenStartNeedsNoSearchForTheAssumption(t *testing.T) {
	skipIfShort(t)
	start := []int{0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1, 1, 0}
	s := anchored(ring.FairCentral)
	s.Assume = properties.Where("given", func(c ring.Config[int]) bool { return slices.Equal(c.States(), start) })
	_, err := s.Simulate(t.Context(), fuzz.Scenario[int]{Size: len(start)})
	require.ErrorContains(t, err, "as far as a search can tell")
	_, err = s.Worst(t.Context(), len(start), risen)
	require.ErrorContains(t, err, "as far as a search can tell")

	_, err = s.Simulate(t.Context(), fuzz.Scenario[int]{Start: start, Check: true})
	require.NoError(t, err)
	_, err = s.Try(fuzz.Case[int]{Start: start})
	require.NoError(t, err)
	claim := properties.Claim[int]{Protocol: s.Protocol, Assume: s.Assume, Property: properties.NoDeadlock[int]()}
	small, err := shrink.Minimize(t.Context(), claim, properties.Counterexample[int]{Start: start}, shrink.Options{Sizes: []int{2, 3}})
	require.NoError(t, err)
	assert.Equal(t, start, small.Counterexample.Start)
}

// A daemon that starves a process lets no round end, so waiting for ever is free.
func TestRoundsAreBoundedUnderAFairDaemonWhereStepsAreNot(t *testing.T) {
	p := doing(1, func(view, ring.Coins) int { return 1 })
	s := suiteOf(p, []int{3})
	s.Daemon = ring.FairCentral
	done := properties.All("done", is(1))
	steps, err := s.Worst(t.Context(), 3, done)
	require.NoError(t, err)
	assert.Contains(t, steps.String(), "infinite")

	rounds, err := s.WorstIn(t.Context(), ring.Rounds, 3, done)
	require.NoError(t, err)
	assert.Contains(t, rounds.String(), ": 1 round in the worst case")
	data, err := json.Marshal(rounds)
	require.NoError(t, err)
	assert.Contains(t, string(data), `"unit":"rounds","expected":1,"exact":true`)
}

func TestShardsOfAWiderSuiteMergeToTheWhole(t *testing.T) {
	s := anchored(ring.Central, 12, 13)
	s.SearchOnly = true
	whole, _ := judged(t, s)
	var shards []fuzz.Report
	for s.Shard = (fuzz.Shard{Index: 1, Count: 2}); s.Shard.Index <= 2; s.Shard.Index++ {
		shard, _ := judged(t, s)
		shards = append(shards, shard)
	}
	merged, err := fuzz.Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, whole.Results[1].Counterexample.String(), merged.Results[1].Counterexample.String())
}

func TestDiffAndMutateSeeTheDaemonsChoices(t *testing.T) {
	for want, change := range map[int]func(*ring.Protocol[int]){
		0:  func(p *ring.Protocol[int]) { p.Actions[0], p.Actions[1] = p.Actions[1], p.Actions[0] },
		8:  func(p *ring.Protocol[int]) { p.Actions[0].Fair = false },
		4:  func(p *ring.Protocol[int]) { p.Actions[1].Guard = is(-1) },
		-1: func(p *ring.Protocol[int]) { p.Min = func(int) int { return -1 } },
	} {
		after := dithering()
		change(&after)
		d, err := fuzz.Diff(t.Context(), dithering(), after, 3)
		require.NoError(t, err)
		assert.Equal(t, max(0, want), d.Count, d)
		assert.Equal(t, want == 0, d.Identical(), d)
	}

	m, err := anchored(ring.FairCentral, 2, 3).Mutate(t.Context())
	require.NoError(t, err)
	assert.Contains(t, m.String(), "caught    action rise is dropped: converges:all-risen at N=2")
	assert.Contains(t, m.String(), "caught    action rise writes x one too high: closed:one-anchor at N=2")
	assert.Contains(t, m.String(), "SURVIVED  action wait is dropped")
}

// Each view offers the same choices, but neither half of the action stays enabled.
func TestDiffSeesAFairActionSplitInTwo(t *testing.T) {
	split := dithering()
	whole, half := split.Actions[0], split.Actions[0]
	half.Name = "rise-too"
	half.Guard = func(v view) bool { return whole.Guard(v) && v.Left() < 0 }
	split.Actions[0].Guard = func(v view) bool { return whole.Guard(v) && v.Left() >= 0 }
	split.Actions = append(split.Actions, half)
	d, err := fuzz.Diff(t.Context(), dithering(), split, 3)
	require.NoError(t, err)
	assert.False(t, d.Identical())
	assert.Contains(t, d.String(), "N=3: the fair action rise is owed before, but nothing like it after")

	// Without a rival, a fair action is owed no more than its process is.
	alone := dithering()
	alone.Actions = alone.Actions[:1]
	unmarked := dithering()
	unmarked.Actions = []ring.Action[int]{{Name: "rise", Guard: whole.Guard, Do: whole.Do}}
	d, err = fuzz.Diff(t.Context(), alone, unmarked, 3)
	require.NoError(t, err)
	assert.True(t, d.Identical(), d)
}

func TestDiffCoversTheSizesOfASuite(t *testing.T) {
	capped := protocols.KStateWith(func(n int) int { return min(n, 8) })
	capped.Max = protocols.KState().Max
	d, err := fuzz.Diff(t.Context(), protocols.KState(), capped)
	require.NoError(t, err)
	require.False(t, d.Identical())
	assert.Equal(t, 9, d.Views[0].View.N())
}

func TestAStepOutOfTheAssumptionBreaksNoOtherClosure(t *testing.T) {
	is := func(value int) func(ring.View[int]) bool {
		return func(v ring.View[int]) bool { return v.Self() == value }
	}
	s := fuzz.Suite[int]{
		Protocol: ring.Protocol[int]{Name: "rise", Max: func(int) int { return 2 }, Actions: []ring.Action[int]{{
			Name: "rise", Guard: is(0), Do: func(ring.View[int], ring.Coins) int { return 1 },
		}}},
		Assume:     properties.Exactly(0, "one", is(1)),
		Properties: []properties.Property[int]{properties.Closed(properties.Exactly(0, "two", is(2)))},
		Sizes:      []int{3}, Cases: 50, SearchOnly: true,
	}
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []fuzz.Verdict{fuzz.Violated, fuzz.Inconclusive}, verdicts(report))
}
