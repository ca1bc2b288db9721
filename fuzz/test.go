package fuzz

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/output/github"
)

// Test checks the suite as [Suite.Run] does, and fails the test unless every
// property is proved or passed.
//
// It first replays the counterexamples in testdata/ringcheck/TestName. One that
// still applies fails the test, as does a damaged one. One that no longer applies
// says why, and seeds the search. A new counterexample is drawn and saved there.
// So a test may check several suites, but of one protocol: give others a subtest.
//
// The environment can change the suite: see [Suite.WithEnv]. RINGCHECK_SHRINK=1
// minimizes the saved counterexamples again, and saves the results beside them.
// RINGCHECK_REPORT=DIR saves the report as JSON. Under GitHub Actions a failure also
// becomes an annotation and a job summary, and a warning an annotation.
//
// On Ctrl-C or SIGTERM, or when go test's deadline comes near, the test ends with
// what it knows by then.
func (s Suite[S]) Test(t testing.TB) {
	t.Helper()
	s.erased().test(t)
}

var errTimeInBubble = errors.New("the suite's Time would never run out, as the clock stands still inside synctest.Test: " +
	"set Cases instead, or check the suite outside")

func (e *erasedSuite) test(t testing.TB) {
	t.Helper()
	declared := e.settings.Sizes
	must(t, e.applyEnv())
	if e.settings.Time > 0 && e.settings.Cases == 0 && gotest.InBubble() {
		must(t, errTimeInBubble)
	}
	ctx, stop := gotest.Context(t)
	defer stop()
	s, err := e.open()
	must(t, err)
	number := enter(t, s.Program.Name, 1)
	stale, replayed := replaySaved(ctx, t, s, declared)
	report, err := watch.Run(ctx, func(ctx context.Context) (Report, error) { return checkAfter(ctx, s, replayed, stale) })
	if err != nil {
		announce(ctx, t, replayed)
	}
	must(t, err)
	announce(ctx, t, report)
	saveReport(t, number, report)
}

// ReplaySaved does the first part of [Suite.Test], for a driver: it ends the test if
// a saved counterexample still applies, or is damaged. It also logs a warning for
// each field that Max leaves a single value.
func (r *Runner[S]) ReplaySaved(t testing.TB) {
	t.Helper()
	replayForDriver(t, r.session)
}

func replayForDriver(t testing.TB, s *check.Session, warnings ...string) {
	t.Helper()
	ctx, stop := gotest.Context(t)
	defer stop()
	must(t, settings.CheckEnvironmentOfTest())
	enter(t, s.Program.Name, 0)
	forgotten, err := watch.Run(ctx, s.Validate)
	must(t, err)
	_, report := replaySaved(ctx, t, s, s.Settings.Sizes)
	report.Warnings = append(forgotten, warnings...)
	announce(ctx, t, report)
	if len(report.Results) > 0 {
		t.FailNow()
	}
}

// Fail does the last part of [Suite.Test], for a driver: it minimizes, saves and
// draws the counterexample of a run that has one, and marks the test as failed.
func (r *Runner[S]) Fail(t testing.TB, run Trial[S]) {
	t.Helper()
	failForDriver(t, r.session, run.Violated, erase.CounterexampleOf(run.Counterexample))
}

func failForDriver(t testing.TB, s *check.Session, property string, cx erase.Counterexample) {
	t.Helper()
	ctx, stop := gotest.Context(t)
	defer stop()
	result, err := watch.Run(ctx, func(ctx context.Context) (Result, error) {
		confirmed, err := s.Confirm(ctx, property, cx)
		if err != nil {
			return Result{}, err
		}
		return reshrink(ctx, s, confirmed, nil)
	})
	if err != nil {
		t.Errorf("ringcheck: %s", plainLines(err))
		return
	}
	t.Error(failure(t.Name(), result, ctx.Err() != nil))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("ringcheck: %s", plainLines(err))
	}
}

func plainLines(err error) string { return words.PlainLines(strings.Split(err.Error(), "\n")) }

// announce logs what passed, and fails the test for the rest. ctx is that of the
// work which is reported.
func announce(ctx context.Context, t testing.TB, report Report) {
	t.Helper()
	var passed strings.Builder
	for _, result := range report.Results {
		if result.passes() {
			passed.WriteString(result.String())
		} else {
			t.Error(failure(t.Name(), result, ctx.Err() != nil))
		}
	}
	text := passed.String() + report.footer()
	if github.Active() {
		for _, warning := range report.Warnings {
			text += github.Warning(words.Plain(warning)) + "\n"
		}
	}
	if text != "" {
		t.Log("\n" + strings.TrimRight(text, "\n"))
	}
}

// failure saves a result's counterexample, if it is new, and words the failure.
// hurried says that shrinking may have lacked the time.
func failure(test string, r Result, hurried bool) string {
	var (
		text    strings.Builder
		unsaved error
		file    string
	)
	if cx := r.Counterexample; cx != nil {
		if cx.File == "" {
			unsaved = cx.saveFor(test)
		}
		file = cx.File
	}
	// If it could not be saved, the log is the only copy.
	if err := errors.Join(r.writeText(&text, TextOptions{Whole: unsaved != nil}), unsaved); err != nil {
		fmt.Fprintf(&text, "\nnot saved %s\n", plainLines(err))
	}
	command := settings.Assignments() + gotest.Command(test)
	fmt.Fprintln(&text, words.Plain("rerun     "+command))
	if hurried && file != "" && !r.Counterexample.Minimal {
		fmt.Fprintln(&text, words.Plain("shrink    RINGCHECK_SHRINK=1 "+command))
	}
	if github.Active() {
		title := words.Plain(fmt.Sprintf("%s %s", r.Verdict, r.headline()))
		if err := github.Summarize(title, text.String()); err != nil {
			fmt.Fprintln(&text, plainLines(err))
		}
		fmt.Fprintln(&text, github.Annotation(file, title, words.Plain(r.Reason)))
	}
	return "\n" + strings.TrimRight(text.String(), "\n")
}
