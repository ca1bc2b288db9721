package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// prove exhausts the tiny rings, on which most faults show. Then it tries whole classes of
// sizes, and last each size that is left.
func (s *Session) prove(ctx context.Context, all []*Evidence, allowed prove.Allowance, budget classBudget) error {
	if s.SearchOnly {
		return nil
	}
	if s.classes == nil {
		return s.proveEach(ctx, all, allowed)
	}
	if err := s.proveTiny(ctx, all, allowed.IfTiny()); err != nil {
		return err
	}
	if err := s.proveClasses(ctx, all, budget); err != nil {
		return err
	}
	if s.AllSizes {
		if err := s.takeLeftOverSizes(ctx, all); err != nil {
			return err
		}
	}
	return s.proveEach(ctx, all, allowed)
}

// proveTiny tries each property from the smallest size up, until it is not proved at one.
func (s *Session) proveTiny(ctx context.Context, all []*Evidence, allowed prove.Allowance) error {
	const largestTiny = 24 // even with two states a process
	for _, e := range all {
		for _, n := range s.Supported {
			if n > largestTiny {
				break
			}
			attempt, err := s.proveSize(ctx, e, n, allowed)
			if err != nil {
				return err
			}
			if attempt.Status != proof.Proved {
				break
			}
		}
	}
	return nil
}

// proveEach tries every open size, from the smallest up to a property's first failure. The
// properties take turns at each size, so that they share its tables.
func (s *Session) proveEach(ctx context.Context, all []*Evidence, allowed prove.Allowance) error {
	for _, n := range s.Supported {
		for _, e := range all {
			if _, proved := e.proofs[n]; proved || e.Witness != nil {
				continue
			}
			if _, err := s.proveSize(ctx, e, n, allowed); err != nil {
				return err
			}
		}
	}
	return nil
}

// proveSize has the provers try one size, and notes what they found.
func (s *Session) proveSize(ctx context.Context, e *Evidence, n int, allowed prove.Allowance) (prove.Attempt, error) {
	s.Tell(report.Progress{Stage: report.Proving, Subject: e.Claim.Spec.Name, Size: n})
	attempt, err := e.Claim.Decide(ctx, n, allowed)
	switch {
	case err != nil:
		return attempt, err
	case !attempt.Settled():
		e.whyNot[n] = cmp.Or(strings.Join(attempt.WhyNot, "; "), "no method applies")
		return attempt, nil
	case attempt.Status == proof.Proved:
		e.proofs[n] = attempt
	case attempt.Witness != nil:
		e.Witness = attempt.Witness
	case e.Gaps.Unlisted == "":
		e.Gaps.Unlisted = fmt.Sprintf("at N=%d %s %s", n, attempt.Method, attempt.Why)
	}
	e.configurations += attempt.Configurations
	e.premise += attempt.Premise
	for action, times := range attempt.Fired {
		e.fired[action] += times
	}
	return attempt, nil
}

// Prove is Check by the provers alone, with all the room that the settings give.
func (s Suite) Prove(ctx context.Context) (report.Report, error) {
	s.SearchOnly = false
	s.Shard = report.Shard{}
	return Do(ctx, s, func(ctx context.Context, s *Session) (report.Report, error) {
		s.keepsProofs = true
		run, err := s.NewRun(ctx, Replay{})
		if err != nil {
			return report.Report{}, err
		}
		if err := s.proveThoroughly(ctx, run.Evidence); err != nil && !Interrupted(ctx, err) {
			return report.Report{}, err
		}
		return run.Report(ctx)
	})
}

func (s *Session) proveThoroughly(ctx context.Context, all []*Evidence) error {
	limits := s.ProofLimits()
	for _, e := range all {
		e.Gaps = report.Gaps{Other: "the proof was cut short: let it run for longer, or narrow the sizes"}
		e.incomplete = s.AllSizes // until the sizes that no class covers are known
	}
	budget := func(open []int) class.Allowance {
		if s.AllSizes || len(s.Sizes) == 0 {
			return prove.AllClasses(limits)
		}
		return prove.ClassesThoroughly(limits, open)
	}
	// The single sizes get a cheap pass first, since it finds most faults.
	if err := s.prove(ctx, all, prove.QuicklyWithin(limits.Memory), budget); err != nil {
		return err
	}
	for _, e := range all {
		if err := s.ProveRest(ctx, e, limits); err != nil {
			return err
		}
	}
	return nil
}

// failedProof is the work that was spent in vain on a ring with so many local states.
type failedProof struct {
	size   int
	states uint64
	work   float64
}

// wastedShare is how much of one size's work may go in vain before harder sizes are left alone.
const wastedShare = 0.05

// ProveRest tries the sizes that are still open, from the smallest up. Once it has failed at
// some cost, it goes on only with larger rings that have fewer local states, and so may be easier.
func (s *Session) ProveRest(ctx context.Context, e *Evidence, limits proof.Limits) error {
	if e.Witness != nil || e.incomplete {
		return nil
	}
	var failures []failedProof
	for _, n := range s.unproved(e) {
		numbering, err := s.Compiler.Numbering(ctx, n)
		if err != nil {
			return err
		}
		if wastedUpTo(numbering.States, failures) >= wastedShare*limits.Work {
			continue
		}
		attempt, err := s.proveSize(ctx, e, n, prove.Thoroughly(limits))
		if err != nil || e.Witness != nil {
			return err
		}
		if attempt.Status != proof.Proved {
			failures = append(failures, failedProof{n, numbering.States, attempt.Work})
		}
	}
	if failures != nil {
		e.Gaps.Other = s.whereItStopped(e, failures)
	}
	return nil
}

// wastedUpTo adds up the failures on rings with no more than some local states.
func wastedUpTo(states uint64, failures []failedProof) (work float64) {
	for _, f := range failures {
		if f.states <= states {
			work += f.work
		}
	}
	return work
}

func (s *Session) whereItStopped(e *Evidence, failures []failedProof) string {
	var failed []int
	for _, f := range failures {
		failed = append(failed, f.size)
	}
	reason := fmt.Sprintf("stopped with no proof at N=%d (%s)", failed[0], e.whyNot[failed[0]])
	if len(failed) > 1 {
		reason += "; N=" + sizes.Format(failed[1:]) + " failed too"
	}
	if skipped := sizes.Without(s.unproved(e), failed); len(skipped) > 0 {
		reason += "; N=" + sizes.Format(skipped) + " would be no easier, and got only a quick try"
	}
	return reason + ": narrow the sizes, raise the effort or the memory limit, or search them with a check"
}

// whyNotProved says why the least open size of a property that passed was not proved.
func (s *Session) whyNotProved(e *Evidence) string {
	open := s.unproved(e)
	switch {
	case len(open) == 0:
		return ""
	case s.SearchOnly:
		return "the provers are turned off"
	case e.whyNot[open[0]] == "":
		return "" // a driver that only searches
	}
	return fmt.Sprintf("at N=%d, %s", open[0], e.whyNot[open[0]])
}
