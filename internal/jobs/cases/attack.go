package cases

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/search"
)

// tryCase runs a case as it is, within timed, and adds what it showed to a property's
// evidence. What it finds depends on the case alone.
func tryCase(ctx, timed context.Context, s *check.Session, e *check.Evidence, c Case) error {
	p, err := c.problem(ctx, e.Claim)
	if err != nil {
		return err
	}
	runner := search.NewRunner(ctx, p)
	outcome, err := runner.Try(timed, c.Case)
	if err == nil && outcome.Unfinished {
		// The suite's seed tosses the coins here, or a fuzzer would look for unlucky ones.
		outcome, err = runner.Finish(ctx, search.Plan{Seed: s.Seed, Effort: s.Effort})
	}
	if err != nil {
		return err
	}
	note(e, runner, outcome, 1)
	if e.Witness == nil && !hasGap(e) && runner.TrapsOutOfReach(s.Effort) {
		e.Gaps.TrapSearchLimited = []int{p.N}
	}
	return nil
}

// burst has a case seed a short stretch of the guided search. So many usual cases share
// the default budget. A very short search finds nothing, so only some cases get one.
// With force, this case always does.
func burst(ctx context.Context, s *check.Session, e *check.Evidence, c Case, usual int, force bool) error {
	p, err := c.problem(ctx, e.Claim)
	if err != nil {
		return err
	}
	work, every := search.BurstShare(p, s.Supported, usual)
	lot := engine.NewDice(append(slices.Clone(c.Start), c.Seed)...)
	if !force && lot.IntN(every) > 0 {
		return nil
	}
	const mostWork = 1 << 30
	work *= min(max(1, s.Effort), mostWork/work)
	runner := search.NewRunner(ctx, p)
	outcome, err := runner.Burst(ctx, c.Case, work)
	note(e, runner, outcome, 0)
	return err
}

// note adds to the evidence what a runner did for some cases.
func note(e *check.Evidence, runner *search.Runner, outcome search.Outcome, cases int) {
	tally := search.Result{Cases: cases, Fired: runner.Fired()}
	for _, moves := range tally.Fired {
		tally.Moves += moves
	}
	if outcome.Tested {
		tally.Tested = 1
	}
	if outcome.Slow {
		tally.Slow = cases
	}
	e.Search.Count(runner.Problem().N, tally)
	runner.Problem().KeepWitness(outcome.Witness)
	e.Witness = outcome.Witness
	if e.Witness == nil && (outcome.Stalled || outcome.Spiral != "") {
		e.Gaps.Stalls = []report.Stall{{Size: runner.Problem().N, TooLong: outcome.TooLong, Spiral: outcome.Spiral}}
	}
}

// newEvidence returns the evidence on a property before its first case.
func newEvidence(claim *prove.Claim) *check.Evidence {
	e := check.NewEvidence(claim)
	e.Gaps.CutShort = false
	return e
}

// hasGap reports whether a case has left a property with no ground to pass.
func hasGap(e *check.Evidence) bool {
	return len(e.Gaps.Stalls) > 0 || len(e.Gaps.TrapSearchLimited) > 0 || e.Gaps.Other != ""
}

// missedPremise reports whether a property has a premise that no case has met.
func missedPremise(e *check.Evidence) bool { return e.Claim.Spec.From != nil && e.Search.Tested == 0 }

// seekGrounds ends the cases of a property that none has refuted. If they give no grounds to
// pass it, it is handed over.
func seekGrounds(ctx context.Context, s *check.Session, e *check.Evidence) error {
	if !hasGap(e) && !missedPremise(e) { // otherwise the pipeline sees to the counters
		if failsAt, err := s.CheckWithoutCounters(ctx, e); err != nil || failsAt == 0 {
			return err
		}
	}
	return handOver(ctx, s, e)
}

// handOver has the pipeline look into a property that the cases could neither refute nor
// pass, so that the verdict is the same under every driver. It takes over the witness
// that the pipeline finds, or its reason to be inconclusive.
func handOver(ctx context.Context, s *check.Session, e *check.Evidence) error {
	whole := *s
	whole.Cases = 0
	whole.Time = 0
	whole.Shard = report.Shard{}
	found, err := whole.Investigate(ctx, e.Claim)
	if err != nil {
		return err
	}
	if found.Witness != nil {
		e.Witness = found.Witness
		return nil
	}
	result, err := whole.Conclude(ctx, found)
	if !result.Verdict.Passes() {
		e.Gaps.Stalls = nil // the pipeline's are on the smallest ring
		e.Gaps.Other = result.Reason
	}
	return err
}
