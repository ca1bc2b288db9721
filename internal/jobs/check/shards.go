package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/search"
)

// ShardResult is what one shard made of a property.
type ShardResult struct {
	Shard   Shard
	Verdict Verdict
	Reason  string
	Gaps    Gaps
}

// JudgeShards pools the evidence of all the shards, and gives the verdict of a run
// without shards. winner is the one whose counterexample stands, or -1.
func JudgeShards(shards []ShardResult) (_ Verdict, reason string, winner int) {
	e := Evidence{AllProved: true, Gaps: Gaps{Untested: shards[0].Gaps.Untested}}
	winner = -1
	for i, r := range shards {
		e.AllProved = e.AllProved && r.Verdict == Proved
		e.Gaps.pool(r.Gaps)
		if r.Verdict == Violated && (winner < 0 || r.Gaps.Batch < shards[winner].Gaps.Batch) {
			winner = i
		}
	}
	stalls := e.Gaps.Stalls
	slices.SortFunc(stalls, func(a, b search.Stall) int { return cmp.Compare(a.Batch, b.Batch) })
	// One run would have given up at so many stalls, before it came to the violation.
	if winner >= 0 && len(stalls) >= search.MaxStalls && stalls[search.MaxStalls-1].Batch < shards[winner].Gaps.Batch {
		winner = -1
	}
	e.Confirmed = winner >= 0
	// Even with its gaps edited out, a shard that did not pass makes no pass.
	if at := slices.IndexFunc(shards, func(r ShardResult) bool { return r.Verdict == Inconclusive }); at >= 0 {
		e.Gaps.Unproved = cmp.Or(shards[at].Reason, "a shard was inconclusive")
	}
	verdict, reason := Judge(e)
	if e.Confirmed {
		reason = shards[winner].Reason
	} else if stopped := cutShort(shards); stopped != "" {
		reason = fmt.Sprintf("shard %s was interrupted, so run it again; %s", stopped, reason)
	}
	return verdict, reason, winner
}

// cutShort lists the shards that were interrupted.
func cutShort(shards []ShardResult) string {
	var stopped []string
	for _, r := range shards {
		if r.Gaps.CutShort {
			stopped = append(stopped, fmt.Sprintf("%d/%d", r.Shard.Index, r.Shard.Count))
		}
	}
	return strings.Join(stopped, " and ")
}

// ShardWarnings returns the warnings that each shard gave about its own gaps, and those
// that stand for them once the shards' verdict is known.
func ShardWarnings(protocol, property string, shards []ShardResult, verdict Verdict) (own, pooled []string) {
	var all Gaps
	for _, r := range shards {
		own = append(own, r.Gaps.Warnings(protocol, property, r.Verdict)...)
		all.pool(r.Gaps)
	}
	return own, all.Warnings(protocol, property, verdict)
}

// pool adds another shard's gaps. A size is untested only if no shard tested it.
func (g *Gaps) pool(other Gaps) {
	g.Stalls = append(g.Stalls, other.Stalls...)
	g.Untested = sizes.Without(g.Untested, sizes.Without(g.Untested, other.Untested))
	g.TrapSearchLimited = slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.TrapSearchLimited, other.TrapSearchLimited))))
	g.CutShort = g.CutShort || other.CutShort
	g.PremiseMissed = g.PremiseMissed || other.PremiseMissed
	g.TooLong = cmp.Or(g.TooLong, other.TooLong)
	g.Unclosed = g.Unclosed || other.Unclosed
}
