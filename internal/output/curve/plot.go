// Package curve lays out a table of figures for a terminal or a page, and plots it.
package curve

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Marker is a kind of point or bar, and its entry in the legend.
type Marker struct {
	class, legend string
	// shape is a path that begins at the point.
	shape, fill, stroke string
	// line is the colour of the line between such points.
	line string
}

// The markers of worst cases, and of times under a random daemon.
var (
	Exact      = Marker{"exact", "expected worst case, exact", circle, black, black, black}
	LowerBound = Marker{"lower-bound", "expected worst case, lower bound", triangle, white, black, black}
	Stalled    = Marker{"stalled", "lower bound, and a run stalled", triangle, red, red, black}
	Unbounded  = Marker{"unbounded", "worst case has no bound", diamond, white, black, black}
	Trap       = Marker{"trap", "does not converge", cross, "none", red, black}
	ForGood    = Marker{"for-good", "worst case for good", wideRing, "none", green, green}

	Mean    = Marker{"mean", "random daemon: mean, 95% interval", square, blue, blue, blue}
	CutMean = Marker{"cut-mean", "random daemon: mean, lower bound", square, white, blue, blue}
	P90     = Marker{"p90", "median to 90th percentile", swatch, darkBar, "none", "none"}
	P99     = Marker{"p99", "90th to 99th percentile", swatch, lightBar, "none", "none"}
)

// legend has a column for each daemon.
var legend = [][]Marker{{Exact, LowerBound, Stalled, Unbounded, Trap, ForGood}, {Mean, CutMean, P90, P99}}

// Point is a time at a ring size. The time may be +Inf.
type Point struct {
	Marker Marker
	Size   int
	// Low and High are the ends of its interval, or of its bar.
	Time, Low, High float64
	// Dashed is for a lower bound.
	Dashed bool
}

// Growth is some times against the ring size.
type Growth struct {
	// TimeName labels the axis of time.
	TimeName string
	// Sizes ascend, and so do the points of each series.
	Sizes  []int
	Series [][]Point
	Bars   []Point
}

// Plot draws the bars, and over them each series in turn.
func (g Growth) Plot() *Plot {
	p := &Plot{}
	if len(g.Sizes) == 0 {
		p.text(width/2, (top+bottom)/2, "middle", "no size was measured")
		p.height = legendTop
		return p
	}
	sizes := make([]float64, len(g.Sizes))
	for i, n := range g.Sizes {
		sizes[i] = float64(n)
	}
	p.x = sizeAxis(sizes, left, right)
	p.y = g.timeAxis()
	p.drawAxes("ring size N, in processes", g.TimeName)
	if g.hasInfinity() {
		p.text(left-2*tickLength, p.heightOf(math.Inf(1))+baseline, "end", "∞")
	}
	barWidth := max(1, min(widestBar, 0.7*p.x.narrowestGap(sizes)))
	for _, bar := range g.Bars {
		p.add(`<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, bar.Marker.class,
			p.x.at(float64(bar.Size))-barWidth/2, p.y.at(bar.High), barWidth, p.y.at(bar.Low)-p.y.at(bar.High), bar.Marker.fill)
	}
	for _, series := range g.Series {
		p.drawSeries(series)
	}
	p.drawLegend(slices.Concat(g.Bars, slices.Concat(g.Series...)))
	return p
}

func isFinite(x float64) bool { return x < math.Inf(1) }

func (g Growth) hasInfinity() bool {
	return slices.ContainsFunc(slices.Concat(g.Series...), func(p Point) bool { return !isFinite(p.Time) })
}

func (g Growth) timeAxis() axis {
	var times []float64
	most := 0.0
	for _, p := range slices.Concat(g.Series...) {
		if isFinite(p.Time) {
			times = append(times, p.Time)
			most = max(most, p.Time)
		}
		if p.hasInterval() {
			most = max(most, p.High)
		}
	}
	for _, bar := range g.Bars {
		most = max(most, bar.High)
	}
	if g.hasInfinity() {
		return timeAxis(times, most, bottom, top+infinityRow)
	}
	return timeAxis(times, most, bottom, top)
}

// hasInterval leaves out the bounds on an exact figure, which only enclose rounding.
func (p Point) hasInterval() bool {
	const visible = 1e-3
	return isFinite(p.High) && p.High-p.Low > visible*p.Time
}

// heightOf puts infinite values in a row of their own, above the scale.
func (p *Plot) heightOf(value float64) float64 {
	if isFinite(value) {
		return p.y.at(value)
	}
	return top + tickLength
}

// drawSeries joins finite points, by a dashed line if either is a lower bound.
func (p *Plot) drawSeries(points []Point) {
	for i := 1; i < len(points); i++ {
		from, to := points[i-1], points[i]
		style := solid
		if from.Dashed || to.Dashed {
			style = dashed
		}
		if isFinite(from.Time) && isFinite(to.Time) {
			p.line(to.Marker.line, style, p.x.at(float64(from.Size)), p.y.at(from.Time), p.x.at(float64(to.Size)), p.y.at(to.Time))
		}
	}
	for _, point := range points {
		x := p.x.at(float64(point.Size))
		if point.hasInterval() {
			p.add(`<path d="M%.1f %.1fh8m-4 0V%.1fm-4 0h8" fill="none" stroke="%s"/>`, x-4, p.y.at(point.Low), p.y.at(point.High), point.Marker.line)
		}
		p.mark(point.Marker, point.Marker.class, x, p.heightOf(point.Time))
	}
}

// drawLegend explains the markers of some points, and sets the height of the picture.
func (p *Plot) drawLegend(points []Point) {
	p.height = legendTop
	for i, column := range legend {
		x := float64(legendLeft + i*legendColumn)
		y := legendTop
		for _, m := range column {
			if slices.ContainsFunc(points, func(point Point) bool { return point.Marker == m }) {
				p.mark(m, "key", x, float64(y))
				p.text(x+12, float64(y)+baseline, "start", m.legend)
				y += legendRow
			}
		}
		p.height = max(p.height, y)
	}
}

// Staircase plots the least probability of arriving within each of some ascending numbers of
// steps. Between two of them it is at least that of the first.
func Staircase(steps []int, least []float64) *Plot {
	const mostTicks, mostMarkers = 10, 60
	if len(steps) == 0 {
		return &Plot{height: top}
	}
	first := float64(steps[0])
	ticks := evenTicks(first, max(first+1, float64(steps[len(steps)-1])), mostTicks)
	p := &Plot{
		x:      axis{least: ticks[0], most: ticks[len(ticks)-1], from: left, to: right - fontSize, ticks: ticks},
		y:      axis{most: 1, from: bottom, to: top, ticks: []float64{0, 0.2, 0.4, 0.6, 0.8, 1}},
		height: legendTop - fontSize,
	}
	p.drawAxes("steps", "least probability of having arrived")
	var path strings.Builder
	fmt.Fprintf(&path, "M%.1f %.1f", p.x.at(first), p.y.at(least[0]))
	for i := range steps {
		x, y := p.x.at(float64(steps[i])), p.y.at(least[i])
		if i > 0 && (least[i] != least[i-1] || i == len(steps)-1) {
			fmt.Fprintf(&path, "H%.1fV%.1f", x, y)
		}
		if len(steps) <= mostMarkers {
			p.mark(Mean, "least", x, y)
		}
	}
	p.add(`<path d="%s" fill="none" stroke="%s"%s/>`, &path, blue, solid)
	return p
}
