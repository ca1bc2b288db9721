package render

import (
	"fmt"
	"html"
	"iter"
	"strconv"
	"strings"
)

const (
	maxPanelColumns = 256
	maxPanels       = 6
	// Variables get panels only while there are fewer than this.
	usualPanels = 4
	shades      = 5
	panelGap    = 26
)

// panel is a space-time diagram of one thing, as vertical bars, so that its
// size follows the changes rather than the steps.
type panel struct {
	title, class string
	// shade is from 0, for nothing, to shades.
	shade func(f *frame, process int) int

	paths [shades + 1]strings.Builder
	bars  []bar // the open bar of each column
}

type bar struct{ shade, top int }

// extend gives a column a shade from this row on.
func (n *panel) extend(column, row, shade int) {
	open := n.bars[column]
	if open.shade == shade {
		return
	}
	if open.shade > 0 {
		fmt.Fprintf(&n.paths[open.shade], "M%d %dV%d", column, open.top, row)
	}
	n.bars[column] = bar{shade: shade, top: row}
}

func (p *picture) choosePanels() []*panel {
	statusShades := [...]int{idle: 0, waits: 1, acts: shades, faulted: shades}
	panels := []*panel{{title: "acts (solid), waits (faint)", class: "moves", shade: func(f *frame, process int) int {
		return statusShades[f.status(process)]
	}}}
	for mark, name := range p.marks[:min(len(p.marks), maxPanels-1)] {
		panels = append(panels, &panel{title: symbols[mark] + " " + name, class: fmt.Sprint("m", mark%4), shade: func(f *frame, process int) int {
			if f.marks[process].has(mark) {
				return shades
			}
			return 0
		}})
	}
	for i, name := range p.variables[:min(len(p.variables), max(usualPanels-len(panels), 0))] {
		top := p.Variables[i].Max
		panels = append(panels, &panel{title: fmt.Sprintf("%s, 0 (blank) to %d", name, top), class: "grey", shade: func(f *frame, process int) int {
			if value := f.states[process][i]; value > 0 {
				return 1 + int(float64(value)/float64(top)*(shades-1))
			}
			return 0
		}})
	}
	return panels
}

// panels draws a long run: side by side, who acts, each mark, and variables.
func (p *picture) panels(c *canvas) {
	frames := p.stepFrames(unlimited)
	window, panels, rows := p.window(maxPanelColumns, frames), p.choosePanels(), len(p.Steps)+1
	for _, n := range panels {
		n.bars = make([]bar, len(window))
	}
	row := 0
	for f := range frames {
		for _, n := range panels {
			for column, process := range window {
				n.extend(column, row, n.shade(f, process))
			}
		}
		row++
	}

	c.y += 8
	c.paragraph("soft", p.windowWords(window), proseWidth)
	if hidden := len(p.Marks) - maxPanels; hidden > 0 {
		c.paragraph("soft", Count(hidden, "more mark")+" not drawn", proseWidth)
	}
	columnWidth := float64(max(240/len(window), 2))
	if len(window) > 48 && len(window) <= 80 {
		columnWidth = 4
	}
	rowHeight := min(max(900/float64(rows), 0.5), 8, 4000/float64(rows))
	left, top := float64(margin+56), c.y+2*lineHeight+16
	w, h := columnWidth*float64(len(window)), rowHeight*float64(rows)
	for i, n := range panels {
		x := left + float64(i)*(w+panelGap)
		c.text("prose", x, top-26, clip(n.title, int((w+panelGap-6)/proseWidth)))
		c.text("remark", x, top-7, processName(window[0]))
		c.text("label", x+w, top-7, processName(window[len(window)-1]))
		c.add(`<rect class="idle" x="%.1f" y="%.1f" width="%.1f" height="%.1f"/>`, x, top, w, h)
		c.add(`<g class="bars %s" transform="translate(%.1f %.1f) scale(%g %.5g)">`, n.class, x+columnWidth/2, top, columnWidth, rowHeight)
		for column := range window {
			n.extend(column, rows, 0)
		}
		for shade := 1; shade <= shades; shade++ {
			if path := n.paths[shade].String(); path != "" {
				c.add(`<path opacity="%.1f" d="%s"/>`, float64(shade)/shades, path)
			}
		}
		c.add("</g>")
	}
	right := left + float64(len(panels))*(w+panelGap) - panelGap
	c.text("label", left-10, top-7, "step")
	p.timeAxis(c, frames, left, right, top, rowHeight)
	c.reach(right)
	c.y = top + h + 4
}

// timeAxis numbers the steps, rules off the faults, and adds the notes that
// have room, the last one first of all.
func (p *picture) timeAxis(c *canvas, frames iter.Seq[*frame], left, right, top, rowHeight float64) {
	interval := 1
	for float64(interval)*rowHeight < 50 {
		if interval *= 2; strconv.Itoa(interval)[0] == '4' {
			interval += interval / 4
		}
	}
	const clearance = 14
	end := top + float64(len(p.Steps))*rowHeight
	row, number, lastNote := 0, 0, 0.0
	for f := range frames {
		y := top + (float64(row)+0.5)*rowHeight
		row++
		if f.step == nil {
			c.text("label", left-10, y+4, f.label)
			break
		}
		note := printable(f.step.Note)
		if f.step.Fault {
			c.add(`<path class="rule" d="M%.1f %.1fH%.1f"><title>%s</title></path>`, left-4, y, right+4, html.EscapeString(strings.Join(p.remarks(f, 8, false), "; ")))
			note = "fault: " + processList(f.movers, 3)
		} else if number++; number%interval == 0 && end-y > clearance {
			c.text("label", left-10, y+4, f.label)
			c.add(`<path class="life" d="M%.1f %.1fh5"/>`, left-6, y)
		}
		if note != "" && (row == len(p.Steps) || y-lastNote > clearance && (end-y > clearance+rowHeight || p.Steps[len(p.Steps)-1].Note == "")) {
			note, lastNote = clip(note, remarkLength), y
			c.text("remark", right+10, y+4, note)
			c.reach(right + 10 + float64(width(note))*monoWidth)
		}
	}
}
