package verify

import (
	"cmp"
	"math"
	"slices"
)

// LeastSize is the smallest ring that a certificate speaks of. On a ring of 2 the two
// neighbours are one process.
const LeastSize = 3

// Lengths is a set of numbers that repeats from some point on. The zero value is empty.
type Lengths struct {
	// Listed says which numbers are in the set. Past its end, Listed[Loop:] repeats.
	Listed []bool `json:"listed"`
	Loop   int    `json:"loop"`
}

// EveryLength returns the set of all numbers.
func EveryLength() Lengths { return Lengths{Listed: []bool{true}} }

// Period returns the length of the part that repeats.
func (l Lengths) Period() int { return max(1, len(l.Listed)-l.Loop) }

// Has reports whether n, which is not negative, is in the set.
func (l Lengths) Has(n int) bool { return len(l.Listed) > 0 && l.Listed[l.place(n)] }

// place returns the entry of Listed that speaks for n.
func (l Lengths) place(n int) int {
	if n < len(l.Listed) {
		return n
	}
	return l.Loop + (n-l.Loop)%l.Period()
}

// untilRepeat steps a set until it comes again, and returns the numbers of steps after which
// it is wanted. step judges one set, and fills in the next, which starts out as zeros.
func untilRepeat(budget Budget, set []byte, step func(set, next []byte) (wanted bool, _ error)) (found Lengths, _ error) {
	for seenAt := map[string]int{}; ; {
		if loop, seen := seenAt[string(set)]; seen {
			found.Loop = loop
			return found, nil
		}
		seenAt[string(set)] = len(found.Listed)
		next := make([]byte, len(set))
		wanted, err := step(set, next)
		if err := cmp.Or(err, budget.Fit(int64(len(seenAt))*int64(len(set)))); err != nil {
			return Lengths{}, err
		}
		found.Listed = append(found.Listed, wanted)
		set = next
	}
}

// Sizes is a set of ring sizes: those from [LeastSize] on that leave Residue when
// divided by Step, are no multiples of Except unless that is 0, and are in Only.
type Sizes struct {
	Step    int     `json:"step"`
	Residue int     `json:"residue"`
	Except  int     `json:"except"`
	Only    Lengths `json:"only"`
}

// Has reports whether n is in the set.
func (s Sizes) Has(n int) bool {
	return n >= LeastSize && n%s.Step == s.Residue && (s.Except == 0 || n%s.Except != 0) && s.Only.Has(n)
}

// Meets reports whether the two sets may have a number in common. If their common period
// is too long to go through, they may.
func (s Sizes) Meets(l Lengths) bool {
	if !slices.Contains(l.Listed, true) {
		return false
	}
	// From here on, count in steps. After so many, all three conditions repeat.
	const longestPeriod = 1 << 22
	period := max(1, s.Except/gcd(s.Except, s.Step))
	for _, other := range [...]int{s.Only.Period(), l.Period()} {
		factor := other / gcd(period, other)
		if period > longestPeriod/factor {
			return true
		}
		period *= factor
	}
	for k := range max(LeastSize, s.Only.Loop, l.Loop)/s.Step + 1 + period {
		if k > (math.MaxInt-s.Residue)/s.Step {
			return true
		}
		if n := s.Residue + k*s.Step; s.Has(n) && l.Has(n) {
			return true
		}
	}
	return false
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (s Sizes) check() error {
	const largest = 1 << 30
	if s.Residue < 0 || s.Residue >= s.Step || s.Step > largest || s.Except < 0 || s.Except > largest ||
		s.Only.Loop < 0 || s.Only.Loop >= len(s.Only.Listed) {
		return reject("its sizes are malformed")
	}
	return nil
}
