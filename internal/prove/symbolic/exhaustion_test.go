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

// losesNothing fails unless a true claim is proved, where the method is exact.
func losesNothing(t *testing.T, r prooftest.Result) {
	unfair := []ring.Daemon{ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral}
	exact := []core.Kind{core.Converges, core.Attracts, core.Circulates, core.ConvergesWithin}
	if !r.Case.Opaque() && slices.Contains(unfair, r.Case.Daemon) && slices.Contains(exact, r.Case.Program.Query.Kind) {
		require.Equal(t, r.Truth.Status == proof.Proved, r.Answer.Status == proof.Proved, "%v: %s", r.Case, r.Answer.Why)
		require.Equal(t, r.Truth.Status == proof.Refuted, len(r.Answer.Leads) > 0, r.Case)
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
