package fuzz

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/exact"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/internal/transcript"
)

// Run checks every property: by exhaustion at the sizes where that is cheap, and
// by an adversarial search on all cores at the rest. It writes no file.
//
// A violation is a verdict, not an error. The error is for a malformed protocol
// or suite. If ctx ends, the report says what was known by then.
func (s Suite[S]) Run(ctx context.Context) (Report, error) {
	return within(ctx, s, func(ctx context.Context, s *session[S]) (Report, error) { return s.check(ctx, nil) })
}

// Prove is [Suite.Run] by exhaustion alone. A size that does not fit in Memory
// makes the verdict [Inconclusive], unless another shows a violation. If one is far
// too large the answer comes at once: only the cheap sizes are then tried.
func (s Suite[S]) Prove(ctx context.Context) (Report, error) {
	s.SearchOnly, s.Shard = false, Shard{}
	return within(ctx, s, func(ctx context.Context, s *session[S]) (Report, error) {
		return s.settle(ctx, func(inquiries []*inquiry[S]) error { return s.prove(ctx, inquiries) })
	})
}

func (s *session[S]) prove(ctx context.Context, inquiries []*inquiry[S]) error {
	limits := s.limits()
	var hopeless []int
	for _, n := range s.sizes {
		states, err := s.states(ctx, n)
		if err != nil {
			return err
		}
		if exact.Hopeless(states, n, limits) {
			hopeless = append(hopeless, n)
		}
	}
	if len(hopeless) == 0 {
		return s.exhaust(ctx, inquiries, limits)
	}
	if err := s.exhaust(ctx, inquiries, exact.Limits{Work: exact.Quick.Work, Memory: min(limits.Memory, exact.Quick.Memory)}); err != nil {
		return err
	}
	for _, q := range inquiries {
		q.putOff = sizes.Without(q.unfit, hopeless)
		q.unfit, q.whyUnfit = hopeless, "has far too many configurations"
		// Even if no size was tried, compiling one shows up a malformed protocol.
		if _, err := q.claim.At(ctx, s.sizes[0]); err != nil {
			return err
		}
	}
	return nil
}

// limits are those of a job for which the user asked for exhaustion. The work
// allowed is some minutes.
func (s Suite[S]) limits() exact.Limits {
	return exact.Limits{Work: 2e10 * float64(max(1, s.Effort)), Memory: cmp.Or(s.Memory, 2<<30)}
}

// inquiry is what is known so far about one property.
type inquiry[S comparable] struct {
	claim *engine.Claim[S]
	// Hunt holds the tallies and the witness, whoever found it.
	search.Hunt
	proved, vacuous []int
	nodes           int
	// shortest is set if exhaustion found the witness.
	shortest bool
	// unfit lists the sizes too large to exhaust, and whyUnfit speaks of the first.
	unfit    []int
	whyUnfit string
	// putOff lists the sizes that got no real attempt, because another was hopeless.
	putOff []int
	// tooLong is a size at which the property fails, but by no trace that can be kept.
	tooLong int
}

// check is Run. Stale counterexamples, if given, seed the search.
func (s *session[S]) check(ctx context.Context, stale []*record.Document) (Report, error) {
	return s.settle(ctx, func(inquiries []*inquiry[S]) error { return s.investigate(ctx, inquiries, stale) })
}

func (s *session[S]) investigate(ctx context.Context, inquiries []*inquiry[S], stale []*record.Document) error {
	if !s.SearchOnly {
		if err := s.exhaust(ctx, inquiries, exact.Quick); err != nil {
			return err
		}
	}
	plan := search.Plan{Seed: s.Seed, Cases: s.cases(), Effort: s.Effort}
	hunts := make([]*search.Hunt, len(inquiries))
	for i, q := range inquiries {
		q.unfit, hunts[i] = nil, &q.Hunt
		if err := s.retry(ctx, q, plan, stale); err != nil {
			return err
		}
		if q.Witness == nil {
			q.Sizes = sizes.Without(s.sizes, q.proved)
		}
		if s.Shard.Index > 1 {
			// Every shard has done the same so far; the first speaks for all.
			q.Result, q.TestedAt = search.Result{Witness: q.Witness}, nil
		}
	}
	sweep := search.Sweep{Plan: plan, Shard: s.Shard.Index - 1, Shards: s.Shard.Count, Progress: func(hunt, size, cases int) {
		s.report(Progress{Searching, inquiries[hunt].claim.Spec.Name, size, cases})
	}}
	if s.Time == 0 {
		return sweep.Run(ctx, hunts...)
	}
	timed, cancel := context.WithTimeout(ctx, s.Time)
	defer cancel()
	if err := sweep.Run(timed, hunts...); !interrupted(timed, err) {
		return err
	}
	return ctx.Err()
}

