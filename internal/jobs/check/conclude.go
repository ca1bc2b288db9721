package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/minimize"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// conclude turns an inquiry into a result. A witness is shrunk within a budget, 0
// for the default, and then confirmed and written.
func (s *Session) conclude(ctx context.Context, q *inquiry, gaps Gaps, budget int) (Result, error) {
	if q.witness() == nil {
		if s.Settings.Shard != (Shard{}) {
			gaps.Untested = nil // another shard may have tested them
		}
		r := s.tally(q)
		r.Verdict, r.Reason = Judge(Evidence{AllProved: len(r.Proved) == len(s.Sizes), Gaps: gaps})
		return r, nil
	}
	small, err := s.shrink(ctx, q, budget)
	if err != nil {
		return Result{}, err
	}
	d, err := watch.Finish(ctx, func(ctx context.Context) (*record.Document, error) {
		cx, err := q.claim.Certify(ctx, small.Witness)
		if err != nil {
			return nil, err
		}
		return document.Write(ctx, q.claim.Claim, cx)
	})
	if err != nil {
		return Result{}, err
	}
	d.Minimal = small.Open == ""
	d.Open = small.Open
	d.Sizes = sizes.Format(s.Sizes)
	return s.refuted(q, d), nil
}

// concludeOrCutShort is conclude for a report. A witness that is too large to confirm
// soon after an interrupt becomes a gap.
func (s *Session) concludeOrCutShort(ctx context.Context, q *inquiry, gaps *Gaps) (Result, error) {
	r, err := s.conclude(ctx, q, *gaps, 0)
	if q.witness() == nil || !Interrupted(ctx, err) {
		return r, err
	}
	gaps.CutShort = true
	r = s.tally(q)
	r.Verdict, r.Reason = Judge(Evidence{Gaps: *gaps})
	r.Reason += fmt.Sprintf("; what looks like a counterexample at N=%d was not yet confirmed", len(q.witness().Start))
	return r, nil
}

// refuted is the result of an inquiry whose counterexample the checker has confirmed.
func (s *Session) refuted(q *inquiry, d *record.Document) Result {
	r := s.tally(q)
	r.Verdict, _ = Judge(Evidence{Confirmed: true})
	r.Reason = d.Reason
	r.Counterexample = d
	return r
}

// shrink works on the session's own tables, and what the provers already know.
func (s *Session) shrink(ctx context.Context, q *inquiry, budget int) (minimize.Result, error) {
	s.report(Progress{shrinking, q.claim.Spec.Name, len(q.witness().Start), q.hunt.Cases})
	task := minimize.Task{Problem: q.claim.At, Sizes: q.open(s.Sizes), Seed: s.Settings.Seed, Budget: budget}
	if !s.Settings.SearchOnly {
		task.Prove = func(ctx context.Context, n int) (proof.Answer, error) {
			a, err := q.claim.Decide(ctx, n, prove.Quickly)
			if a.Status == proof.Proved {
				q.proofs[n] = a
			}
			return a.Answer, err
		}
	}
	return task.Run(ctx, q.witness())
}

// concludeAlone is conclude for a session at one size. A counterexample stays at that
// size, so it is minimal only if the suite has no smaller.
func (s *Session) concludeAlone(ctx context.Context, q *inquiry) (Result, error) {
	r, err := s.conclude(ctx, q, Gaps{TooLong: q.tooLong}, 0)
	d := r.Counterexample
	if err != nil || d == nil {
		return r, err
	}
	declared := s.declared
	if len(declared) == 0 {
		declared = sizes.Range(2, DefaultLargest)
	}
	smaller := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(declared))), func(n int) bool { return n < 2 || n >= d.Size })
	smaller, err = s.compiler.Supported(ctx, smaller)
	if len(smaller) > 0 {
		d.Minimal = false
		d.Open = "no smaller ring was looked at"
		d.Sizes = sizes.Format(append(smaller, d.Size))
	}
	return r, err
}
