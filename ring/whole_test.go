//go:build whole

package ring_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func TestAnUnsupportedStateIsNamed(t *testing.T) {
	type inner struct{ weight float64 }
	for want, err := range map[string]error{
		"field Name has unsupported type string":          leftward(struct{ Name string }{}).Validate(2),
		"field Next has unsupported type *int":            leftward(struct{ Next *int }{}).Validate(2),
		"field In[0].weight has unsupported type float64": leftward(struct{ In [2]inner }{In: [2]inner{{weight: 1}}}).Validate(2),
		"field C has unsupported type chan int":           leftward(struct{ C chan int }{}).Validate(2),
		"field x has unsupported type interface {}":       leftward[any](map[int]int{}).Validate(2),
		"state type struct {} has no variables":           leftward(struct{}{}).Validate(2),
		"field x[256] takes the state past the limit":     leftward([257]int8{}).Validate(2),
	} {
		assert.ErrorContains(t, err, want)
		assert.ErrorIs(t, err, ring.ErrMalformed, want)
	}
}

func TestEachPartOfNestedCrossoversKeepsItsRoles(t *testing.T) {
	up, down := showing(func(index, _ int) int { return index }), showing(func(index, n int) int { return -index * n })
	p := ring.Crossover(ring.Crossover(up, showing(nil)), ring.Crossover(down, up))
	require.NoError(t, p.Validate(5))
	c := p.Config(make([]ring.Pair[pair, pair], 5)...)
	for i := range c.N() {
		outcomes, err := p.Outcomes(c.View(i))
		require.NoError(t, err)
		require.Len(t, outcomes, 1)
		assert.Equal(t, pair{Weak: 50 + i, Strong: 50}, outcomes[0].Next.Weak)
		assert.Equal(t, pair{Weak: 50 - 5*i, Strong: 50 + i}, outcomes[0].Next.Strong)
		assert.True(t, ring.OnStrong[pair](ring.OnWeak[int](func(v view) bool { return v.Role() == -5*i }))(c.View(i)))
	}
}

func TestNestedCrossoversKeepTheirActionsApart(t *testing.T) {
	part := showing(nil)
	inner := ring.Crossover(part, part)
	assert.Equal(t, []string{"act+(act+act)", "(act+act)", "act+act", "act"}, actionNames(ring.Crossover(part, inner)))
	assert.Equal(t, []string{"(act+act)+act", "act+act", "act"}, actionNames(ring.Crossover(inner, part)))
}

// showing writes its own role, plus 50.
func showing(role func(index, n int) int) ring.Protocol[int] {
	p := doing(func(v view, _ ring.Coins) int { return v.Role() + 50 })
	p.Max, p.Role = func(int) int { return 99 }, role
	return p
}
