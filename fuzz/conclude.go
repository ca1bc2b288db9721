package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/behaviour"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/internal/transcript"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/shrink"
)

// conclude turns an inquiry into a result.
func (s *session[S]) conclude(ctx context.Context, q *inquiry[S], cutShort bool) (r Result, err error) {
	r = s.tally(q)
	open := sizes.Without(s.sizes, q.proved)
	gaps := gaps{Batch: q.Batch, Stalls: q.Stalls, CutShort: cutShort && len(open) > 0, TooLong: q.tooLong}
	for _, n := range open {
		if tested, searched := q.TestedAt[n]; tested == 0 {
			gaps.Untested = append(gaps.Untested, n)
			gaps.PremiseMissed = gaps.PremiseMissed || searched && q.claim.Spec.Kind.HasPremise()
		}
	}
	if s.Shard != (Shard{}) {
		if r.share, err = s.share(ctx, r.Property, gaps); err != nil {
			return r, err
		}
		gaps.Untested = nil // another shard may have tested them
	}
	switch {
	case q.Witness != nil:
		cx, err := q.claim.Certify(ctx, q.Witness)
		if err != nil {
			return r, err
		}
		violated, err := s.violation(ctx, q, cx, 0)
		violated.share = r.share
		return violated, err
	case len(q.unfit) > 0 && !cutShort && q.tooLong == 0:
		first := "it"
		if len(q.unfit) > 1 {
			first = fmt.Sprint("N=", q.unfit[0])
		}
		r.Verdict = Inconclusive
		r.Reason = fmt.Sprintf("a proof does not fit at N=%s (%s %s): narrow the sizes, raise the memory limit, or search them with a check",
			sizes.Format(q.unfit), first, q.whyUnfit)
		if len(q.putOff) > 0 {
			r.Reason += "; N=" + sizes.Format(q.putOff) + " was not attempted, and may fit if asked for alone"
		}
	default:
		r.Verdict, r.Reason = gaps.verdict(len(open) == 0)
	}
	return r, nil
}

// concludeAlone is conclude for a suite that was narrowed to one of its sizes. A
// counterexample stays at that size, so it is minimal only if there is no smaller.
func (s *session[S]) concludeAlone(ctx context.Context, q *inquiry[S], declared []int) (Result, error) {
	r, err := s.conclude(ctx, q, false)
	if err != nil || r.Counterexample == nil {
		return r, err
	}
	if len(declared) == 0 {
		declared = sizes.Range(2, defaultLargest)
	}
	d := r.Counterexample.document
	smaller := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(declared))), func(n int) bool { return n < 2 || n >= d.Size })
	if smaller, err = s.compiler.Supported(context.WithoutCancel(ctx), smaller); err != nil || len(smaller) == 0 {
		return r, err
	}
	d.Minimal, d.Open, d.Sizes = false, "no smaller ring was looked at", sizes.Format(append(smaller, d.Size))
	r.refute(d)
	return r, nil
}

func (s *session[S]) tally(q *inquiry[S]) Result {
	r := Result{
		Protocol: s.Protocol.Name, Property: q.claim.Spec.Name, Daemon: ring.Daemon(s.daemon.String()), Seed: s.Seed,
		ProvedSizes: append([]int{}, q.proved...), VacuousSizes: q.vacuous,
		Configurations: q.nodes, Cases: q.Cases, Moves: q.Moves, SlowRuns: q.Slow, PremiseHeld: q.Premise,
		Fired: map[string]int{},
	}
	for _, n := range s.sizes {
		if _, searched := q.TestedAt[n]; searched && !slices.Contains(q.proved, n) && !q.shortest {
			r.SearchedSizes = append(r.SearchedSizes, n)
		}
	}
	for i, a := range s.Protocol.Actions {
		if r.Fired[a.Name] = 0; i < len(q.Fired) {
			r.Fired[a.Name] = q.Fired[i]
		}
	}
	return r
}

func (s *session[S]) share(ctx context.Context, property string, gaps gaps) (_ *share, err error) {
	if s.fingerprints == nil {
		if s.fingerprints, err = behaviour.ClaimFingerprints(context.WithoutCancel(ctx), s.Protocol, s.specs, s.sizes); err != nil {
			return nil, err
		}
	}
	plan := fmt.Sprintf("seed %d, sizes %s, cases %d, effort %d, search only %t, behaviour %016x",
		s.Seed, sizes.Format(s.sizes), s.cases(), max(1, s.Effort), s.SearchOnly, s.fingerprints[s.indexOf(property)])
	return &share{Shard: s.Shard, Plan: plan, gaps: gaps}, nil
}

// violation shrinks a confirmed counterexample within a budget, 0 for the default,
// and reports it.
func (s *session[S]) violation(ctx context.Context, q *inquiry[S], cx properties.Counterexample[S], budget int) (Result, error) {
	n := len(cx.Start)
	s.report(Progress{Shrinking, q.claim.Spec.Name, n, q.Cases})
	unproved := sizes.Without(s.sizes, q.proved)
	small, err := shrink.Minimize(ctx, s.publicClaim(q.claim.Spec), cx, shrink.Options{
		Sizes: append(slices.Clone(unproved), n), Seed: s.Seed, Budget: budget, SearchOnly: s.SearchOnly,
	})
	if err != nil {
		return Result{}, err
	}
	// A proof may have gone further than the shrinker can afford to repeat.
	if q.shortest && unproved[0] == n && ctx.Err() == nil {
		small.Minimal, small.Open = true, ""
	}
	d, err := transcript.Write(ctx, q.claim, s.specs, small.Counterexample)
	if err != nil {
		return Result{}, err
	}
	d.Minimal, d.Open, d.Sizes = small.Minimal, small.Open, sizes.Format(s.sizes)
	r := s.tally(q)
	r.ProvedSizes = append(r.ProvedSizes, small.Proved...)
	slices.Sort(r.ProvedSizes)
	r.refute(d)
	return r, nil
}
