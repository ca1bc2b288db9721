// Package stats holds the costs of a sample of runs, bounds their true mean from below,
// and rounds figures outwards.
package stats

import (
	"math"
	"slices"
	"sort"
)

// Round returns the nearest number with some decimals.
func Round(x float64, decimals int) float64 {
	return scaled(math.Round(scaled(x, decimals)), -decimals)
}

// RoundUp returns the least number with some decimals that is at least x.
func RoundUp(x float64, decimals int) float64 {
	units := math.Round(scaled(x, decimals))
	if scaled(units, -decimals) < x {
		units++
	}
	return scaled(units, -decimals)
}

// RoundDown returns the greatest number with some decimals that is at most x.
func RoundDown(x float64, decimals int) float64 { return 0 - RoundUp(-x, decimals) }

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
	mean := s.Average()
	if mean == 0 {
		return 0
	}
	power := int(math.Floor(math.Log10(mean))) + 1 - digits
	bound := func(units int) float64 { return scaled(float64(units), power) }
	return bound(sort.Search(int(scaled(mean, -power)), func(units int) bool { return !ruledOut(bound(units + 1)) }))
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
