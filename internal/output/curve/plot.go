package curve

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/ringcheck/ringcheck/internal/base/stats"
)

// The layout, in pixels. The legend is below the axes, where it can hide no point.
const (
	width, fontSize          = 600, 13
	left, right              = 76, width - 16
	top, bottom              = 36, 336
	legendTop, legendRow     = bottom + 62, 19
	legendLeft, legendColumn = 48, 268
	infinityRow, tickLength  = 24, 4
	widestBar                = 11
)

// Shapes and shades tell the series apart, so that colour may be lost. They are all
// attributes, which every renderer reads.
const (
	black, blue, red    = "#000000", "#0b57c2", "#b3121f"
	white, gridGrey     = "#ffffff", "#e6e6e6"
	darkBar, lightBar   = "#93b1dd", "#d2dff2"
	solid, dashed, thin = ` stroke-width="1.4"`, ` stroke-width="1.4" stroke-dasharray="5 3"`, ` stroke-width="1"`
)

// marker is a kind of point, and its entry in the legend.
type marker struct {
	class, legend string
	// shape is a path that begins at the point.
	shape, fill, stroke string
}

const (
	circle   = "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0 -7.2 0z"
	triangle = "m0 -4.6l4.2 7.4h-8.4z"
	square   = "m-2.6 -2.6h5.2v5.2h-5.2z"
	diamond  = "m0 -4.6l4.6 4.6l-4.6 4.6l-4.6 -4.6z"
	cross    = "m-4 -4l8 8m0 -8l-8 8"
	swatch   = "m-5 -6h10v12h-10z"
)

var (
	worstMarkers = map[kind]marker{
		exact:      {string(exact), "expected worst case, exact", circle, black, black},
		lowerBound: {string(lowerBound), "expected worst case, lower bound", triangle, white, black},
		stalled:    {string(stalled), "lower bound, and a run stalled", triangle, red, red},
		unbounded:  {string(unbounded), "worst case has no bound", diamond, white, black},
		trap:       {string(trap), "does not converge", cross, "none", red},
	}
	meanMarker    = marker{"mean", "random daemon: mean, 95% interval", square, blue, blue}
	cutMeanMarker = marker{"cut-mean", "random daemon: mean, lower bound", square, white, blue}
	p90Marker     = marker{"p90", "median to 90th percentile", swatch, darkBar, "none"}
	p99Marker     = marker{"p99", "90th to 99th percentile", swatch, lightBar, "none"}
)

// plot is a picture of a table, drawn from the back to the front.
type plot struct {
	table    Table
	x, y     axis
	barWidth float64
	elements strings.Builder
	// used holds the markers that the legend must explain.
	used map[marker]bool
}

// WriteSVG plots the table.
func (t Table) WriteSVG(w io.Writer) error {
	_, err := io.WriteString(w, t.svg())
	return err
}

