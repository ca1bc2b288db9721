package measure

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/stats"
)

var infinity = math.Inf(1)

func TestStudentAgreesWithThePrintedTable(t *testing.T) {
	for degrees, want := range map[float64]float64{4: 2.776, 5: 2.571, 10: 2.228, 30: 2.042, 120: 1.980, 1e6: 1.960} {
		assert.InDelta(t, want, student(degrees), 0.001, degrees)
	}
}

func TestTheMeanOfKnownSamples(t *testing.T) {
	e := meanOf(stats.Sample{Finished: []int{2, 4, 4, 4, 5, 5, 7, 9}})
	assert.InDeltaSlice(t, []float64{5, 3.2125, 6.7875}, []float64{e.Value, e.Low, e.High}, 0.001)
	assert.Equal(t, report.Estimate{Value: 3, High: infinity}, meanOf(stats.Sample{Finished: []int{3}}))
	assert.Equal(t, report.Estimate{Value: infinity, Low: 3, High: infinity, LowerBound: true}, meanOf(stats.Sample{Finished: []int{3, 3, 3, 3}, Cut: []int{3}}))
}

// plainChances returns, in exact arithmetic, the chance that fewer than k of n runs
// are within a percentile, for k up to n.
func plainChances(n, percent int64) []*big.Rat {
	power := func(base, exponent int64) *big.Int {
		return new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
	}
	chances := []*big.Rat{new(big.Rat)}
	ways := new(big.Int)
	for k := range n {
		term := new(big.Int).Binomial(n, k)
		term.Mul(term, power(percent, k))
		term.Mul(term, power(100-percent, n-k))
		ways.Add(ways, term)
		chances = append(chances, new(big.Rat).SetFrac(ways, power(100, n)))
	}
	return chances
}

// plainPercentile follows the definitions, for sorted costs.
func plainPercentile(costs []float64, percent int) report.Estimate {
	e := report.Estimate{Value: infinity, High: infinity}
	fewer := plainChances(int64(len(costs)), int64(percent))
	for i, cost := range costs {
		rank := i + 1
		if 100*rank >= percent*len(costs) {
			e.Value = min(e.Value, cost)
		}
		if fewer[rank].Cmp(big.NewRat(25, 1000)) <= 0 {
			e.Low = cost
		}
		if fewer[rank].Cmp(big.NewRat(975, 1000)) >= 0 {
			e.High = min(e.High, cost)
		}
	}
	return e
}

func TestPercentilesAgreeWithTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 5, 6, 7, 20, 35, 36, 37, 64, 100, 101, 150, 368} {
		var s stats.Sample
		var soonest, latest []float64 // if the runs that were cut off ended at once, or never
		cutShare := float64(n%3) / 20
		for range n {
			cost := random.IntN(3 * n)
			soonest = append(soonest, float64(cost))
			if random.Float64() < cutShare {
				s.Cut = append(s.Cut, cost)
				latest = append(latest, infinity)
			} else {
				s.Finished = append(s.Finished, cost)
				latest = append(latest, float64(cost))
			}
		}
		slices.Sort(soonest)
		slices.Sort(latest)
		for _, percent := range []int{50, 90, 99} {
			least := plainPercentile(soonest, percent)
			most := plainPercentile(latest, percent)
			want := report.Estimate{Value: least.Value, Low: least.Low, High: most.High}
			if most.Value != least.Value {
				want = atLeast(least.Low)
			}
			require.Equal(t, want, percentileOf(s, percent), "%d%% of %d", percent, n)
		}
	}
}

func TestIntervalsCoverASkewedDistribution(t *testing.T) {
	const scale, samples, runs = 1e6, 500, 400
	random := rand.New(rand.NewPCG(3, 4))
	covered := map[string]int{}
	note := func(name string, e report.Estimate, truth float64) {
		if e.Low <= truth && truth <= e.High {
			covered[name]++
		}
	}
	for range samples {
		var s stats.Sample
		for range runs {
			s.Finished = append(s.Finished, int(scale*random.ExpFloat64()))
		}
		note("mean", meanOf(s), scale)
		note("median", percentileOf(s, 50), scale*math.Ln2)
		note("90%", percentileOf(s, 90), scale*math.Ln10)
	}
	require.Len(t, covered, 3)
	for name, times := range covered {
		assert.InDelta(t, 0.95, float64(times)/samples, 0.03, name)
	}
}

func TestLeastMeanIsTrueAndUseful(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		mean, useful float64
		draw         func() int
	}{
		"geometric":  {99.5, 65, func() int { return int(100 * random.ExpFloat64()) }},
		"constant":   {7, 6.7, func() int { return 7 }},
		"seldom low": {999, 900, func() int { return 1000 * min(1, random.IntN(1000)) }},
		"zero":       {0, 0, func() int { return 0 }},
	} {
		for range 20 {
			var s stats.Sample
			for range 400 {
				s.Add(c.draw(), true)
			}
			least := s.LeastMean()
			assert.True(t, c.useful <= least && least <= c.mean, "%s: %v", name, least)
		}
	}
}
