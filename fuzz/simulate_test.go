package fuzz_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func simulate[S comparable](t *testing.T, s fuzz.Suite[S], scenario fuzz.Scenario[S]) fuzz.Simulation {
	t.Helper()
	sim, err := s.Simulate(t.Context(), scenario)
	require.NoError(t, err)
	return sim
}

func TestASimulationTakesExactlyItsSteps(t *testing.T) {
	s := fuzz.Suite[protocols.Privilege]{Protocol: protocols.CTC(), Daemon: ring.Central, Seed: 3}
	scenario := fuzz.Scenario[protocols.Privilege]{Size: 9, Steps: 500}
	sim := simulate(t, s, scenario)
	assert.Equal(t, []any{500, 500, false}, []any{sim.Steps, sim.Moves, sim.Terminal})
	assert.Nil(t, sim.Transcript)

	scenario.Record = true
	recorded := simulate(t, s, scenario)
	assert.Equal(t, asJSON(t, sim), asJSON(t, recorded), "recording changes nothing")
	assert.Equal(t, 500, recorded.Transcript.Steps)
	s.Seed++
	assert.NotEqual(t, recorded.Transcript.String(), simulate(t, s, scenario).Transcript.String())
}

func TestASimulationShowsRecoveryFromFaults(t *testing.T) {
	s := levelling(3)
	s.Daemon = ring.Synchronous
	sim := simulate(t, s, fuzz.Scenario[int]{
		Start: []int{1, 0, 0, 0}, Steps: 20, Check: true, Record: true,
		Faults: []fuzz.Fault{{Step: 15, Processes: 1}, {Step: 10, Processes: 1}},
	})
	require.Len(t, sim.Recoveries, 3)
	assert.Equal(t, fuzz.Recovery{Predicate: "all-level", Reached: true, Steps: 3, Moves: 3, Rounds: 3}, sim.Recoveries[0])
	for i, r := range sim.Recoveries[1:] {
		assert.Equal(t, sim.Recoveries[i].From+sim.Recoveries[i].Steps, r.From, "a terminal ring meets its fault early")
		assert.True(t, r.Reached && r.Steps > 0)
	}
	assert.Nil(t, sim.Violation, "a fault that leaves a closed set is no violation")
	assert.True(t, sim.Terminal)
	assert.Equal(t, sim.Steps, sim.Rounds)
	assert.Equal(t, sim.Steps, sim.Transcript.Steps)
	golden(t, "simulation", sim.String()+"\n\n"+sim.Transcript.String())

	path := filepath.Join(t.TempDir(), "run.json")
	require.NoError(t, sim.Transcript.Save(path))
	assert.Equal(t, sim.Transcript.String(), load(t, path).String())
}

func TestASimulationThatEndsTooSoonHasNotRecovered(t *testing.T) {
	sim := simulate(t, levelling(1), fuzz.Scenario[int]{Start: []int{1, 0, 0}, Steps: 1, Check: true})
	assert.Equal(t, []fuzz.Recovery{{Predicate: "all-level"}}, sim.Recoveries)
	assert.Contains(t, sim.String(), "unreached all-level: the ring had not recovered by step 1, when the run ended")
}

func TestASimulationSaysWhatItsFaultsDidToItsRecoveries(t *testing.T) {
	scenario := fuzz.Scenario[int]{Start: []int{1, 0, 0, 0}, Steps: 50, Faults: []fuzz.Fault{{Step: 1, Processes: 1}, {Step: 40, Processes: 1}}, Check: true, Record: true}
	sim := simulate(t, levelling(1), scenario)
	require.Len(t, sim.Faults, 2)
	require.Less(t, sim.Faults[1].Step, 40)
	var page strings.Builder
	require.NoError(t, sim.Transcript.WriteHTML(&page))
	for _, text := range []string{sim.String(), page.String()} {
		assert.Contains(t, text, "unreached all-level: the ring had not recovered by step 1, when a fault cut its recovery short")
		assert.Contains(t, text, fmt.Sprintf("the fault for step 40 came after step %d, as the ring was terminal", sim.Faults[1].Step))
		assert.NotContains(t, text, "fault for step 1 ")
	}
	assert.Contains(t, page.String(), `{"kind":"unrecovered","row":1,"text":"had not recovered to all-level by step 1"`)
}

func TestASimulationEndsAtAViolation(t *testing.T) {
	s := levelling(1)
	s.Properties = append(s.Properties, properties.Closed(properties.Exactly(2, "peak", is(1))))
	scenario := fuzz.Scenario[int]{Start: []int{1, 0, 0, 0, 0}, Steps: 100}
	assert.Nil(t, simulate(t, s, scenario).Violation)

	scenario.Check = true
	sim := simulate(t, s, scenario)
	require.NotNil(t, sim.Violation)
	assert.Equal(t, []any{2, "closed:two-peak", 1}, []any{sim.Steps, sim.Violation.Property, sim.Violation.Counterexample.Steps})
	assert.NoError(t, second(s.Replay(t.Context(), sim.Violation.Counterexample)))
}

func TestACancelledSimulationSaysHowFarItGot(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := suiteOf(doing(huge, func(v view, _ ring.Coins) int {
		if v.Self() == 1000 {
			cancel()
		}
		return v.Self()%huge + 1
	}), nil)
	sim, err := s.Simulate(ctx, fuzz.Scenario[int]{Start: []int{0, 0}, Steps: huge})
	require.NoError(t, err)
	assert.True(t, sim.CutShort && sim.Steps > 1000 && sim.Steps < huge)
	assert.Contains(t, sim.String(), "the run was cut short")
}

func TestABadScenarioIsNamed(t *testing.T) {
	for want, scenario := range map[string]fuzz.Scenario[int]{
		"size 0 is below 2":                            {},
		"size 1000001 is past the limit":               {Size: 1_000_001},
		"the number of steps, -1, is negative":         {Size: 3, Steps: -1},
		"the start has 2 processes, but the size is 3": {Size: 3, Start: []int{0, 0}},
		"the start: process 1 has x = 9, outside 0..3": {Start: []int{0, 9}},
		"a fault must hit 1..3 processes, not 4":       {Size: 3, Faults: []fuzz.Fault{{Processes: 4}}},
		"step 6 is outside the run's steps, 0..5":      {Size: 3, Steps: 5, Faults: []fuzz.Fault{{Step: 6, Processes: 1}}},
	} {
		assert.ErrorContains(t, second(levelling(3).Simulate(t.Context(), scenario)), want)
	}
}
