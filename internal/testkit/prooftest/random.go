package prooftest

import (
	"math"
	"math/rand/v2"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/ring"
)

var modelKinds = map[core.Kind]modeltest.Kind{
	core.Closed:           modeltest.Closed,
	core.Preserves:        modeltest.Preserves,
	core.PreservesEach:    modeltest.PreservesEach,
	core.Always:           modeltest.Always,
	core.NoDeadlock:       modeltest.NoDeadlock,
	core.Fair:             modeltest.Fair,
	core.Converges:        modeltest.Converges,
	core.Attracts:         modeltest.Attracts,
	core.ConvergesWithin:  modeltest.ConvergesWithin,
	core.ConvergesIn:      modeltest.ConvergesIn,
	core.Stabilizes:       modeltest.Stabilizes,
	core.EventuallyUnique: modeltest.EventuallyUnique,
	core.Circulates:       modeltest.Circulates,
}

// Random draws a claim about one of modeltest's random protocols.
func Random(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
	c := modeltest.Cases(modelKinds[kind], daemon).Example(dice.IntN(math.MaxInt32))
	return Of(c.Claim(), c.N)
}
