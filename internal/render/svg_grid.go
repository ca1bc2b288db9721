package render

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

const (
	markWidth    = 11
	stackedLine  = 13
	maxStacked   = 8
	maxCellText  = 40
	remarkLength = 60
)

// grid draws frames cell by cell: a row a frame, a column a process.
type grid struct {
	*picture
	c      *canvas
	frames iter.Seq[*frame]
	trap   bool
	window []int
	// stacked cells have a line for each variable, to keep a wide ring narrow.
	stacked                           bool
	left, cellWidth, cellHeight, step float64
}

func newGrid(p *picture, c *canvas, frames iter.Seq[*frame], trap bool) *grid {
	g := &grid{picture: p, c: c, frames: frames, trap: trap, window: p.window(maxGridColumns, frames), left: margin + 46}
	if trap && !p.isTerminal() {
		g.left += 70 // for the arrows
	}
	g.cellWidth, g.cellHeight = float64(g.widestLine())*monoWidth+float64(len(p.marks))*markWidth+14, 24
	g.step = max(g.cellWidth, 26) + 12
	if g.stacked = g.step*float64(len(g.window)) > 900; g.stacked {
		g.cellWidth = float64(g.widestLine())*monoWidth + 7
		g.cellHeight = float64(min(len(p.variables), maxStacked)+len(p.marks))*stackedLine + 7
		g.step = g.cellWidth + 3
	}
	return g
}

func (g *grid) cellLines(f *frame, process int) []string {
	if state := f.states[process]; g.stacked {
		return g.values(state[:min(len(state), maxStacked)])
	}
	return []string{clip(g.state(f.states[process]), maxCellText)}
}

func (g *grid) widestLine() int {
	widest := 1
	for f := range g.frames {
		for _, process := range g.window {
			for _, line := range g.cellLines(f, process) {
				widest = max(widest, width(line))
			}
		}
	}
	return widest
}

func (g *grid) x(column int) float64 { return g.left + float64(column)*g.step }

func (g *grid) draw() {
	c := g.c
	c.y += 8
	c.paragraph("soft", g.windowWords(g.window), proseWidth)
	g.header()
	var arrows []arrow
	rowOf := map[int]float64{}
	remarkX := g.x(len(g.window)) + 8
	for f := range g.frames {
		middle := c.y + g.cellHeight/2
		c.text("label", g.left-12, middle+4, f.label)
		remarks := pack(g.remarks(f, 8, false), "; ", remarkLength)
		for i, line := range atMost(remarks, 6) {
			c.text("remark", remarkX, c.y+16+float64(i)*15, line)
			c.reach(remarkX + float64(width(line))*monoWidth)
		}
		height := max(g.cellHeight, float64(min(len(remarks), 7))*15+5) + 14
		for column, process := range g.window {
			g.cell(f, process, g.x(column), height)
		}
		if g.trap && !f.again {
			rowOf[f.index] = middle
		}
		if f.pick != nil {
			for _, outcome := range f.pick.Outcomes {
				arrows = append(arrows, arrow{from: middle, to: outcome.To})
			}
		}
		c.y += height
	}
	c.y -= 10
	c.reach(g.x(len(g.window)))
	g.arrows(arrows, rowOf)
}

func (g *grid) header() {
	c, heading := g.c, "step"
	if g.trap {
		heading = "node"
	}
	c.y += lineHeight + 4
	c.text("label", g.left-12, c.y, heading)
	every := 1
	if float64(len(processName(g.Size-1)))*monoWidth > g.step {
		every = 5
	}
	for column, process := range g.window {
		if process%every == 0 {
			c.text("column", g.x(column)+g.cellWidth/2, c.y, processName(process))
		}
	}
	if len(g.Roles) > 0 {
		c.y += lineHeight
		c.text("label", g.left-12, c.y, "role")
		for column, process := range g.window {
			c.text("column", g.x(column)+g.cellWidth/2, c.y, strconv.Itoa(g.Roles[process]))
		}
	}
	c.y += 10
}

func (g *grid) cell(f *frame, process int, x, rowHeight float64) {
	c, status := g.c, f.status(process)
	centre := x + g.cellWidth/2
	if f.step != nil {
		// The line to the next row is an arrow where the process moves.
		class := "life"
		if f.moving[process] {
			class = "arrow"
		}
		c.add(`<path class="%s" d="M%.1f %.1fV%.1f"/>`, class, centre, c.y+g.cellHeight, c.y+rowHeight-1)
	}
	c.add(`<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.0f" rx="5"/>`, statusClasses[status], x, c.y, g.cellWidth, g.cellHeight)
	class := "value"
	if f.moving[process] {
		class += " strong"
	}
	lines, marksWidth := g.cellLines(f, process), float64(len(g.marks))*markWidth
	if !g.stacked {
		c.text(class, centre-marksWidth/2, c.y+16.5, strings.Join(lines, ""))
	} else {
		for i, line := range lines {
			c.text(class, centre, c.y+float64(i+1)*stackedLine+1, line)
		}
	}
	for mark := range g.marks {
		switch {
		case !f.marks[process].has(mark):
		case g.stacked:
			c.text(markClass(mark), centre, c.y+float64(len(lines)+mark+1)*stackedLine, symbols[mark])
		default:
			c.text(markClass(mark), x+g.cellWidth-marksWidth+float64(mark)*markWidth+1, c.y+16, symbols[mark])
		}
	}
}

// arrow leads from the height of a pick's row to a node.
type arrow struct {
	from float64
	to   int
}

// arrows draws, left of the labels, the outcomes that lead to a drawn node.
func (g *grid) arrows(arrows []arrow, rowOf map[int]float64) {
	x := g.left - 20 - float64(max(len(nodeName(len(g.Trap)-1)), 3))*monoWidth
	for _, a := range arrows {
		to, drawn := rowOf[a.to]
		if !drawn {
			continue
		}
		// Arrows leave just below a row's middle and arrive just above it.
		from, to := a.from+5, to-5
		bulge := min(14+3*math.Sqrt(math.Abs(to-from)), (x-margin/2)*4/3)
		g.c.add(`<path class="outcome" d="M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f"/>`, x, from, x-bulge, from, x-bulge, to, x, to)
	}
}
