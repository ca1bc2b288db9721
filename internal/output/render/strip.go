package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

// blank stands for a process with nothing to show.
const blank = "·"

// prepareStrip chooses the processes and symbols for a ring too wide for a table.
func (s *screen) prepareStrip(rows frames) {
	if s.p.Size > s.room() {
		s.window = s.p.window(max(s.room()-2*minRemarkWidth, minRemarkWidth), rows)
	}
	candidates := slices.Clone(s.p.marks)
	for f := range rows {
		for _, process := range s.window {
			held := f.marks[process]
			candidates = slices.DeleteFunc(candidates, func(m mark) bool { return held.has(m) != held.enabled() })
		}
	}
	if len(candidates) > 0 {
		s.implied = candidates[0]
	}
}

// strips draws the rows with one column a process. That cannot hold values, so
// the configurations at both ends are spelled out, and a whole drawing or a small
// ring gives the result of each move.
func (s *screen) strips(heading string, rows frames) {
	s.row(heading, s.ruler(), nil)
	if len(s.p.Roles) > 0 {
		s.values("role", s.role)
	}
	whole := s.options.Whole
	limit := s.limit(maxRemarkItems)
	first := true
	for f := range rows {
		if s.stopped {
			return
		}
		s.omission(s.p.skippedWords(f))
		spelled := first && f.skippedSteps == 0 || f.isEnd() || whole && f.node != nil && !f.laterPick
		remarks := s.p.remarks(f, limit, whole || len(s.window) < s.p.Size || s.p.Size <= maxSpelledNodes)
		if spelled || !whole { // or a whole drawing would grow with steps times size
			remarks = append(remarks, s.p.outsideWords(f, s.window, limit)...)
		}
		s.strip(f, remarks)
		if spelled {
			s.spellOut(f)
		}
		first = false
	}
}

func (s *screen) ruler() string {
	const interval = 10
	ruler := ""
	for column, process := range s.window {
		name := processName(process)
		if process%interval == 0 && column >= len(ruler) && column+len(name) <= s.room() {
			ruler = padRight(ruler, column) + name + " "
		}
	}
	return ruler
}

// strip draws a frame: a line for who acts and waits, and under it one for each
// mark, so that none hides another. The implied mark stands for waiting in the
// first line, and needs no other unless a fault covers it.
func (s *screen) strip(f *frame, remarks []string) {
	lines := []string{s.stripLine(func(process int) string {
		status := f.status(process)
		if status == waits && f.marks[process].has(s.implied) {
			return s.implied.symbol()
		}
		return cmp.Or(statusSymbols[status], blank)
	})}
	for _, m := range s.p.marks {
		line := s.stripLine(func(process int) string {
			if f.marks[process].has(m) && (m != s.implied || f.status(process) == faulted) {
				return m.symbol()
			}
			return " "
		})
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	// The remarks go on the last line, as they may take several.
	label := f.label
	last := len(lines) - 1
	for _, line := range lines[:last] {
		s.row(label, line, nil)
		label = ""
	}
	s.row(label, lines[last]+" ", remarks)
}

func (s *screen) stripLine(symbol func(process int) string) string {
	var b strings.Builder
	for _, process := range s.window {
		b.WriteString(symbol(process))
	}
	return b.String()
}

// spellOut adds a line for each variable of the frame above.
func (s *screen) spellOut(f *frame) {
	const maxVariables = 5
	for variable, name := range s.p.variables {
		if variable == s.limit(maxVariables) {
			s.omission(words.Count(len(s.p.variables)-variable, "more variable") + " not shown")
			break
		}
		s.values(name, func(process int) string { return s.p.value(variable, f.states[process][variable]) })
	}
}

// values shows one value a process: under the strip if each is one character,
// and otherwise as a list, with the first process of each line named.
func (s *screen) values(name string, value func(process int) string) {
	const maxLines = 3
	processes := s.window
	if s.options.Whole {
		processes = s.p.window(s.p.Size, nil)
	}
	texts := make([]string, len(processes))
	for i, process := range processes {
		texts[i] = value(process)
	}
	if len(texts) == len(s.window) && !slices.ContainsFunc(texts, func(text string) bool { return width(text) != 1 }) {
		s.row("", strings.Join(texts, "")+" ", []string{name})
		return
	}
	var lines []string
	for i, text := range texts {
		fitted := extend(lines, " "+text, s.room())
		if !fitted {
			lines = append(lines, name+" from "+processName(processes[i])+": "+text)
		}
	}
	for _, line := range shorten(lines, s.room(), s.limit(maxLines)) {
		for _, part := range wrap(line, s.room()) {
			s.row("", part, nil)
		}
	}
}
