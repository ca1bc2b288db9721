package main

import (
	"regexp"
	"slices"
	"strings"
)

var (
	code       = regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	identifier = regexp.MustCompile(`\w+`)
	dottedName = regexp.MustCompile(`\w+(\.\w+)*`)
	// firstSentence begins an item of a list, or a heading. Stops inside code don't end it.
	firstSentence = regexp.MustCompile("(?m)^(?:-|###) (?:`[^`]+`|[^`.:;\n]|\n +)*")
)

// excuses are what lets a break pass.
type excuses struct {
	// shown are the words in the code of the released manual.
	shown []string
	// listed are the names that the changelog says are broken.
	listed []string
}

// newExcuses reads only the first sentence of each break in the changelog, since its
// upgrade step names what must go on working.
func newExcuses(manual, changelog string) excuses {
	_, breaks, _ := strings.Cut(changelog, "\n## Breaks")
	breaks, _, _ = strings.Cut(breaks, "\n## ")
	broken := strings.Join(firstSentence.FindAllString(breaks, -1), "\n")
	return excuses{
		shown:  identifier.FindAllString(codeIn(manual), -1),
		listed: dottedName.FindAllString(codeIn(broken), -1),
	}
}

func codeIn(markdown string) string { return strings.Join(code.FindAllString(markdown, -1), "\n") }

// excuse says why a break may pass, or returns "".
func (e excuses) excuse(b apiBreak) string {
	_, withoutPackage, _ := strings.Cut(b.name, ".")
	if slices.Contains(e.listed, b.name) || slices.Contains(e.listed, withoutPackage) {
		return "in the changelog"
	}
	lastWord := b.name[strings.LastIndex(b.name, ".")+1:]
	if b.what == removed && !slices.Contains(e.shown, lastWord) {
		return "the manual never showed it"
	}
	return ""
}
