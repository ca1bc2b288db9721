package search

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/search/start"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// widened numbers a protocol's states as if they were too many to number in order.
type widened struct {
	engine.Source
	tables core.Tables
}

func (w *widened) Numbering(probe *watch.Probe, n int) (core.Numbering, error) {
	numbering, err := w.Source.Numbering(probe, n)
	return w.tables.Share(numbering.Widened()), err
}

func TestANarrowProtocolGetsTheSameVerdictOnTheWidePath(t *testing.T) {
	violated, found := 0, 0
	for seed := range sample.Of(520) {
		c := modeltest.Example(seed)
		model, err := c.Model()
		require.NoError(t, err)
		program := erase.Claim(c.Claim())
		program.Source = &widened{Source: program.Source}
		claim := enginetest.Query(t, program, c.Daemon, engine.TableViews)
		require.Contains(t, enginetest.At(t, claim, c.N).Features(), engine.Wide)
		if model.Solve().Verdict == modeltest.Holds {
			task := runTask(t, claim, Scheduler{Plan: Plan{Seed: uint64(seed), Cases: BatchSize}}, c.N)
			require.Nil(t, task.Witness, "%d: %v", seed, c)
			assert.True(t, len(task.Stalls) == 0 || !model.Closed(), "%d: a run stalled in %v", seed, c)
			continue
		}
		violated++
		if task := runTask(t, claim, Scheduler{Plan: Plan{Seed: uint64(seed)}}, c.N); task.Witness != nil {
			enginetest.Certify(t, claim, task.Witness)
			found++
		}
	}
	t.Logf("found %d of %d", found, violated)
	assert.GreaterOrEqual(t, found, 99*violated/100)
	assert.Positive(t, found)
}

// countingClaim is about processes that count for ever, each in steps of 1.
func countingClaim(t *testing.T, property properties.Property[modeltest.State]) *engine.Claim {
	t.Helper()
	p := ring.Protocol[modeltest.State]{
		Name: "counting",
		Min:  func(int) modeltest.State { return modeltest.State{A: math.MinInt, B: math.MinInt} },
		Max:  func(int) modeltest.State { return modeltest.State{A: math.MaxInt, B: math.MaxInt} },
		Actions: []ring.Action[modeltest.State]{{
			Name:  "count",
			Guard: func(ring.View[modeltest.State]) bool { return true },
			Do: func(v ring.View[modeltest.State], _ ring.Coins) modeltest.State {
				return modeltest.State{A: v.Self().A + 1, B: v.Self().B}
			},
		}},
	}
	return enginetest.Claim(t, properties.Claim[modeltest.State]{Protocol: p, Daemon: ring.Central, Property: property}, engine.TableViews)
}

func TestWideStartsHaveRunsAcrossTheEndsAndTheMiddleOfARange(t *testing.T) {
	p := enginetest.At(t, countingClaim(t, properties.NoDeadlock[modeltest.State]()), 4)
	builder := start.NewBuilder(p.NewEvaluator(t.Context()))
	runs := map[[4]int]bool{}
	for seed := range uint64(4000) {
		states := erase.Decode[modeltest.State](p.Numbering, builder.Build(start.Ramp, seed))
		runs[[4]int{states[0].A, states[1].A, states[2].A, states[3].A}] = true
	}
	for _, run := range [][4]int{{math.MaxInt - 1, math.MaxInt, math.MinInt, math.MinInt + 1}, {-2, -1, 0, 1}} {
		assert.True(t, runs[run], run)
		slices.Reverse(run[:])
		assert.True(t, runs[run], run)
	}
}

func TestALongWideRunForgetsStatesButNotThoseOfItsTrace(t *testing.T) {
	const steps = 50_000
	never := properties.Or[modeltest.State]()
	c := Case{Start: make([]engine.State, 2)}

	p := enginetest.At(t, countingClaim(t, properties.Converges(never)), 2).Scratch()
	r := NewRunner(t.Context(), p)
	r.begin(c, engine.FairCoins)
	r.play(t.Context(), math.MaxInt, 2*steps)
	require.GreaterOrEqual(t, r.ring.Moves, 2*steps)
	assert.Less(t, p.Held(), steps/2)

	bounded := countingClaim(t, properties.ConvergesWithin("many", never, func(int) int { return steps }))
	p = enginetest.At(t, bounded, 2).Scratch()
	r = NewRunner(t.Context(), p)
	r.begin(c, engine.FairCoins)
	w, _ := r.play(t.Context(), math.MaxInt, 2*steps)
	p.KeepWitness(w)
	assert.Len(t, enginetest.Certify(t, bounded, w).Steps, steps)
}
