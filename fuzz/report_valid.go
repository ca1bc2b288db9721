package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

func (r Result) passes() bool { return r.Verdict == Proved || r.Verdict == Passed }

// validate refuses a result that no run can have given, and names the keys at fault.
func (r Result) validate() error {
	switch _, known := verdictColors[r.Verdict]; {
	case r.Protocol == "" || r.Property == "" || r.Daemon == "":
		return errors.New(`it needs a "protocol", a "property" and a "daemon"`)
	case !known:
		return fmt.Errorf("unknown verdict %q", r.Verdict)
	case (r.Verdict == Violated) != (r.Counterexample != nil):
		return errors.New("a counterexample goes with the verdict violated, and only with it")
	}
	if _, err := settings.ParseDaemon(string(r.Daemon)); err != nil {
		return err
	}
	return cmp.Or(r.validateCounts(), r.validateLists(), r.validateProofs(), r.validateCounterexample(), r.validateShare(), r.validateGround())
}

func (r Result) validateCounts() error {
	counts := map[string]int{
		"configurations": r.Configurations, "cases": r.Cases, "moves": r.Moves, "slow_runs": r.SlowRuns, "premise_held": r.PremiseHeld,
	}
	for action, times := range r.Fired {
		counts["fired."+action] = times
	}
	if cx := r.Counterexample; cx != nil {
		counts["counterexample.steps"] = cx.Steps
		counts["counterexample.nodes"] = cx.Nodes
	}
	if r.share != nil {
		counts["shard.batch"] = r.share.Batch
		counts["shard.too_long"] = r.share.TooLong
		for _, stall := range r.share.Stalls {
			counts["shard.stalls"] = min(counts["shard.stalls"], stall.Batch, stall.Size)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] < 0 {
			return fmt.Errorf("%q is negative: %d", key, counts[key])
		}
	}
	if r.SlowRuns > r.Cases {
		return fmt.Errorf(`"slow_runs" is %d, of only %d "cases"`, r.SlowRuns, r.Cases)
	}
	return nil
}

// lists returns the result's lists of sizes, by key.
func (r Result) lists() map[string][]int {
	lists := map[string][]int{"proved_sizes": r.ProvedSizes, "vacuous_sizes": r.VacuousSizes, "searched_sizes": r.SearchedSizes}
	for method, proved := range r.ProvedBy {
		lists["proved_by."+method] = proved
	}
	if cx := r.Counterexample; cx != nil {
		lists["counterexample.size"] = []int{cx.Size}
		lists["counterexample.sizes"] = cx.Sizes
	}
	if r.share != nil {
		lists["shard.untested"] = r.share.Untested
		lists["shard.cramped"] = r.share.TrapSearchLimited
	}
	return lists
}

func (r Result) validateLists() error {
	lists := r.lists()
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		for i, n := range lists[key] {
			if n < 2 || n > core.MaxSize {
				return fmt.Errorf("%q has %d, which is not a ring size", key, n)
			}
			if i > 0 && n <= lists[key][i-1] {
				return fmt.Errorf("%q has %d after %d: sizes come once each, ascending", key, n, lists[key][i-1])
			}
		}
	}
	return nil
}

func (r Result) validateProofs() error {
	byMethods := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(r.ProvedBy))...)))
	unproved := sizes.Without(r.VacuousSizes, r.ProvedSizes)
	both := sizes.Without(r.SearchedSizes, sizes.Without(r.SearchedSizes, r.ProvedSizes))
	switch {
	case len(r.ProvedBy) > 0 && !slices.Equal(byMethods, r.ProvedSizes):
		return errors.New(`"proved_by" does not list each of the "proved_sizes" once, and no other`)
	case r.Verdict == Proved && len(r.SearchedSizes) > 0:
		return fmt.Errorf(`the verdict is proved, yet "searched_sizes" has %s`, sizes.Format(r.SearchedSizes))
	case r.Verdict == Proved && r.Cases > 0:
		return fmt.Errorf(`the verdict is proved, yet "cases" is %d`, r.Cases)
	case !r.passes():
		// Shrinking proves sizes that were searched, and a merge pools such shards with others.
		return nil
	case len(unproved) > 0:
		return fmt.Errorf(`"vacuous_sizes" has %s, but "proved_sizes" does not`, sizes.Format(unproved))
	case len(both) > 0:
		return fmt.Errorf(`"proved_sizes" and "searched_sizes" both have %s`, sizes.Format(both))
	}
	return nil
}

