package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Prove is Check by the provers alone, with all the room that the settings give.
func (s *Session) Prove(ctx context.Context) (Report, error) {
	limits := s.Settings.proofLimits()
	return s.run(ctx, nil, func(inquiries []*inquiry) error {
		// A cheap pass first, since it finds most faults.
		cheaply := prove.QuicklyWithin(limits.Memory)
		if err := s.proveAll(ctx, inquiries, cheaply); err != nil {
			return err
		}
		for _, q := range inquiries {
			if err := s.proveRest(ctx, q, limits); err != nil {
				return err
			}
			q.finished = true
		}
		return nil
	})
}

// proveRest tries the sizes that are still open. Those past exhaustion go first,
// from the largest down: if one of them fails there is no proof to be had, and the
// user should not have to wait for the others.
func (s *Session) proveRest(ctx context.Context, q *inquiry, limits proof.Limits) error {
	if q.witness() != nil {
		return nil
	}
	var large, small, failed []int
	for _, n := range q.open(s.Sizes) {
		numbering, err := s.compiler.Numbering(ctx, n)
		if err != nil {
			return err
		}
		if exact.Hopeless(numbering.States, n, limits) {
			large = append(large, n)
		} else {
			small = append(small, n)
		}
	}
	slices.Reverse(large)
	var whyNot []string // of the first that failed
	for i, n := range slices.Concat(large, small) {
		a, err := s.prove(ctx, q, n, prove.Thoroughly(limits))
		if err != nil || q.witness() != nil {
			return err
		}
		if a.Settled() {
			continue
		}
		if failed == nil {
			whyNot = a.WhyNot
		}
		failed = append(failed, n)
		if i < len(large) {
			break
		}
	}
	if failed != nil {
		q.unproved = whyUnproved(failed, whyNot, sizes.Without(q.open(s.Sizes), failed))
	}
	return nil
}

func whyUnproved(failed []int, whyNot []string, notAttempted []int) string {
	why := strings.Join(whyNot, "; ")
	if len(failed) > 1 {
		why = fmt.Sprintf("at N=%d, %s", failed[0], why)
	}
	reason := fmt.Sprintf("no proof at N=%s (%s): narrow the sizes, raise the effort or the memory limit, or search them with a check",
		sizes.Format(failed), why)
	if len(notAttempted) > 0 {
		reason += "; N=" + sizes.Format(notAttempted) + " was not attempted, and may fit if asked for alone"
	}
	return reason
}
