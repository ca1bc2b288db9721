package symbolic

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/ring"
)

var tried = []core.Kind{
	core.Converges, core.Attracts, core.Stabilizes, core.Circulates, core.EventuallyUnique,
	core.Converges, core.ConvergesWithin, core.ConvergesIn, core.Always,
}

var ample = proof.Limits{Work: 5e9, Memory: 1 << 30}

// losesNothing fails unless the claim is settled, where the method is exact.
func losesNothing(t *testing.T, r prooftest.Result) {
	unfair := []ring.Daemon{ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral}
	if r.Answer.Status != proof.Declined && !r.Case.Opaque() && slices.Contains(unfair, r.Case.Daemon) {
		require.Equal(t, r.Truth.Status, r.Answer.Status, "%v: %s", r.Case, r.Answer.Why)
		require.Equal(t, r.Truth.Witness == nil, r.Answer.Witness == nil, "%v: %s", r.Case, r.Answer.Why)
	}
}

func TestSymbolicAgreesWithExhaustion(t *testing.T) {
	t.Parallel()
	tidy := false
	prooftest.Comparison{
		New: func() proof.Prover {
			tidy = !tidy
			return Prover{tidy: tidy}
		},
		Kinds:  tried,
		More:   []prooftest.Generator{prooftest.Wide, prooftest.Wide},
		Sample: 40,
		Limits: ample,
		Check:  losesNothing,
	}.Run(t)
}
