package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Plain makes any text safe to print as one line. Control characters, line
// breaks included, become escapes such as \x1b, and GitHub Actions will not
// take the result for a command: it neither starts with "::" nor has "##[".
func Plain(s string) string {
	s = printable(s)
	if rest := strings.TrimLeftFunc(s, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		return s[:len(s)-len(rest)] + `\` + rest
	}
	return s
}

// printable is Plain for text that will not start a line.
func printable(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
		s = s[size:]
	}
	return strings.ReplaceAll(b.String(), "##[", `##\[`)
}

func allPrintable(lines []string) (safe []string) {
	for _, line := range lines {
		safe = append(safe, printable(line))
	}
	return safe
}

// shortName prepares a name that a picture may repeat in every row.
func shortName(s string) string {
	const maxWidth = 40
	return clip(printable(s[:min(len(s), 8*maxWidth)]), maxWidth)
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
