// Package drive is all that knows go test. It loads a test's saved counterexamples,
// runs the pipeline or a library's cases, and tells the test what came of it. It has no
// state type, so package fuzz and its rapid and gopter drivers share it.
package drive

import (
	"errors"
	"testing"

	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
)

// Test is Suite.Test.
func Test(t testing.TB, suite check.Suite) {
	t.Helper()
	ctx, stop := gotest.Context(t)
	defer stop()
	declared := suite.Sizes
	must(t, suite.ApplyEnvironment())
	s, err := suite.Open(engine.TableViews)
	must(t, err)
	number := enter(t, s.Program.Name, 1)
	saved, damage := loadSaved(t, s, declared)
	if damage != nil {
		_, more := s.Replay(ctx, saved)
		must(t, errors.Join(damage, more))
	}
	whole, err := s.Check(ctx, saved)
	announce(ctx, t, whole)
	must(t, err)
	saveReport(t, number, whole)
}

// ReplaySaved is the first part of Test, for a driver. It ends the test if a saved
// counterexample still applies, or is damaged.
func ReplaySaved(t testing.TB, s *check.Session, warnings ...string) {
	t.Helper()
	ctx, stop := gotest.Context(t)
	defer stop()
	must(t, settings.CheckEnvironment())
	enter(t, s.Program.Name, 0)
	forgotten, err := watch.Run(ctx, s.CheckDomains)
	must(t, err)
	replay := replaySaved(ctx, t, s, s.Sizes)
	replay.Warnings = append(forgotten, warnings...)
	announce(ctx, t, replay.Report)
	if len(replay.Results) > 0 {
		t.FailNow()
	}
}

// Fail is the last part of Test, for a driver that has a counterexample to the property
// with a name.
func Fail(t testing.TB, s *check.Session, property string, cx erase.Counterexample) {
	t.Helper()
	ctx, stop := gotest.Context(t)
	defer stop()
	result, err := cases.Conclude(ctx, s, property, cx)
	if err != nil {
		t.Errorf("ringcheck: %s", plainLines(err))
		return
	}
	t.Error(failure(t.Name(), result, ctx.Err() != nil))
}

// unusedVariables warns of those among some variables that are set, though a driver
// cannot use them. They are named without their RINGCHECK_.
func unusedVariables(driver string, variables []string) (warnings []string) {
	for _, name := range variables {
		if settings.Getenv(name) != "" {
			warnings = append(warnings, driver+" does not use RINGCHECK_"+name)
		}
	}
	return warnings
}
