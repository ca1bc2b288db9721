package ring_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/ring"
)

func TestValidateNamesEachMistake(t *testing.T) {
	require.NoError(t, copying().Validate(2))
	for want, spoil := range map[string]func(*ring.Protocol[int]){
		"the protocol has no Name":               func(p *ring.Protocol[int]) { p.Name = "" },
		"it has no actions":                      func(p *ring.Protocol[int]) { p.Actions = nil },
		"action 1 has no Name":                   func(p *ring.Protocol[int]) { p.Actions[1].Name = "" },
		`action "fall" has a nil Guard`:          func(p *ring.Protocol[int]) { p.Actions[1].Guard = nil },
		`action "fall" has a nil Do`:             func(p *ring.Protocol[int]) { p.Actions[1].Do = nil },
		`two actions are named "rise"`:           func(p *ring.Protocol[int]) { p.Actions[1].Name = "rise" },
		"Max is nil":                             func(p *ring.Protocol[int]) { p.Max = nil },
		"Max panics at N=5: boom":                func(p *ring.Protocol[int]) { p.Max = func(int) int { panic("boom") } },
		"at N=5, field x has a negative Max, -2": func(p *ring.Protocol[int]) { p.Max = func(n int) int { return 3 - n } },
	} {
		p := copying()
		spoil(&p)
		assert.ErrorContains(t, p.Validate(5), want)
		assert.ErrorIs(t, p.Validate(5), ring.ErrMalformed, want)
	}
	assert.EqualError(t, copying().Validate(1), "ring size 1 is outside 2..1000000")
	assert.EqualError(t, copying().Validate(1_000_001), "ring size 1000001 is outside 2..1000000")
}

// leftward copies the left neighbour's whole state.
func leftward[S comparable](most S) ring.Protocol[S] {
	do := func(v ring.View[S], _ ring.Coins) S { return v.Left() }
	return ring.Protocol[S]{Name: "leftward", Max: func(int) S { return most }, Actions: []ring.Action[S]{{Name: "copy", Guard: always[S], Do: do}}}
}

func TestStatesMayNestAndBeUnexported(t *testing.T) {
	type slot struct {
		full bool
		age  uint8
	}
	type state struct {
		Queue [2]slot
		_     int
		phase int16
	}
	p := leftward(state{Queue: [2]slot{{age: 3}, {age: 1}}, phase: 300})
	busy := state{Queue: [2]slot{{full: true, age: 3}, {age: 1}}, phase: 300}
	after, err := p.Apply(p.Config(busy, state{}), ring.Step{{Process: 1}})
	require.NoError(t, err)
	assert.Equal(t, []state{busy, busy}, after.States())

	p.Actions[0].Do = func(ring.View[state], ring.Coins) state { return state{Queue: [2]slot{1: {age: 2}}} }
	_, err = p.Apply(after, ring.Step{{}})
	assert.ErrorContains(t, err, "sets Queue[1].age = 2, outside 0..1 (Max)")
}

func TestConfigWrapsRoundTheRing(t *testing.T) {
	p := copying()
	p.Role = func(index, n int) int { return 10*n + index }
	states := []int{1, 2, 3}
	c := p.Config(states...)
	states[0], c.States()[1] = 0, 0
	assert.Equal(t, []int{3, 1, 2, 1}, []int{c.State(-1), c.State(3), c.State(-5), c.State(0)}, "it keeps its own copy")
	v := c.View(-3)
	assert.Equal(t, []int{3, 1, 2, 3, 30}, []int{v.Left(), v.Self(), v.Right(), v.N(), v.Role()})
	assert.Equal(t, "view (N=3, left=3, self=1, right=2, role=30)", v.String())

	after, err := p.Apply(c, ring.Step{{}})
	require.NoError(t, err)
	assert.Equal(t, 32, after.View(2).Role())
	assert.Zero(t, copying().Config(1, 2).View(1).Role())
	assert.Less(t, len(p.Config(make([]int, 100_000)...).String()), 100)
}

func TestBoundedIsNamedForItsBound(t *testing.T) {
	assert.Equal(t, ring.Daemon("bounded:3"), ring.Bounded(3))
}

func TestSmallestNonDivisor(t *testing.T) {
	for n, want := range map[int]int{0: 0, 1: 2, 2: 3, 4: 3, 6: 4, 12: 5, 60: 7, 63: 2, 840: 9, -6: 4, -3: 2} {
		assert.Equal(t, want, ring.SmallestNonDivisor(n), "n=%d", n)
	}
}
