package render

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

func allPrintable(lines []string) (safe []string) {
	for _, line := range lines {
		safe = append(safe, words.Printable(line))
	}
	return safe
}

// shortName prepares a name that a picture may repeat in every row.
func shortName(s string) string {
	const maxWidth = 40
	return clip(words.Printable(s[:min(len(s), 8*maxWidth)]), maxWidth)
}

// terminal measures text. Unlike the library's default it ignores the locale,
// so that a report is the same on every machine.
var terminal = runewidth.Condition{StrictEmojiNeutral: true}

func width(s string) int { return terminal.StringWidth(s) }

func clip(s string, columns int) string { return terminal.Truncate(s, columns, "…") }

func padRight(s string, columns int) string { return terminal.FillRight(s, columns) }

func padLeft(s string, columns int) string { return terminal.FillLeft(s, columns) }

// wrap breaks text into lines, at spaces where it can.
func wrap(text string, columns int) (lines []string) {
	if text == "" {
		return nil
	}
	for word := range strings.SplitSeq(text, " ") {
		fitted := extend(lines, " "+word, columns)
		if !fitted {
			lines = append(lines, strings.Split(terminal.Wrap(word, columns), "\n")...)
		}
	}
	return lines
}

// pack fills lines with items, and breaks an item only if it is too wide.
func pack(items []string, separator string, columns int) (lines []string) {
	for _, item := range items {
		fitted := extend(lines, separator+item, columns)
		if !fitted {
			lines = append(lines, wrap(item, columns)...)
		}
	}
	return lines
}

// extend adds text to the last line, if there is one with room for it.
func extend(lines []string, text string, columns int) (fitted bool) {
	last := len(lines) - 1
	if last < 0 || width(lines[last])+width(text) > columns {
		return false
	}
	lines[last] += text
	return true
}
