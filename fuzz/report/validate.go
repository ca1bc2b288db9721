package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// validate refuses a stored result that no run can have given, and names the keys at
// fault. It leaves the verdict of a shard to a merge, which judges it again.
func (r Result) validate() error {
	switch {
	case r.Protocol == "" || r.Property == "" || r.Daemon == "":
		return errors.New(`it needs a "protocol", a "property" and a "daemon"`)
	case !slices.Contains(byGravity, r.Verdict):
		return fmt.Errorf("unknown verdict %q", r.Verdict)
	case (r.Verdict == Violated) != (r.Counterexample != nil):
		return errors.New("a counterexample goes with the verdict violated, and only with it")
	case r.Verdict == Violated && r.Counterexample.Kind != Trace && r.Counterexample.Kind != Trap:
		return fmt.Errorf(`"counterexample.kind" is %q, not trace or trap`, r.Counterexample.Kind)
	case r.Verdict == Proved && (len(r.ProvedSizes) == 0 || len(r.SearchedSizes) > 0):
		return errors.New(`the verdict proved needs "proved_sizes", and no "searched_sizes"`)
	case r.Verdict == Passed && r.Share == nil && (len(r.SearchedSizes) == 0 || r.Cases == 0):
		return errors.New(`the verdict passed needs "searched_sizes" and "cases"`)
	}
	return cmp.Or(r.validateCounts(), r.validateSizes(), r.Coverage.validate(), r.Share.validate())
}

func (r Result) validateCounts() error {
	counts := map[string]int{
		"configurations": r.Configurations, "cases": r.Cases, "moves": r.Moves, "slow_runs": r.SlowRuns, "premise_held": r.PremiseHeld,
	}
	for action, times := range r.Fired {
		counts["fired."+action] = times
	}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] < 0 {
			return fmt.Errorf("%q is negative: %d", key, counts[key])
		}
	}
	return nil
}

func (r Result) validateSizes() error {
	lists := map[string][]int{"proved_sizes": r.ProvedSizes, "vacuous_sizes": r.VacuousSizes, "searched_sizes": r.SearchedSizes}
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

func (s *Share) validate() error {
	switch {
	case s == nil:
		return nil
	case s.Shard == (Shard{}):
		return errors.New("the shard has no number")
	case s.Label == "":
		return errors.New(`the shard has no "shard.plan"`)
	}
	return s.Validate()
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
