package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

type worstCase[Steps any] struct {
	Expected       Steps            `json:"expected"`
	LowerBound     bool             `json:"lower_bound"`
	Counterexample *fuzz.Transcript `json:"counterexample"`
}

func TestWorstGivesTheKnownFigures(t *testing.T) {
	sandbox(t)
	for flags, want := range map[string]float64{
		"ssctc --size 5 --to One-Privilege":   11.9166667,
		"ssctc --size 4 --daemon synchronous": 9.5,
		"ssle --size 3":                       15,
		"ctc --size 4":                        56.1144812,
		"kstate --size 5":                     24,
		"herman --size 7":                     48.0 / 7,
	} {
		w := decode[worstCase[float64]](t, ringcheck(t, success, "worst --json "+flags))
		assert.InDelta(t, want, w.Expected, 1e-6, flags)
		assert.False(t, w.LowerBound, flags)
	}
}

func TestWorstInEachUnit(t *testing.T) {
	sandbox(t)
	for unit, want := range map[string]float64{"steps": 24, "Moves": 29, "rounds": 7} {
		w := decode[struct {
			Unit     string
			Expected float64
		}](t, ringcheck(t, success, "worst kstate --size 5 --json --unit "+unit))
		assert.Equal(t, strings.ToLower(unit), w.Unit)
		assert.InDelta(t, want, w.Expected, 0)
	}
	assert.Contains(t, ringcheck(t, failed, "worst kstate --size 5 --unit hours").stderr, `--unit: unknown unit "hours": use one of steps, moves, rounds`)
}

func TestABoundInRoundsIsTightAndReplays(t *testing.T) {
	sandbox(t)
	ringcheck(t, success, "prove kstate --sizes 3..4 --property within:2n-3-rounds")
	ringcheck(t, violated, "prove kstate --sizes 3..4 --property within:2n-4-rounds-to-one-privilege --out found")
	ringcheck(t, violated, "replay found/within-2n-4-to-one-privilege-rounds.json")
}

func TestWorstEstimatesPastItsMemory(t *testing.T) {
	sandbox(t)
	w := decode[worstCase[float64]](t, ringcheck(t, success, "worst ssctc --size 7 --memory 1KiB --json --save run.json"))
	assert.True(t, w.LowerBound)
	assert.Positive(t, w.Expected)
	assert.Contains(t, ringcheck(t, success, "show run.json").stdout, "ring of 7")
}

func TestAnInfiniteWorstCaseComesWithItsTrap(t *testing.T) {
	sandbox(t)
	w := decode[worstCase[string]](t, ringcheck(t, violated, "worst ctc --size 4 --daemon central --json --out found"))
	assert.Equal(t, "infinite", w.Expected)
	ringcheck(t, violated, "replay "+w.Counterexample.File)
}

func TestMeasureSavesEveryTrap(t *testing.T) {
	sandbox(t)
	o := ringcheck(t, violated, "measure ctc --sizes 3..5 --daemon central --cases 9 --json --out found --html page.html")
	rows := decode[struct {
		Rows []struct{ Counterexample *fuzz.Transcript }
	}](t, o).Rows
	require.Len(t, rows, 3)
	assert.Nil(t, rows[0].Counterexample)
	assert.Contains(t, ringcheck(t, violated, "replay "+rows[1].Counterexample.File).stdout, "ring of 4")
	assert.Contains(t, ringcheck(t, violated, "replay "+rows[2].Counterexample.File).stdout, "ring of 5")
	assert.Contains(t, readFile(t, "page.html"), "ring of 4, a trap")
}

func TestSimulateTakesTheStepsAskedFor(t *testing.T) {
	sandbox(t)
	for flags, want := range map[string]int{
		"ssle --size 63 --daemon central":                         1000,
		"ssle --size 100000 --steps 300 --daemon central --check": 300,
		"ssle --size 5 --steps 0 --daemon central":                0,
		// Longer than a recorded run may be, so this one was not recorded.
		"dtc --size 5 --steps 2200000 --daemon central": 2_200_000,
	} {
		sim := decode[fuzz.Simulation](t, ringcheck(t, success, "simulate --json "+flags))
		assert.Equal(t, [2]int{want, want}, [2]int{sim.Steps, sim.Moves}, flags)
	}
}

func TestSimulateShowsRecoveryFromEachFault(t *testing.T) {
	sandbox(t)
	o := ringcheck(t, success, "simulate kstate --size 7 --steps 300 --fault 200 --fault 100:7 --svg run.svg --html run.html --json")
	var from []int
	for _, r := range decode[fuzz.Simulation](t, o).Recoveries {
		assert.True(t, r.Reached)
		from = append(from, r.From)
	}
	assert.Equal(t, []int{0, 100, 200}, from)
	assert.Contains(t, readFile(t, "run.svg"), "<svg")
	assert.Contains(t, readFile(t, "run.html"), "<script")
}

func TestSimulateSavesWhatItRefutes(t *testing.T) {
	sandbox(t)
	sim := decode[fuzz.Simulation](t, ringcheck(t, violated, "simulate dtc --size 5 --property fair:0 --out found --json"))
	require.NotNil(t, sim.Violation)
	ringcheck(t, violated, "replay "+sim.Violation.Counterexample.File)
}

func TestMutantsSurviveWeakerProperties(t *testing.T) {
	sandbox(t)
	const line = "mutate ssctc --sizes 2..4 --json"
	all := decode[fuzz.Mutation](t, ringcheck(t, success, line))
	require.NotEmpty(t, all.Mutants)
	assert.Empty(t, all.Survivors())
	assert.NotEmpty(t, decode[fuzz.Mutation](t, ringcheck(t, success, line+" --property fair:n-1")).Survivors())
}

func TestABoundBrokenPastTheLongestTraceIsInconclusive(t *testing.T) {
	sample.SkipUnlessWhole(t)
	sandbox(t)
	o := ringcheck(t, inconclusive, "simulate dtc --size 100001 --daemon synchronous --steps 70 --property within:60-to-one-token")
	assert.Contains(t, o.stdout, "lower the bound")
	assert.NotContains(t, o.stdout, "refutes no property")
}

func TestWarningsAreAnnotatedAndMisspeltVariablesRefused(t *testing.T) {
	sandbox(t)
	t.Setenv("GITHUB_ACTIONS", "true")
	assert.Contains(t, ringcheck(t, success, "check --sizes 2"+sample.Either(" --search-only --cases 1", "")).stderr, "::warning title=ringcheck::not checked")
	t.Setenv("RINGCHECK_SIZE", "3")
	assert.Contains(t, execute(t.Context(), "check", "dtc").stderr, "did you mean RINGCHECK_SIZES?")
}
