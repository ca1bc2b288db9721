package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

// Shard is share number Index, from 1, of Count. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads a shard written as 2/4.
func ParseShard(text string) (Shard, error) {
	share, err := settings.ParseShare(text)
	return Shard(share), err
}

// String returns the form that [ParseShard] reads.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Merge joins the reports of all the shards of one or more suites. The verdicts
// and counterexamples are those of a run without shards. A shard that is missing,
// repeated or from a different run is an error, as are results that contradict
// themselves or each other. One that was interrupted makes a verdict inconclusive.
//
// Merge has no protocol, so it takes a counterexample on trust: [Suite.Replay]
// confirms one.
func Merge(reports ...Report) (merged Report, err error) {
	var (
		order  []string
		groups = map[string][]Result{}
	)
	for i, report := range reports {
		for _, r := range report.Results {
			if r.share == nil {
				return Report{}, fmt.Errorf("report %d is not from a shard: %s was checked whole", i+1, r.headline())
			}
			if err := r.validate(); err != nil {
				return Report{}, fmt.Errorf("report %d: %s: %w", i+1, r.headline(), err)
			}
			key := strings.TrimPrefix(r.share.Test+": "+r.headline(), ": ")
			if groups[key] == nil {
				order = append(order, key)
			}
			groups[key] = append(groups[key], r)
		}
		for _, warning := range report.Warnings {
			if !slices.Contains(merged.Warnings, warning) {
				merged.Warnings = append(merged.Warnings, warning)
			}
		}
	}
	if len(order) == 0 {
		return Report{}, errors.New("there is no result to merge")
	}
	var cramped []string
	for _, key := range order {
		shards := groups[key]
		slices.SortStableFunc(shards, func(a, b Result) int { return cmp.Compare(a.share.Index, b.share.Index) })
		if err := checkShards(shards); err != nil {
			return Report{}, fmt.Errorf("%s: %w", key, err)
		}
		total := mergeShards(shards)
		if err := total.validate(); err != nil {
			return Report{}, fmt.Errorf("%s: taken together, the shards contradict each other: %w", key, err)
		}
		merged.Results = append(merged.Results, total)
		own, pooled := check.ShardWarnings(total.Protocol, total.Property, sharesOf(shards), check.Verdict(total.Verdict))
		merged.Warnings = slices.DeleteFunc(merged.Warnings, func(warning string) bool { return slices.Contains(own, warning) })
		cramped = append(cramped, pooled...)
	}
	merged.Warnings = append(merged.Warnings, cramped...)
	merged.Warnings = append(merged.Warnings, warningsAbout(merged.Results)...)
	return merged, nil
}

func checkShards(shards []Result) error {
	// A shard that was interrupted early knows less of the plan.
	first := shards[max(0, slices.IndexFunc(shards, func(r Result) bool { return r.share.KnowsBehaviour() }))].share
	for _, r := range shards {
		if r.share.Count != first.Count || !r.share.Follows(first.Plan) {
			return fmt.Errorf("shards %v (%s) and %v (%s) are from different runs", Shard(first.Shard), first.Plan, Shard(r.share.Shard), r.share.Plan)
		}
		if r.Seed != shards[0].Seed {
			return fmt.Errorf(`shards %v and %v are from different runs: "seed" is %d and %d`, Shard(shards[0].share.Shard), Shard(r.share.Shard), shards[0].Seed, r.Seed)
		}
	}
	for i := 0; i < first.Count || i < len(shards); i++ {
		if i == len(shards) || shards[i].share.Index > i+1 {
			return fmt.Errorf("shard %v is missing", Shard{i + 1, first.Count})
		}
		if shards[i].share.Index <= i {
			return fmt.Errorf("shard %v is there twice", Shard(shards[i].share.Shard))
		}
	}
	return checkProofs(shards)
}

// checkProofs rests on this: every shard does the same proofs.
func checkProofs(shards []Result) error {
	most := mostProved(shards)
	for _, r := range shards {
		var why string
		switch cx := r.Counterexample; {
		case cx != nil && slices.Contains(most.ProvedSizes, cx.Size):
			why = fmt.Sprintf("has a counterexample at N=%d", cx.Size)
		case r.passes() && most.passes() && !slices.Equal(r.ProvedSizes, most.ProvedSizes):
			why = "lists " + cmp.Or(sizes.Format(r.ProvedSizes), "none")
		default:
			continue
		}
		return fmt.Errorf(`shard %v has "proved_sizes" %s, yet shard %v %s`, Shard(most.share.Shard), sizes.Format(most.ProvedSizes), Shard(r.share.Shard), why)
	}
	return nil
}

func mostProved(shards []Result) Result {
	return slices.MaxFunc(shards, func(a, b Result) int { return cmp.Compare(len(a.ProvedSizes), len(b.ProvedSizes)) })
}

func sharesOf(shards []Result) (shares []check.ShardResult) {
	for _, r := range shards {
		shares = append(shares, check.ShardResult{Shard: r.share.Shard, Verdict: check.Verdict(r.Verdict), Reason: r.Reason, Gaps: r.share.Gaps})
	}
	return shares
}

func mergeShards(shards []Result) Result {
	total := shards[0]
	total.Fired = map[string]int{}
	total.share = nil
	total.Counterexample = nil
	addFired(total.Fired, shards[0].Fired)
	for _, r := range shards[1:] {
		total.Cases += r.Cases
		total.Moves += r.Moves
		total.SlowRuns += r.SlowRuns
		total.PremiseHeld += r.PremiseHeld
		total.SearchedSizes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(total.SearchedSizes, r.SearchedSizes))))
		addFired(total.Fired, r.Fired)
	}
	verdict, reason, winner := check.JudgeShards(sharesOf(shards))
	total.Verdict = Verdict(verdict)
	total.Reason = reason
	prover := shards[0]
	if winner >= 0 {
		prover = shards[winner]
		cx := *prover.Counterexample
		cx.File = "" // it is on the shard's machine
		total.Counterexample = &cx
	} else if most := mostProved(shards); most.Verdict != Violated {
		prover = most
	}
	total.ProvedSizes = prover.ProvedSizes
	total.ProvedBy = prover.ProvedBy
	total.VacuousSizes = prover.VacuousSizes
	return total
}
