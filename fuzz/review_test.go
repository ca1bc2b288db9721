package fuzz_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func diff[S comparable](t *testing.T, before, after ring.Protocol[S], sizes ...int) fuzz.Difference[S] {
	t.Helper()
	d, err := fuzz.Diff(t.Context(), before, after, sizes...)
	require.NoError(t, err)
	return d
}

func chance(num, den int) ring.Protocol[int] {
	return doing(1, func(v view, c ring.Coins) int {
		if c.Chance(num, den) {
			return v.Left()
		}
		return v.Self()
	})
}

func TestDiffIgnoresNamesAndHowCoinsAreDrawn(t *testing.T) {
	twoFlips := doing(1, func(v view, c ring.Coins) int {
		if first := c.Flip(); first && c.Flip() {
			return v.Left()
		}
		return v.Self()
	})
	twoFlips.Name, twoFlips.Actions[0].Name = "other", "renamed"
	d := diff(t, chance(1, 4), twoFlips)
	assert.True(t, d.Identical())
	assert.Equal(t, "identical at N=2..64", d.String())
}

func TestDiffListsTheViewsThatDiffer(t *testing.T) {
	after := chance(1, 3)
	after.Actions[0].Guard = func(v view) bool { return v.Left()+v.Self() > 0 }
	d := diff(t, chance(1, 4), after, 3)
	assert.False(t, d.Identical())
	require.Equal(t, 3, d.Count)
	assert.Empty(t, d.Views[0].After)
	assert.Equal(t, []int{0, 1}, []int{d.Views[1].View.Left(), d.Views[1].View.Self()})
	golden(t, "diff", d.String()+"\n")

	assert.Equal(t, 2, diff(t, chance(1, huge), chance(2, huge), 2).Count, "however small the probability")
	many := diff(t, doing(20, idle), spread(20), 2)
	assert.Len(t, many.Views, 100)
	assert.Contains(t, many.String(), "and 431 more")
}

func TestDiffSeesOneViewWithARightNeighbourOrARole(t *testing.T) {
	after := doing(3, func(v view, _ ring.Coins) int {
		if v.Left() == 1 && v.Self() == 2 && v.Right() == 3 || v.Role() == 7 && v.Left() == 0 && v.Self() == 1 {
			return 0
		}
		return v.Self()
	})
	assert.True(t, diff(t, doing(3, idle), after, 2).Identical(), "on a ring of 2 both neighbours are one")
	d := diff(t, doing(3, idle), after, 3)
	require.Equal(t, 1, d.Count)
	assert.Equal(t, 3, d.Views[0].View.Right())

	after.Role = func(index, _ int) int { return 7 * index }
	d = diff(t, doing(3, idle), after, 2)
	require.Equal(t, 1, d.Count)
	assert.Equal(t, 7, d.Views[0].View.Role())
}

func TestDiffNotesChangedSizesAndDomains(t *testing.T) {
	before, after := spread(1), spread(2)
	before.Supports, after.Supports = func(n int) bool { return n < 4 }, func(n int) bool { return n > 2 }
	d := diff(t, before, after, 2, 3, 4)
	assert.Equal(t, []string{"no longer supported: N=2", "newly supported: N=4", "N=3: x ranged over 0..1, and now over 0..2"}, d.Notes)
	assert.False(t, d.Identical())
	assert.Contains(t, diff(t, before, after, 2, 4).String(), "the versions have no size in common")
}

func TestASampledDiffIsNeverIdentical(t *testing.T) {
	d := diff(t, spread(huge), spread(huge), 3)
	assert.Equal(t, []int{3}, d.Sampled)
	assert.False(t, d.Identical())
	assert.Contains(t, d.String(), "only a sample of the views was compared at N=3")
}

func TestDiffNamesTheVersionAtFault(t *testing.T) {
	broken, unsupported := doing(1, func(view, ring.Coins) int { return 2 }), spread(1)
	unsupported.Supports = func(int) bool { return false }
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, err := range map[string]error{
		`before: protocol toy: action "act"`: second(fuzz.Diff(t.Context(), broken, spread(1))),
		`after: protocol toy: action "act"`:  second(fuzz.Diff(t.Context(), spread(1), broken)),
		"size 1 is below 2":                  second(fuzz.Diff(t.Context(), spread(1), spread(1), 1)),
		"neither version supports any":       second(fuzz.Diff(t.Context(), unsupported, unsupported)),
		"context canceled":                   second(fuzz.Diff(cancelled, spread(1), spread(1))),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func ctcSuite(ps ...properties.Property[protocols.Privilege]) fuzz.Suite[protocols.Privilege] {
	s := suiteOf(protocols.CTC(), []int{2, 3, 4}, ps...)
	s.Daemon = ring.Bounded(1)
	return s
}

func TestMutantsSurviveUntilAPropertyNoticesThem(t *testing.T) {
	closed := properties.Closed(protocols.CTCOnePrivilege())
	weak, err := ctcSuite(closed).Mutate(t.Context())
	require.NoError(t, err)
	golden(t, "mutation", weak.String()+"\n")
	assert.Contains(t, weak.Survivors(), fuzz.Mutant{Change: "action A is dropped", Verdict: fuzz.Proved})

	strong, err := ctcSuite(closed, properties.Converges(protocols.CTCOnePrivilege())).Mutate(t.Context())
	require.NoError(t, err)
	assert.Len(t, strong.Mutants, len(weak.Mutants))
	assert.Empty(t, strong.Survivors())
}

func TestMutantsOfAHugeDomainAreSearched(t *testing.T) {
	s := suiteOf(spread(huge), []int{3}, properties.Preserves("rising", properties.And[int](), func(before, after config) bool {
		return after.State(0) <= max(before.State(-1), before.State(0))
	}))
	m, err := s.Mutate(t.Context())
	require.NoError(t, err)
	assert.Contains(t, m.Mutants, fuzz.Mutant{Change: "action copy writes x one too high", Verdict: fuzz.Violated, Property: "preserves:rising", Size: 3})
	assert.Contains(t, m.Survivors(), fuzz.Mutant{Change: "action copy writes x one too low", Verdict: fuzz.Passed})
}

func TestMutateNeedsAProtocolThatPasses(t *testing.T) {
	assert.ErrorContains(t, second(unfairDTC(3).Mutate(t.Context())), "until the protocol itself passes, but fair:n-2 is violated")
	assert.ErrorContains(t, second(ctcSuite().Mutate(t.Context())), "has no properties")
}

func TestMutantsThatWereNotJudgedDoNotSurvive(t *testing.T) {
	s := ctcSuite(properties.Closed(protocols.CTCOnePrivilege()))
	ctx := cutShort(t, &s, "mutating", 2)
	m, err := s.Mutate(ctx)
	require.NoError(t, err)
	require.Greater(t, len(m.Mutants), 2)
	for _, mutant := range m.Mutants[1:] {
		assert.Equal(t, fuzz.Inconclusive, mutant.Verdict)
	}
	assert.Len(t, m.Survivors(), 1)
	assert.Contains(t, m.String(), "undecided ")
}
