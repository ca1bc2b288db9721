package start

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// Over every configuration of a small ring, the sampler draws all and only those
// that a plain scan finds in the predicate.
func TestTheSamplerCoversExactlyThePredicate(t *testing.T) {
	sampled, empty := 0, 0
	for seed := range sample.Of(300) {
		c := modeltest.Cases(modeltest.Closed, "").Example(seed)
		p := enginetest.At(t, enginetest.Claim(t, c.Claim(), engine.TableViews), c.N)
		b, f := NewBuilder(p.NewEvaluator(t.Context())), p.Goals[0].From
		s, want := newSampler(b.eval, f), members(b, f)
		if f.Opaque || s == nil || len(want) > 40 {
			continue
		}
		got, dice, states := map[string]bool{}, engine.NewDice(uint64(seed)), make([]engine.State, c.N)
		for i := 0; i < 50 || len(got) < len(want) && i < 100_000; i++ {
			if budget := solveBudget; s.sample(states, &dice, &budget) {
				got[fmt.Sprint(states)] = true
			}
		}
		require.Equal(t, want, got, "%d: %v", seed, c)
		sampled, empty = sampled+1, empty+count(len(want) == 0)
	}
	assert.Greater(t, sampled-empty, sample.Floor(50))
	assert.Positive(t, empty)
}

func members(b *Builder, f *engine.Formula) map[string]bool {
	inside, states := map[string]bool{}, make([]engine.State, b.eval.N)
	for p := 0; p < len(states); {
		if b.Satisfies(f, states) {
			inside[fmt.Sprint(states)] = true
		}
		for p = 0; p < len(states); p++ {
			if states[p] = (states[p] + 1) % b.eval.States; states[p] > 0 {
				break
			}
		}
	}
	return inside
}
