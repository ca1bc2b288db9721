// Package stats estimates the mean and the quantiles of the cost of a run, from a
// sample in which some runs may have been cut off.
package stats

import (
	"math"
	"slices"
	"sort"
)

// Estimate is a figure with its 95% confidence interval, whose High is +Inf where
// the sample sets no upper limit.
type Estimate struct {
	Value, Low, High float64
	// LowerBound is set if Value itself may be too low by any amount.
	LowerBound bool
}

// tail is the chance of missing the true figure on each side of an interval.
const tail = 0.025

// Sample is the costs of independent runs. No cost is negative.
type Sample struct {
	// Finished has the cost of each run that ended. Cut has, for each that was
	// stopped, what it had cost by then.
	Finished, Cut []int
}

// Add notes the cost of one more run.
func (s *Sample) Add(cost int, finished bool) {
	if finished {
		s.Finished = append(s.Finished, cost)
	} else {
		s.Cut = append(s.Cut, cost)
	}
}

// Average is the mean of the costs as they stand. The sample must not be empty.
func (s Sample) Average() float64 {
	var sum float64
	for _, cost := range slices.Concat(s.Finished, s.Cut) {
		sum += float64(cost)
	}
	return sum / float64(s.Len())
}

// LeastMean is a lower bound on the true mean that is wrong for at most 1 sample in 10,000,
// whatever the distribution. It has four significant digits. The sample must not be empty.
//
// If the mean were m or less, staking a fixed share of one's wealth on each cost, at a price
// of m, would be no better than a fair game. So m is ruled out if that multiplies the wealth
// by 10,000, which by Markov's inequality a fair game does at most once in 10,000 times.
func (s Sample) LeastMean() float64 {
	const odds, shares, digits = 10_000, 8, 4
	costs := slices.Concat(s.Finished, s.Cut)
	ruledOut := func(m float64) bool {
		wealth := 0.0
		for i := range shares { // the wealth is split among the shares 1, 1/2, 1/4...
			logGain := 0.0
			for _, cost := range costs {
				logGain += math.Log1p(math.Ldexp(float64(cost)/m-1, -i))
			}
			wealth += math.Exp(logGain) / shares
		}
		return wealth >= odds
	}
	average := s.Average()
	if average == 0 {
		return 0
	}
	power := int(math.Floor(math.Log10(average))) + 1 - digits
	bound := func(units int) float64 { return scaled(float64(units), power) }
	return bound(sort.Search(int(scaled(average, -power)), func(units int) bool { return !ruledOut(bound(units + 1)) }))
}

// scaled multiplies by a power of ten. It divides for a negative one, which a float cannot hold.
func scaled(x float64, power int) float64 {
	if power < 0 {
		return x / math.Pow10(-power)
	}
	return x * math.Pow10(power)
}

// Len is the number of runs.
func (s Sample) Len() int { return len(s.Finished) + len(s.Cut) }

// fewestForSpread is the smallest sample whose mean gets an interval.
const fewestForSpread = 5

// Mean has Student's interval. The sample must not be empty.
func (s Sample) Mean() Estimate {
	costs := slices.Concat(s.Finished, s.Cut)
	n := float64(len(costs))
	var squares float64
	e := Estimate{Value: s.Average(), High: math.Inf(1), LowerBound: len(s.Cut) > 0}
	if len(costs) < fewestForSpread {
		return e
	}
	for _, cost := range costs {
		deviation := float64(cost) - e.Value
		// The conversion forbids a fused multiply-add, which only some machines have.
		squares += float64(deviation * deviation)
	}
	margin := float64(student(n-1) * math.Sqrt(squares/(n-1)/n))
	e.Low = max(0, e.Value-margin)
	if !e.LowerBound {
		e.High = e.Value + margin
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

// Percentile is the least cost that some percent of the runs do not exceed. Its
// interval lies between two order statistics, and holds for any distribution. The
// sample must not be empty.
func (s Sample) Percentile(percent int) Estimate {
	// A run that was cut off cost at least what it had, and at most anything.
	least := slices.Concat(s.Finished, s.Cut)
	slices.Sort(least)
	most := slices.Sorted(slices.Values(s.Finished))
	n := s.Len()
	rank := int((int64(n)*int64(percent) + 99) / 100)
	low := lowRank(n, float64(percent)/100)
	high := n + 1 - lowRank(n, float64(100-percent)/100)
	value := ranked(least, rank)
	return Estimate{Value: value, Low: ranked(least, low), High: ranked(most, high), LowerBound: ranked(most, rank) > value}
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
