package exact

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// eachEngine runs a check with tables and their symmetries, and without.
func eachEngine(t *testing.T, seed int, c modeltest.Case, check func(s subject)) {
	passed := t.Run(fmt.Sprint(seed), func(t *testing.T) {
		t.Cleanup(func() {
			if t.Failed() {
				t.Log(c)
			}
		})
		check(compileWith(t, c.Claim(), c.N, engine.TableViews))
		check(compileWith(t, c.Claim(), c.N, 0))
	})
	if !passed {
		t.FailNow()
	}
}

func seeds(whole int) int { return sample.Size(whole, 12*whole) }

func TestDecideAgreesWithTheNaiveSolver(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := range seeds(2080) {
		c := modeltest.Example(seed)
		model, err := c.Model()
		require.NoError(t, err)
		want := model.Solve()
		seen[fmt.Sprintf("%s/%s/%v", c.Kind, c.Daemon, want.Verdict == modeltest.Holds)]++
		eachEngine(t, seed, c, func(s subject) {
			require.Equal(s, want, s.decide(), "tabled: %v", s.problem.Tabled())
			space, err := newJob(s.problem, ample).newSpace(s.Context(), false)
			require.NoError(s, err)
			seen[fmt.Sprint("shifts", len(space.shifts), "rotates", space.rotates)]++
		})
	}
	const symmetries = 3 * 2
	all := len(modeltest.Kinds())*len(modeltest.Daemons())*2 + symmetries
	if !sample.Whole() {
		assert.Greater(t, len(seen), all/2)
		return
	}
	assert.Len(t, seen, all,
		"each property must both hold and fail under each daemon, and each symmetry occur")
}

// measured returns a random Converges or Attracts.
func measured(t *testing.T, seed int) (modeltest.Case, *modeltest.Model) {
	daemons := modeltest.Daemons()
	c := modeltest.Cases([]modeltest.Kind{modeltest.Converges, modeltest.Attracts}[seed%2], daemons[seed/2%len(daemons)]).Example(seed)
	model, err := c.Model()
	require.NoError(t, err)
	if !model.Closed() {
		c = c.Unassuming()
		model, err = c.Model()
		require.NoError(t, err)
	}
	return c, model
}

func TestWorstAgreesWithTheNaiveSolver(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for seed := range seeds(640) {
		c, model := measured(t, seed)
		steps, bounded := model.ExpectedCost()
		trapped := model.Solve() == traps
		eachEngine(t, seed, c, func(s subject) {
			got, err := worstOf(s.Context(), s.problem, c.Unit, ample)
			require.NoError(s, err)
			require.Equal(s, !bounded, got.Unbounded)
			require.Equal(s, trapped, got.Trap != nil)
			switch {
			case trapped:
				seen["trap"] = true
				s.certify(got.Trap)
			case !bounded:
				seen["put off"] = true
				require.True(s, s.problem.Daemon.Fair)
				require.True(s, math.IsInf(got.Low, 1))
			case len(steps) == 0:
				seen["no start"] = true
				require.Nil(s, got.Start)
			default:
				seen[fmt.Sprint("deterministic ", got.Deterministic)] = true
				seen[string(c.Unit)] = true
				checkFinite(s, c, steps, got)
			}
		})
	}
	if !sample.Whole() {
		assert.Greater(t, len(seen), 4)
		return
	}
	assert.Len(t, seen, 8)
}

func checkFinite(s subject, c modeltest.Case, steps modeltest.Measure, got WorstCase) {
	want := slices.Max(slices.Collect(maps.Values(steps)))
	naiveError := 1e-12 * want * want
	require.LessOrEqual(s, got.Low, want+naiveError)
	require.GreaterOrEqual(s, got.High, want-naiveError)
	require.LessOrEqual(s, got.High-got.Low, max(Precision, 2e-14*want*want), "%g steps", want)
	atStart, isStart := steps.At(s.decode(got.Start))
	require.True(s, isStart)
	require.InDelta(s, want, atStart, Precision+naiveError)

	run, err := got.Sample(s.Context(), 1, 50)
	require.NoError(s, err)
	require.Equal(s, got.Start, run.Start)
	if got.Deterministic {
		require.Equal(s, got.Low, got.High)
	}
	if got.Deterministic && len(run.Steps) < 50 {
		r := s.problem.NewRing(s.Context())
		r.Reset(run.Start)
		for _, step := range run.Steps {
			r.Apply(step)
		}
		require.EqualValues(s, want, r.Cost().In(c.Unit))
	}
	if len(run.Steps) < 50 {
		require.True(s, c.To.Holds(c.Protocol.Config(s.decode(run.At(len(run.Steps)))...)))
	}
	if len(run.Steps) > 0 {
		// But for its last step, a legal run refutes convergence within its length.
		run.Steps = run.Steps[:len(run.Steps)-1]
		c.Kind, c.Bound = modeltest.ConvergesWithin, len(run.Steps)
		compileWith(s, c.Claim(), c.N, 0).certify(run)
	}
}

func TestLeastProbabilityAgreesWithTheNaiveSolver(t *testing.T) {
	t.Parallel()
	between := 0
	for seed := range seeds(480) {
		c, model := measured(t, seed)
		steps := seed % 9
		within := model.ProbabilityWithin(steps)
		want := slices.Min(slices.AppendSeq([]float64{1}, maps.Values(within)))
		if 0 < want && want < 0.999 {
			between++
		}
		eachEngine(t, seed, c, func(s subject) {
			got, start, err := leastProbability(s.Context(), s.problem, steps, ample)
			require.NoError(s, err)
			require.InDelta(s, want, got, want*1e-12)
			if require.Equal(s, len(within) == 0, start == nil); start != nil {
				atStart, isStart := within.At(s.decode(start))
				require.True(s, isStart)
				require.InDelta(s, want, atStart, want*1e-12)
			}
		})
	}
	assert.Greater(t, between, sample.Floor(12), "too few probabilities are neither 0 nor 1")
}
