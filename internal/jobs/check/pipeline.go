package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/behaviour"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Report holds a result for each property, in the suite's order.
type Report struct {
	Results  []Result
	Warnings []string
}

// Result is the verdict on one property. Package fuzz documents the fields.
type Result struct {
	Property string
	Verdict  Verdict
	Reason   string
	// Counterexample is set if the verdict is Violated.
	Counterexample *record.Document

	Proved, Vacuous, Searched []int
	ProvedBy                  map[string][]int
	Configurations            int
	Cases, Moves, SlowRuns    int
	PremiseHeld               int
	Fired                     map[string]int

	// Share is set in a shard.
	Share *Share
}

// Share is what a shard's result carries for a merge.
type Share struct {
	Shard
	// Test tells apart suites that have the same names.
	Test string `json:"test,omitempty"`
	// Plan spells out what all shards must have in common.
	Plan string `json:"plan"`
	Gaps
}

// Check proves the sizes where that is cheap, and searches the rest. Counterexamples
// that are stale seed the search. The properties in replayed have a saved one that
// still applies, so their results say only that they are Violated.
func (s *Session) Check(ctx context.Context, stale []*record.Document, replayed ...string) (Report, error) {
	return s.run(ctx, replayed, func(inquiries []*inquiry) error { return s.proveAndSearch(ctx, inquiries, stale) })
}

// run lets investigate look into every property, and draws the conclusions.
func (s *Session) run(ctx context.Context, replayed []string, investigate func([]*inquiry) error) (report Report, err error) {
	if err := s.NeedProperties(); err != nil {
		return report, err
	}
	if report.Warnings, err = s.Validate(ctx); err != nil {
		return Report{}, err
	}
	plans, err := s.shardPlans(ctx)
	if err != nil {
		return Report{}, err
	}
	isReplayed := func(c *prove.Claim) bool { return slices.Contains(replayed, c.Spec.Name) }
	inquiries := newInquiries(slices.DeleteFunc(slices.Clone(s.claims), isReplayed))
	if err := investigate(inquiries); err != nil && !Interrupted(ctx, err) {
		return Report{}, err
	}
	for i, c := range s.claims {
		var (
			result Result
			gaps   Gaps
		)
		if isReplayed(c) {
			result.Property = c.Spec.Name
			result.Verdict, _ = Judge(Evidence{Confirmed: true})
		} else {
			gaps = s.gaps(inquiries[0])
			gaps.Unclosed = i > 0 && s.Program.Assume != nil && report.Results[0].Verdict == Violated
			if result, err = s.concludeOrCutShort(ctx, inquiries[0], &gaps); err != nil {
				return Report{}, err
			}
			inquiries = inquiries[1:]
		}
		report.Warnings = append(report.Warnings, gaps.Warnings(s.Program.Name, result.Property, result.Verdict)...)
		if plans != nil {
			result.Share = &Share{Shard: s.Settings.Shard, Plan: plans[i], Gaps: gaps}
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

// shardPlans returns the Plan of each property's Share, or nil outside a shard.
func (s *Session) shardPlans(ctx context.Context) (plans []string, _ error) {
	o := s.Settings
	if o.Shard == (Shard{}) {
		return nil, nil
	}
	fingerprints, err := behaviour.ClaimFingerprints(ctx, s.compiler, s.Program.Specs, s.Sizes)
	if err != nil && !Interrupted(ctx, err) {
		return nil, err
	}
	for i := range s.claims {
		seen := unknownBehaviour
		if err == nil {
			seen = fmt.Sprintf("%016x", fingerprints[i])
		}
		plans = append(plans, fmt.Sprintf("seed %d, sizes %s, cases %d, effort %d, search only %t, behaviour %s",
			o.Seed, sizes.Format(s.Sizes), s.cases(), max(1, o.Effort), o.SearchOnly, seen))
	}
	return plans, nil
}

// cases returns the cases at each size, or 0 for the default budget.
func (s *Session) cases() int {
	if s.Settings.Cases == 0 && s.Settings.Time > 0 {
		return maxCases
	}
	return s.Settings.Cases
}

func (s *Session) proveAndSearch(ctx context.Context, inquiries []*inquiry, stale []*record.Document) error {
	if !s.Settings.SearchOnly {
		if err := s.proveAll(ctx, inquiries, prove.Quickly); err != nil {
			return err
		}
	}
	plan := search.Plan{Seed: s.Settings.Seed, Cases: s.cases(), Endless: s.cases() != s.Settings.Cases, Effort: s.Settings.Effort}
	for _, q := range inquiries {
		if err := s.retry(ctx, q, plan, stale); err != nil {
			return err
		}
	}
	return s.search(ctx, inquiries, plan)
}

// search hunts at the sizes that are still open.
func (s *Session) search(ctx context.Context, inquiries []*inquiry, plan search.Plan) error {
	var hunts []*search.Task
	for _, q := range inquiries {
		if q.witness() == nil {
			q.hunt.Sizes = q.open(s.Sizes)
			q.hunt.Smaller = s.unaskedSizes(ctx)
		}
		hunts = append(hunts, &q.hunt)
	}
	sweep := search.Scheduler{Plan: plan, Shard: s.Settings.Shard.Index - 1, Shards: s.Settings.Shard.Count}
	sweep.Progress = func(hunt, size, cases int) {
		s.report(Progress{searching, inquiries[hunt].claim.Spec.Name, size, cases})
	}
	timed := ctx
	if s.Settings.Time > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, s.Settings.Time)
		defer cancel()
	}
	err := sweep.Run(timed, hunts...)
	if Interrupted(timed, err) {
		err = ctx.Err() // running out of the time that was asked for is no interruption
	}
	for _, q := range inquiries {
		q.finished = err == nil || q.hunt.Finished(plan)
	}
	return err
}

// unaskedSizes returns the small sizes that the protocol supports and the suite leaves
// out. A protocol that cannot even say has none.
func (s *Session) unaskedSizes(ctx context.Context) []int {
	asked, err := s.Settings.Asked()
	if err != nil || slices.Max(s.Sizes) <= search.LargestScouted {
		return nil
	}
	supported, err := s.compiler.Supported(ctx, sizes.Without(sizes.Range(3, search.LargestScouted), asked))
	if err != nil {
		return nil
	}
	return supported
}

// retry runs what is left of stale counterexamples: a fault that was mended in
// one place often lives on next to it.
func (s *Session) retry(ctx context.Context, q *inquiry, plan search.Plan, stale []*record.Document) error {
	for _, d := range stale {
		if q.witness() != nil || !slices.Contains(q.open(s.Sizes), d.Size) {
			continue
		}
		p, err := q.claim.At(ctx, d.Size)
		if err != nil {
			return err
		}
		var c search.Case
		c.Start, c.Picks = document.Salvage(d, p.Model)
		result, err := search.NewRunner(ctx, p).Retry(ctx, plan, []search.Case{c})
		if err != nil {
			return err
		}
		q.hunt.Witness = result.Witness
		if s.Settings.Shard.Index <= 1 { // every shard does the same, and the first speaks for all
			q.hunt.Count(d.Size, result)
		}
	}
	return nil
}
