package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/sizes"
)

// Shard is share number Index, from 1, of Count. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads a shard written as 2/4.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, badIndex := strconv.Atoi(strings.TrimSpace(index))
	n, badCount := strconv.Atoi(strings.TrimSpace(count))
	if s := (Shard{i, n}); badIndex == nil && badCount == nil && n > 0 {
		return s, s.check()
	}
	return Shard{}, fmt.Errorf("shard %q: write it as 2/4, the second of four", text)
}

// String returns the form that [ParseShard] reads.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

func (s Shard) check() error {
	if s != (Shard{}) && (s.Index < 1 || s.Index > s.Count) {
		return fmt.Errorf("shard %v does not exist: shards count from 1 up to their number", s)
	}
	return nil
}

// share is what a shard's result carries for Merge.
type share struct {
	Shard
	// Test tells apart suites that have the same names.
	Test string `json:"test,omitempty"`
	// Plan spells out what all shards must have in common.
	Plan string `json:"plan"`
	gaps
}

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
	merged.Warnings = append(merged.Warnings, idleActions(merged.Results)...)
	return merged, nil
}

func checkShards(shards []Result) error {
	first := shards[0].share
	for _, r := range shards {
		if r.share.Count != first.Count || r.share.Plan != first.Plan {
			return fmt.Errorf("shards %v (%s) and %v (%s) are from different runs", first.Shard, first.Plan, r.share.Shard, r.share.Plan)
		}
	}
	for i := 0; i < first.Count || i < len(shards); i++ {
		if i == len(shards) || shards[i].share.Index > i+1 {
			return fmt.Errorf("shard %v is missing", Shard{i + 1, first.Count})
		}
		if shards[i].share.Index <= i {
			return fmt.Errorf("shard %v is there twice", shards[i].share.Shard)
		}
	}
	return nil
}

func mergeShards(shards []Result) Result {
	total, all := shards[0], gaps{Untested: shards[0].share.Untested}
	total.Fired, total.share, total.Counterexample = map[string]int{}, nil, nil
	maps.Copy(total.Fired, shards[0].Fired)
	var winner *Result
	for i, r := range shards {
		if i > 0 {
			total.Cases, total.Moves = total.Cases+r.Cases, total.Moves+r.Moves
			total.SlowRuns, total.PremiseHeld = total.SlowRuns+r.SlowRuns, total.PremiseHeld+r.PremiseHeld
			total.SearchedSizes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(total.SearchedSizes, r.SearchedSizes))))
			addFired(total.Fired, r.Fired)
		}
		all.Stalls, all.CutShort = append(all.Stalls, r.share.Stalls...), all.CutShort || r.share.CutShort
		all.TooLong, all.PremiseMissed = cmp.Or(all.TooLong, r.share.TooLong), all.PremiseMissed || r.share.PremiseMissed
		all.Untested = sizes.Without(all.Untested, sizes.Without(all.Untested, r.share.Untested))
		if r.Verdict == Violated && (winner == nil || r.share.Batch < winner.share.Batch) {
			winner = &shards[i]
		}
	}
	slices.SortFunc(all.Stalls, func(a, b search.Stall) int { return cmp.Compare(a.Batch, b.Batch) })
	// One run would have given up at so many stalls, before it came to the violation.
	if gaveUp := len(all.Stalls) >= search.MaxStalls; winner == nil || gaveUp && all.Stalls[search.MaxStalls-1].Batch < winner.share.Batch {
		total.Verdict, total.Reason = all.verdict(!slices.ContainsFunc(shards, func(r Result) bool { return r.Verdict != Proved }))
		// Even with its gaps edited out, a shard that did not pass makes no pass.
		at := slices.IndexFunc(shards, func(r Result) bool { return r.Verdict == Inconclusive })
		if at >= 0 && total.Verdict != Inconclusive {
			total.Verdict, total.Reason = Inconclusive, shards[at].Reason
		}
		return total
	}
	cx := *winner.Counterexample
	cx.File = "" // it is on the shard's machine
	total.Verdict, total.Reason, total.Counterexample, total.ProvedSizes = Violated, winner.Reason, &cx, winner.ProvedSizes
	return total
}
