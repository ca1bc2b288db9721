package fuzz_test

import (
	"context"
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

func worst[S comparable](t *testing.T, s fuzz.Suite[S], n int, to properties.Predicate[S]) fuzz.WorstCase[S] {
	t.Helper()
	w, err := s.Worst(t.Context(), n, to)
	require.NoError(t, err)
	return w
}

// tossing clears each process on a fair coin, so that a daemon which picks one at a
// time takes 2N steps on average.
func tossing() (fuzz.Suite[int], properties.Predicate[int]) {
	p := doing(1, func(_ view, c ring.Coins) int { return c.IntN(2) })
	p.Actions[0].Guard = is(1)
	return fuzz.Suite[int]{Protocol: p}, properties.All("clear", is(0))
}

func TestWorstEnclosesTheTrueFigure(t *testing.T) {
	s, cleared := tossing()
	w := worst(t, s, 4, cleared)
	assert.True(t, w.Exact)
	assert.True(t, w.Low <= 8 && 8 <= w.High && w.High-w.Low <= 1e-6, "%v..%v", w.Low, w.High)
	assert.Equal(t, []int{1, 1, 1, 1}, w.Start)
	assert.Equal(t, fuzz.Sample, w.Sample.Kind)
	assert.GreaterOrEqual(t, w.Sample.Steps, 4)
	assert.Nil(t, w.Trap)

	paper := worst(t, ctcSuite(), 5, protocols.CTCOnePrivilege())
	assert.InDelta(t, 12.2577657, paper.Expected, 1e-6)
	assert.Regexp(t, `^ctc at N=5, to one-privilege under the bounded:1 daemon: 12\.25776\d ± \S+ expected steps`, paper.String())
}

func TestOnlyACertaintyHasProbabilityOne(t *testing.T) {
	s, cleared := tossing()
	likely, err := s.LeastProbability(t.Context(), 2, properties.And[int](), cleared, 100)
	require.NoError(t, err)
	assert.True(t, 1-1e-15 < likely && likely < 1, "every toss may fail, but it is %v", likely)

	s.Protocol.Max = func(int) int { return 11 }
	s.Protocol.Actions[0].Do = func(_ view, c ring.Coins) int { return 2 + c.IntN(10) }
	certain, err := s.LeastProbability(t.Context(), 2, properties.And[int](), properties.AtMost(0, "one", is(1)), 2)
	require.NoError(t, err)
	assert.Equal(t, 1.0, certain, "ten tenths")
}

func TestWorstIsAWholeNumberWithoutCoins(t *testing.T) {
	w := worst(t, fuzz.Suite[int]{Protocol: protocols.KState()}, 4, protocols.KStateOnePrivilege())
	assert.Equal(t, []float64{13, 13, 13}, []float64{w.Low, w.Expected, w.High})
	assert.Equal(t, 13, w.Sample.Steps)
	assert.Equal(t, "kstate at N=4, to one-privilege under the distributed daemon: 13 steps in the worst case", w.String())
	assert.Contains(t, asJSON(t, w), `"expected": 13,`)
}

func TestWorstIsInfiniteWhereThereIsATrap(t *testing.T) {
	for _, n := range []int{4, 33} {
		w := worst(t, trappedCTC(), n, protocols.CTCOnePrivilege())
		assert.True(t, w.Exact && math.IsInf(w.Expected, 1))
		assert.Contains(t, w.String(), "infinite: the daemon has a trap")
		assert.Contains(t, asJSON(t, w), `"expected": "infinite"`)
		assert.Equal(t, n, w.Trap.Size)
		assert.NoError(t, second(trappedCTC().Replay(t.Context(), w.Trap)))
	}
}

func TestAWeaklyFairDaemonCanDelayWithoutATrap(t *testing.T) {
	s := fuzz.Suite[int]{Protocol: doing(1, func(view, ring.Coins) int { return 0 }), Daemon: ring.WeaklyFair}
	w := worst(t, s, 2, properties.All("clear", is(0)))
	assert.Nil(t, w.Trap)
	assert.Contains(t, w.String(), "infinite: it converges, but the daemon can delay that")
}

func TestPastExhaustionWorstIsALowerBound(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	s, cleared := tossing()
	s.Cases = 25
	w := worst(t, s, 40, cleared)
	assert.False(t, w.Exact)
	assert.True(t, 74 < w.Expected && w.Expected <= 80 && w.Low == w.Expected && math.IsInf(w.High, 1), w)
	assert.Len(t, w.Start, 40)
	assert.Contains(t, w.String(), "at least ")
	assert.Contains(t, asJSON(t, w), `"lower_bound": true`)
}

func TestLeastProbability(t *testing.T) {
	s, cleared := tossing()
	for steps, want := range []float64{0, 0, 0.25, 0.5, 11.0 / 16} {
		got, err := s.LeastProbability(t.Context(), 2, properties.And[int](), cleared, steps)
		require.NoError(t, err)
		assert.InDelta(t, want, got, 1e-12, "two heads in %d tosses", steps)
	}
	got, err := s.LeastProbability(t.Context(), 2, cleared, cleared, 0)
	require.NoError(t, err)
	assert.Equal(t, 1.0, got)
}

func TestWhatCannotBeMeasuredIsAnError(t *testing.T) {
	s, cleared := tossing()
	ctx, anywhere := t.Context(), properties.And[int]()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	for want, err := range map[string]error{
		"size 1 is below 2":                       second(s.Worst(ctx, 1, cleared)),
		"To: a predicate is the zero value":       second(s.Worst(ctx, 3, properties.Predicate[int]{})),
		"context canceled":                        second(s.Worst(cancelled, 3, cleared)),
		"the number of steps, -1, is negative":    second(s.LeastProbability(ctx, 3, anywhere, cleared, -1)),
		"no configuration satisfies false at N=3": second(s.LeastProbability(ctx, 3, properties.Or[int](), cleared, 1)),
		"is the zero value":                       second(s.LeastProbability(ctx, 3, properties.Predicate[int]{}, cleared, 1)),
		"a ring of 64 ":                           second(s.LeastProbability(ctx, 64, anywhere, cleared, 1)),
	} {
		assert.ErrorContains(t, err, want)
	}
}
