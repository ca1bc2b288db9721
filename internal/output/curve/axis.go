package curve

import (
	"math"
	"slices"
	"strconv"
)

// axis maps values to pixels.
type axis struct {
	least, most float64
	logarithmic bool
	// from and to are the pixels of least and most.
	from, to float64
	ticks    []float64
}

// at returns the pixel of a value, or of the end that it is beyond.
func (a axis) at(value float64) float64 {
	value = min(max(value, a.least), a.most)
	share := (value - a.least) / (a.most - a.least)
	if a.logarithmic {
		share = math.Log(value/a.least) / math.Log(a.most/a.least)
	}
	return a.from + share*(a.to-a.from)
}

func (a axis) label(name string) string {
	if a.logarithmic {
		return name + " (log scale)"
	}
	return name
}

// roundNumbers returns 1, 2 and 5 times each power of ten, from 10^first until one
// is at least most.
func roundNumbers(first int, most float64) (numbers []float64) {
	for power := first; ; power++ {
		for _, digit := range []float64{1, 2, 5} {
			numbers = append(numbers, digit*math.Pow10(power))
			if numbers[len(numbers)-1] >= most {
				return numbers
			}
		}
	}
}

// evenTicks returns the multiples of a whole, round step from 0 or least to past most.
func evenTicks(least, most, count float64) (ticks []float64) {
	step := slices.Max(roundNumbers(0, (most-least)/count))
	for tick := math.Floor(least/step) * step; tick < most+step; tick += step {
		ticks = append(ticks, tick)
	}
	return ticks
}

// sizeAxis has room for some ascending sizes. It is logarithmic if they crowd its left.
func sizeAxis(sizes []float64, from, to float64) axis {
	const (
		crowded   = 4
		mostTicks = 12
		padding   = 0.04
	)
	first := sizes[0]
	last := sizes[len(sizes)-1]
	a := axis{from: from, to: to, logarithmic: len(sizes) > 2 && sizes[(len(sizes)-1)/2]*crowded <= last}
	if a.logarithmic {
		spare := math.Pow(last/first, padding)
		a.least = first / spare
		a.most = last * spare
		a.ticks = roundNumbers(0, last)
	} else {
		spare := max(0.5, padding*(last-first))
		a.least = first - spare
		a.most = last + spare
		a.ticks = evenTicks(first, last, mostTicks)
	}
	if len(sizes) <= mostTicks && a.narrowestGap(sizes) >= (to-from)/(1.5*mostTicks) {
		a.ticks = slices.Clone(sizes)
	}
	a.ticks = slices.DeleteFunc(a.ticks, func(tick float64) bool { return tick < a.least || tick > a.most })
	return a
}

// narrowestGap is the fewest pixels between two of some ascending values.
func (a axis) narrowestGap(values []float64) float64 {
	gap := a.to - a.from
	for i := 1; i < len(values); i++ {
		gap = min(gap, a.at(values[i])-a.at(values[i-1]))
	}
	return gap
}

// timeAxis reaches up to most. It is logarithmic if a linear one would flatten half
// of the points, unless one of them is 0.
func timeAxis(points []float64, most, from, to float64) axis {
	const (
		flattened = 20
		mostTicks = 8
	)
	slices.Sort(points)
	a := axis{from: from, to: to}
	a.logarithmic = len(points) > 0 && points[0] > 0 && points[(len(points)-1)/2]*flattened <= most
	if a.logarithmic {
		for power := int(math.Floor(math.Log10(points[0]))); math.Pow10(power-1) < most; power++ {
			a.ticks = append(a.ticks, math.Pow10(power))
		}
	} else {
		a.ticks = evenTicks(0, max(1, most), mostTicks)
	}
	a.least = a.ticks[0]
	a.most = a.ticks[len(a.ticks)-1]
	if a.logarithmic { // a whole further decade would be mostly empty
		a.most = slices.Max(roundNumbers(0, most))
		a.ticks = slices.DeleteFunc(a.ticks, func(tick float64) bool { return tick > a.most })
	}
	return a
}

// tickText keeps a large number short enough for the margin.
func tickText(tick float64) string {
	const million = 1e6
	if tick >= million {
		return strconv.FormatFloat(tick/million, 'f', -1, 64) + "M"
	}
	return strconv.FormatFloat(tick, 'f', -1, 64)
}
