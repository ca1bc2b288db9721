package render

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// prepareStrip chooses the processes and symbols for a ring too wide for a table.
func (g *page) prepareStrip(all []iter.Seq[*frame]) {
	if g.Size > g.room() {
		g.window = g.picture.window(max(g.room()-2*minRemarkWidth, minRemarkWidth), all...)
	}
	for mark := range g.marks {
		g.precedence = append(g.precedence, len(g.marks)-1-mark)
	}
	holders := func(mark int) int { return len(g.Start.Marks[g.Marks[mark+1]]) }
	slices.SortStableFunc(g.precedence, func(a, b int) int { return cmp.Compare(holders(a), holders(b)) })
}

// strips draws a row for each frame with one character a process. That cannot
// hold values, so the configurations at both ends are spelled out, and a whole
// page gives the result of each move.
func (g *page) strips(heading string, frames iter.Seq[*frame]) {
	g.row(heading, g.ruler(), nil)
	if len(g.Roles) > 0 {
		g.values("role", func(process int) string { return strconv.Itoa(g.Roles[process]) })
	}
	first := true
	for f := range frames {
		g.skipped(f)
		remarks := g.remarks(f, g.limit, g.Whole || len(g.window) < g.Size)
		g.row(f.label, g.strip(func(process int) string { return g.character(f, process) })+" ", remarks)
		last := f.step == nil && f.node == nil
		if first && f.skipped == 0 || last || g.Whole && f.node != nil && !f.again {
			g.spellOut(f)
		}
		first = false
	}
}

func (g *page) ruler() string {
	var ruler strings.Builder
	for column, process := range g.window {
		name := processName(process)
		if process%10 == 0 && column >= ruler.Len() && column+len(name) <= g.room() {
			ruler.WriteString(spaces(column-ruler.Len()) + name + " ")
		}
	}
	return ruler.String()
}

func (g *page) strip(character func(process int) string) string {
	var b strings.Builder
	for _, process := range g.window {
		b.WriteString(cmp.Or(character(process), "·"))
	}
	return b.String()
}

func (g *page) character(f *frame, process int) string {
	status := f.status(process)
	if status == idle || status == waits {
		for _, mark := range g.precedence {
			if f.marks[process].has(mark) {
				return symbols[mark]
			}
		}
	}
	return statusSymbols[status]
}

// spellOut adds a line for each variable and mark of the frame above.
func (g *page) spellOut(f *frame) {
	const maxLines = 5
	for variable, name := range g.variables {
		if !g.Whole && variable == maxLines {
			g.row("…", Count(len(g.variables)-variable, "more variable")+" not shown", nil)
			break
		}
		g.values(name, func(process int) string { return g.value(f.states[process], variable) })
	}
	if len(g.marks) == 1 && len(f.movers) == 0 {
		return // the frame's own strip hides nothing
	}
	for mark, name := range g.marks {
		if !g.Whole && mark == maxLines {
			break
		}
		g.row("", g.strip(func(process int) string {
			if f.marks[process].has(mark) {
				return symbols[mark]
			}
			return ""
		})+" ", []string{name})
	}
}

// values shows one value a process: under the strip if each is one character,
// and otherwise as a list, with the first process of each line named.
func (g *page) values(name string, value func(process int) string) {
	processes := g.window
	if g.Whole {
		processes = g.picture.window(g.Size)
	}
	if len(processes) == len(g.window) && !slices.ContainsFunc(processes, func(process int) bool { return width(value(process)) != 1 }) {
		g.row("", g.strip(value)+" ", []string{name})
		return
	}
	var lines []string
	for _, process := range processes {
		text := value(process)
		if last := len(lines) - 1; last >= 0 && width(lines[last])+1+width(text) <= g.room() {
			lines[last] += " " + text
		} else {
			lines = append(lines, name+" from "+processName(process)+": "+text)
		}
	}
	for _, line := range g.shorten(lines, g.room(), 3) {
		for _, part := range wrap(line, g.room()) {
			g.row("", part, nil)
		}
	}
}
