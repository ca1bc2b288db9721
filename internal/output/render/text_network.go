package render

import (
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

// A screenful spells out this many nodes of a configuration.
const maxSpelledNodes = 8

// events prints a network's rows as a list of events, with the configuration before the
// first, after a fault and after the last. A whole drawing gives every configuration of a trap.
func (s *screen) events(rows frames, inTrap bool) {
	first, afterFault := true, false
	for f := range rows {
		if s.stopped {
			return
		}
		switch {
		case f.isEnd() && s.p.entry != noNode:
			s.omission(s.p.skippedWords(f))
			continue // the trap begins with it
		case first && !inTrap:
			s.configuration("start", f)
		case afterFault && !f.isEnd() && f.skippedSteps+f.skippedFaults == 0:
			s.configuration("", f)
		case first || inTrap && s.options.Whole && !f.laterPick:
			s.configuration(f.label, f)
		}
		s.omission(s.p.skippedWords(f))
		if f.isEnd() && !first {
			s.configuration(f.label, f)
		} else {
			s.phrases(f.label, s.p.remarks(f, s.limit(2*maxRemarkItems), false))
		}
		first, afterFault = false, f.step != nil && f.step.Fault
	}
}

// configuration gives a line to each node: its fields, its marks, and the links that leave it.
func (s *screen) configuration(label string, f *frame) {
	p := s.p
	nameWidth := len(processName(p.Size - 1))
	s.print("")
	for _, node := range s.window {
		facts := namedValues(p.Variables, f.states[node])
		facts = append(facts, p.symbolsOf(f.marks[node])...)
		phrases := []string{padRight(processName(node), nameWidth) + "  " + strings.Join(facts, " ")}
		for _, side := range p.sides() {
			if messages := f.traffic[node][side]; len(messages) > 0 {
				phrases = append(phrases, "on the way to "+p.neighbourName(node, side)+": "+strings.Join(p.messageTexts(messages), ", then "))
			}
		}
		s.phrases(label, phrases)
		label = ""
	}
	if rest := p.Size - len(s.window); rest > 0 {
		s.omission(strings.Join(append([]string{words.Count(rest, "more node") + " not shown"}, p.outsideWords(f, s.window, maxRemarkItems)...), "; "))
	}
	if !f.isEnd() {
		s.print("")
	}
}

// phrases prints a labelled row, whose later lines are indented.
func (s *screen) phrases(label string, phrases []string) {
	room := s.room() - columnGap
	margin := padLeft(label, s.labelWidth) + "  "
	for _, line := range shorten(pack(phrases, "; ", room), room, s.limit(maxRemarkLines)) {
		s.print(margin + line)
		margin = strings.Repeat(" ", s.labelWidth+2*columnGap)
	}
}
