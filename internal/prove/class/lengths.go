package class

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// longestPeriod is the longest that a set of lengths may take to repeat.
const longestPeriod = 1 << 14

// Periodic returns, as briefly as it can be listed, the set that repeats with a period from
// some length on. Rings too small for a certificate are in it or not, as suits.
func Periodic(has func(n int) bool, from, period int) verify.Lengths {
	from = max(from, verify.LeastSize)
	listed := make([]bool, from+period)
	for n := verify.LeastSize; n < len(listed); n++ {
		listed[n] = has(n)
	}
	for shorter := 1; shorter < period; shorter++ {
		if period%shorter == 0 && slices.Equal(listed[from:from+period-shorter], listed[from+shorter:]) {
			period = shorter
			break
		}
	}
	for from > 0 && (from <= verify.LeastSize || listed[from-1] == listed[from-1+period]) {
		from--
		listed[from] = listed[from+period]
	}
	return verify.Lengths{Listed: listed[:from+period], Loop: from}
}

// UntilRepeat steps a set until it comes again. It returns the lengths at which the set is
// wanted, of which the first is from. step judges one set, and gives the next.
func UntilRepeat[S comparable](from int, set S, step func(S) (wanted bool, next S, _ error)) (verify.Lengths, error) {
	found := verify.Lengths{Listed: make([]bool, from)}
	for seenAt := map[S]int{}; ; {
		if loop, seen := seenAt[set]; seen {
			found.Loop = loop
			return found, nil
		}
		seenAt[set] = len(found.Listed)
		wanted, next, err := step(set)
		if err != nil {
			return verify.Lengths{}, err
		}
		found.Listed = append(found.Listed, wanted)
		set = next
	}
}

// Without returns the lengths that are in the first set and in none of the others, or none
// if they take too long to repeat.
func Without(set verify.Lengths, others ...verify.Lengths) verify.Lengths {
	for _, other := range others {
		period := sizes.LCM(set.Period(), other.Period())
		if period > longestPeriod {
			return verify.Lengths{Listed: []bool{false}}
		}
		set = Periodic(func(n int) bool { return set.Has(n) && !other.Has(n) }, max(set.Loop, other.Loop), period)
	}
	return set
}

// Complement returns the lengths that are not in a set.
func Complement(set verify.Lengths) verify.Lengths { return Without(verify.EveryLength(), set) }

// Guess returns the set with the shortest description that agrees with has on the lengths
// from one to another, and has none below. It reports whether there is a short one.
func Guess(has func(n int) bool, from, to int) (_ verify.Lengths, found bool) {
	const longest = 24
	seen := make([]bool, to)
	for n := from; n < to; n++ {
		seen[n] = has(n)
	}
	loop := from + min(longest, (to-from)/3)
	for period := 1; period <= min(longest, (to-loop)/2); period++ {
		if !slices.Equal(seen[loop:to-period], seen[loop+period:]) {
			continue
		}
		// A long wait for the first member would only make graphs larger.
		early := func(n int) bool {
			if n < from && from > longest {
				return seen[loop+((n-loop)%period+period)%period]
			}
			return seen[n]
		}
		return Periodic(early, loop, period), true
	}
	return verify.Lengths{}, false
}
