package fuzz

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/ring"
)

// erasedSuite is a suite without its state type.
type erasedSuite struct {
	program  *engine.Program
	settings check.Settings
}

//go:noinline
func forwardTo(hear func(Progress)) func(check.Progress) {
	if hear == nil {
		return nil
	}
	return func(p check.Progress) { hear(Progress{Stage(p.Stage), p.Subject, p.Size, p.Done}) }
}

// within opens a session and runs work under watch, so that no callback can hang.
func within[T any](ctx context.Context, e *erasedSuite, work func(context.Context, *check.Session) (T, error)) (T, error) {
	return watch.Run(ctx, func(ctx context.Context) (none T, _ error) {
		s, err := check.Open(ctx, e.program, e.settings, engine.TableViews)
		if err != nil {
			return none, err
		}
		return work(ctx, s)
	})
}

// withinAt is within for a job on a ring of n.
func withinAt[T any](ctx context.Context, e *erasedSuite, n int, work func(context.Context, *check.Session) (T, error)) (T, error) {
	return watch.Run(ctx, func(ctx context.Context) (none T, _ error) {
		s, err := check.OpenAt(ctx, e.program, e.settings, n, engine.TableViews)
		if err != nil {
			return none, err
		}
		return work(ctx, s)
	})
}

func (e *erasedSuite) run(ctx context.Context) (Report, error) {
	return within(ctx, e, func(ctx context.Context, s *check.Session) (Report, error) {
		report, err := s.Check(ctx, nil)
		return newReport(s, report), err
	})
}

func (e *erasedSuite) prove(ctx context.Context) (Report, error) {
	e.settings.SearchOnly = false
	e.settings.Shard = check.Shard{}
	return within(ctx, e, func(ctx context.Context, s *check.Session) (Report, error) {
		report, err := s.Prove(ctx)
		return newReport(s, report), err
	})
}

func newReport(s *check.Session, from check.Report) Report {
	report := Report{Warnings: from.Warnings}
	for _, r := range from.Results {
		report.Results = append(report.Results, newResult(s, r))
	}
	if s.Settings.Shard == (check.Shard{}) {
		report.Warnings = append(report.Warnings, warningsAbout(report.Results)...)
	}
	return report
}

func newResult(s *check.Session, r check.Result) Result {
	return Result{
		Protocol: s.Program.Name, Property: r.Property, Daemon: ring.Daemon(s.Daemon.String()), Seed: s.Settings.Seed,
		Verdict: Verdict(r.Verdict), Reason: r.Reason, Counterexample: newTranscript(r.Counterexample),
		ProvedSizes: append([]int{}, r.Proved...), ProvedBy: r.ProvedBy, VacuousSizes: r.Vacuous, SearchedSizes: r.Searched,
		Configurations: r.Configurations, Cases: r.Cases, Moves: r.Moves, SlowRuns: r.SlowRuns, PremiseHeld: r.PremiseHeld,
		Fired: r.Fired, share: r.Share,
	}
}
