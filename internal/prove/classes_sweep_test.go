package prove

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/sweep"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// sweepTrial returns a trial of a case, and what was proved of it.
func sweepTrial(t *testing.T, name string, drawn prooftest.Case, methods []class.Method) (*classTrial, class.Result) {
	claim, _ := drawn.Compile(t)
	c := &classTrial{
		t: t, name: fmt.Sprintf("%s: %v", name, drawn), largest: drawn.N,
		claim: claim, prover: class.NewProver(drawn.Program, methods), truths: map[int]proof.Answer{},
	}
	c.prover.UpTo = 100
	result, err := c.prover.Prove(t.Context(), claim, class.Allowance{Limits: classLimits, Total: 4 * classLimits.Work})
	require.NoError(t, err, c.name)
	require.NotContains(t, result.Obstacle, "bug", c.name)
	return c, result
}

func TestNoSizeThatASweepOrAPartProvesIsRefuted(t *testing.T) {
	kinds := []core.Kind{
		core.Converges, core.Attracts, core.Stabilizes, core.EventuallyUnique, core.Circulates, core.Fair, core.Converges,
		core.Closed, core.Always, core.NoDeadlock, core.ConvergesIn,
	}
	const sweptKinds = 7
	cases := sample.Size(100, 5000)
	var untrue, swept, weak, strong, borrowed int
	for d, daemon := range prooftest.Daemons() {
		var earlier []verify.Certificate
		before := [...]int{untrue, swept, weak, strong}
		for seed := range cases {
			dice := rand.New(rand.NewPCG(uint64(seed), uint64(d)))
			drawn := prooftest.Crossover(dice, kinds[dice.IntN(len(kinds))], daemon)
			if seed%3 == 2 {
				drawn = prooftest.OneWay(dice, kinds[dice.IntN(sweptKinds)], daemon)
			}
			methods := []class.Method{walk.ClassMethod, sweep.Method}
			if seed%10 == 0 { // levels are slow to fail
				methods = classMethods
			}
			c, result := sweepTrial(t, fmt.Sprint("seed ", seed), drawn, methods)
			for _, p := range result.Proofs {
				c.requireTrue(p, fmt.Sprintf("by %s on part %q", p.Method, p.Certificate.Part))
				if truth := c.truth(min(p.N, drawn.N)); p.N <= drawn.N && p.Sizes.Has(p.N) && truth.Status == proof.Proved {
					require.Equal(t, truth.Vacuous, p.Vacuous.Has(p.N), "whether the premise is empty: %s", c.name)
				}
			}
			if seed%4 == 0 {
				c.requireUnbroken(result, 9+dice.IntN(8))
			}
			n := verify.LeastSize + dice.IntN(drawn.N-verify.LeastSize+1)
			for _, cert := range earlier[max(0, len(earlier)-3):] {
				borrowed += count(c.offer(cert, n))
			}
			untrue += count(c.truth(n).Status == proof.Refuted)
			if len(result.Proofs) > 0 {
				cert := result.Proofs[0].Certificate
				earlier = append(earlier, cert)
				swept += count(cert.Sweep != nil)
				weak += count(cert.Part == verify.Weak)
				strong += count(cert.Part == verify.Strong)
			}
		}
		t.Logf("%s: %d cases, %d false at one size drawn; proved: %d by sweeps, %d on the weak part, %d on the strong",
			daemon, cases, untrue-before[0], swept-before[1], weak-before[2], strong-before[3])
	}
	all := cases * len(prooftest.Daemons())
	t.Logf("%d borrowed certificates were confirmed", borrowed)
	assert.Greater(t, untrue, all/4)
	assert.Greater(t, swept, all/20)
	assert.Greater(t, weak, all/20)
	assert.Greater(t, strong, all/50)
}

func TestThePapersClaimsAreProvedForWholeClasses(t *testing.T) {
	for _, protocol := range []string{"dtc", "ctc", "ssctc", "le", "ssle"} {
		for _, c := range prooftest.Claims(t, protocol) {
			if c.Program.Query.Kind == core.Preserves {
				continue
			}
			claim, _ := c.At(3).Compile(t)
			prover := NewClassProver(c.Program)
			prover.UpTo = 5
			result, err := prover.Prove(t.Context(), claim, class.Allowance{Limits: proof.Quick, Total: proof.Quick.Work})
			require.NoError(t, err)
			assert.Empty(t, result.Obstacle, c)
			assert.Len(t, result.Proofs, 2, "%v: N=3 and N=5 are of one class", c)
			for _, p := range result.Proofs {
				assert.Equal(t, protocol[0] == 's', p.Certificate.Part != verify.Whole, c)
				assert.NotContains(t, p.RulesByAction, 0, c)
			}
		}
	}
}

func TestAMutantOfACrossoverIsNoCrossover(t *testing.T) {
	source := prooftest.Shipped(t, "ssle", "fair", 3).Program.Source
	assert.NotNil(t, source.Crossover())
	assert.Nil(t, source.Tampered(engine.Tampering{Action: 3}).Crossover())
}
