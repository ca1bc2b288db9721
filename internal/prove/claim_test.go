package prove

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/protocols"
)

// wasteful spends all that it is given, and notes the sizes that it was asked about.
type wasteful struct{ asked []int }

func (*wasteful) Supports() []engine.Feature { return exact.Prover{}.Supports() }

func (w *wasteful) Decide(_ context.Context, p *engine.Problem, l proof.Limits) (proof.Answer, error) {
	w.asked = append(w.asked, p.N)
	return proof.Answer{Status: proof.GaveUp, Work: l.Work}, nil
}

func TestAMethodThatKeepsFailingLeavesLargerRingsAlone(t *testing.T) {
	c := enginetest.Claim(t, protocols.CTCClaims()[0], engine.TableViews)
	w := new(wasteful)
	r := &prover{method: method{quick: 100, share: 1}, decider: w}
	try := func(allowed Allowance, ringSizes ...int) {
		for _, n := range ringSizes {
			p, err := c.At(t.Context(), n)
			require.NoError(t, err)
			_, err = r.try(t.Context(), p, allowed)
			require.NoError(t, err)
		}
	}
	try(Quickly, 8, 10, 14, 4, 15, 17, 19)
	assert.Equal(t, []int{8, 10, 4, 15, 17}, w.asked, "odd rings have fewer local states, so they start afresh")

	w.asked = nil
	try(Thoroughly(proof.Quick), 14, 19)
	assert.Equal(t, []int{14, 19}, w.asked)
}
