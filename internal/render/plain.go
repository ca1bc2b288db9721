// Package render draws counterexample documents as text, SVG and HTML. It
// needs no protocol, and trusts no name in a document: all of them stay text.
package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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

// shortName prepares a name that a picture may repeat in every row.
func shortName(s string) string {
	const maxWidth = 40
	return clip(printable(s[:min(len(s), 8*maxWidth)]), maxWidth)
}

// runeWidth counts the terminal columns of r.
func runeWidth(r rune) int {
	switch {
	case r < 0x300:
		return 1
	case unicode.Is(unicode.Mn, r):
		return 0
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul), 0x1F300 <= r && r <= 0x1FAFF:
		return 2
	}
	return 1
}

func width(s string) (columns int) {
	for _, r := range s {
		columns += runeWidth(r)
	}
	return columns
}

// cut splits s after as much as fits in columns, and at least one character.
func cut(s string, columns int) (head, tail string) {
	for i, r := range s {
		if columns -= runeWidth(r); columns < 0 && i > 0 {
			return s[:i], s[i:]
		}
	}
	return s, ""
}

func clip(s string, columns int) string {
	if _, tail := cut(s, columns); tail == "" {
		return s
	}
	head, _ := cut(s, columns-1)
	return head + "…"
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func padRight(s string, columns int) string { return s + spaces(columns-width(s)) }

func padLeft(s string, columns int) string { return spaces(columns-width(s)) + s }

// wrap breaks text into lines, at spaces where it can.
func wrap(text string, columns int) (lines []string) {
	for text != "" {
		head, tail := cut(text, columns)
		if space := strings.LastIndexByte(head, ' '); tail != "" && tail[0] != ' ' && space > 0 {
			head, tail = text[:space], text[space:]
		}
		lines, text = append(lines, head), strings.TrimLeft(tail, " ")
	}
	return lines
}

// pack fills lines with items, and breaks an item only if it is too wide.
func pack(items []string, separator string, columns int) (lines []string) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && width(lines[last])+width(separator)+width(item) <= columns {
			lines[last] += separator + item
		} else {
			lines = append(lines, wrap(item, columns)...)
		}
	}
	return lines
}
