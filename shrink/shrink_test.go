package shrink_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/shrink"
)

// raw returns what the search first finds on a ring of n, not shrunk at all.
func raw[S comparable](t *testing.T, c properties.Claim[S], n, cases int, seed uint64) (cx properties.Counterexample[S], found bool) {
	t.Helper()
	claim := enginetest.Claim(t, c, engine.TableViews)
	hunt := &search.Task{Problem: claim.At, Sizes: []int{n}}
	require.NoError(t, search.Scheduler{Plan: search.Plan{Seed: seed, Cases: cases}}.Run(t.Context(), hunt))
	if hunt.Witness == nil {
		return cx, false
	}
	return erase.DecodeCertificate[S](enginetest.At(t, claim, n).Numbering, enginetest.Certify(t, claim, hunt.Witness)), true
}

func minimize[S comparable](t *testing.T, c properties.Claim[S], n int, o shrink.Options) shrink.Result[S] {
	t.Helper()
	cx, found := raw(t, c, n, 2000, o.Seed)
	require.True(t, found)
	result, err := shrink.Minimize(t.Context(), c, cx, o)
	require.NoError(t, err)
	require.NoError(t, c.Confirm(result.Counterexample))
	return result
}

func TestEverySeedEndsAtTheSameMinimalTrace(t *testing.T) {
	want := shrink.Result[protocols.Token]{Minimal: true, Counterexample: properties.Counterexample[protocols.Token]{
		Start: []protocols.Token{{}, {}, {}},
		Steps: []ring.Step{{{Process: 0}, {Process: 1}, {Process: 2}}, {{Process: 1}, {Process: 2}}, {{Process: 2}}},
	}}
	for seed := range uint64(5) {
		assert.Equal(t, want, minimize(t, faults.DTC()[0].Claim, 13, shrink.Options{Seed: seed, Sizes: []int{3, 7, 13}}))
	}
}

func TestATrapShrinksToItsSmallestRingAndSet(t *testing.T) {
	for _, searchOnly := range []bool{false, true} {
		got := minimize(t, faults.CTC()[0].Claim, 31, shrink.Options{SearchOnly: searchOnly})
		assert.Len(t, got.Counterexample.Start, 4)
		assert.Empty(t, got.Counterexample.Steps)
		assert.Len(t, got.Counterexample.Trap, 12)
		if assert.Equal(t, !searchOnly, got.Minimal); searchOnly {
			assert.Equal(t, "not proved clean at N=2, 3", got.Open)
		} else {
			assert.Equal(t, []int{2, 3}, got.Proved)
		}
	}
}

// The fault shows at 2, 6 and 8, and at no size between.
func TestShrinkingCrossesSizesAtWhichNothingFails(t *testing.T) {
	claim := faults.CTC()[2].Claim
	assert.Len(t, minimize(t, claim, 8, shrink.Options{}).Counterexample.Start, 2)
	got := minimize(t, claim, 8, shrink.Options{Sizes: []int{3, 4, 5, 6, 7, 8}})
	assert.Len(t, got.Counterexample.Start, 6)
	assert.Equal(t, []int{3, 4, 5}, got.Proved)
	assert.True(t, got.Minimal)
}

func TestALargeRingKeepsOneMoveAndAPlainStart(t *testing.T) {
	// Whoever sees 7 on its left may, on the coin's result 2, break "nobody has 9".
	p := ring.Protocol[int]{Name: "nines", Max: func(int) int { return 9 }, Actions: []ring.Action[int]{{
		Name:  "roll",
		Guard: func(ring.View[int]) bool { return true },
		Do: func(v ring.View[int], c ring.Coins) int {
			if roll := c.IntN(5); v.Left() != 7 || roll < 2 {
				return roll
			}
			return 9
		},
	}}}
	claim := properties.Claim[int]{Protocol: p, Property: properties.Closed(properties.All("small", func(v ring.View[int]) bool { return v.Self() < 9 }))}
	got := minimize(t, claim, 40, shrink.Options{Sizes: []int{40}})
	assert.Equal(t, append(make([]int, 39), 7), got.Counterexample.Start)
	assert.Equal(t, []ring.Step{{{Process: 0, Coins: []int{2}}}}, got.Counterexample.Steps)
	assert.True(t, got.Minimal)
}