func (s *session[S]) cases() int {
	if s.Cases == 0 && s.Time > 0 {
		return maxCases
	}
	return cmp.Or(s.Cases, search.DefaultCases(s.sizes...))
}

// exhaust settles the sizes that fit, from the smallest up to the first failure.
func (s *session[S]) exhaust(ctx context.Context, inquiries []*inquiry[S], limits exact.Limits) error {
	for _, n := range s.sizes {
		for _, q := range inquiries {
			if q.Witness != nil {
				continue
			}
			s.report(Progress{Stage: Proving, Subject: q.claim.Spec.Name, Size: n})
			result, tooLarge, err := exact.DecideAt(ctx, n, s.states, q.claim.At, limits)
			switch {
			case err != nil:
				return err
			case tooLarge != nil && tooLarge.Refuted:
				q.tooLong = cmp.Or(q.tooLong, n)
				continue
			case tooLarge != nil:
				q.unfit, q.whyUnfit = append(q.unfit, n), cmp.Or(q.whyUnfit, tooLarge.Reason)
				continue
			case result.Witness != nil:
				q.Witness, q.shortest = result.Witness, true
			case result.Vacuous:
				q.proved, q.vacuous = append(q.proved, n), append(q.vacuous, n)
			default:
				q.proved = append(q.proved, n)
			}
			q.nodes += result.Nodes
			q.Count(n, search.Result{Premise: result.Premise, Fired: result.Fired})
		}
	}
	return nil
}

// retry runs what is left of stale counterexamples: a fault that was mended in
// one place often lives on next to it.
func (s *session[S]) retry(ctx context.Context, q *inquiry[S], plan search.Plan, stale []*record.Document) error {
	for _, d := range stale {
		if q.Witness != nil || !slices.Contains(s.sizes, d.Size) || slices.Contains(q.proved, d.Size) {
			continue
		}
		p, err := q.claim.At(ctx, d.Size)
		if err != nil {
			return err
		}
		var c search.Case
		c.Start, c.Picks = transcript.Salvage(d, p.Variables)
		result, err := search.NewRunner(ctx, p).Retry(ctx, plan, []search.Case{c})
		if err != nil {
			return err
		}
		q.Witness = result.Witness
		q.Count(d.Size, result)
	}
	return nil
}

func (s *session[S]) newInquiry(claim *engine.Claim[S]) *inquiry[S] {
	return &inquiry[S]{claim: claim, Hunt: search.Hunt{Problem: claim.At}}
}

func (s *session[S]) newInquiries() (inquiries []*inquiry[S]) {
	for _, claim := range s.claims {
		inquiries = append(inquiries, s.newInquiry(claim))
	}
	return inquiries
}

// settle lets work look into every property, and draws the conclusions.
func (s *session[S]) settle(ctx context.Context, work func([]*inquiry[S]) error) (report Report, err error) {
	if err := s.needProperties(); err != nil {
		return report, err
	}
	if report.Warnings, err = s.domainWarnings(ctx); err != nil {
		return Report{}, err
	}
	inquiries := s.newInquiries()
	err = work(inquiries)
	cutShort := interrupted(ctx, err)
	if err != nil && !cutShort {
		return Report{}, err
	}
	for _, q := range inquiries {
		result, err := s.conclude(ctx, q, cutShort)
		if err != nil {
			return Report{}, err
		}
		report.Results = append(report.Results, result)
	}
	if s.Shard == (Shard{}) {
		report.Warnings = append(report.Warnings, idleActions(report.Results)...)
	}
	return report, nil
}
