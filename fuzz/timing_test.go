package fuzz_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func ExampleSuite_Measure() {
	suite := fuzz.Suite[int]{Protocol: protocols.KState(), Sizes: []int{3, 4, 5}}
	times, err := suite.Measure(context.Background(), ring.Rounds, protocols.KStateOnePrivilege())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(times) // or times.WriteCSV, WriteSVG, WriteHTML
	// Output:
	// kstate: rounds to one-privilege under the distributed daemon
	//
	// N  worst case         mean         median  90%       99%       runs
	// 3  3           exact  0.47 ± 0.04  0       1         2         1000
	// 4  5           exact  1.10 ± 0.05  1       2         3         1000
	// 5  7           exact  1.53 ± 0.06  1       3 (2..3)  4 (3..4)  1000
	//
	// Mean and percentiles: uniform starts and a random daemon, seed 0. Intervals: 95% confidence.
}

func measured[S comparable](t *testing.T, suite fuzz.Suite[S], unit ring.Unit, to properties.Predicate[S]) []fuzz.Timing {
	t.Helper()
	m, err := suite.Measure(t.Context(), unit, to)
	require.NoError(t, err)
	require.Empty(t, m.Unfinished)
	return m.Rows
}

func assertExact(t *testing.T, want []float64, rows []fuzz.Timing) {
	t.Helper()
	require.Len(t, rows, len(want))
	for i, row := range rows {
		assert.InDelta(t, want[i], row.Worst.Value, 1e-5, row.Size)
		assert.False(t, row.Worst.LowerBound, row.Size)
		assert.Less(t, row.Mean.High, row.Worst.Value, row.Size)
	}
}

func TestMeasureGivesTheKnownWorstCases(t *testing.T) {
	kstate := fuzz.Suite[int]{Protocol: protocols.KState(), Sizes: []int{5, 3, 4}}
	assertExact(t, []float64{3, 13, 24}, measured(t, kstate, "", protocols.KStateOnePrivilege()))
	assertExact(t, []float64{8, 17, 29}, measured(t, kstate, ring.Moves, protocols.KStateOnePrivilege()))
	matching := fuzz.Suite[int]{Protocol: protocols.Matching(), Daemon: ring.Central, Sizes: []int{4, 5, 6}}
	assertExact(t, []float64{4, 3, 4}, measured(t, matching, ring.Rounds, protocols.MatchingLegitimate()))
	if sample.Tagged {
		ssctc := fuzz.Suite[protocols.SSCTCState]{Protocol: protocols.SSCTC(), Sizes: []int{3, 5}}
		assertExact(t, []float64{2, 6.678571}, measured(t, ssctc, ring.Rounds, protocols.SSCTCOnePrivilege()))
	}
}

func atZero(v ring.View[int]) bool { return v.Self() == 0 }

// countdown has each process count down from at most 3, so that the moves of a run
// are the sum of its start.
func countdown(sizes ...int) fuzz.Suite[int] {
	return fuzz.Suite[int]{Sizes: sizes, Protocol: ring.Protocol[int]{
		Name: "countdown",
		Max:  func(int) int { return 3 },
		Actions: []ring.Action[int]{{
			Name:  "down",
			Guard: func(v ring.View[int]) bool { return v.Self() > 0 },
			Do:    func(v ring.View[int], _ ring.Coins) int { return v.Self() - 1 },
		}},
	}}
}

func allAtZero() properties.Predicate[int] { return properties.All("zero", atZero) }

func TestRandomRunsHaveTheKnownDistribution(t *testing.T) {
	suite := countdown(2)
	suite.Cases = 20_000
	row := measured(t, suite, ring.Moves, allAtZero())[0]
	assert.Equal(t, 20_000, row.Runs)
	assert.InDelta(t, 3, row.Mean.Value, 0.04)
	assert.InDelta(t, 1.96*math.Sqrt(2.5/20_000), row.Mean.High-row.Mean.Value, 0.001)
	assert.Equal(t, []float64{3, 5, 6}, []float64{row.Median.Value, row.P90.Value, row.P99.Value})

	// Seven starts have a zero, and their sums add up to 12.
	suite.Assume = properties.AtLeast(1, "zero", atZero)
	row = measured(t, suite, ring.Moves, allAtZero())[0]
	assert.InDelta(t, 12.0/7, row.Mean.Value, 0.03)
	assert.InDelta(t, 3, row.Worst.Value, 0)
	assert.Zero(t, row.RepairedStarts)
}

