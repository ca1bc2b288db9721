package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Merge joins the reports of all the shards of some suites, and judges each property
// again on what they did together.
func Merge(reports ...report.Report) (merged report.Report, _ error) {
	var order []string
	byClaim := map[string][]report.Result{}
	for i, shard := range reports {
		for _, r := range shard.Results {
			if r.Share == nil {
				return report.Report{}, fmt.Errorf("report %d is not from a shard: %s was checked whole", i+1, r.Claim())
			}
			claim := strings.TrimPrefix(r.Share.Test+": "+r.Claim(), ": ")
			if byClaim[claim] == nil {
				order = append(order, claim)
			}
			byClaim[claim] = append(byClaim[claim], r)
		}
		for _, warning := range shard.Warnings {
			if !slices.Contains(merged.Warnings, warning) {
				merged.Warnings = append(merged.Warnings, warning)
			}
		}
	}
	if len(order) == 0 {
		return report.Report{}, errors.New("there is no result to merge")
	}
	for _, claim := range order {
		shards := byClaim[claim]
		slices.SortStableFunc(shards, func(a, b report.Result) int { return cmp.Compare(a.Share.Index, b.Share.Index) })
		if err := cmp.Or(checkOneRun(shards), checkComplete(shards), checkProofs(shards)); err != nil {
			return report.Report{}, fmt.Errorf("%s: %w", claim, err)
		}
		merged.Results = append(merged.Results, mergeShards(shards))
	}
	merged.Warnings = append(merged.Warnings, warningsAbout(merged.Results)...)
	return merged, nil
}

// checkOneRun refuses shards that did not share out the same cases.
func checkOneRun(shards []report.Result) error {
	// A shard that was interrupted early knows less of the plan.
	knowsAll := func(r report.Result) bool { return r.Share.Plan != nil && r.Share.Plan.Behaviour != "" }
	first := shards[max(0, slices.IndexFunc(shards, knowsAll))]
	for _, r := range shards {
		a, b := first.Share, r.Share
		switch {
		case b.Plan != nil && b.Plan.Unseeded && b.Count > 1:
			return fmt.Errorf("shard %v drew other cases than the rest, as %s chose a seed of its own: give every shard the same -%[2]s.seed", b.Shard, b.Plan.Driver)
		case a.Count != b.Count || !samePlan(a, b):
			return fmt.Errorf("shards %v (%s) and %v (%s) are from different runs", a.Shard, a.Label, b.Shard, b.Label)
		case first.Seed != r.Seed:
			return fmt.Errorf(`shards %v and %v are from different runs: "seed" is %d and %d`, a.Shard, b.Shard, first.Seed, r.Seed)
		}
	}
	return nil
}

// checkComplete wants each shard once. They come in order.
func checkComplete(shards []report.Result) error {
	count := shards[0].Share.Count
	for i := 0; i < count || i < len(shards); i++ {
		if i == len(shards) || shards[i].Share.Index > i+1 {
			return fmt.Errorf("shard %v is missing", report.Shard{Index: i + 1, Count: count})
		}
		if shards[i].Share.Index <= i {
			return fmt.Errorf("shard %v is there twice", shards[i].Share.Shard)
		}
	}
	return nil
}

// checkProofs rests on this: every shard does the same proofs.
func checkProofs(shards []report.Result) error {
	most := mostProved(shards)
	for _, r := range shards {
		var why string
		switch cx := r.Counterexample; {
		case cx != nil && slices.Contains(most.ProvedSizes, cx.Size):
			why = fmt.Sprintf("has a counterexample at N=%d", cx.Size)
		case r.Verdict.Passes() && most.Verdict.Passes() && !slices.Equal(r.ProvedSizes, most.ProvedSizes):
			why = "lists " + cmp.Or(sizes.Format(r.ProvedSizes), "none")
		default:
			continue
		}
		return fmt.Errorf(`shard %v has "proved_sizes" %s, yet shard %v %s`, most.Share.Shard, sizes.Format(most.ProvedSizes), r.Share.Shard, why)
	}
	return nil
}

func mostProved(shards []report.Result) report.Result {
	return slices.MaxFunc(shards, func(a, b report.Result) int { return cmp.Compare(len(a.ProvedSizes), len(b.ProvedSizes)) })
}

