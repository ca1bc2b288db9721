package drive

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/github"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("ringcheck: %s", plainLines(err))
	}
}

func plainLines(err error) string { return words.PlainLines(strings.Split(err.Error(), "\n")) }

// announce logs what passed, and fails the test for the rest. ctx is that of the
// work which is reported.
func announce(ctx context.Context, t testing.TB, whole report.Report) {
	t.Helper()
	for _, why := range whole.Stale {
		t.Log(words.PlainLines(strings.Split(why, "\n")) + "\nthe file can stay: it fails the test again if the fault comes back")
	}
	var passed strings.Builder
	for _, result := range whole.Results {
		if result.Verdict.Passes() {
			passed.WriteString(result.String())
		} else {
			t.Error(failure(t.Name(), result, ctx.Err() != nil))
		}
	}
	text := passed.String() + whole.Footer()
	if github.Active() {
		for _, warning := range whole.Warnings {
			text += github.Warning(words.Plain(warning)) + "\n"
		}
	}
	if text != "" {
		t.Log("\n" + strings.TrimRight(text, "\n"))
	}
}

// failure saves a result's counterexample, if it is new, and words the failure.
// hurried says that shrinking may have lacked the time.
func failure(test string, r report.Result, hurried bool) string {
	var (
		text    strings.Builder
		unsaved error
		file    string
	)
	if cx := r.Counterexample; cx != nil {
		if cx.File == "" {
			unsaved = saveFor(test, r)
		}
		file = cx.File
	}
	// If it could not be saved, the log is the only copy.
	if err := errors.Join(r.WriteText(&text, report.TextOptions{Whole: unsaved != nil}), unsaved); err != nil {
		fmt.Fprintf(&text, "\nnot saved %s\n", plainLines(err))
	}
	command := settings.Assignments() + gotest.Command(test)
	fmt.Fprintln(&text, words.Plain("rerun     "+command))
	if hurried && file != "" && !r.Counterexample.Minimal {
		fmt.Fprintln(&text, words.Plain("shrink    RINGCHECK_SHRINK=1 "+command))
	}
	if github.Active() {
		title := words.Plain(fmt.Sprintf("%s %s", r.Verdict, r.Claim()))
		if err := github.Summarize(title, text.String()); err != nil {
			fmt.Fprintln(&text, plainLines(err))
		}
		fmt.Fprintln(&text, github.Annotation(file, title, r.Reason))
	}
	return "\n" + strings.TrimRight(text.String(), "\n")
}
