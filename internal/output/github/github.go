// Package github speaks to GitHub Actions: annotations and job summaries.
//
// GitHub limits both by the step, and one step may run many processes, such as the
// test binaries of go test ./... They share the step's summary file, so that is
// where they keep count.
package github

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Active reports whether the process runs under GitHub Actions.
func Active() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

var (
	// "##[" starts a command of the older syntax anywhere in a line.
	data     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [", ":", "%3A", ",", "%2C")
)

// maxAnnotations is how many of each kind the runner keeps in a step.
const maxAnnotations = 10

// Annotation returns the line that makes an error show on a pull request. file
// may be empty. Each call counts towards the step's limit, past which the line
// is plain text.
func Annotation(file, title, message string) string {
	where := ""
	if file != "" {
		where = "file=" + property.Replace(inWorkspace(file)) + ","
	}
	return annotate("error", where, title, message)
}

// Warning is Annotation for a warning.
func Warning(message string) string { return annotate("warning", "", "ringcheck", message) }

func annotate(kind, where, title, message string) string {
	switch number := count(kind); {
	case number > maxAnnotations:
		line := fmt.Sprintf("%s %d of this step, not annotated: %s: %s", kind, number, title, message)
		_ = addToSummary(paragraph(line)) // the log has it too
		return data.Replace(line)
	case number == maxAnnotations:
		// The remark comes first, as the runner cuts a long message.
		message = fmt.Sprintf("(GitHub keeps %d %ss a step: any more are in the log and the job summary.)\n%s", maxAnnotations, kind, message)
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", kind, where, property.Replace(title), data.Replace(message))
}

// ownCounts stands in for a tally file that cannot be kept, by that file's name.
var ownCounts = struct {
	sync.Mutex
	byTally map[string]int
}{byTally: map[string]int{}}

// count notes one more annotation of a kind, and returns how many the step has had.
// The tally is a file beside the summary, with a byte for each.
func count(kind string) (number int) {
	tally := summaryPath() + ".ringcheck-" + kind + "s"
	if summaryPath() != "" {
		err := lockedfile.Transform(tally, func(marks []byte) ([]byte, error) {
			number = len(marks) + 1
			return append(marks, '.'), nil
		})
		if err == nil {
			return number
		}
	}
	ownCounts.Lock()
	defer ownCounts.Unlock()
	ownCounts.byTally[tally]++
	return ownCounts.byTally[tally]
}

// inWorkspace returns a path as the repository knows it, where it can.
func inWorkspace(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}