// validateGround refuses a pass that rests on nothing. A shard may have had no cases.
func (r Result) validateGround() error {
	tested := r.SearchedSizes
	if r.share != nil {
		tested = sizes.Without(tested, r.share.Untested)
	}
	switch {
	case r.Verdict == Proved && len(r.ProvedSizes) == 0:
		return errors.New(`the verdict is proved, yet it has no "proved_sizes"`)
	case r.Verdict != Passed:
	case r.share == nil && len(tested) == 0:
		return errors.New(`the verdict is passed, yet it has no "searched_sizes"`)
	case len(tested) > 0 && r.Cases == 0:
		return fmt.Errorf(`"searched_sizes" has %s, yet "cases" is 0`, sizes.Format(tested))
	}
	return nil
}

func (r Result) validateCounterexample() error {
	switch cx := r.Counterexample; {
	case cx == nil:
	case cx.Kind != Trace && cx.Kind != Trap:
		return fmt.Errorf(`"counterexample.kind" is %q, not trace or trap`, cx.Kind)
	case slices.Contains(r.ProvedSizes, cx.Size):
		return fmt.Errorf(`the counterexample is at N=%d, yet "proved_sizes" has that`, cx.Size)
	}
	return nil
}

func (r Result) validateShare() error {
	share := r.share
	if share == nil {
		return nil
	}
	if share.Shard == (check.Shard{}) {
		return errors.New("the shard has no number")
	}
	if share.Plan == "" {
		return errors.New(`the shard has no "shard.plan"`)
	}
	if gap := firstGap(share); gap != "" && r.passes() {
		return fmt.Errorf("the verdict is %s, yet it has %q", r.Verdict, "shard."+gap)
	}
	if r.Verdict == Proved && len(share.Untested) > 0 {
		return errors.New(`the verdict is proved, yet it has "shard.untested"`)
	}
	return cmp.Or(share.Validate(), r.validatePlan())
}

// firstGap returns the key of something that keeps a shard from passing, or "".
func firstGap(share *check.Share) string {
	switch {
	case len(share.Stalls) > 0:
		return "stalls"
	case share.CutShort:
		return "cut_short"
	case share.TooLong > 0:
		return "too_long"
	case share.Unclosed:
		return "unclosed"
	}
	return ""
}

func (r Result) validatePlan() error {
	seed, asked, ok := check.ReadPlan(r.share.Plan)
	if !ok {
		return nil
	}
	lists := r.lists()
	// A replayed counterexample may be at any size, and the search looks at small rings too.
	delete(lists, "counterexample.size")
	delete(lists, "counterexample.sizes")
	delete(lists, "shard.cramped")
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		if others := sizes.Without(lists[key], asked); len(others) > 0 {
			return fmt.Errorf(`%q has %s, which "shard.plan" does not`, key, sizes.Format(others))
		}
	}
	open := sizes.Without(asked, r.ProvedSizes)
	forgotten := sizes.Without(sizes.Without(open, r.SearchedSizes), r.share.Untested)
	byLibrary := strings.Contains(r.share.Plan, ", by ") // which need not draw every size
	switch {
	case r.Seed != seed && float64(r.Seed) == float64(seed):
		return fmt.Errorf(`"seed" is %d, but %d in "shard.plan": a tool such as jq 1.6 may have rounded it`, r.Seed, seed)
	case r.Seed != seed:
		return fmt.Errorf(`"seed" is %d, but %d in "shard.plan"`, r.Seed, seed)
	case r.Verdict == Proved && len(open) > 0:
		return fmt.Errorf(`the verdict is proved, yet "proved_sizes" lacks %s`, sizes.Format(open))
	case r.Verdict == Passed && len(open) == 0:
		return errors.New(`the verdict is passed, yet "proved_sizes" has every size`)
	case r.Verdict == Passed && len(forgotten) > 0 && !byLibrary:
		return fmt.Errorf(`the verdict is passed, yet none of "proved_sizes", "searched_sizes" and "shard.untested" has %s`, sizes.Format(forgotten))
	case r.passes() && len(r.ProvedSizes) > 0 && strings.Contains(r.share.Plan, "search only true"):
		return errors.New(`it has "proved_sizes", yet "shard.plan" is to search only`)
	}
	return nil
}

// agreesWith refuses a certificate that is not the one which the result describes.
func (r Result) agreesWith(certificate *Transcript) error {
	summary := func(t *Transcript) string {
		return fmt.Sprintf("size %d, kind %s, steps %d, nodes %d, minimal %t", t.Size, t.Kind, t.Steps, t.Nodes, t.Minimal)
	}
	switch {
	case certificate.Protocol != r.Protocol || certificate.Property != r.Property:
		return fmt.Errorf("it is for %q of %q, but its certificate for %q of %q", r.Property, r.Protocol, certificate.Property, certificate.Protocol)
	case certificate.Daemon != r.Daemon:
		return fmt.Errorf(`"daemon" is %q, but %q in its certificate`, r.Daemon, certificate.Daemon)
	case summary(certificate) != summary(r.Counterexample):
		return fmt.Errorf(`"counterexample" has %s, but its certificate %s`, summary(r.Counterexample), summary(certificate))
	}
	return nil
}
