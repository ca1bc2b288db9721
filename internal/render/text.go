package render

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/record"
)

// TextOptions adjusts Text. The zero value suits a log.
type TextOptions struct {
	// Color adds ANSI colours. They repeat what the symbols say.
	Color bool
	// Width is the number of columns: 100 if zero, and at least 40.
	Width int
	// Whole prints every step, node and process, instead of a screenful.
	Whole bool
}

const (
	defaultWidth = 100
	minWidth     = 40
	screenHeight = 44
	// minRemarkWidth is the narrowest column worth keeping beside a diagram.
	minRemarkWidth = 20
)

var statusSymbols = [...]string{idle: "", waits: "+", acts: "*", faulted: "!"}

// Text draws a document for a terminal or a log: its size and reason, a legend
// and a space-time diagram. It leaves the Headline to the caller.
func Text(w io.Writer, d *record.Document, o TextOptions) error {
	p, err := newPicture(d)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, p.text(o))
	return err
}

func (p *picture) text(o TextOptions) string {
	o.Width = max(cmp.Or(o.Width, defaultWidth), minWidth)
	rowLimits := []int{20, 14, 9, 5, 3}
	if o.Whole {
		rowLimits = []int{unlimited}
	}
	var lines []string
	for _, rows := range rowLimits {
		if lines = newPage(p, o, rows).draw(); len(lines) <= screenHeight {
			break
		}
	}
	var b strings.Builder
	for _, line := range lines {
		// Whole lines are made plain, as harmless names can join into a command.
		line = Plain(strings.TrimRight(line, " "))
		if o.Color {
			line = colours.Replace(line)
		}
		b.WriteString(line)
		b.WriteByte('\n')
	}
	return b.String()
}

var colours = func() *strings.Replacer {
	pairs := []string{"*", "\x1b[1;33m*\x1b[0m", "!", "\x1b[1;31m!\x1b[0m", "·", "\x1b[2m·\x1b[0m"}
	for i, symbol := range symbols {
		pairs = append(pairs, symbol, fmt.Sprintf("\x1b[%dm%s\x1b[0m", []int{36, 35, 32, 34}[i%4], symbol))
	}
	return strings.NewReplacer(pairs...)
}()

// page lays out one attempt at fitting a picture on the screen.
type page struct {
	*picture
	TextOptions
	// steps and nodes are the rows to draw; either may be nil.
	steps, nodes iter.Seq[*frame]
	// limit bounds each list in a remark.
	limit      int
	labelWidth int
	window     []int
	// cellWidth is 0 when the ring is drawn as a strip, a character a process.
	cellWidth int
	// precedence orders the marks for a strip, the rarest first.
	precedence []int
	lines      []string
}

func newPage(p *picture, o TextOptions, rows int) *page {
	g := &page{picture: p, TextOptions: o, limit: 4}
	if o.Whole {
		g.limit = unlimited
	}
	g.labelWidth = 2 + max(len("start"), len(strconv.Itoa(len(p.Steps))), len(nodeName(len(p.Trap))))
	var all []iter.Seq[*frame]
	switch {
	case p.Kind != record.Trap:
		g.steps = p.stepFrames(rows)
		all = append(all, g.steps)
	case p.hasLeadIn():
		g.steps, g.nodes = p.stepFrames(rows/3), p.trapFrames(rows)
		all = append(all, g.steps, g.nodes)
	default:
		g.nodes = p.trapFrames(rows)
		all = append(all, g.nodes)
	}
	g.window = p.window(p.Size)
	if g.cellWidth = g.measureCells(all); g.cellWidth == 0 {
		g.prepareStrip(all)
	}
	return g
}

// room is the width to the right of the labels.
func (g *page) room() int { return g.Width - g.labelWidth - 2 }

