package ring_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/ring"
)

type view = ring.View[int]

func always[S comparable](ring.View[S]) bool { return true }

// doing has the states 0..3, and one action that is always enabled.
func doing(do func(view, ring.Coins) int) ring.Protocol[int] {
	return ring.Protocol[int]{
		Name:    "toy",
		Max:     func(int) int { return 3 },
		Actions: []ring.Action[int]{{Name: "act", Guard: always[int], Do: do}},
	}
}

// copying copies a larger left neighbour, or tosses a coin to copy a smaller one.
func copying() ring.Protocol[int] {
	p := doing(nil)
	p.Actions = []ring.Action[int]{{
		Name:  "rise",
		Guard: func(v view) bool { return v.Left() > v.Self() },
		Do:    func(v view, _ ring.Coins) int { return v.Left() },
	}, {
		Name:  "fall",
		Guard: func(v view) bool { return v.Left() < v.Self() },
		Do: func(v view, c ring.Coins) int {
			if c.Flip() {
				return v.Left()
			}
			return v.Self()
		},
	}}
	return p
}

func TestMoversReadTheOldConfiguration(t *testing.T) {
	p := copying()
	before := p.Config(3, 2, 1)
	moves := ring.Step{{Process: 1}, {Process: 2}, {Process: 0, Action: 1, Coins: []int{1}}}
	for _, step := range []ring.Step{moves, {moves[2], moves[1], moves[0]}} {
		after, err := p.Apply(before, step)
		require.NoError(t, err)
		assert.Equal(t, []int{1, 3, 2}, after.States())
	}
	assert.Equal(t, []int{3, 2, 1}, before.States())
}

func TestApplyRefusesAnIllegalStep(t *testing.T) {
	p := copying()
	for want, step := range map[string]ring.Step{
		"a step needs at least one move":                  {},
		"a ring of 3 has no process 3":                    {{Process: 3}},
		"a ring of 3 has no process -1":                   {{Process: -1}},
		"process 1 moves twice":                           {{Process: 1}, {Process: 1}},
		"process 2 is not enabled":                        {{Process: 2}},
		`process 1 is enabled for another action, "rise"`: {{Process: 1, Action: 7}},
		"it draws more than the 0 given":                  {{Action: 1}},
		"it draws 1 of the 2 given":                       {{Action: 1, Coins: []int{0, 0}}},
		"it draws 0 of the 1 given":                       {{Process: 1, Coins: []int{0}}},
		"coin 1 cannot give 2":                            {{Action: 1, Coins: []int{2}}},
		"coin 1 cannot give -1":                           {{Action: 1, Coins: []int{-1}}},
	} {
		_, err := p.Apply(p.Config(3, 2, 2), step)
		assert.ErrorContains(t, err, want)
		assert.NotErrorIs(t, err, ring.ErrMalformed, want)
	}
}

func TestAStateOutsideTheDomainIsNotTheProtocolsFault(t *testing.T) {
	p := copying()
	c := p.Config(9, 0)
	_, errApply := p.Apply(c, ring.Step{{Process: 1}})
	_, errOutcomes := p.Outcomes(c.View(1))
	for _, err := range []error{errApply, errOutcomes} {
		assert.EqualError(t, err, "view (N=2, left=9, self=0, right=9) has x = 9, outside 0..3 (Max)")
		assert.NotErrorIs(t, err, ring.ErrMalformed)
	}
}

func TestOutcomesFollowEveryBranchOfTheCoins(t *testing.T) {
	p := doing(func(_ view, c ring.Coins) int {
		if c.Chance(1, 4) {
			return 1 + c.IntN(2)
		}
		return 0
	})
	c := p.Config(0, 0)
	outcomes, err := p.Outcomes(c.View(0))
	require.NoError(t, err)
	assert.Equal(t, []ring.Outcome[int]{
		{Coins: []int{0}, Next: 0, Probability: 0.75},
		{Coins: []int{1, 0}, Next: 1, Probability: 0.125},
		{Coins: []int{1, 1}, Next: 2, Probability: 0.125},
	}, outcomes)
	for _, o := range outcomes {
		after, err := p.Apply(c, ring.Step{{Coins: o.Coins}})
		require.NoError(t, err)
		assert.Equal(t, o.Next, after.State(0))
	}
}

