// Package github speaks to GitHub Actions: annotations and job summaries.
package github

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
)

// Active reports whether the process runs under GitHub Actions.
func Active() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

var (
	// "##[" starts a command of the older syntax anywhere in a line.
	data     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [", ":", "%3A", ",", "%2C")
)

// Annotation returns the line that makes an error show on a pull request. file
// may be empty.
func Annotation(file, title, message string) string {
	where := ""
	if file != "" {
		where = "file=" + property.Replace(inWorkspace(file)) + ","
	}
	return fmt.Sprintf("::error %stitle=%s::%s", where, property.Replace(title), data.Replace(message))
}

// Warning returns the line that makes a warning show on a pull request.
func Warning(message string) string { return "::warning title=ringcheck::" + data.Replace(message) }

// inWorkspace returns a path as the repository knows it, where it can.
func inWorkspace(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// Summarize adds a section to the job summary, if there is one. It is one HTML
// block, so that nothing in the text is read as Markdown.
func Summarize(title, text string) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("writing the job summary: %w", err)
	}
	title = strings.Join(strings.Fields(title), " ")
	_, err = fmt.Fprintf(f, "<h3>%s</h3>\n\n<pre>\n%s\n</pre>\n\n", html.EscapeString(title), html.EscapeString(strings.TrimRight(text, "\n")))
	if err = cmp.Or(err, f.Close()); err != nil {
		return fmt.Errorf("writing the job summary: %w", err)
	}
	return nil
}
