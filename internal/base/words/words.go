// Package words makes text safe to print, and writes counts.
package words

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Plain makes any text safe to print as one line. Control characters, line
// breaks included, become escapes such as \x1b, and GitHub Actions will not
// take the result for a command: it neither starts with "::" nor has "##[".
func Plain(s string) string {
	s = Printable(s)
	if rest := strings.TrimLeftFunc(s, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		return s[:len(s)-len(rest)] + `\` + rest
	}
	return s
}

// PlainLines joins lines, each made [Plain].
func PlainLines(lines []string) string {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = Plain(line)
	}
	return strings.Join(safe, "\n")
}

// Printable is [Plain] for text that will not start a line.
func Printable(s string) string {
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

// PlainJSON makes JSON safe to print, and leaves its meaning as it is. It escapes "##["
// and the characters that do not print, of which encoding/json escapes only some.
func PlainJSON(data []byte) []byte {
	safe := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if r < unicode.MaxASCII || unicode.IsGraphic(r) {
			safe = utf8.AppendRune(safe, r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	return bytes.ReplaceAll(safe, []byte("##["), []byte(`##\u005b`))
}

// Count writes a number with its noun: "1 step", "2,500 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped writes a count with commas between the thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}
