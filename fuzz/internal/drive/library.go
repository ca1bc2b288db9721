package drive

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Library describes rapid or gopter.
type Library struct {
	cases.Library
	// Unused are the variables, without their RINGCHECK_, that it cannot honour.
	Unused []string
	// Override, if set, puts the library's own seed and number of cases in the settings.
	Override func(*settings.Settings)
}

// Driver follows one library's cases, on the test's goroutine.
//
// An error, an interrupt or the deadline ends the test there and then: a library
// would try to shrink an error, and cannot be told to stop.
type Driver struct {
	t        testing.TB
	session  *check.Session
	campaign *cases.Campaign
	// ctx ends when the cases must.
	ctx  context.Context
	stop context.CancelFunc

	// number tells the report from those of the test's other checks.
	number int
	// cutShort is set if ctx ended the cases, and malformed if an error did.
	cutShort, malformed bool
	ended               bool
}

// Begin starts a library's check. It ends the test if the suite is malformed, or a saved
// counterexample is damaged or still applies.
func Begin(t testing.TB, suite check.Suite, library Library) *Driver {
	t.Helper()
	d := &Driver{t: t}
	d.ctx, d.stop = gotest.Context(t)
	t.Cleanup(d.stop)
	declared := suite.Sizes
	must(t, suite.ApplyEnvironment())
	if library.Override != nil {
		library.Override(&suite.Settings)
	}
	var err error
	d.session, err = suite.Open(engine.TableViews)
	must(t, err)
	d.number = enter(t, suite.Program.Name, 1)
	replay := replaySaved(d.ctx, t, d.session, declared)
	announce(d.ctx, t, replay.Report)
	replay.Stale = nil // they have been logged
	warnings := unusedVariables(library.Name, library.Unused)
	if library.Unseeded && suite.Shard.Count > 1 {
		warnings = append(warnings, fmt.Sprintf("this shard will not merge, as %s chooses a seed of its own: give every shard the same -%[1]s.seed", library.Name))
	}
	d.campaign, err = cases.NewCampaign(d.ctx, d.session, replay, library.Library, warnings)
	must(t, err)
	if len(replay.Results) > 0 {
		if suite.Sharded() {
			replay.Report = d.report(d.ctx, false) // a shard answers for every property
		}
		saveReport(t, d.number, replay.Report)
		t.FailNow()
	}
	t.Cleanup(d.End)
	return d
}

// Settings are the suite's, as the environment has changed them.
func (d *Driver) Settings() settings.Settings { return d.session.Settings }

// Generate is that of fuzz.Runner.
func (d *Driver) Generate(choose func(label string, n int) int) cases.Case {
	d.t.Helper()
	drawn, err := cases.Draw(d.ctx, d.session, choose)
	d.endOn(err)
	return drawn
}

// Simpler is that of fuzz.Runner.
func (d *Driver) Simpler(c cases.Case) iter.Seq[cases.Case] {
	return func(yield func(cases.Case) bool) {
		for simpler := range cases.Simpler(d.ctx, d.session, c) {
			if d.ctx.Err() != nil || !yield(simpler) {
				return
			}
		}
	}
}

// Violated returns the property that a case violates, or "". Once one has failed
// only that one counts, so that shrinking cannot slip to another failure.
func (d *Driver) Violated(c cases.Case) string {
	d.t.Helper()
	property, err := d.campaign.Violated(d.ctx, c)
	d.endOn(err)
	return property
}

// endOn ends the test on an error, or when its time is up.
func (d *Driver) endOn(err error) {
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

// End reports, and minimizes, saves and draws the last failure, which is the
// library's simplest. If the goroutine ends first, as rapid has it do on a
// failure, a cleanup calls End: deferred, it would log under a line of panic.go.
func (d *Driver) End() {
	d.t.Helper()
	if d.ended {
		return
	}
	d.ended = true
	d.stop()
	if d.malformed && !d.campaign.Failed() {
		return
	}
	// The library may have spent the time on shrinking, so take a share of what is left.
	ctx, stop := gotest.Context(d.t)
	defer stop()
	empty := d.campaign.Drawn() == 0
	whole := d.report(ctx, !d.cutShort && !empty)
	shown := whole
	switch {
	case whole.Verdict() == report.Violated:
		shown.Results = slices.DeleteFunc(slices.Clone(whole.Results), func(r report.Result) bool { return r.Verdict != report.Violated })
	case d.cutShort:
		d.t.Errorf("ringcheck: stopped after %s, by an interrupt or ahead of go test's deadline", words.Count(d.campaign.Drawn(), "case"))
	case empty:
		d.t.Error("ringcheck: no case was tried, so nothing has passed: raise the number of checks, which -short divides by 5")
		shown.Results = nil
	}
	announce(ctx, d.t, shown)
	saveReport(d.t, d.number, whole)
}

func (d *Driver) report(ctx context.Context, completed bool) report.Report {
	d.t.Helper()
	whole, err := d.campaign.Report(ctx, completed)
	must(d.t, err)
	return whole
}
