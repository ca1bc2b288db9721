package fuzz

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

func init() { drive.Begin = beginDriver }

// drivable is a *Suite of any state type.
type drivable interface {
	withoutType() *erasedSuite
	typedCase(check.Case) fmt.Stringer
}

func (s *Suite[S]) withoutType() *erasedSuite { return s.erased() }

func (*Suite[S]) typedCase(numbered check.Case) fmt.Stringer {
	var c Case[S]
	c.take(numbered)
	return c
}

// driver is the course of a check by rapid or gopter.
type driver struct {
	t        testing.TB
	suite    drivable
	session  *check.Session
	campaign *check.Campaign
	// ctx ends when the cases must.
	ctx  context.Context
	stop context.CancelFunc

	// number tells the report from those of the test's other checks.
	number   int
	warnings []string
	// cutShort is set if ctx ended the cases, and malformed if an error did.
	cutShort, malformed bool
	ended               bool
}

func beginDriver(t testing.TB, suite any, library drive.Library) drive.Check {
	t.Helper()
	d := &driver{t: t, suite: suite.(drivable)}
	d.ctx, d.stop = gotest.Context(t)
	t.Cleanup(d.stop)
	e := d.suite.withoutType()
	declared := e.settings.Sizes
	must(t, e.applyEnv())
	s, err := e.open()
	must(t, err)
	d.session = s
	d.number = enter(t, s.Program.Name, 1)
	d.warnings, err = watch.Run(d.ctx, s.Validate)
	must(t, err)
	d.warnings = append(d.warnings, unusedVariables(library.Name, library.Unused)...)
	d.campaign, err = watch.Run(d.ctx, func(ctx context.Context) (*check.Campaign, error) {
		return s.NewCampaign(ctx, library.Name, library.Cases)
	})
	must(t, err)
	if _, replayed := replaySaved(d.ctx, t, s, declared); len(replayed.Results) > 0 {
		announce(d.ctx, t, replayed)
		if s.Settings.Shard != (check.Shard{}) {
			replayed = d.report(d.ctx, false).withReplays(replayed) // a shard answers for every property
		}
		saveReport(t, d.number, replayed)
		t.FailNow()
	}
	t.Cleanup(d.End)
	return d
}

func (d *driver) Settings() check.Settings { return d.session.Settings }

func (d *driver) Generate(choose func(label string, n int) int) drive.Case {
	d.t.Helper()
	drawn, err := d.session.Draw(d.ctx, choose)
	d.endOn(err)
	return drive.Case{Numbered: drawn, Typed: d.suite.typedCase}
}

func (d *driver) Simpler(c drive.Case) iter.Seq[drive.Case] {
	return func(yield func(drive.Case) bool) {
		for simpler := range d.session.Simpler(d.ctx, c.Numbered) {
			if d.ctx.Err() != nil || !yield(drive.Case{Numbered: simpler, Typed: c.Typed}) {
				return
			}
		}
	}
}

func (d *driver) Violated(c drive.Case) string {
	d.t.Helper()
	property, err := watch.Run(d.ctx, func(ctx context.Context) (string, error) { return d.campaign.Violated(ctx, c.Numbered) })
	d.endOn(err)
	return property
}

// endOn ends the test on an error, or when its time is up.
func (d *driver) endOn(err error) {
	d.t.Helper()
	if err != nil && !check.Interrupted(d.ctx, err) {
		d.malformed = true
		must(d.t, err)
	}
	if d.ctx.Err() != nil {
		d.cutShort = true
		d.t.FailNow()
	}
}

func (d *driver) End() {
	d.t.Helper()
	if d.ended {
		return
	}
	d.ended = true
	d.stop()
	failed := d.campaign.Failed()
	if d.malformed && !failed {
		return
	}
	// The library may have spent the time on shrinking, so take a share of what is left.
	ctx, stop := gotest.Context(d.t)
	defer stop()
	empty := d.campaign.Drawn() == 0
	report := d.report(ctx, !d.cutShort && !empty)
	shown := report
	switch {
	case report.Verdict() == Violated:
		shown.Results = slices.DeleteFunc(slices.Clone(report.Results), func(r Result) bool { return r.Verdict != Violated })
	case d.cutShort:
		d.t.Errorf("ringcheck: stopped after %s, by an interrupt or ahead of go test's deadline", words.Count(d.campaign.Drawn(), "case"))
	case empty:
		d.t.Error("ringcheck: no case was tried, so nothing has passed: raise the number of checks, which -short divides by 5")
		shown.Results = nil
	}
	announce(ctx, d.t, shown)
	saveReport(d.t, d.number, report)
}

func (d *driver) report(ctx context.Context, completed bool) Report {
	d.t.Helper()
	report, err := watch.Run(ctx, func(ctx context.Context) (check.Report, error) { return d.campaign.Report(ctx, completed) })
	must(d.t, err)
	report.Warnings = d.warnings
	return newReport(d.session, report)
}