// measureCells gives the width of a table's columns, or 0 if no table fits.
func (g *page) measureCells(all []iter.Seq[*frame]) int {
	const gap = 2
	widest, limit := len(processName(g.Size-1))+gap, g.room()/g.Size
	for _, role := range g.Roles {
		widest = max(widest, len(strconv.Itoa(role))+gap)
	}
	for _, frames := range all {
		for f := range frames {
			for process := range g.Size {
				if widest = max(widest, width(g.cell(f, process))+gap); widest > limit {
					return 0
				}
			}
		}
	}
	return widest
}

func (g *page) cell(f *frame, process int) string {
	return g.state(f.states[process]) + g.symbolsOf(f.marks[process]) + statusSymbols[f.status(process)]
}

func (g *page) draw() []string {
	g.paragraph(g.summary())
	g.paragraph(printable(g.Reason))
	g.paragraph(g.story())
	g.lines = append(g.lines, pack(g.legend(), "   ", g.Width)...)
	if g.steps != nil {
		g.diagram("step", g.steps)
	}
	if g.nodes != nil {
		g.diagram("node", g.nodes)
		if rest := g.restOfTrap(g.nodes); rest != "" {
			g.row("…", rest, nil)
		}
	}
	return g.lines
}

func (g *page) paragraph(text string) {
	g.lines = append(g.lines, g.shorten(wrap(text, g.Width), g.Width, 8)...)
}

// shorten keeps at most limit lines, unless the page is whole.
func (g *page) shorten(lines []string, columns, limit int) []string {
	if g.Whole || len(lines) <= limit {
		return lines
	}
	lines[limit-1] = clip(lines[limit-1]+" …", columns)
	return lines[:limit]
}

func (g *page) legend() []string {
	keys := []string{g.valuesKey(), "* " + g.actsKey(), "+ enabled, waits"}
	if g.cellWidth == 0 {
		keys[0] = "a character a process:"
	}
	if g.isTerminal() && !g.hasLeadIn() {
		keys = keys[:1]
	}
	if g.faults > 0 {
		keys = append(keys, "! hit by a fault")
	}
	for mark, name := range g.marks {
		keys = append(keys, symbols[mark]+" "+name)
	}
	keys = append(keys, g.footnotes()...)
	if words := g.windowWords(g.window); words != "" {
		keys = append(keys, words)
	}
	return keys
}

func (g *page) diagram(heading string, frames iter.Seq[*frame]) {
	g.lines = append(g.lines, "")
	if g.cellWidth == 0 {
		g.strips(heading, frames)
		return
	}
	g.row(heading, g.columns(processName), nil)
	if len(g.Roles) > 0 {
		g.row("role", g.columns(func(process int) string { return strconv.Itoa(g.Roles[process]) }), nil)
	}
	for f := range frames {
		g.skipped(f)
		g.row(f.label, g.columns(func(process int) string { return g.cell(f, process) }), g.remarks(f, g.limit, false))
	}
}

func (g *page) columns(cell func(process int) string) string {
	var b strings.Builder
	for process := range g.Size {
		b.WriteString(padRight(cell(process), g.cellWidth))
	}
	return b.String()
}

func (g *page) skipped(f *frame) {
	if words := skippedWords(f); words != "" {
		g.row("…", words, nil)
	}
}

// row adds a labelled line, with its remarks beside it or, failing that, below.
func (g *page) row(label, body string, remarks []string) {
	line := padLeft(clip(label, g.labelWidth), g.labelWidth) + "  " + body
	indent := width(line) + 1
	if oneLine := strings.Join(remarks, "; "); indent+width(oneLine) <= g.Width {
		g.lines = append(g.lines, line+" "+oneLine)
		return
	}
	if len(remarks) == 0 {
		g.lines = append(g.lines, clip(strings.TrimRight(line, " "), g.Width))
		return
	}
	if g.Width-indent < minRemarkWidth {
		g.lines, line, indent = append(g.lines, line), "", g.labelWidth+4
	}
	for _, remark := range g.shorten(pack(remarks, "; ", g.Width-indent), g.Width-indent, 6) {
		g.lines, line = append(g.lines, padRight(line, indent)+remark), ""
	}
}