func TestOnlyCoinResultsOfPositiveProbabilityExist(t *testing.T) {
	p := doing(func(_ view, c ring.Coins) int {
		if c.Chance(0, 5) || !c.Chance(5, 5) {
			return 3
		}
		return c.IntN(1)
	})
	outcomes, err := p.Outcomes(p.Config(0, 0).View(0))
	require.NoError(t, err)
	assert.Equal(t, []ring.Outcome[int]{{Coins: []int{0, 1, 0}, Probability: 1}}, outcomes)
	for _, coins := range [][]int{{1}, {0, 0}} {
		_, err = p.Apply(p.Config(0, 0), ring.Step{{Coins: coins}})
		assert.ErrorContains(t, err, "cannot give")
	}
}

func TestADisabledProcessHasNoOutcomes(t *testing.T) {
	p := copying()
	v := p.Config(1, 1).View(0)
	outcomes, err := p.Outcomes(v)
	require.NoError(t, err)
	assert.Empty(t, outcomes)
	assert.False(t, p.Enabled(v))
}

func TestAMalformedActionIsNamedWithItsView(t *testing.T) {
	twoGuards, badGuard, draws := copying(), copying(), 5
	twoGuards.Actions[0].Guard, twoGuards.Actions[1].Guard = always[int], always[int]
	badGuard.Actions[1].Guard = func(view) bool { panic("boom") }
	const where = "view (N=2, left=2, self=1, right=2)"
	const act = `action "act" in ` + where
	for want, p := range map[string]ring.Protocol[int]{
		`the guards of actions "rise" and "fall" both hold in ` + where: twoGuards,
		`the guard of action "fall" panics in ` + where + ": boom":      badGuard,

		`action "act" panics in ` + where + ": boom": doing(func(view, ring.Coins) int { panic(errors.New("boom")) }),
		act + " sets x = 4, outside 0..3":            doing(func(view, ring.Coins) int { return 4 }),
		act + " sets x = -1, outside 0..3":           doing(func(view, ring.Coins) int { return -1 }),
		act + " calls IntN(0)":                       doing(func(_ view, c ring.Coins) int { return c.IntN(0) }),
		act + " calls IntN(65537), but the limit":    doing(func(_ view, c ring.Coins) int { return c.IntN(65537) % 4 }),
		act + " calls Chance(3, 2)":                  doing(func(_ view, c ring.Coins) int { c.Chance(3, 2); return 0 }),
		act + " calls Chance(0, 0)":                  doing(func(_ view, c ring.Coins) int { c.Chance(0, 0); return 0 }),
		act + " has more coin outcomes than":         doing(func(_ view, c ring.Coins) int { return c.IntN(300) * c.IntN(300) % 4 }),
		act + " draws more than 64 coins": doing(func(_ view, c ring.Coins) (tosses int) {
			for !c.Flip() {
				tosses++
			}
			return tosses % 4
		}),
		act + " calls IntN(-1)": doing(func(_ view, c ring.Coins) int {
			defer func() { _ = recover() }()
			return c.IntN(-1)
		}),
		`action "act" is impure`: doing(func(_ view, c ring.Coins) int {
			for range draws {
				c.Flip()
			}
			draws--
			return 0
		}),
	} {
		_, err := p.Outcomes(p.Config(1, 2).View(0))
		assert.ErrorContains(t, err, "protocol toy: "+want)
		assert.ErrorIs(t, err, ring.ErrMalformed, want)
	}
}

func TestApplyNamesARoleThatPanics(t *testing.T) {
	p := copying()
	p.Role = func(int, int) int { panic("boom") }
	_, err := p.Apply(p.Config(0, 1), ring.Step{{}})
	assert.EqualError(t, err, "protocol toy: Role panics at N=2: boom")
}
