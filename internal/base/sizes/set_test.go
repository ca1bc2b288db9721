package sizes_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
)

func TestASetIsPutInFewWords(t *testing.T) {
	byNonDivisor := sizes.Set{{From: 3, Step: 1, Except: 2}, {From: 4, Step: 2, Except: 6}, {From: 6, Step: 6, Except: 12}, {From: 12, Step: 12, Except: 60}}
	for want, parts := range map[string][]sizes.Set{
		"no N":                               nil,
		"every N":                            {sizes.Of(2, 3, 4), {{From: 3, Step: 1}}},
		"every N from 3":                     {{{From: 3, Step: 3}, {From: 4, Step: 3}, {From: 5, Step: 3}}},
		"N=2 and every odd N":                {sizes.Of(2), {{From: 3, Step: 2}}},
		"any N that is not a multiple of 60": {sizes.Of(2), byNonDivisor},
		"N=3..999":                           {sizes.Of(3, 4, 5), {{From: 6, To: 999, Step: 1}}},
		"N=4..10 in steps of 2":              {sizes.Of(4, 6, 8, 10)},
		"every N with N mod 3 = 2 from 5":    {{{From: 5, Step: 3}}},
		"every multiple of 720,720":          {{{From: 720720, Step: 720720}}},
	} {
		assert.Equal(t, want, sizes.Union(parts...).String())
	}
}

func TestUnionAndWhereKeepExactlyTheirSizes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var parts []sizes.Set
		var tests []func(int) bool
		for range 1 + random.IntN(4) {
			run := sizes.Run{From: 2 + random.IntN(6), Step: 1 + random.IntN(4)}
			if random.IntN(2) == 0 {
				run.Except = run.Step * (2 + random.IntN(2))
			}
			from, period, early, late := random.IntN(20), random.IntN(4), random.Uint32()|random.Uint32(), random.Uint32()|random.Uint32()
			test := func(n int) bool {
				if n < from {
					return early>>n&1 == 1
				}
				return period > 0 && late>>(n/run.Step%period)&1 == 1
			}
			parts = append(parts, run.Where(test, from, period))
			tests = append(tests, func(n int) bool { return run.Has(n) && test(n) })
		}
		union := sizes.Union(parts...)
		for n := range 200 {
			if want := slices.ContainsFunc(tests, func(test func(int) bool) bool { return test(n) }); want != union.Has(n) {
				require.Failf(t, "wrong member", "N=%d in %#v, from %#v", n, union, parts)
			}
		}
	}
}

func TestWithinKeepsExactlyTheCommonSizes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func() (set sizes.Set) {
		for range random.IntN(3) {
			run := sizes.Run{From: 2 + random.IntN(12), Step: 1 + random.IntN(4)}
			if random.IntN(2) == 0 {
				run.Except = run.Step * (2 + random.IntN(2))
			}
			if random.IntN(3) == 0 {
				run.To = run.From + run.Step*random.IntN(9)
			}
			set = append(set, run)
		}
		return set
	}
	for range 1500 {
		a, b := draw(), draw()
		both := a.Within(b)
		for n := range 200 {
			if both.Has(n) != (a.Has(n) && b.Has(n)) {
				require.Failf(t, "wrong member", "N=%d in %#v, from %#v and %#v", n, both, a, b)
			}
		}
	}
}
