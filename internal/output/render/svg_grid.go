package render

import (
	"strconv"
	"strings"
)

// Sizes in pixels.
const (
	labelRoom     = 50
	markWidth     = 12
	stackedLine   = 13
	remarkLine    = 15
	rowGap        = 14
	actionGap     = 24 // between rows, where chosen actions are named
	maxPlainWidth = 900
)

// Sizes in characters.
const (
	maxCellText   = 40
	maxActionText = 12
	remarkLength  = 60
)

// grid draws frames cell by cell: a row a frame, a column a process. A lead-in
// and its trap share one, so that their columns line up.
type grid struct {
	p      *picture
	c      *canvas
	limits svgLimits
	// steps and nodes are the rows to draw; either may be nil.
	steps, nodes frames
	window       []int
	arrows       *arrows
	// stacked cells have a line for each variable, to keep a wide ring narrow.
	stacked bool
	// namesActions puts the action that the daemon chose under each mover.
	namesActions bool
	// pitch is the distance from one column to the next.
	left, cellWidth, cellHeight, pitch float64
	// linkWidth is the room between two nodes of a network.
	linkWidth float64
}

func newGrid(p *picture, c *canvas, limits svgLimits, steps, nodes frames) *grid {
	g := &grid{p: p, c: c, limits: limits, steps: steps, nodes: nodes, arrows: planArrows(concat(nodes))}
	g.window = p.window(limits.gridColumns, concat(steps, nodes))
	g.left = margin + g.arrows.width() + max(labelRoom, textWidth(p.nodeName(len(p.Trap)))+20)
	g.cellWidth = g.widestLine() + g.marksWidth() + 14
	g.cellHeight = 24
	g.pitch = max(g.cellWidth, 26) + 12
	g.stacked = p.isNetwork() || g.widestLine() > maxCellText*characterWidth || g.pitch*float64(len(g.window)) > maxPlainWidth
	g.namesActions = p.Overlap && !g.stacked
	if g.stacked {
		g.cellWidth = g.widestLine() + 7
		g.cellHeight = float64(min(len(p.variables), limits.items)+len(p.marks))*stackedLine + 7
		g.pitch = g.cellWidth + 3
	}
	if p.isNetwork() {
		g.makeRoomForLinks()
	}
	if g.namesActions {
		for _, action := range p.Actions {
			g.pitch = max(g.pitch, textWidth(clip(shortName(action), maxActionText))+14)
		}
	}
	return g
}

func (g *grid) marksWidth() float64 { return float64(len(g.p.marks)) * markWidth }

func (g *grid) cellLines(f *frame, process int) []string {
	state := f.states[process]
	if g.p.isNetwork() {
		return namedValues(g.p.Variables, state[:min(len(state), g.limits.items)])
	}
	if g.stacked {
		return g.p.values(state[:min(len(state), g.limits.items)])
	}
	return []string{g.p.state(state)}
}

func (g *grid) widestLine() float64 {
	widest := characterWidth
	for f := range concat(g.steps, g.nodes) {
		for _, process := range g.window {
			for _, line := range g.cellLines(f, process) {
				widest = max(widest, textWidth(line))
			}
		}
	}
	return widest
}

// x is the left edge of a column.
func (g *grid) x(column int) float64 { return g.left + float64(column)*g.pitch }

func (g *grid) centre(column int) float64 { return g.x(column) + g.cellWidth/2 }

func (g *grid) draw() {
	c := g.c
	c.y += 8
	c.omission(g.p.windowWords(g.window))
	c.reach(g.x(len(g.window)))
	if g.steps != nil {
		g.header(g.p.stepNoun())
		for f := range g.steps {
			g.row(f)
		}
	}
	if g.nodes != nil {
		heading := "node"
		if g.p.isNetwork() {
			heading = "trap"
		}
		g.header(heading)
		var middles []float64
		for f := range g.nodes {
			middles = append(middles, c.y+g.cellHeight/2)
			g.row(f)
		}
		g.arrows.draw(c, middles)
		c.omission(g.p.restOfTrap(g.nodes))
	}
}

func (g *grid) label(s style, y float64, text string) { g.c.text(s, g.left-12, y, text) }

func (g *grid) header(heading string) {
	c := g.c
	c.y += lineHeight
	g.label(labelStyle, c.y, heading)
	interval := 1
	if textWidth(processName(g.p.Size-1)) > g.pitch {
		interval = 5
	}
	for column, process := range g.window {
		if process%interval == 0 {
			c.text(columnStyle, g.centre(column), c.y, processName(process))
		}
		if g.p.isNetwork() {
			c.text(columnStyle, g.linkCentre(column), c.y, g.linkName(process))
		}
	}
	if len(g.p.Roles) > 0 {
		c.y += lineHeight
		g.label(labelStyle, c.y, "role")
		for column, process := range g.window {
			c.text(columnStyle, g.centre(column), c.y, strconv.Itoa(g.p.Roles[process]))
		}
	}
	c.y += 12
}

