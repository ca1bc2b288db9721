package prooftest

import (
	"math"
	"math/rand/v2"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/modeltest"
	"github.com/ringcheck/ringcheck/ring"
)

// steered gives the kinds for which modeltest steers its draws. Others borrow one.
var steered = map[core.Kind]modeltest.Kind{
	core.Closed:           modeltest.Closed,
	core.Preserves:        modeltest.Preserves,
	core.PreservesEach:    modeltest.Preserves,
	core.Always:           modeltest.Closed,
	core.NoDeadlock:       modeltest.NoDeadlock,
	core.Fair:             modeltest.Fair,
	core.Converges:        modeltest.Converges,
	core.Attracts:         modeltest.Attracts,
	core.ConvergesWithin:  modeltest.ConvergesWithin,
	core.ConvergesIn:      modeltest.ConvergesWithin,
	core.Stabilizes:       modeltest.Converges,
	core.EventuallyUnique: modeltest.EventuallyUnique,
	core.Circulates:       modeltest.Circulates,
}

// Random draws a claim about one of modeltest's random protocols.
func Random(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
	c := modeltest.Cases(steered[kind], daemon).Example(dice.IntN(math.MaxInt32))
	claim := c.Claim()
	claim.Property = parts[state]{
		from:  c.From,
		to:    c.To,
		atom:  c.Holds,
		bound: func(int) int { return c.Bound },
		unit:  pick(dice, ring.Steps, ring.Moves, ring.Rounds),
	}.property(kind)
	return Of(claim, c.N)
}
