package fuzz_test

import (
	"fmt"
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

func kStateAfter(faults int) fuzz.Times[int] {
	suite := fuzz.Suite[int]{Protocol: protocols.KState(), Daemon: ring.Central}
	return fuzz.Times[int]{Suite: suite, To: protocols.KStateOnePrivilege(), Faults: faults}
}

func TestTimesAfterFaults(t *testing.T) {
	for faults, want := range map[int][]float64{1: {12, 17}, 2: {13, 23}, 0: {13, 24}} {
		times := kStateAfter(faults)
		times.Suite.Sizes = []int{4, 5}
		times.Suite.Cases = 50
		m, err := times.Measure(t.Context())
		require.NoError(t, err)
		for i, row := range m.Rows {
			assert.Equal(t, fuzz.Estimate{Value: want[i], Low: want[i], High: want[i]}, row.Worst)
			assert.True(t, row.Closed && row.ForGood == row.Worst && row.Runs == 50 && row.Mean.Value > 0, "%+v", row)
		}
	}
	times := kStateAfter(1)
	times.Suite.SearchOnly = true
	estimate, err := times.Worst(t.Context(), 5)
	require.NoError(t, err)
	assert.True(t, 12 < estimate.Expected && estimate.Expected <= 17 && math.IsInf(estimate.High, 1), estimate)
}

// With two values, K-state cycles on a ring of 5. The trap must come with the way there.
func TestATrapIsReachedFromTheStarts(t *testing.T) {
	p := protocols.KStateWith(func(int) int { return 2 })
	one := properties.Exactly(1, "enabled", p.Enabled)
	suite := fuzz.Suite[int]{Protocol: p, Daemon: ring.Central, Properties: []properties.Property[int]{properties.Converges(one)}}
	from := properties.Where("chosen", func(c ring.Config[int]) bool { return fmt.Sprint(c.States()) == "[0 1 0 1 0]" })
	for _, suite.SearchOnly = range []bool{false, true} {
		w, err := fuzz.Times[int]{Suite: suite, To: one, From: from}.Worst(t.Context(), 5)
		require.NoError(t, err)
		require.NotNil(t, w.Trap)
		_, cx, err := suite.Certificate(t.Context(), w.Trap)
		require.NoError(t, err)
		assert.Equal(t, []int{0, 1, 0, 1, 0}, cx.Start)
	}
}

// K-state with reads and writes apart, K=3. A state is 3·x + the copy of the left neighbour's x.
func TestTheTimeForGoodCanBeLonger(t *testing.T) {
	type view = ring.View[int]
	mayWrite := func(v view) bool { return (v.Self()/3 == v.Self()%3) == (v.Role() == 1) }
	suite := fuzz.Suite[int]{Daemon: ring.Central, Sizes: []int{2}, Cases: 20, Protocol: ring.Protocol[int]{
		Name: "read-write", Max: func(int) int { return 8 }, Role: ring.Rooted, Overlap: true,
		Actions: []ring.Action[int]{{
			Name:  "read",
			Guard: func(v view) bool { return v.Self()%3 != v.Left()/3 },
			Do:    func(v view, _ ring.Coins) int { return v.Self()/3*3 + v.Left()/3 },
		}, {
			Name:  "write",
			Guard: mayWrite,
			Do:    func(v view, _ ring.Coins) int { return (v.Self()+v.Role())%3*3 + v.Self()%3 },
		}},
	}}
	safe := properties.AtMost(1, "writer", mayWrite)
	w, err := suite.Worst(t.Context(), 2, safe)
	require.NoError(t, err)
	assert.Equal(t, "read-write at N=2, to at-most-one-writer under the central daemon: at first, 2 steps in the worst case\n"+
		"for good, which is the time to stabilize: 9 steps in the worst case", w.String())
	m, err := suite.Measure(t.Context(), ring.Steps, safe)
	require.NoError(t, err)
	assert.Equal(t, [2]float64{2, 9}, [2]float64{m.Rows[0].Worst.Value, m.Rows[0].ForGood.Value})

	suite.SearchOnly = true
	w, err = suite.Worst(t.Context(), 2, safe)
	require.NoError(t, err)
	assert.Contains(t, w.String(), "time to stabilize: not worked out")
	assert.True(t, w.ForGood.LowerBound && math.IsInf(w.ForGood.Value, 1))
}

func TestQuestionsWithNoAnswer(t *testing.T) {
	_, err := kStateAfter(-1).Worst(t.Context(), 4)
	require.EqualError(t, err, "the number of faults, -1, is negative")
	_, err = kStateAfter(0).WorstWithStrategy(t.Context(), 20)
	require.ErrorContains(t, err, "a ring of 20 has about")

	times := kStateAfter(1)
	times.Suite.Sizes = []int{4}
	for _, times.From = range []properties.Predicate[int]{
		properties.Exactly(0, "enabled", times.Suite.Protocol.Enabled),
		properties.Where("never", func(ring.Config[int]) bool { return false }),
	} {
		for _, times.Suite.SearchOnly = range []bool{false, true} {
			_, errWorst := times.Worst(t.Context(), 4)
			_, errMeasure := times.Measure(t.Context())
			_, errWithin := times.Within(t.Context(), 4, 0, 3)
			for _, err := range []error{errWorst, errMeasure, errWithin} {
				require.ErrorContains(t, err, "at N=4, so the set of starts is empty")
			}
		}
	}
}

// Each process counts up to 99, so a run takes as many moves as its start is short of that.
func TestRandomStartsAreUniformInsideARareAssumption(t *testing.T) {
	sample.SkipUnlessWhole(t)
	const n = 8
	type view = ring.View[int]
	p := ring.Protocol[int]{Name: "count", Max: func(int) int { return 100*n - 1 }, Actions: []ring.Action[int]{{
		Name:  "up",
		Guard: func(v view) bool { return v.Self()%100 < 99 },
		Do:    func(v view, _ ring.Coins) int { return v.Self() + 1 },
	}}}
	done := properties.Exactly(0, "enabled", p.Enabled)
	high := properties.All("high", func(v view) bool { return v.Self()%100 >= 90 })
	ids := properties.Distinct("ids", func(state int) int { return state / 100 })
	for assume, want := range map[properties.Predicate[int]]float64{high: n * 4.5, ids: n * 49.5, properties.And(ids, high): n * 4.5} {
		m, err := fuzz.Suite[int]{Protocol: p, Assume: assume, Sizes: []int{n}, Cases: 300, Daemon: ring.Synchronous}.Measure(t.Context(), ring.Moves, done)
		require.NoError(t, err)
		row := m.Rows[0]
		assert.Equal(t, 300, row.Runs)
		assert.InDelta(t, want, row.Mean.Value, row.Mean.High-row.Mean.Low, assume.Name())
	}
}
