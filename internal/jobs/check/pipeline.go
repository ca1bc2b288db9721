// Package check is the pipeline that takes a suite to its report. Tests and the
// command share it. Read [Session.Check] first: it calls the stages in order, and each
// has a file of its name.
//
//	replay    confirms the saved counterexamples that still apply
//	prove     has the provers try whole classes of sizes, and then each size
//	search    plays the adversary at the sizes that are left, and first without any
//	          counter that would hide a trap (counters.go)
//	bounds    has the provers try harder where the search came close to a bound
//	conclude  shrinks, confirms and describes what either found
//	judge     gives the verdict; no other code does
//
// What the stages learn of one property gathers in an [Evidence]. The other jobs, such
// as measuring and simulating, open a [Session] too, and end in [Session.Conclude].
package check

import (
	"context"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/prove"
)

// Check proves the sizes where that is cheap, and searches the rest.
func (s Suite) Check(ctx context.Context) (report.Report, error) {
	return Do(ctx, s, func(ctx context.Context, s *Session) (report.Report, error) { return s.Check(ctx, Saved{}) })
}

// Check is the pipeline. It ends after the replay if a saved counterexample still
// applies. But a shard answers for every property, since another shard may have run
// before that file was saved.
func (s *Session) Check(ctx context.Context, saved Saved) (report.Report, error) {
	return watch.Run(ctx, func(ctx context.Context) (report.Report, error) {
		replay, err := s.Replay(ctx, saved)
		if err != nil || len(replay.Results) > 0 && !s.Sharded() {
			return replay.Report, err
		}
		run, err := s.NewRun(ctx, replay)
		if err != nil {
			return replay.Report, err
		}
		err = s.prove(ctx, run.Evidence, prove.Quickly, prove.ClassesQuickly)
		if err == nil {
			err = s.search(ctx, run.Evidence, replay.stale)
		}
		for i := 0; i < len(run.Evidence) && err == nil; i++ {
			err = s.settleCloseBounds(ctx, run.Evidence[i])
		}
		if err != nil && !Interrupted(ctx, err) {
			return replay.Report, err
		}
		return run.Report(ctx)
	})
}

// Run is one check of all a suite's properties, from the replay to the report.
type Run struct {
	// Evidence has an entry for each property that the replay did not settle.
	Evidence []*Evidence
	// Plans has one for each property in a shard, and is otherwise nil.
	Plans    []report.Plan
	Warnings []string

	session *Session
	replay  Replay
}

// NewRun validates the suite at every size, and begins a run.
func (s *Session) NewRun(ctx context.Context, replay Replay) (_ *Run, err error) {
	if err := s.NeedProperties(); err != nil {
		return nil, err
	}
	run := &Run{session: s, replay: replay}
	if run.Warnings, err = s.CheckDomains(ctx); err != nil {
		return nil, err
	}
	for _, claim := range s.Claims {
		if _, replayed := replay.resultFor(claim.Spec.Name); !replayed {
			run.Evidence = append(run.Evidence, NewEvidence(claim))
		}
	}
	if s.Sharded() {
		run.Plans, err = s.plans(ctx)
	}
	return run, err
}

// Report concludes each property, in the suite's order.
func (run *Run) Report(ctx context.Context) (_ report.Report, err error) {
	s := run.session
	whole := report.Report{Warnings: run.Warnings, Stale: run.replay.Stale}
	rest := run.Evidence
	var closed sizes.Set
	for i, claim := range s.Claims {
		var gaps report.Gaps
		result, replayed := run.replay.resultFor(claim.Spec.Name)
		if !replayed {
			e := rest[0]
			rest = rest[1:]
			if i > 0 && s.Program.Assume != nil {
				// The closure of an assumption is the first property.
				e.Gaps.Unclosed = whole.Results[0].Verdict == report.Violated
				e.confineClasses(closed)
			} else if i == 0 {
				closed = e.classes.Sizes()
			}
			if result, err = s.concludeInTime(ctx, e); err != nil {
				return run.replay.Report, err
			}
			gaps = e.Gaps
		}
		if s.Sharded() {
			result.Share = &report.Share{Shard: s.Shard, Plan: &run.Plans[i], Label: run.Plans[i].String(), Gaps: gaps}
		}
		whole.Results = append(whole.Results, result)
	}
	if !s.Sharded() {
		whole.Warnings = append(whole.Warnings, warningsAbout(whole.Results)...)
	}
	return whole, nil
}

// Investigate is the stages prove and search, for one property.
func (s *Session) Investigate(ctx context.Context, claim *prove.Claim) (*Evidence, error) {
	e := NewEvidence(claim)
	if err := s.prove(ctx, []*Evidence{e}, prove.Quickly, prove.ClassesQuickly); err != nil {
		return nil, err
	}
	return e, s.search(ctx, []*Evidence{e}, nil)
}

// Decide gives one property's verdict, for a job that goes size by size and needs no
// counterexample: one that is found is confirmed, but neither shrunk nor described.
func (s *Session) Decide(ctx context.Context, claim *prove.Claim) (report.Verdict, error) {
	e, err := s.Investigate(ctx, claim)
	if err != nil {
		return report.Inconclusive, err
	}
	if e.Witness != nil {
		if _, err := s.Confirm(ctx, e); err != nil {
			return report.Inconclusive, err
		}
	}
	grounds := s.grounds(e)
	grounds.allVacuous = false // the premise may hold at the sizes that the job takes next
	verdict, _ := judge(grounds)
	return verdict, nil
}
