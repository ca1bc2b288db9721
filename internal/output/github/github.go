// Package github speaks to GitHub Actions: annotations and job summaries.
package github

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

// Active reports whether the process runs under GitHub Actions.
func Active() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

var (
	data     = strings.NewReplacer("%", "%25", "\n", "%0A")
	property = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// Annotation returns the line that makes an error show on a pull request. file
// may be empty.
func Annotation(file, title, message string) string {
	where := ""
	if file != "" {
		where = "file=" + property.Replace(words.Printable(inWorkspace(file))) + ","
	}
	return annotate("error", where, title, message)
}

// Warning is Annotation for a warning.
func Warning(message string) string { return annotate("warning", "", "ringcheck", message) }

func annotate(kind, where, title, message string) string {
	return fmt.Sprintf("::%s %stitle=%s::%s", kind, where, property.Replace(words.Printable(title)), data.Replace(plainLines(message)))
}

// plainLines makes each line of a text safe to print.
func plainLines(text string) string { return words.PlainLines(strings.Split(text, "\n")) }

// inWorkspace returns a path as the repository knows it, where it can.
func inWorkspace(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}
