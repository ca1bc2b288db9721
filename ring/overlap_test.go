package ring_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// stepping has an action for each name, always enabled, which moves to its own index.
func stepping(overlap bool, names ...string) ring.Protocol[int] {
	p := ring.Protocol[int]{Name: names[0], Max: func(int) int { return len(names) - 1 }, Overlap: overlap}
	for i, name := range names {
		p.Actions = append(p.Actions, ring.Action[int]{
			Name: name, Guard: func(ring.View[int]) bool { return true }, Do: func(ring.View[int], ring.Coins) int { return i },
		})
	}
	return p
}

func TestOverlapLetsTheStepNameTheAction(t *testing.T) {
	p := stepping(true, "a", "b")
	outcomes, err := p.Outcomes(p.Config(0, 0).View(0))
	require.NoError(t, err)
	assert.Equal(t, []ring.Outcome[int]{{Action: 0, Next: 0, Probability: 1}, {Action: 1, Next: 1, Probability: 1}}, outcomes)
	after, err := p.Apply(p.Config(0, 1), ring.Step{{Process: 0, Action: 1}, {Process: 1, Action: 0}})
	require.NoError(t, err)
	assert.Equal(t, []int{1, 0}, after.States())
}

func TestACrossoverCarriesChoicesFairnessAndMin(t *testing.T) {
	weak, strong := stepping(true, "v", "w"), stepping(true, "s", "t")
	weak.Min = func(int) int { return -4 }
	weak.Actions[1].Fair = true
	strong.Actions[0].Fair = true
	both := ring.Crossover(weak, strong)
	assert.Equal(t, ring.Pair[int, int]{Weak: -4}, both.Min(3))
	outcomes, err := both.Outcomes(both.Config(make([]ring.Pair[int, int], 3)...).View(0))
	require.NoError(t, err)
	assert.Len(t, outcomes, 4)

	// A fair part is owed once, with any partner: owing each pair would force the partners too.
	var promises, owed [][]string
	for _, a := range both.Actions {
		promises = append(promises, core.Promises(a, a.Name, a.Fair))
	}
	for _, actions := range core.FairActions(promises) {
		var names []string
		for _, a := range actions {
			names = append(names, both.Actions[a].Name)
		}
		owed = append(owed, names)
	}
	assert.Equal(t, [][]string{{"v+s", "w+s", "s"}, {"w+s", "w+t"}}, owed)
}

func TestAPartWithoutOverlapStaysExclusiveInACrossover(t *testing.T) {
	both := ring.Crossover(stepping(false, "v", "w"), stepping(true, "s", "t"))
	_, err := both.Outcomes(both.Config(make([]ring.Pair[int, int], 3)...).View(0))
	assert.ErrorIs(t, err, ring.ErrMalformed)
	assert.ErrorContains(t, err, `the guards of actions "v" and "w" both hold`)
}
