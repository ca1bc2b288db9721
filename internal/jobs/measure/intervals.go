package measure

import (
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/stats"
)

// tail is the chance of missing the true figure on each side of an interval.
const tail = 0.025

// atLeast returns the estimate of which only a lower bound is known.
func atLeast(low float64) report.Estimate {
	return report.Estimate{Value: math.Inf(1), Low: low, High: math.Inf(1), LowerBound: true}
}

// fewestForSpread is the smallest sample whose mean gets an interval.
const fewestForSpread = 5

// meanOf has Student's interval. The sample must not be empty.
func meanOf(s stats.Sample) report.Estimate {
	costs := slices.Concat(s.Finished, s.Cut)
	n := float64(len(costs))
	e := report.Estimate{Value: s.Average(), High: math.Inf(1)}
	if len(costs) >= fewestForSpread {
		var squares float64
		for _, cost := range costs {
			deviation := float64(cost) - e.Value
			// The conversion forbids a fused multiply-add, which only some machines have.
			squares += float64(deviation * deviation)
		}
		margin := float64(student(n-1) * math.Sqrt(squares/(n-1)/n))
		e.Low = max(0, e.Value-margin)
		e.High = e.Value + margin
	}
	if len(s.Cut) > 0 {
		return atLeast(max(e.Low, s.LeastMean())) // a few very long runs make Student's bound 0
	}
	return e
}

// student returns the 97.5th percentile of Student's t, by Fisher's expansion in
// powers of 1/degrees. From 4 degrees of freedom it is within 0.001.
func student(degrees float64) float64 {
	t := 0.0
	for _, coefficient := range slices.Backward([]float64{1.959964, 2.372271, 2.822499, 2.555850, 1.589534}) {
		t = t/degrees + coefficient
	}
	return t
}

// percentileOf is the least cost that some percent of the runs do not exceed. Its
// interval lies between two order statistics, and holds for any distribution. The
// sample must not be empty.
func percentileOf(s stats.Sample, percent int) report.Estimate {
	// A run that was cut off cost at least what it had, and at most anything.
	least := slices.Concat(s.Finished, s.Cut)
	slices.Sort(least)
	most := slices.Sorted(slices.Values(s.Finished))
	n := s.Len()
	rank := int((int64(n)*int64(percent) + 99) / 100)
	low := lowRank(n, float64(percent)/100)
	high := n + 1 - lowRank(n, float64(100-percent)/100)
	value := ranked(least, rank)
	if ranked(most, rank) > value {
		return atLeast(ranked(least, low))
	}
	return report.Estimate{Value: value, Low: ranked(least, low), High: ranked(most, high)}
}

// ranked returns the cost with a rank, counted from 1. There is 0 before the first,
// and +Inf after the last.
func ranked(sorted []int, rank int) float64 {
	switch {
	case rank < 1:
		return 0
	case rank > len(sorted):
		return math.Inf(1)
	}
	return float64(sorted[rank-1])
}

// lowRank returns the highest rank among n runs whose cost is above the quantile p
// with a chance of at most tail, or 0. That happens when fewer runs than the rank
// are within the quantile, and their number is binomial.
func lowRank(n int, p float64) int {
	fewer := 0.0
	for rank := range n {
		ways := logFactorial(n) - logFactorial(rank) - logFactorial(n-rank)
		fewer += math.Exp(ways + float64(rank)*math.Log(p) + float64(n-rank)*math.Log1p(-p))
		if fewer > tail {
			return rank
		}
	}
	return n
}

func logFactorial(n int) float64 {
	log, _ := math.Lgamma(float64(n) + 1)
	return log
}
