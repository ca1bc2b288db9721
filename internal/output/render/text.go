package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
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
	columnGap      = 2
)

// The most that a screenful spends on one thing.
const (
	maxParagraphLines = 8
	maxParagraphItems = 6
	maxRemarkLines    = 6
	maxRemarkItems    = 4
)

var statusSymbols = [...]string{idle: "", waits: "+", acts: "*", faulted: "!"}

// Text draws a document for a terminal or a log: its size and reason, a legend
// and a space-time diagram. It leaves the Headline to the caller.
func Text(w io.Writer, d *record.Document, o TextOptions) error {
	p, err := newPicture(Figure{Document: d})
	if err != nil {
		return err
	}
	return p.writeText(w, o)
}

func (p *picture) writeText(w io.Writer, o TextOptions) error {
	o.Width = max(cmp.Or(o.Width, defaultWidth), minWidth)
	rows := unlimited
	if !o.Whole {
		rows = p.rowsThatFit(o)
	}
	out := bufio.NewWriter(w)
	newScreen(p, o, rows).draw(func(line string) bool {
		// Whole lines are made plain, as harmless names can join into a command.
		line = words.Plain(strings.TrimRight(line, " "))
		if o.Color {
			line = colours.Replace(line)
		}
		_, err := out.WriteString(line + "\n")
		return err == nil
	})
	return out.Flush()
}

// rowsThatFit gives the most rows of a diagram with which the text fits a screen.
func (p *picture) rowsThatFit(o TextOptions) int {
	const fewest = 3
	choices := []int{20, 14, 9, 5}
	if p.isNetwork() { // its rows are often one short line
		choices = []int{32, 26, 20, 17, 14, 11, 9, 7, 5}
	}
	for _, rows := range choices {
		lines := 0
		newScreen(p, o, rows).draw(func(string) bool {
			lines++
			return lines <= screenHeight
		})
		if lines <= screenHeight {
			return rows
		}
	}
	return fewest
}

var colours = func() *strings.Replacer {
	const boldYellow, boldRed, faint = "1;33", "1;31", "2"
	markCodes := [markColours]string{"36", "35", "32", "34"}
	var pairs []string
	paint := func(symbol, code string) {
		pairs = append(pairs, symbol, fmt.Sprintf("\x1b[%sm%s\x1b[0m", code, symbol))
	}
	paint(statusSymbols[acts], boldYellow)
	paint(statusSymbols[faulted], boldRed)
	paint(blank, faint)
	for style, symbol := range symbols {
		paint(symbol, markCodes[style%markColours])
	}
	return strings.NewReplacer(pairs...)
}()

// screen lays out one attempt at fitting a picture on the terminal.
type screen struct {
	p       *picture
	options TextOptions
	// steps and nodes are the rows to draw; either may be nil.
	steps, nodes frames
	labelWidth   int
	window       []int
	// cellWidth is 0 when the ring is drawn as a strip, a column a process.
	cellWidth int
	// implied is a mark that holds just where a process is enabled, if there is one.
	implied mark
	// yield takes each line, until it returns false and the screen is stopped.
	yield   func(line string) bool
	stopped bool
}

func newScreen(p *picture, o TextOptions, rows int) *screen {
	s := &screen{p: p, options: o}
	s.labelWidth = columnGap + max(len("start"), len(strconv.Itoa(len(p.Steps))), len(p.nodeName(len(p.Trap))))
	stepRows := rows
	if p.Kind == record.Trap {
		s.nodes = p.trapFrames(rows)
		stepRows = rows / 3
	}
	if p.drawsSteps() {
		s.steps = p.stepFrames(stepRows)
	}
	all := concat(s.steps, s.nodes)
	if p.isNetwork() {
		s.window = p.window(s.limit(maxSpelledNodes), all)
		return s
	}
	s.window = p.window(p.Size, all)
	s.cellWidth = s.measureCells(all)
	if s.cellWidth == 0 {
		s.prepareStrip(all)
	}
	return s
}

// room is the width to the right of the labels.
func (s *screen) room() int { return s.options.Width - s.labelWidth - columnGap }

// limit lifts a limit if everything is wanted.
func (s *screen) limit(usual int) int {
	if s.options.Whole {
		return unlimited
	}
	return usual
}