func (g *grid) row(f *frame) {
	c := g.c
	if c.elements.full() {
		return
	}
	if skipped := g.p.skippedWords(f); skipped != "" {
		c.omission(skipped)
		c.y += rowGap
	}
	var moments []moment
	if f.node == nil {
		moments = g.p.momentsAt(f.index)
	}
	gap := float64(rowGap)
	if g.namesActions && len(f.movers) > 0 {
		gap = actionGap
	}
	height := max(g.cellHeight+gap, g.remarks(f, moments)+rowGap)
	for _, m := range moments {
		c.bands = append(c.bands, band{moment: m, top: c.y - rowGap/2, height: height - 1})
	}
	rowLabel := labelStyle
	if f.node != nil && !f.laterPick {
		rowLabel = captionStyle + bold + ` text-anchor="end"`
	}
	g.label(rowLabel, c.y+g.cellHeight/2+4, f.label)
	for column, process := range g.window {
		if f.step != nil {
			g.lifeLine(f.moving[process], g.centre(column), c.y+height-1)
		}
		g.cell(f, process, g.x(column))
		if g.p.isNetwork() {
			g.link(f, column)
		}
	}
	if g.namesActions {
		g.actions(f)
	}
	c.y += height
}

// remarks writes beside a row, its moments first, and returns the height used.
func (g *grid) remarks(f *frame, moments []moment) (height float64) {
	write := func(s style, lines []string) {
		for _, line := range lines {
			height += remarkLine
			g.c.remark(s, g.x(len(g.window))+8, g.c.y+height+1, line)
		}
	}
	for _, m := range moments {
		write(momentHues[m.Kind].text()+bold, wrap(m.Text, remarkLength))
	}
	words := g.p.outsideWords(f, g.window, g.limits.items)
	if !f.isEnd() || g.p.entry == noNode { // a moment tells of the entry
		words = append(g.p.remarks(f, g.limits.items, false), words...)
	}
	write(remarkStyle, atMost(pack(words, "; ", remarkLength), g.limits.lines))
	return height + 5
}

// lifeLine joins a cell to the one below, by an arrow if the process moves.
func (g *grid) lifeLine(moves bool, x, bottom float64) {
	top := g.c.y + g.cellHeight
	if !moves {
		g.c.path(lifeStyle, "M%.1f %.1fV%.1f", x, top, bottom)
		return
	}
	g.c.path(arrowStyle, "M%.1f %.1fV%.1f", x, top, bottom-5)
	g.c.path(tipStyle, "M%.1f %.1fl-3.5 -7h7z", x, bottom)
}

// actions names each mover's action under its cell, beside the arrow of a step.
func (g *grid) actions(f *frame) {
	if f.step != nil && f.step.Fault {
		return
	}
	for i, process := range f.movers {
		column := (process - g.window[0] + g.p.Size) % g.p.Size
		name := clip(f.action(i), maxActionText)
		y := g.c.y + g.cellHeight + 13
		switch {
		case column >= len(g.window):
		case f.step != nil:
			g.c.remark(actionStyle, g.centre(column)+6, y, name)
		default:
			g.c.text(actionStyle+centred, g.centre(column), y, name)
		}
	}
}

func (g *grid) cell(f *frame, process int, x float64) {
	c := g.c
	c.box(statusStyles[f.status(process)], x, c.y, g.cellWidth, g.cellHeight)
	text := valueStyle
	if f.moving[process] {
		text += bold
	}
	centre := x + g.cellWidth/2
	lines := g.cellLines(f, process)
	if g.stacked {
		for i, line := range lines {
			c.text(text, centre, c.y+float64(i+1)*stackedLine+1, line)
		}
	} else {
		c.text(text, centre-g.marksWidth()/2, c.y+16.5, strings.Join(lines, ""))
	}
	// Each mark has a place of its own, so that none hides another.
	for i, m := range g.p.marks {
		switch {
		case !f.marks[process].has(m):
		case g.stacked:
			c.text(markStyle(m), centre, c.y+float64(len(lines)+i+1)*stackedLine, m.symbol())
		default:
			c.text(markStyle(m), x+g.cellWidth-g.marksWidth()+float64(i)*markWidth+1, c.y+16, m.symbol())
		}
	}
}
