package walk

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
)

var tried = []core.Kind{
	core.Closed, core.PreservesEach, core.Always, core.NoDeadlock,
	core.Closed, core.PreservesEach, core.Always, core.Attracts,
	core.Closed, core.Preserves,
}

// decidesAll fails unless the walk settles whatever it is meant to.
func decidesAll(t *testing.T, r prooftest.Result) {
	if r.Case.Opaque() {
		return
	}
	decided := []core.Kind{core.Closed, core.PreservesEach, core.NoDeadlock}
	if r.Truth.Vacuous || slices.Contains(decided, r.Case.Program.Query.Kind) {
		require.Equal(t, r.Truth.Status, r.Answer.Status, "%v: %s", r.Case, r.Answer.Why)
	}
}

var ample = proof.Limits{Work: 1e9, Memory: 1 << 30}

func TestWalkAgreesWithExhaustion(t *testing.T) {
	t.Parallel()
	prooftest.Comparison{
		New:    func() proof.Prover { return Prover{} },
		Kinds:  tried,
		More:   []prooftest.Generator{prooftest.Wide},
		Sample: 45,
		Limits: ample,
		Check:  decidesAll,
	}.Run(t)
}
