package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/search"
)

var errTimeStandsStill = errors.New("the suite's Time would never run out, as the clock stands still inside synctest.Test: " +
	"set Cases instead, or check the suite outside")

// search plays the adversary at the sizes that are not proved, and notes the gaps that
// it leaves. It begins from the counterexamples that are stale.
func (s *Session) search(ctx context.Context, all []*Evidence, stale []*record.Document) error {
	plan := s.searchPlan()
	var tasks []*search.Task
	for _, e := range all {
		if err := s.retry(ctx, e, plan, stale); err != nil {
			return err
		}
		failsAt, err := s.CheckWithoutCounters(ctx, e)
		if err != nil {
			return err
		}
		if e.Witness == nil {
			// On a larger ring, the counters would only make that trap longer still.
			e.Search.Sizes = slices.DeleteFunc(s.unproved(e), func(n int) bool { return failsAt > 0 && n > failsAt })
		}
		tasks = append(tasks, &e.Search)
	}
	err := s.runInTime(ctx, plan, all, tasks)
	for _, e := range all {
		e.Witness = cmp.Or(e.Witness, e.Search.Witness)
		e.Gaps.CutShort = err != nil && !e.Search.Finished(plan)
		s.noteGaps(e)
	}
	return err
}

// runInTime runs the search's batches on all cores, for no longer than the suite's Time.
func (s *Session) runInTime(ctx context.Context, plan search.Plan, all []*Evidence, tasks []*search.Task) error {
	timed, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if s.Time > 0 {
		var release context.CancelFunc
		timed, release = context.WithTimeout(timed, s.Time)
		defer release()
	}
	began := time.Now()
	scheduler := search.Scheduler{Plan: plan, Shard: s.Shard.Index - 1, Shards: s.Shard.Count}
	scheduler.Progress = func(task, size, cases int) {
		s.Tell(report.Progress{Stage: report.Searching, Subject: all[task].Claim.Spec.Name, Size: size, Done: cases})
		if plan.Endless && gotest.InBubble() && time.Since(began) == 0 {
			cancel(errTimeStandsStill)
		}
	}
	err := scheduler.Run(timed, tasks...)
	switch {
	case errors.Is(context.Cause(timed), errTimeStandsStill):
		return errTimeStandsStill
	case Interrupted(timed, err):
		return ctx.Err() // running out of the time that was asked for is no interruption
	}
	return err
}

func (s *Session) searchPlan() search.Plan {
	plan := search.Plan{Seed: s.Seed, Cases: s.Cases, Effort: s.Effort}
	if s.Cases == 0 && s.Time > 0 {
		plan.Cases = settings.MaxCases
		plan.Endless = true
	}
	return plan
}

// retry runs what is left of stale counterexamples: a fault that was mended in
// one place often lives on next to it.
func (s *Session) retry(ctx context.Context, e *Evidence, plan search.Plan, stale []*record.Document) error {
	for _, d := range stale {
		if e.Witness != nil || !slices.Contains(s.unproved(e), d.Size) {
			continue
		}
		p, err := e.Claim.At(ctx, d.Size)
		if err != nil {
			return err
		}
		var c search.Case
		c.Start, c.Picks = document.Salvage(d, p.Model)
		p = p.Scratch()
		result, err := search.NewRunner(ctx, p).Retry(ctx, plan, []search.Case{c})
		p.KeepWitness(result.Witness)
		if err != nil {
			return err
		}
		e.Witness = result.Witness
		if s.isFirstShard() {
			e.Search.Count(d.Size, result)
		}
	}
	return nil
}

// noteGaps records what the search of a property left open.
func (s *Session) noteGaps(e *Evidence) {
	e.Gaps.Batch = e.Search.Batch
	e.Gaps.TrapSearchLimited = e.Search.TrapSearchLimitedAt
	for _, stall := range e.Search.Stalls {
		e.Gaps.Stalls = append(e.Gaps.Stalls, report.Stall(stall))
	}
	for _, n := range s.unproved(e) {
		if tested, searched := e.Search.TestedAt[n]; tested == 0 {
			e.Gaps.Untested = append(e.Gaps.Untested, n)
			e.Gaps.PremiseMissed = e.Gaps.PremiseMissed || searched && e.Claim.Spec.From != nil
		}
	}
}
