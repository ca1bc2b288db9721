package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search"
)

// inquiry is what one run of the pipeline has learnt about one property.
type inquiry struct {
	claim *prove.Claim
	// hunt holds the search's tallies, and the witness, whoever found it.
	hunt search.Task
	// proofs holds the attempt at each size that was proved.
	proofs map[int]prove.Attempt
	// configurations, premise and fired add up the provers' tallies.
	configurations, premise int
	fired                   []int

	// tooLong is a size at which the property fails, but by no trace that can be kept.
	tooLong int
	// finished is set once the pipeline has done all that it meant to.
	finished bool
	// unproved says why a proof that was asked for is missing.
	unproved string
}

func newInquiry(c *prove.Claim) *inquiry {
	return &inquiry{
		claim: c, hunt: search.Task{Problem: c.At}, proofs: map[int]prove.Attempt{},
		fired: make([]int, len(c.Compiler.Program.Actions)),
	}
}

func newInquiries(claims []*prove.Claim) (inquiries []*inquiry) {
	for _, c := range claims {
		inquiries = append(inquiries, newInquiry(c))
	}
	return inquiries
}

func (q *inquiry) witness() *engine.Witness { return q.hunt.Witness }

// open returns those of some sizes that are not proved.
func (q *inquiry) open(all []int) []int {
	return slices.DeleteFunc(slices.Clone(all), func(n int) bool {
		_, proved := q.proofs[n]
		return proved
	})
}

// prove has the provers try one size, and notes what they found.
func (s *Session) prove(ctx context.Context, q *inquiry, n int, allowed prove.Allowance) (prove.Attempt, error) {
	s.report(Progress{Stage: proving, Subject: q.claim.Spec.Name, Size: n})
	a, err := q.claim.Decide(ctx, n, allowed)
	switch {
	case err != nil || !a.Settled():
		return a, err
	case a.Status == proof.Proved:
		q.proofs[n] = a
	case a.Witness == nil:
		q.tooLong = cmp.Or(q.tooLong, n)
	default:
		q.hunt.Witness = a.Witness
	}
	q.configurations += a.Configurations
	q.premise += a.Premise
	for action, times := range a.Fired {
		q.fired[action] += times
	}
	return a, nil
}

// proveAll tries every size, from the smallest up to a property's first failure.
// The properties take turns at each size, so that they share its tables.
func (s *Session) proveAll(ctx context.Context, inquiries []*inquiry, allowed prove.Allowance) error {
	for _, n := range s.Sizes {
		for _, q := range inquiries {
			if q.witness() != nil {
				continue
			}
			if _, err := s.prove(ctx, q, n, allowed); err != nil {
				return err
			}
		}
	}
	return nil
}

// gaps says what an inquiry has left open.
func (s *Session) gaps(q *inquiry) Gaps {
	open := q.open(s.Sizes)
	g := Gaps{Batch: q.hunt.Batch, Stalls: q.hunt.Stalls, CutShort: !q.finished && len(open) > 0, TooLong: q.tooLong, Unproved: q.unproved}
	g.TrapSearchLimited = q.hunt.TrapSearchLimitedAt
	for _, n := range open {
		if tested, searched := q.hunt.TestedAt[n]; tested == 0 {
			g.Untested = append(g.Untested, n)
			g.PremiseMissed = g.PremiseMissed || searched && q.claim.Spec.From != nil
		}
	}
	return g
}

// tally returns an inquiry's result without its verdict.
func (s *Session) tally(q *inquiry) Result {
	h := &q.hunt
	r := Result{
		Property: q.claim.Spec.Name, Proved: sizes.Without(s.Sizes, q.open(s.Sizes)), Configurations: q.configurations,
		Cases: h.Cases, Moves: h.Moves, SlowRuns: h.Slow, PremiseHeld: h.Premise, Fired: map[string]int{},
	}
	for _, n := range r.Proved {
		if r.ProvedBy == nil {
			r.ProvedBy = map[string][]int{}
		}
		a := q.proofs[n]
		r.ProvedBy[a.Method] = append(r.ProvedBy[a.Method], n)
		if a.Vacuous {
			r.Vacuous = append(r.Vacuous, n)
		}
	}
	for _, n := range q.open(s.Sizes) {
		if _, searched := h.TestedAt[n]; searched {
			r.Searched = append(r.Searched, n)
		}
	}
	// Every shard does the same proofs, and the first speaks for all.
	countsProofs := s.Settings.Shard.Index <= 1
	if countsProofs {
		r.PremiseHeld += q.premise
	}
	for action, name := range s.Program.Actions {
		r.Fired[name] = 0
		if action < len(h.Fired) {
			r.Fired[name] = h.Fired[action]
		}
		if countsProofs {
			r.Fired[name] += q.fired[action]
		}
	}
	return r
}