func (t Table) svg() string {
	p := &plot{table: t, used: map[marker]bool{}}
	const titleColumns = 80
	title := (&runewidth.Condition{StrictEmojiNeutral: true}).Truncate(t.title(), titleColumns, "…")
	p.text(width/2, 20, "middle", title)
	if len(t.Rows) == 0 {
		p.text(width/2, (top+bottom)/2, "middle", "no size was measured")
	} else {
		p.fitAxes()
		p.drawAxes()
		p.drawPercentiles()
		p.drawSeries(meanOf, blue)
		p.drawSeries(worstOf, black)
	}
	height := p.drawLegend()
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="Helvetica, Arial, sans-serif" font-size="%[3]d">
<title>%[4]s</title>
<desc>%[5]s</desc>
<rect width="%[1]d" height="%[2]d" fill="%[6]s"/>
%[7]s</svg>
`, width, height, fontSize, html.EscapeString(t.title()), html.EscapeString(strings.Join(t.notes(), "\n")), white, &p.elements)
}

func worstOf(r Row) (stats.Estimate, marker) { return r.Worst, worstMarkers[r.kind()] }

func meanOf(r Row) (stats.Estimate, marker) {
	if r.Mean.LowerBound {
		return r.Mean, cutMeanMarker
	}
	return r.Mean, meanMarker
}

func isFinite(x float64) bool { return x < math.Inf(1) }

func (p *plot) hasInfinity() bool { return p.table.has(trap) || p.table.has(unbounded) }

func (p *plot) fitAxes() {
	var sizes, points []float64
	most := 0.0
	for _, r := range p.table.Rows {
		sizes = append(sizes, float64(r.Size))
		for _, e := range []stats.Estimate{r.Worst, r.Mean} {
			if isFinite(e.Value) {
				points = append(points, e.Value)
				most = max(most, e.Value)
			}
			if hasInterval(e) {
				most = max(most, e.High)
			}
		}
		if !r.P99.LowerBound {
			most = max(most, r.P99.Value)
		}
		if !r.P90.LowerBound {
			most = max(most, r.P90.Value)
		}
	}
	ceiling := float64(top)
	if p.hasInfinity() {
		ceiling += infinityRow
	}
	p.x = sizeAxis(sizes, left, right)
	p.y = timeAxis(points, most, bottom, ceiling)
	p.barWidth = max(1, min(widestBar, 0.7*p.x.narrowestGap(sizes)))
}

// hasInterval leaves out the bounds on an exact figure, which only enclose rounding.
func hasInterval(e stats.Estimate) bool {
	const visible = 1e-3
	return isFinite(e.High) && e.High-e.Low > visible*e.Value
}

// heightOf puts infinite values in a row of their own, above the scale.
func (p *plot) heightOf(value float64) float64 {
	if isFinite(value) {
		return p.y.at(value)
	}
	return top + tickLength
}

func (p *plot) drawAxes() {
	const baseline = 4.5 // below the middle of a line of text
	for _, tick := range p.y.ticks {
		y := p.y.at(tick)
		p.line(gridGrey, thin, left, y, right, y)
		p.line(black, thin, left-tickLength, y, left, y)
		p.text(left-2*tickLength, y+baseline, "end", tickText(tick))
	}
	if p.hasInfinity() {
		p.text(left-2*tickLength, p.heightOf(math.Inf(1))+baseline, "end", "∞")
	}
	for _, tick := range p.x.ticks {
		x := p.x.at(tick)
		p.line(black, thin, x, bottom, x, bottom+tickLength)
		p.text(x, bottom+tickLength+fontSize+1, "middle", tickText(tick))
	}
	p.line(black, thin, left, bottom, right, bottom)
	p.line(black, thin, left, bottom, left, p.y.to)
	p.text((left+right)/2, bottom+38, "middle", p.x.label("ring size N, in processes"))
	p.add(`<text transform="translate(18 %d) rotate(-90)" text-anchor="middle">%s</text>`,
		(top+bottom)/2, html.EscapeString(p.y.label("time, in "+p.table.Unit)))
}

// drawPercentiles leaves out those that runs which were cut off leave unknown.
func (p *plot) drawPercentiles() {
	for _, r := range p.table.Rows {
		p.drawBar(p90Marker, r.Size, r.Median, r.P90)
		p.drawBar(p99Marker, r.Size, r.P90, r.P99)
	}
}

func (p *plot) drawBar(m marker, size int, from, to stats.Estimate) {
	height := p.y.at(from.Value) - p.y.at(to.Value)
	if from.LowerBound || to.LowerBound || height <= 0 {
		return
	}
	p.used[m] = true
	p.add(`<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`,
		m.class, p.x.at(float64(size))-p.barWidth/2, p.y.at(to.Value), p.barWidth, height, m.fill)
}

// drawSeries joins finite points, by a dashed line if either is a lower bound.
func (p *plot) drawSeries(pointOf func(Row) (stats.Estimate, marker), colour string) {
	rows := p.table.Rows
	for i := 1; i < len(rows); i++ {
		from, _ := pointOf(rows[i-1])
		to, _ := pointOf(rows[i])
		style := solid
		if from.LowerBound || to.LowerBound {
			style = dashed
		}
		if isFinite(from.Value) && isFinite(to.Value) {
			p.line(colour, style, p.x.at(float64(rows[i-1].Size)), p.y.at(from.Value), p.x.at(float64(rows[i].Size)), p.y.at(to.Value))
		}
	}
	for _, r := range rows {
		e, m := pointOf(r)
		x := p.x.at(float64(r.Size))
		if hasInterval(e) {
			p.add(`<path d="M%.1f %.1fh8m-4 0V%.1fm-4 0h8" fill="none" stroke="%s"/>`, x-4, p.y.at(e.Low), p.y.at(e.High), colour)
		}
		p.used[m] = true
		p.mark(m, m.class, x, p.heightOf(e.Value))
	}
}

// drawLegend has a column for each daemon, and returns the height of the picture.
func (p *plot) drawLegend() (height int) {
	columns := [][]marker{
		{worstMarkers[exact], worstMarkers[lowerBound], worstMarkers[stalled], worstMarkers[unbounded], worstMarkers[trap]},
		{meanMarker, cutMeanMarker, p90Marker, p99Marker},
	}
	height = legendTop
	for i, column := range columns {
		x := float64(legendLeft + i*legendColumn)
		y := legendTop
		for _, m := range column {
			if p.used[m] {
				p.mark(m, "key", x, float64(y))
				p.text(x+12, float64(y)+4.5, "start", m.legend)
				y += legendRow
			}
		}
		height = max(height, y)
	}
	return height
}

func (p *plot) add(format string, args ...any) { fmt.Fprintf(&p.elements, format+"\n", args...) }

func (p *plot) mark(m marker, class string, x, y float64) {
	p.add(`<path class="%s" d="M%.1f %.1f%s" fill="%s" stroke="%s" stroke-width="1.3"/>`, class, x, y, m.shape, m.fill, m.stroke)
}

func (p *plot) line(colour, style string, x1, y1, x2, y2 float64) {
	p.add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"%s/>`, x1, y1, x2, y2, colour, style)
}

func (p *plot) text(x, y float64, anchor, text string) {
	p.add(`<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, html.EscapeString(text))
}
