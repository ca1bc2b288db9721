package render

import (
	"fmt"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

const (
	// Variables get panels only while there are fewer than this.
	usualPanels = 4
	shades      = 5
	panelGap    = 26 // pixels
)

// panel is a space-time diagram of one thing, as vertical bars, so that its
// size follows the changes rather than the steps.
type panel struct {
	title string
	hue   hue
	// shade is from 0, for nothing, to shades.
	shade func(f *frame, process int) int

	paths [shades + 1]strings.Builder
	size  int   // of the paths together
	bars  []bar // the open bar of each column
}

type bar struct{ shade, top int }

// paint gives a column a shade from this row on.
func (n *panel) paint(column, row, shade int) {
	open := n.bars[column]
	if open.shade == shade {
		return
	}
	if open.shade > 0 {
		size, _ := fmt.Fprintf(&n.paths[open.shade], "M%d %dh1V%dh-1z", column, open.top, row)
		n.size += size
	}
	n.bars[column] = bar{shade: shade, top: row}
}

func (p *picture) choosePanels(limit int) []*panel {
	statusShades := [...]int{idle: 0, waits: 1, acts: shades, faulted: shades}
	panels := []*panel{{title: "acts (solid), waits (faint)", hue: accentHue, shade: func(f *frame, process int) int {
		return statusShades[f.status(process)]
	}}}
	for _, m := range p.marks[:min(len(p.marks), limit-1)] {
		panels = append(panels, &panel{title: m.key(), hue: markHues[m.colour()], shade: func(f *frame, process int) int {
			if f.marks[process].has(m) {
				return shades
			}
			return 0
		}})
	}
	for i := 0; i < len(p.variables) && len(panels) < usualPanels; i++ {
		panels = append(panels, p.variablePanel(i))
	}
	return panels
}

func (p *picture) variablePanel(variable int) *panel {
	least, most := p.Variables[variable].Min, p.Variables[variable].Max
	title := fmt.Sprintf("%s, %s (blank) to %s", p.variables[variable], p.value(variable, least), p.value(variable, most))
	return &panel{title: title, hue: softHue, shade: func(f *frame, process int) int {
		value := f.states[process][variable]
		if value == least {
			return 0
		}
		// Unsigned, the differences fit even where the domain is all of int64.
		fraction := float64(uint64(value-least)) / float64(uint64(most-least))
		return 1 + int(fraction*(shades-1))
	}}
}

// panelArea is where the panels lie, in pixels.
type panelArea struct{ left, right, top, rowHeight float64 }

// y is the height of the middle of a row.
func (a panelArea) y(row int) float64 { return a.top + (float64(row)+0.5)*a.rowHeight }

// panels draws a long run: side by side, who acts, each mark, and variables.
func (p *picture) panels(c *canvas, limits svgLimits) {
	window := p.window(limits.panelColumns, p.stepFrames(unlimited))
	panels := p.choosePanels(limits.panels)
	interval := p.panelInterval(limits, len(window))
	c.y += 8
	if interval > 1 {
		c.omission(fmt.Sprintf("one step in %s is drawn", words.Grouped(interval)))
	}
	c.omission(p.windowWords(window))
	if hidden := len(p.Marks) - min(len(p.marks)+1, limits.panels); hidden > 0 {
		c.omission(words.Count(hidden, "more mark") + " not drawn")
	}

	const usualWidth, usualHeight, maxHeight = 256, 900, 4000
	rows := float64(len(p.Steps) + 1)
	area := panelArea{left: margin + 56, top: c.y + 2*lineHeight + 16}
	area.rowHeight = min(max(usualHeight/rows, 0.5), 8, maxHeight/rows)
	columnWidth := float64(max(usualWidth/len(window), 2))
	width := columnWidth * float64(len(window))
	height := area.rowHeight * rows
	for i, n := range panels {
		if !c.elements.full() {
			p.paint(n, window, interval)
		}
		x := area.left + float64(i)*(width+panelGap)
		area.right = x + width
		c.text(proseStyle, x, area.top-26, clip(n.title, int((width+panelGap-6)/characterWidth)))
		c.text(remarkStyle, x, area.top-7, processName(window[0]))
		c.text(labelStyle, area.right, area.top-7, processName(window[len(window)-1]))
		c.box(statusStyles[idle], x, area.top, width, height)
		c.add(`<g transform="translate(%.1f %.1f) scale(%g %.5g)">`, x, area.top, columnWidth, area.rowHeight)
		for shade := range n.paths {
			if path := n.paths[shade].String(); path != "" {
				c.add(`<path %s fill-opacity="%.1f" d="%s"/>`, n.hue.text(), float64(shade)/shades, path)
			}
		}
		c.add("</g>")
	}
	c.reach(area.right)
	c.y = area.top + height + 4
	p.timeAxis(c, area)
	p.marginNotes(c, area)
}

// panelInterval gives the distance between the rows that panels show.
func (p *picture) panelInterval(limits svgLimits, columns int) int {
	moves := 0
	for _, step := range p.Steps {
		moves += len(step.Moves)
	}
	if moves <= limits.panelMoves {
		return 1
	}
	return 1 + len(p.Steps)/(limits.panelCells/columns)
}

func (p *picture) paint(n *panel, window []int, interval int) {
	n.bars = make([]bar, len(window))
	for f := range p.stepFrames(unlimited) {
		if f.index%interval != 0 {
			continue
		}
		for column, process := range window {
			n.paint(column, f.index, n.shade(f, process))
		}
		if n.size > maxPicture {
			return
		}
	}
	for column := range window {
		n.paint(column, len(p.Steps)+1, 0) // closes the last bar
	}
}

// roundInterval gives the least of 1, 2, 5, 10, 20, … that is at least x.
func roundInterval(x float64) int {
	for power := 1; ; power *= 10 {
		for _, factor := range [...]int{1, 2, 5} {
			if float64(factor*power) >= x {
				return factor * power
			}
		}
	}
}

// timeAxis numbers the steps.
func (p *picture) timeAxis(c *canvas, area panelArea) {
	const tickDistance = 50
	x := area.left - 10
	end := area.y(len(p.Steps))
	c.text(labelStyle, x, area.top-7, "step")
	c.text(labelStyle, x, end+4, "end")
	interval := roundInterval(tickDistance / area.rowHeight)
	number := 0
	for row, step := range p.Steps {
		if step.Fault {
			continue
		}
		number++
		if y := area.y(row); number%interval == 0 && end-y > remarkLine {
			c.text(labelStyle, x, y+4, fmt.Sprint(number))
			c.path(lifeStyle, "M%.1f %.1fh5", x+4, y)
		}
	}
}

// marginNotes rules off each moment and names it, below the one before if they
// are close. The steps' own notes go where there is room, and the last always.
func (p *picture) marginNotes(c *canvas, area panelArea) {
	free := area.top // the highest place for the next note
	write := func(s style, y float64, text string) {
		for _, line := range wrap(text, remarkLength) {
			y = max(y, free)
			c.remark(s, area.right+12, y+4, line)
			free = y + remarkLine
		}
	}
	for f := range p.stepFrames(unlimited) {
		y := area.y(f.index)
		for _, m := range p.momentsAt(f.index) {
			hue := momentHues[m.Kind]
			c.path(hue.line(1.5)+` stroke-dasharray="6 3"`+idOf(m), "M%.1f %.1fH%.1f", area.left-4, y, area.right+8)
			text := m.Text
			if m.Kind == Fault {
				text += ": " + processList(f.movers, 3)
			}
			write(hue.text()+bold, y, text)
		}
		if f.step != nil && (y >= free || f.index == len(p.Steps)-1) {
			write(remarkStyle, y, words.Printable(f.step.Note))
		}
	}
	c.y = max(c.y, free)
}
