package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ringcheck/ringcheck/internal/github"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/render"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// Test checks the suite as [Suite.Run] does, and fails the test unless every
// property is proved or passed.
//
// It first replays the counterexamples in testdata/ringcheck/TestName. One that
// still applies fails the test, as does a damaged one. One that no longer applies
// says why, and seeds the search. A new counterexample is drawn and saved there.
//
// The environment can change the suite: see [Suite.WithEnv]. RINGCHECK_SHRINK=1
// minimizes the saved counterexamples again, and saves the results beside them.
// RINGCHECK_REPORT=DIR saves the report as JSON. Under GitHub Actions a failure also
// becomes an annotation and a job summary.
//
// On Ctrl-C, or when go test's deadline comes near, the test ends with what it
// knows by then.
func (s Suite[S]) Test(t testing.TB) {
	t.Helper()
	ctx, stop := testContext(t)
	defer stop()
	declared := s.Sizes
	s, err := s.WithEnv()
	must(t, err)
	runner, err := s.Runner()
	must(t, err)
	stale, report := runner.session.replaySaved(ctx, t, declared)
	if len(report.Results) == 0 {
		report, err = watch.Run(ctx, func(ctx context.Context) (Report, error) { return runner.session.check(ctx, stale) })
		must(t, err)
	}
	announce(t, report)
	if report, err = runner.session.asShard(ctx, report); err == nil {
		err = saveReport(t, report)
	}
	if err != nil {
		t.Errorf("ringcheck: %s", plainLines(err))
	}
}

// Replay does the first part of [Suite.Test], for a driver: it ends the test if a
// saved counterexample still applies, or is damaged.
func (r *Runner[S]) Replay(t testing.TB) {
	t.Helper()
	ctx, stop := testContext(t)
	defer stop()
	if _, report := r.session.replaySaved(ctx, t, r.session.Sizes); len(report.Results) > 0 {
		announce(t, report)
		t.FailNow()
	}
}

// Fail does the last part of [Suite.Test], for a driver: it minimizes, saves and
// draws the counterexample of a run that has one, and marks the test as failed.
func (r *Runner[S]) Fail(t testing.TB, run Run[S]) {
	t.Helper()
	at := r.session.indexOf(run.Violated)
	if at < 0 {
		t.Errorf("ringcheck: the run violates none of the suite's properties")
		return
	}
	ctx, stop := testContext(t)
	defer stop()
	result, err := watch.Run(ctx, func(ctx context.Context) (Result, error) {
		return r.session.violation(ctx, r.session.newInquiry(r.session.claims[at]), run.Counterexample, 0)
	})
	if err != nil {
		t.Errorf("ringcheck: %s", plainLines(err))
		return
	}
	t.Error(failure(t, result))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("ringcheck: %s", plainLines(err))
	}
}

func plainLines(err error) string { return plainText(strings.Split(err.Error(), "\n")) }

// ctrlC is set once a test has caught Ctrl-C, which is meant for the whole run:
// later suites then end at once.
var ctrlC atomic.Bool

// testContext ends on Ctrl-C, and early enough before the deadline to report.
func testContext(t testing.TB) (context.Context, context.CancelFunc) {
	// Not t.Context: that has ended by the time a driver's cleanup runs.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	if ctrlC.Load() {
		stop()
	}
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process
	cancel := func() {}
	if timed, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, set := timed.Deadline(); set {
			left := time.Until(deadline)
			ctx, cancel = context.WithTimeout(ctx, left-min(left/2, max(left/10, 3*time.Second)))
		}
	}
	return ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			ctrlC.Store(true)
		}
		cancel()
		stop()
	}
}

// announce logs what passed, and fails the test for the rest.
func announce(t testing.TB, report Report) {
	t.Helper()
	var passed strings.Builder
	for _, result := range report.Results {
		if result.Verdict == Proved || result.Verdict == Passed {
			passed.WriteString(result.String())
		} else {
			t.Error(failure(t, result))
		}
	}
	if text := passed.String() + report.footer(); text != "" {
		t.Log("\n" + strings.TrimRight(text, "\n"))
	}
}

// failure saves a result's counterexample, if it is new, and words the failure.
func failure(t testing.TB, r Result) string { return failureIn(savedDir(t), t.Name(), r) }

func failureIn(dir, test string, r Result) string {
	var (
		text    strings.Builder
		unsaved error
		file    string
	)
	if cx := r.Counterexample; cx != nil {
		if cx.File == "" {
			unsaved = cx.saveIn(dir)
		}
		file = cx.File
	}
	// If it could not be saved, the log is the only copy.
	if err := errors.Join(r.writeText(&text, TextOptions{Whole: unsaved != nil}), unsaved); err != nil {
		fmt.Fprintf(&text, "\nnot saved %s\n", plainLines(err))
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	fmt.Fprintln(&text, render.Plain("rerun     "+envPrefix()+"go test -run "+shellQuoted(pattern)))
	if github.Active() {
		title := render.Plain(fmt.Sprintf("%s %s", r.Verdict, r.headline()))
		if err := github.Summarize(title, text.String()); err != nil {
			fmt.Fprintln(&text, plainLines(err))
		}
		fmt.Fprintln(&text, github.Annotation(file, title, render.Plain(r.Reason)))
	}
	return "\n" + strings.TrimRight(text.String(), "\n")
}

func saveReport(t testing.TB, report Report) error {
	dir := getenv(envReport)
	if dir == "" {
		return nil
	}
	// go test runs in the package's folder, which tells apart tests of one name.
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	test := filepath.Base(folder) + "." + t.Name()
	name := test
	for _, r := range report.Results {
		if r.share != nil {
			r.share.Test, name = test, fmt.Sprintf("%s.%d-of-%d", test, r.share.Index, r.share.Count)
		}
	}
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	return record.WriteFile(filepath.Join(dir, record.SafeName(name)+".json"), append(data, '\n'))
}
