package start

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

type state = modeltest.State

// identified has just enough identifiers, in B, for a ring of n.
func identified(t *testing.T, n, tableViews int, assume properties.Predicate[state]) *Builder {
	p := ring.Protocol[state]{Name: "idle", Max: func(n int) state { return state{A: 2, B: n - 1} }, Actions: []ring.Action[state]{{
		Name: "idle", Guard: func(ring.View[state]) bool { return true }, Do: func(v ring.View[state], _ ring.Coins) state { return v.Self() },
	}}}
	claim := properties.Claim[state]{Protocol: p, Property: properties.NoDeadlock[state](), Assume: assume}
	return NewBuilder(enginetest.At(t, enginetest.Claim(t, claim, tableViews), n).NewEvaluator(t.Context()))
}

var (
	distinct = properties.Distinct("ids", func(s state) int { return s.B })
	oneToken = properties.Exactly(1, "token", func(v ring.View[state]) bool { return v.Self().A == 2 })
)

func identifiers(b *Builder, states []engine.State) (ids []int) {
	for _, s := range erase.Decode[state](b.eval.Numbering, states) {
		ids = append(ids, s.B)
	}
	return ids
}

func TestEveryShapeIsDrawnInsideTheAssumption(t *testing.T) {
	for seed := range sample.Of(300) {
		c := modeltest.Example(seed)
		if !c.Assumes() {
			continue
		}
		p := enginetest.At(t, enginetest.Claim(t, c.Claim(), seed%2*engine.TableViews), c.N)
		b := NewBuilder(p.NewEvaluator(t.Context()))
		require.NoError(t, b.Assumption.Check(t.Context()), c)
		for shape := range Shapes {
			states := erase.Decode[state](p.Numbering, b.Build(shape, uint64(seed)))
			require.True(t, c.Assume.Holds(c.Protocol.Config(states...)), "%d, shape %d: %v", seed, shape, c)
		}
	}
}

func TestEveryArrangementOfIdentifiersComesUp(t *testing.T) {
	b, seen := identified(t, 4, engine.TableViews, distinct), map[string]bool{}
	for seed := range uint64(300) {
		seen[fmt.Sprint(identifiers(b, b.Build(Random, seed)))] = true
	}
	assert.Len(t, seen, 4*3*2)
}

// Drawing until the identifiers differ would take about 10^86 tries.
func TestALargeRingGetsSortedAndShuffledIdentifiers(t *testing.T) {
	n := sample.Either(60, 200)
	b, descents := identified(t, n, 0, properties.And(distinct, oneToken)), map[int]bool{}
	for seed := range uint64(40) {
		states := b.Build(Shape(seed%uint64(Inside)), seed)
		require.True(t, b.Assumption.Holds(states))
		ids, count := identifiers(b, states), 0
		for p := range ids {
			if ids[p] > ids[(p+1)%n] {
				count++
			}
		}
		descents[count] = true
	}
	assert.True(t, descents[1] && descents[n-1], "rising and falling")
	assert.Greater(t, len(descents), 8)
}

func TestAFaultKeepsTheAssumptionAndTheIdentifiers(t *testing.T) {
	b, dice := identified(t, 9, engine.TableViews, properties.And(distinct, oneToken)), engine.NewDice()
	before := b.Build(Random, 1)
	after := slices.Clone(before)
	for p := range after {
		b.Assumption.Corrupt(after, p, &dice)
		require.True(t, b.Assumption.Holds(after))
	}
	assert.NotEqual(t, before, after)
	assert.Equal(t, identifiers(b, before), identifiers(b, after))
}

func TestARareWhereIsFoundAndAnEmptyAssumptionNamed(t *testing.T) {
	only := []state{{A: 1, B: 2}, {A: 2, B: 0}, {A: 0, B: 3}, {A: 1, B: 1}}
	b := identified(t, 4, engine.TableViews, properties.Where("only", func(c ring.Config[state]) bool { return slices.Equal(c.States(), only) }))
	assert.Equal(t, only, erase.Decode[state](b.eval.Numbering, b.Build(Random, 1)))

	never := properties.Or[state]()
	assert.EqualError(t, identified(t, 4, 0, never).Assumption.Check(t.Context()),
		"protocol idle: no configuration satisfies the assumption false at N=4")
	assert.ErrorContains(t, identified(t, 9, 0, never).Assumption.Check(t.Context()), "at N=9, as far as a search can tell")
}

// A search for an arrangement would take minutes to give up.
func TestTooFewKeysAreNamedAtOnce(t *testing.T) {
	tooFew := properties.Distinct("phases", func(s state) int { return s.A })
	assert.ErrorContains(t, identified(t, 2000, 0, properties.And(oneToken, tooFew)).Assumption.Check(t.Context()),
		"at N=2000: only 3 different keys were found for distinct-phases")
}
