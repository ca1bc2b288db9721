package render

import (
	_ "embed" // for the style sheet
	"html"
	"io"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

//go:embed assets/dark.css
var darkTheme string

// leastCellBytes is less than the elements of any cell take.
const leastCellBytes = 128

// svgLimits is the most that a drawing holds.
type svgLimits struct {
	// Steps that need more rows or cells than these are drawn as panels.
	stepRows, stepCells int
	trapRows            int
	// gridColumns and panelColumns count processes.
	gridColumns, panelColumns int
	panels                    int
	// Past panelMoves, panels show only as many rows as make up panelCells.
	panelMoves, panelCells int
	// items bounds each list, and lines the remarks beside a row.
	items, lines int
}

var (
	usualLimits = svgLimits{
		stepRows: 100, stepCells: 2600, trapRows: 32, gridColumns: 64, panelColumns: 256, panels: 6,
		panelMoves: 100_000, panelCells: 400_000, items: 8, lines: 6,
	}
	// Even a whole drawing limits its cells, as they grow with steps times size.
	// Panels grow only with the moves.
	wholeLimits = svgLimits{
		stepRows: unlimited, stepCells: 100_000, trapRows: unlimited, gridColumns: unlimited, panelColumns: unlimited,
		panels: unlimited, panelMoves: unlimited, items: unlimited, lines: unlimited,
	}
)

// WriteSVG draws a space-time diagram, on a background of its own so that it
// suits light and dark pages. Long runs get a panel for each mark. A large trap
// is drawn from its entry as far as a page allows, unless the figure is Whole.
func (f Figure) WriteSVG(w io.Writer) error {
	p, err := newPicture(f)
	if err != nil {
		return err
	}
	limits := usualLimits
	if f.Whole {
		limits = wholeLimits
	}
	file, _, err := p.svg(limits)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, file)
	return err
}

// svg returns the file, and whether it leaves out some node or process.
func (p *picture) svg(limits svgLimits) (file string, partial bool, _ error) {
	if min(p.trapRows(), limits.trapRows) > maxPicture/leastCellBytes/min(p.Size, limits.gridColumns) {
		return "", false, errTooLarge
	}
	// The body comes first, as its width decides where the heading wraps.
	body := &canvas{right: minCanvas}
	var steps, nodes frames
	switch {
	case p.isNetwork() && p.Kind != record.Run && p.drawsSteps(): // panels would show no event
		steps = p.stepFrames(limits.stepRows)
	case len(p.Steps) > min(limits.stepRows, limits.stepCells/min(p.Size, limits.gridColumns)):
		p.panels(body, limits)
	case p.drawsSteps():
		steps = p.stepFrames(unlimited)
	}
	if p.Kind == record.Trap {
		nodes = p.trapFrames(limits.trapRows)
	}
	hasCells := steps != nil || nodes != nil
	if hasCells {
		newGrid(p, body, limits, steps, nodes).draw()
	}
	if body.elements.full() {
		return "", false, errTooLarge
	}
	head := p.svgHeading(body.right, limits, hasCells)
	return p.svgFile(head, body), body.partial, nil
}

func (p *picture) svgHeading(right float64, limits svgLimits, legend bool) *canvas {
	c := &canvas{right: right, y: margin - 6}
	c.paragraph(titleStyle, Headline(p.Document))
	c.y += paragraphGap
	c.paragraph(softStyle, p.summary())
	for _, text := range p.explanation(limits.items) {
		c.y += paragraphGap
		c.paragraph(proseStyle, text)
	}
	c.y += paragraphGap
	for _, text := range p.captions {
		c.paragraph(captionStyle+` xml:space="preserve"`, text)
	}
	if legend {
		p.svgLegend(c)
	}
	return c
}

func (p *picture) svgFile(head, body *canvas) string {
	width := body.right + margin
	height := head.y + body.y + margin
	var c canvas
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" role="img"%s font-size="12" stroke="none">`,
		width, height, monoFont)
	c.add("<title>%s</title>", html.EscapeString(Headline(p.Document)))
	c.add("<desc>%s</desc>", html.EscapeString(p.summary()))
	c.add("<style>\n%s</style>", darkTheme)
	c.box(cardStyle, 0.5, 0.5, width-1, height-1)
	c.add(`%s<g transform="translate(0 %.0f)">`, &head.elements, head.y)
	for _, b := range body.bands {
		c.box(momentHues[b.moment.Kind].band()+idOf(b.moment), margin/2, b.top, width-margin, b.height)
	}
	return c.elements.String() + body.elements.String() + "</g>\n</svg>\n"
}

func idOf(m moment) style { return style(` id="` + html.EscapeString(m.ID) + `"`) }

func (p *picture) svgLegend(c *canvas) {
	const gap, boxWidth, symbolWidth, maxValuesKey = 16, 26, 16, 80
	c.y += lineHeight + paragraphGap
	next := float64(margin)
	// key adds a meaning, and says where to draw the sample before it.
	key := func(sampleWidth float64, meaning string) (x float64) {
		length := sampleWidth + textWidth(meaning)
		if next > margin && next+length > c.right {
			next = margin
			c.y += lineHeight + 2
		}
		x = next
		next += length + gap
		c.text(softStyle, x+sampleWidth, c.y, meaning)
		return x
	}
	statusKey := func(s status, meaning string) {
		x := key(boxWidth, meaning)
		c.box(statusStyles[s], x, c.y-11.5, 20, 14)
	}
	if p.isNetwork() {
		statusKey(acts, p.actsKey())
		statusKey(waits, "on its way, oldest at the top")
		x := key(boxWidth, "is lost")
		c.box(lostStyle, x, c.y-11.5, 20, 14)
	} else {
		key(0, clip(p.valuesKey(), maxValuesKey))
		statusKey(acts, p.actsKey())
		statusKey(waits, "enabled, waits")
	}
	if p.faults > 0 {
		statusKey(faulted, "hit by a fault")
	}
	for _, m := range p.marks {
		x := key(symbolWidth, shortName(m.name))
		c.text(markStyle(m), x+6, c.y-0.5, m.symbol())
	}
	for _, note := range p.footnotes() {
		key(0, note)
	}
}