// mergeShards returns the result of a run without shards.
func mergeShards(shards []report.Result) report.Result {
	gaps := poolGaps(shards)
	winner := firstViolation(shards, gaps.Stalls)
	// The proofs are those of the shard whose counterexample stands, since shrinking adds some.
	total := shards[0]
	if winner != nil {
		total = *winner
	} else if most := mostProved(shards); most.Verdict != report.Violated {
		total = most
	}
	plan := total.Share.Plan
	total.Share = nil
	total.Counterexample = nil
	addUp(&total, shards)

	g := grounds{confirmed: winner != nil, gaps: gaps}
	g.allProved = !slices.ContainsFunc(shards, func(r report.Result) bool { return r.Verdict != report.Proved })
	if plan != nil {
		unproved := sizes.Without(plan.Sizes, total.ProvedSizes)
		g.allProved = len(unproved) == 0
		g.gaps.Untested = union(gaps.Untested, sizes.Without(unproved, total.SearchedSizes))
	}
	g.allVacuous = g.allProved && len(total.VacuousSizes) == len(total.ProvedSizes)
	total.Verdict, total.Reason = judge(g)
	if total.Verdict != report.Passed {
		total.WhyNotProved = ""
	}

	if winner != nil {
		cx := *winner.Counterexample
		cx.File = "" // it is on the shard's machine
		total.Counterexample = &cx
		total.Reason = winner.Reason
	} else if stopped := interruptedShards(shards); stopped != "" && !total.Verdict.Passes() {
		total.Reason = fmt.Sprintf("shard %s was interrupted, so run it again; %s", stopped, total.Reason)
	}
	return total
}

// addUp gives a result the tallies of all the shards.
func addUp(total *report.Result, shards []report.Result) {
	var sum report.Result
	for _, r := range shards {
		sum.Cases += r.Cases
		sum.Moves += r.Moves
		sum.SlowRuns += r.SlowRuns
		sum.PremiseHeld += r.PremiseHeld
		sum.SearchedSizes = union(sum.SearchedSizes, r.SearchedSizes)
		sum.Fired = addFired(sum.Fired, r.Fired)
	}
	total.Cases = sum.Cases
	total.Moves = sum.Moves
	total.SlowRuns = sum.SlowRuns
	total.PremiseHeld = sum.PremiseHeld
	total.SearchedSizes = sum.SearchedSizes
	total.Fired = sum.Fired
}

// poolGaps returns what the shards left open between them. A size is untested only if
// no shard tested it.
func poolGaps(shards []report.Result) report.Gaps {
	pooled := report.Gaps{Untested: shards[0].Share.Untested}
	for _, r := range shards {
		g := r.Share.Gaps
		pooled.Stalls = append(pooled.Stalls, g.Stalls...)
		pooled.Untested = sizes.Without(pooled.Untested, sizes.Without(pooled.Untested, g.Untested))
		pooled.TrapSearchLimited = union(pooled.TrapSearchLimited, g.TrapSearchLimited)
		pooled.CutShort = pooled.CutShort || g.CutShort
		pooled.PremiseMissed = pooled.PremiseMissed || g.PremiseMissed
		pooled.TooLong = cmp.Or(pooled.TooLong, g.TooLong)
		pooled.Unlisted = cmp.Or(pooled.Unlisted, g.Unlisted)
		pooled.Unclosed = pooled.Unclosed || g.Unclosed
		// Even with its gaps edited out, a shard that did not pass makes no pass.
		if r.Verdict == report.Inconclusive && len(g.TrapSearchLimited) == 0 {
			pooled.Other = cmp.Or(pooled.Other, r.Reason, "a shard was inconclusive")
		}
	}
	slices.SortFunc(pooled.Stalls, func(a, b report.Stall) int { return cmp.Compare(a.Batch, b.Batch) })
	return pooled
}

// firstViolation returns the shard whose counterexample a run without shards would
// have come to, or nil. That run gives up after so many stalls.
func firstViolation(shards []report.Result, stalls []report.Stall) (first *report.Result) {
	for i, r := range shards {
		if r.Verdict == report.Violated && (first == nil || r.Share.Batch < first.Share.Batch) {
			first = &shards[i]
		}
	}
	var earlier []search.Stall
	for _, stall := range stalls {
		if first != nil && stall.Batch < first.Share.Batch {
			earlier = append(earlier, search.Stall(stall))
		}
	}
	if search.GivesUpAfter(earlier) {
		return nil
	}
	return first
}

func interruptedShards(shards []report.Result) string {
	var stopped []string
	for _, r := range shards {
		if r.Share.CutShort && !r.Verdict.Passes() {
			stopped = append(stopped, r.Share.String())
		}
	}
	return strings.Join(stopped, " and ")
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