func TestNoMeanIsGivenOverStartsThatAreNotUniform(t *testing.T) {
	sample.SkipUnlessWhole(t)
	suite := countdown(16)
	suite.Cases = 10
	suite.Assume = properties.Where("zeros", allAtZero().Holds)
	row := measured(t, suite, ring.Moves, allAtZero())[0]
	assert.Equal(t, [2]int{0, 8}, [2]int{row.Runs, row.RepairedStarts})
	assert.True(t, row.Mean.LowerBound && math.IsInf(row.Mean.Value, 1))
}

func TestASizeThatDoesNotConvergeIsARow(t *testing.T) {
	suite := fuzz.Suite[protocols.Privilege]{Protocol: protocols.CTC(), Sizes: []int{2, 3, 4, 5}, Cases: 50}
	rows := measured(t, suite, ring.Steps, protocols.CTCOnePrivilege())
	assertExact(t, []float64{2, 2}, rows[:2])
	suite.Properties = append(suite.Properties, properties.Converges(protocols.CTCOnePrivilege()))
	for _, row := range rows[2:] {
		assert.True(t, math.IsInf(row.Worst.Value, 1))
		assert.Equal(t, row.Size, row.Trap.Size)
		assert.Equal(t, row.Size == 4, row.Trap.Minimal)
		assert.Zero(t, row.CutRuns, "a random daemon gets out")
		result, err := suite.Replay(t.Context(), row.Trap)
		require.NoError(t, err)
		assert.Equal(t, fuzz.Violated, result.Verdict)
	}
}

func TestRunsThatAreCutOffMakeLowerBounds(t *testing.T) {
	skipIfShort(t)
	suite := fuzz.Suite[int]{Protocol: protocols.Huang(), Daemon: ring.Synchronous, Sizes: []int{3}}
	row := measured(t, suite, ring.Steps, protocols.HuangLegitimate())[0]
	assert.Positive(t, row.CutRuns)
	assert.Less(t, row.Runs, 1000, "they end the runs early")
	assert.True(t, row.Mean.LowerBound)
	assert.True(t, math.IsInf(row.Mean.High, 1))
	assert.True(t, row.P99.LowerBound)
	assert.False(t, row.Median.LowerBound, "most starts converge")
}

func TestAnErrorAtOneSizeKeepsTheRowsBeforeIt(t *testing.T) {
	suite := countdown(2, 3, 4)
	suite.Protocol.Actions[0].Do = func(v ring.View[int], _ ring.Coins) int { return v.Self() - v.N() + 1 }
	m, err := suite.Measure(t.Context(), ring.Steps, allAtZero())
	require.ErrorContains(t, err, "down")
	assert.Len(t, m.Rows, 1)
	assert.Equal(t, []int{3, 4}, m.Unfinished)

	_, err = suite.Measure(t.Context(), "hours", allAtZero())
	require.ErrorContains(t, err, `unknown unit "hours"`)
	suite.Cases = 20_000_000
	_, err = suite.Measure(t.Context(), ring.Steps, allAtZero())
	require.ErrorContains(t, err, "past the limit")
}

func ExampleTimes() {
	// How long can K-state take to recover from a fault at one process?
	times := fuzz.Times[int]{
		Suite:  fuzz.Suite[int]{Protocol: protocols.KState(), Daemon: ring.Central},
		To:     protocols.KStateOnePrivilege(),
		Faults: 1,
	}
	worst, err := times.Worst(context.Background(), 5)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(worst)
	// Output:
	// kstate at N=5, to one-privilege, after at most 1 fault, under the central daemon: 17 steps in the worst case
}