func TestShrinkingMatchesTheNaiveSolverOnRandomProtocols(t *testing.T) {
	seeds, shrunk := sample.Of(252), 0
	for seed := range seeds {
		c := modeltest.Example(seed)
		cx, found := raw(t, c.Claim(), c.N, search.BatchSize, 0)
		if !found {
			continue
		}
		got, err := shrink.Minimize(t.Context(), c.Claim(), cx, shrink.Options{})
		require.NoError(t, err, c)
		require.NoError(t, c.Claim().Confirm(got.Counterexample), c)
		require.True(t, got.Minimal, "%v: %s", c, got.Open)
		want := modeltest.Answer{Verdict: modeltest.Holds}
		for c.N = 1; want.Verdict == modeltest.Holds; {
			c.N++
			model, err := c.Model()
			require.NoError(t, err)
			want = model.Solve()
		}
		require.Len(t, got.Counterexample.Start, c.N, c)
		if require.Equal(t, want.Verdict == modeltest.Trap, len(got.Counterexample.Trap) > 0, c); want.Verdict == modeltest.Trace {
			require.Len(t, got.Counterexample.Steps, want.Steps, c)
		}
		shrunk++
	}
	assert.Greater(t, shrunk, sample.Floor(252/3))
}

func TestWhatIsCutShortIsKeptAndNotCalledMinimal(t *testing.T) {
	claim := faults.CTC()[0].Claim
	cx, _ := raw(t, claim, 15, 2000, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got, err := shrink.Minimize(ctx, claim, cx, shrink.Options{})
	require.NoError(t, err)
	assert.Equal(t, shrink.Result[protocols.Privilege]{Counterexample: cx, Open: "shrinking was cut short"}, got)

	got, err = shrink.Minimize(t.Context(), claim, cx, shrink.Options{Budget: 1})
	require.NoError(t, err)
	require.NoError(t, claim.Confirm(got.Counterexample))
	assert.Len(t, got.Counterexample.Start, 15)
	assert.Contains(t, got.Open, "not proved clean at N=")
}

func TestBadInputIsNamed(t *testing.T) {
	claim := faults.CTC()[0].Claim
	cx, _ := raw(t, claim, 4, 2000, 0)
	_, err := shrink.Minimize(t.Context(), claim, cx, shrink.Options{Sizes: []int{1}})
	require.ErrorContains(t, err, "size 1 is below 2")
	_, err = shrink.Minimize(t.Context(), claim, cx, shrink.Options{Budget: -1})
	require.ErrorContains(t, err, "the budget, -1, is negative")
	cx.Trap = slices.Clone(cx.Trap[:2])
	_, err = shrink.Minimize(t.Context(), claim, cx, shrink.Options{})
	require.ErrorContains(t, err, "cannot shrink what is not a counterexample")
}

func ExampleMinimize() {
	// DTC is (N-1)-fair. Here is a run on a ring of 4 that shows that it is not 0-fair.
	claim := properties.Claim[protocols.Token]{
		Protocol: protocols.DTC(),
		Property: properties.Fair[protocols.Token]("0", func(int) int { return 0 }),
	}
	found := properties.Counterexample[protocols.Token]{
		Start: []protocols.Token{{DT: 2}, {DT: 2}, {DT: 2}, {DT: 2}},
		Steps: []ring.Step{{{Process: 3}}, {{Process: 2}}, {{Process: 1}}},
	}
	small, err := shrink.Minimize(context.Background(), claim, found, shrink.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(small.Counterexample.Start, len(small.Counterexample.Steps), "steps, minimal:", small.Minimal)
	// Output: [{0} {0}] 2 steps, minimal: true
}
