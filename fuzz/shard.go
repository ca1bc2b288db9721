package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/check"
	"github.com/ringcheck/ringcheck/internal/settings"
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
// repeated or from a different run is an error.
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
	for _, key := range order {
		shards := groups[key]
		slices.SortStableFunc(shards, func(a, b Result) int { return cmp.Compare(a.share.Index, b.share.Index) })
		if err := checkShards(shards); err != nil {
			return Report{}, fmt.Errorf("%s: %w", key, err)
		}
		merged.Results = append(merged.Results, mergeShards(shards))
	}
	merged.Warnings = append(merged.Warnings, warningsAbout(merged.Results)...)
	return merged, nil
}

func checkShards(shards []Result) error {
	first := shards[0].share
	for _, r := range shards {
		if r.share.Count != first.Count || r.share.Plan != first.Plan {
			return fmt.Errorf("shards %v (%s) and %v (%s) are from different runs", Shard(first.Shard), first.Plan, Shard(r.share.Shard), r.share.Plan)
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
	return nil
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
	var shares []check.ShardResult
	for _, r := range shards {
		shares = append(shares, check.ShardResult{Verdict: check.Verdict(r.Verdict), Reason: r.Reason, Gaps: r.share.Gaps})
	}
	verdict, reason, winner := check.JudgeShards(shares)
	total.Verdict = Verdict(verdict)
	total.Reason = reason
	if winner >= 0 {
		cx := *shards[winner].Counterexample
		cx.File = "" // it is on the shard's machine
		total.Counterexample = &cx
		total.ProvedSizes, total.ProvedBy = shards[winner].ProvedSizes, shards[winner].ProvedBy
	}
	return total
}
