package curve

import (
	"fmt"
	"html"
	"strings"

	"github.com/mattn/go-runewidth"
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
	// baseline is how far that of a line of text is below its middle.
	baseline = 4.5
)

// Shapes and shades tell the series apart, so that colour may be lost. They are all
// attributes, which every renderer reads.
const (
	black, blue, red    = "#000000", "#0b57c2", "#b3121f"
	green               = "#0a7038"
	white, gridGrey     = "#ffffff", "#e6e6e6"
	darkBar, lightBar   = "#93b1dd", "#d2dff2"
	solid, dashed, thin = ` stroke-width="1.4"`, ` stroke-width="1.4" stroke-dasharray="5 3"`, ` stroke-width="1"`
)

// darkColours replace each of those on a dark page.
var darkColours = map[string]string{
	black: "#ececec", blue: "#8ab4f8", red: "#ff8a8f", green: "#6fd49a",
	white: "#121212", gridGrey: "#333333", darkBar: "#46659a", lightBar: "#2a3a55",
}

// The shapes of markers.
const (
	circle   = "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0 -7.2 0z"
	wideRing = "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0 -12 0z"
	triangle = "m0 -4.6l4.2 7.4h-8.4z"
	square   = "m-2.6 -2.6h5.2v5.2h-5.2z"
	diamond  = "m0 -4.6l4.6 4.6l-4.6 4.6l-4.6 -4.6z"
	cross    = "m-4 -4l8 8m0 -8l-8 8"
	swatch   = "m-5 -6h10v12h-10z"
)

// Plot is a picture with two axes, drawn from the back to the front.
type Plot struct {
	x, y     axis
	height   int
	elements strings.Builder
}

// svg returns the picture. It shows its title unless a page does that.
func (p *Plot) svg(title string, notes []string, onPage bool) string {
	var heading Plot
	if !onPage {
		heading.add(`<title>%s</title>`, html.EscapeString(title))
		// A long title is set smaller before it is cut.
		const columns, smallest = 80, 9
		title := (&runewidth.Condition{StrictEmojiNeutral: true}).Truncate(title, columns*fontSize/smallest, "…")
		size := min(fontSize, columns*fontSize/max(1, runewidth.StringWidth(title)))
		heading.add(`<text x="%d" y="20" text-anchor="middle" font-size="%d">%s</text>`, width/2, size, html.EscapeString(title))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="Helvetica, Arial, sans-serif" font-size="%[3]d" fill="%[4]s" aria-label="%[5]s">
<desc>%[6]s</desc>
<rect width="%[1]d" height="%[2]d" fill="%[7]s"/>
%[8]s%[9]s</svg>
`, width, p.height, fontSize, black, html.EscapeString(title), html.EscapeString(strings.Join(notes, "\n")), white, &heading.elements, &p.elements)
}

func (p *Plot) drawAxes(xName, yName string) {
	for _, tick := range p.y.ticks {
		y := p.y.at(tick)
		p.line(gridGrey, thin, left, y, right, y)
		p.line(black, thin, left-tickLength, y, left, y)
		p.text(left-2*tickLength, y+baseline, "end", tickText(tick))
	}
	for _, tick := range p.x.ticks {
		x := p.x.at(tick)
		p.line(black, thin, x, bottom, x, bottom+tickLength)
		p.text(x, bottom+tickLength+fontSize+1, "middle", tickText(tick))
	}
	p.line(black, thin, left, bottom, right, bottom)
	p.line(black, thin, left, bottom, left, p.y.to)
	p.text((left+right)/2, bottom+38, "middle", p.x.label(xName))
	p.add(`<text transform="translate(18 %d) rotate(-90)" text-anchor="middle">%s</text>`, (top+bottom)/2, html.EscapeString(p.y.label(yName)))
}

func (p *Plot) add(format string, args ...any) { fmt.Fprintf(&p.elements, format+"\n", args...) }

func (p *Plot) mark(m Marker, class string, x, y float64) {
	p.add(`<path class="%s" d="M%.1f %.1f%s" fill="%s" stroke="%s" stroke-width="1.3"/>`, class, x, y, m.shape, m.fill, m.stroke)
}

func (p *Plot) line(colour, style string, x1, y1, x2, y2 float64) {
	p.add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"%s/>`, x1, y1, x2, y2, colour, style)
}

func (p *Plot) text(x, y float64, anchor, text string) {
	p.add(`<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, html.EscapeString(text))
}
