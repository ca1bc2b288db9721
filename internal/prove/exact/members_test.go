package exact

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search/members"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Package members is tested here, where the naive solver is already linked.
func TestMembersAreListedOnceAndDrawnUniformly(t *testing.T) {
	t.Parallel()
	drawn := 0
	for seed := range sample.Of(400) {
		c := modeltest.Cases(modeltest.Attracts, "synchronous").Example(seed)
		model, err := c.Model()
		require.NoError(t, err)
		want := model.ProbabilityWithin(0)
		eachEngine(t, seed, c, func(s subject) {
			e := s.problem.NewEvaluator(s.Context())
			set, err := members.Solve(s.Context(), e, engine.Both(e.Goals[0].From, e.Assume), math.MaxInt)
			require.NoError(s, err)
			draws := map[string]float64{}
			for states, isMember := range set.All(e) {
				if !isMember {
					continue
				}
				_, isStart := want.At(s.decode(states))
				require.True(s, isStart)
				require.NotContains(s, draws, fmt.Sprint(states))
				draws[fmt.Sprint(states)] = 0
			}
			require.Len(s, draws, len(want))
			if !e.Goals[0].From.Opaque && !e.Assume.IsOpaque() {
				require.InDelta(s, len(want), set.Candidates(), 1e-6)
			}
			if 1 < len(want) && len(want) < 100 {
				drawn++
				checkUniform(s, e, set, draws)
			}
		})
	}
	assert.Greater(t, drawn, sample.Floor(100))
}

// checkUniform is a chi-squared test, with a very wide margin. draws has every member.
func checkUniform(s subject, e *engine.Evaluator, set *members.Set, draws map[string]float64) {
	const each = 40
	size, dice, states := len(draws), engine.NewDice(), make([]engine.State, e.N)
	for range each * size {
		require.True(s, set.Draw(e, states, &dice))
		draws[fmt.Sprint(states)]++
	}
	require.Len(s, draws, size)
	var chiSquared float64
	for _, times := range draws {
		chiSquared += (times - each) * (times - each) / each
	}
	require.Less(s, chiSquared, float64(size)+6*math.Sqrt(2*float64(size))+10)
}

func TestOneStartIsFoundInADomainWithNoTable(t *testing.T) {
	p := protocols.KStateWith(func(int) int { return 50_000 })
	for _, initial := range []func(ring.View[int]) bool{
		func(v ring.View[int]) bool { return v.Self() == 7*v.Role() },
		func(v ring.View[int]) bool { return v.Self() <= 7 && v.Self() == 7*v.Role() && v.Left()+v.Right() < 20 },
	} {
		from := properties.All("initial", initial)
		s := compile(t, p, ring.Central, properties.Attracts(from, properties.Exactly(1, "enabled", p.Enabled)), 12)
		require.False(t, s.problem.Tabled())
		got, err := Times{Problem: s.problem, Limits: proof.Quick}.Worst(t.Context(), ring.Steps)
		require.NoError(t, err)
		assert.Equal(t, []engine.State{7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, got.Start)
	}
}