// measureCells gives the width of a table's columns, or 0 if no table fits.
func (s *screen) measureCells(rows frames) int {
	widest := len(processName(s.p.Size - 1))
	for _, role := range s.p.Roles {
		widest = max(widest, len(strconv.Itoa(role)))
	}
	for f := range rows {
		for process := range s.p.Size {
			widest = max(widest, width(s.cell(f, process)))
			if widest+columnGap > s.room()/s.p.Size {
				return 0
			}
		}
	}
	return widest + columnGap
}

func (s *screen) cell(f *frame, process int) string {
	marks := strings.Join(s.p.symbolsOf(f.marks[process]), "")
	return s.p.state(f.states[process]) + marks + statusSymbols[f.status(process)]
}

func (s *screen) role(process int) string { return strconv.Itoa(s.p.Roles[process]) }

func (s *screen) print(lines ...string) {
	for _, line := range lines {
		s.stopped = s.stopped || !s.yield(line)
	}
}

func (s *screen) draw(yield func(line string) bool) {
	s.yield = yield
	s.paragraph(s.p.summary())
	for _, text := range s.p.explanation(s.limit(maxParagraphItems)) {
		s.paragraph(text)
	}
	s.print(pack(s.legend(), "   ", s.options.Width)...)
	if s.steps != nil {
		s.diagram("step", s.steps)
	}
	if s.nodes != nil {
		s.diagram("node", s.nodes)
		s.omission(s.p.restOfTrap(s.nodes))
	}
}

func (s *screen) paragraph(text string) {
	columns := s.options.Width
	s.print(shorten(wrap(text, columns), columns, s.limit(maxParagraphLines))...)
}

// shorten keeps at most limit lines.
func shorten(lines []string, columns, limit int) []string {
	if len(lines) <= limit {
		return lines
	}
	lines[limit-1] = clip(lines[limit-1]+" …", columns)
	return lines[:limit]
}

func (s *screen) legend() []string {
	p := s.p
	var keys []string
	if !p.isNetwork() {
		keys = s.cellKeys()
	}
	for _, m := range p.marks {
		key := m.key()
		if m == s.implied {
			key += " (also at every *)"
		}
		keys = append(keys, key)
	}
	keys = append(keys, p.footnotes()...)
	if words := p.windowWords(s.window); words != "" && !p.isNetwork() {
		keys = append(keys, words)
	}
	return keys
}

func (s *screen) cellKeys() []string {
	p := s.p
	keys := []string{p.valuesKey()}
	if s.cellWidth == 0 {
		keys[0] = "a column a process:"
	}
	if !p.isTerminal() || p.drawsSteps() {
		keys = append(keys, "* "+p.actsKey(), "+ enabled, waits")
	}
	if p.faults > 0 {
		keys = append(keys, "! hit by a fault")
	}
	return keys
}

func (s *screen) diagram(heading string, rows frames) {
	if s.p.isNetwork() {
		s.events(rows, heading == "node")
		return
	}
	s.print("")
	if s.cellWidth == 0 {
		s.strips(heading, rows)
		return
	}
	s.row(heading, s.columns(processName), nil)
	if len(s.p.Roles) > 0 {
		s.row("role", s.columns(s.role), nil)
	}
	for f := range rows {
		if s.stopped {
			return
		}
		s.omission(s.p.skippedWords(f))
		cells := s.columns(func(process int) string { return s.cell(f, process) })
		s.row(f.label, cells, s.p.remarks(f, s.limit(maxRemarkItems), false))
	}
}

func (s *screen) columns(cell func(process int) string) string {
	var b strings.Builder
	for process := range s.p.Size {
		b.WriteString(padRight(cell(process), s.cellWidth))
	}
	return b.String()
}

// omission adds a row that says what is left out, if anything is.
func (s *screen) omission(words string) {
	if words != "" {
		s.row("…", words, nil)
	}
}

// row adds a labelled line, with its remarks beside it or, failing that, below.
func (s *screen) row(label, body string, remarks []string) {
	columns := s.options.Width
	line := padLeft(clip(label, s.labelWidth), s.labelWidth) + "  " + body
	indent := width(line) + 1
	if oneLine := strings.Join(remarks, "; "); indent+width(oneLine) <= columns {
		s.print(line + " " + oneLine)
		return
	}
	if len(remarks) == 0 {
		s.print(clip(strings.TrimRight(line, " "), columns))
		return
	}
	if columns-indent < minRemarkWidth {
		s.print(line)
		line = ""
		indent = s.labelWidth + 2*columnGap
	}
	room := columns - indent
	for _, remark := range shorten(pack(remarks, "; ", room), room, s.limit(maxRemarkLines)) {
		s.print(padRight(line, indent) + remark)
		line = ""
	}
}
