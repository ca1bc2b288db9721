package render

import (
	_ "embed" // for the style sheets
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/ringcheck/ringcheck/internal/record"
)

//go:embed assets/svg.css
var svgStyle string

// Sizes in pixels. SVG cannot measure text, so the widths of characters are
// upper estimates for the fonts in the style sheet.
const (
	margin     = 24
	lineHeight = 19
	monoWidth  = 7.4
	proseWidth = 7.4
	titleWidth = 10.0
	minCanvas  = 640
)

// The most that is drawn cell by cell. Longer runs become panels.
const (
	maxGridRows    = 100
	maxGridCells   = 2600
	maxGridColumns = 64
	maxTrapRows    = 32
)

// SVG draws a document as a space-time diagram, on a background of its own so
// that it suits light and dark pages. Long runs get a panel for each mark; a
// large trap is drawn from its entry as far as a page allows.
func SVG(w io.Writer, d *record.Document) error {
	p, err := newPicture(d)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, p.svg())
	return err
}

// canvas collects elements from the top down, and tracks how far they reach.
type canvas struct {
	strings.Builder
	right, y float64
}

func (c *canvas) add(format string, args ...any) {
	fmt.Fprintf(c, format, args...)
	c.WriteByte('\n')
}

func (c *canvas) text(class string, x, y float64, text string) {
	c.add(`<text class="%s" x="%.1f" y="%.1f">%s</text>`, class, x, y, html.EscapeString(text))
}

func (c *canvas) reach(x float64) { c.right = max(c.right, x) }

// paragraph adds text, wrapped to the canvas.
func (c *canvas) paragraph(class, text string, characterWidth float64) {
	const maxLines = 8
	columns := int(min(c.right-margin, 900) / characterWidth)
	for _, line := range wrap(clip(text, maxLines*columns), columns) {
		c.y += lineHeight
		c.text(class, margin, c.y, line)
	}
}

// isLong reports whether the steps are too many to draw cell by cell.
func (p *picture) isLong() bool {
	return len(p.Steps) > maxGridRows || len(p.Steps)*min(p.Size, maxGridColumns) > maxGridCells
}

func (p *picture) svg() string {
	// The body comes first, as its width decides where the heading wraps.
	body := &canvas{right: minCanvas}
	switch {
	case p.Kind == record.Trap && !p.hasLeadIn():
	case p.isLong():
		p.panels(body)
	default:
		newGrid(p, body, p.stepFrames(unlimited), false).draw()
	}
	if p.Kind == record.Trap {
		frames := p.trapFrames(maxTrapRows)
		newGrid(p, body, frames, true).draw()
		body.paragraph("soft", p.restOfTrap(frames), proseWidth)
	}

	head := &canvas{right: body.right, y: margin - 6}
	head.paragraph("title", Headline(p.Document), titleWidth)
	head.y += 4
	head.paragraph("soft", p.summary(), proseWidth)
	head.paragraph("prose", printable(p.Reason), proseWidth)
	head.paragraph("prose", p.story(), proseWidth)
	if !p.isLong() || p.Kind == record.Trap {
		p.svgLegend(head)
	}

	var out canvas
	w, h := body.right+margin, head.y+body.y+margin
	out.add(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" role="img">`, w, h)
	out.add("<title>%s</title>\n<desc>%s</desc>", html.EscapeString(Headline(p.Document)), html.EscapeString(p.summary()))
	out.add("<style>\n%s</style>", svgStyle)
	out.add(`<marker id="tip" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto"><path class="tip" d="M0 0L8 4L0 8z"/></marker>`)
	out.add(`<rect class="card" x="0.5" y="0.5" width="%.0f" height="%.0f" rx="10"/>`, w-1, h-1)
	out.add("%s<g transform=\"translate(0 %.0f)\">\n%s</g>\n</svg>", head, head.y, body)
	return out.String()
}

func (p *picture) svgLegend(c *canvas) {
	c.y += lineHeight + 10
	x := float64(margin)
	// key leaves room for a sample, adds its meaning, and says where it goes.
	key := func(sampleWidth float64, meaning string) float64 {
		length := sampleWidth + float64(width(meaning))*proseWidth
		if x > margin && x+length > c.right {
			x, c.y = margin, c.y+lineHeight+2
		}
		c.text("soft", x+sampleWidth, c.y, meaning)
		at := x
		x += length + 16
		return at
	}
	key(0, clip(p.valuesKey(), 80))
	sample := func(s status, meaning string) {
		at := key(26, meaning)
		c.add(`<rect class="%s" x="%.1f" y="%.1f" width="20" height="14" rx="4"/>`, statusClasses[s], at, c.y-11.5)
	}
	sample(acts, p.actsKey())
	sample(waits, "enabled, waits")
	if p.faults > 0 {
		sample(faulted, "hit by a fault")
	}
	for mark, name := range p.marks {
		at := key(16, name)
		c.text(markClass(mark), at+6, c.y-0.5, symbols[mark])
	}
	for _, note := range p.footnotes() {
		key(0, note)
	}
}

var statusClasses = [...]string{idle: "idle", waits: "waits", acts: "acts", faulted: "fault"}

func markClass(mark int) string { return fmt.Sprint("mark m", mark%4) }
