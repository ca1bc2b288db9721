package github

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"io"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

// The runner drops a step's whole summary if it passes maxSummary, and all the test
// binaries of a step write to it. So that every failure is at least named, long
// sections stop well before that, and headings later.
const (
	maxSummary      = 1 << 20
	roomForSections = 768 << 10
	roomForLines    = 960 << 10

	// maxText and maxLine count bytes before they are escaped.
	maxText = 128 << 10
	maxLine = 1 << 10

	sectionLeftOut = "<p>The summary has no room for this: see the log.</p>\n\n"
	summaryIsFull  = "<p>The summary is full: the rest is only in the log.</p>\n\n"
)

func summaryPath() string { return os.Getenv("GITHUB_STEP_SUMMARY") }

// Summarize adds a section to the job summary, if there is one, or as much of it
// as there is room for. It is HTML, so that nothing in the text is read as Markdown.
func Summarize(title, text string) error {
	heading := "<h3>" + oneLine(title) + "</h3>\n\n"
	body := "<pre>\n" + html.EscapeString(shorten(plainLines(strings.TrimRight(text, "\n")), maxText)) + "\n</pre>\n\n"
	return addToSummary(entry{heading + body, roomForSections}, entry{heading + sectionLeftOut, roomForLines})
}

// entry is HTML to add if the summary then has at most room bytes.
type entry struct {
	html string
	room int
}

func oneLine(text string) string {
	return html.EscapeString(words.Printable(strings.Join(strings.Fields(shorten(text, maxLine)), " ")))
}

// shorten cuts a text to about limit bytes, and says so.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s\n[%d more bytes are in the log]", strings.ToValidUTF8(text[:limit], ""), len(text)-limit)
}

// addToSummary adds the first of the choices that fits.
func addToSummary(choices ...entry) error {
	if summaryPath() == "" {
		return nil
	}
	f, err := lockedfile.OpenFile(summaryPath(), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		err = cmp.Or(addFirstThatFits(f.File, choices), f.Close())
	}
	if err != nil {
		return fmt.Errorf("writing the job summary: %w", err)
	}
	return nil
}

func addFirstThatFits(f *os.File, choices []entry) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	// The size of a pipe or terminal is 0, so it is never read.
	content, err := io.ReadAll(io.LimitReader(f, min(info.Size(), maxSummary)))
	if err != nil || bytes.Contains(content, []byte(summaryIsFull)) {
		return err
	}
	for _, choice := range append(choices, entry{summaryIsFull, maxSummary - 1}) {
		if len(content)+len(choice.html) <= choice.room {
			_, err := f.WriteString(choice.html)
			return err
		}
	}
	return nil
}
