package prove

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

var (
	// oneStepKinds are decided exactly.
	oneStepKinds = []core.Kind{core.Closed, core.NoDeadlock, core.PreservesEach, core.NeverGrows}
	classKinds   = append([]core.Kind{
		core.Always, core.Converges, core.Converges, core.Attracts, core.ConvergesWithin, core.ConvergesIn,
		core.Stabilizes, core.EventuallyUnique, core.Circulates,
	}, oneStepKinds...)

	classLimits = proof.Limits{Work: 1e6, Memory: 64 << 20}
)

// classTrial is one drawn claim, and what exhaustion says of it.
type classTrial struct {
	t       *testing.T
	name    string
	largest int
	claim   *engine.Claim
	prover  *class.Prover
	truths  map[int]proof.Answer
}

func (c *classTrial) truth(n int) proof.Answer {
	if _, known := c.truths[n]; !known {
		p, err := c.claim.At(c.t.Context(), n)
		require.NoError(c.t, err, c.name)
		c.truths[n], err = proof.Ask(c.t.Context(), exact.Prover{}, p, proof.Limits{Work: 1e6, Memory: 64 << 20})
		require.NoError(c.t, err, c.name)
	}
	return c.truths[n]
}

// requireTrue holds a confirmed certificate against exhaustion, at every small size that it covers.
func (c *classTrial) requireTrue(p class.Proof, how string) {
	for n := verify.LeastSize; n <= c.largest; n++ {
		if p.Sizes.Has(n) {
			require.NotEqual(c.t, proof.Refuted, c.truth(n).Status, "a false proof at N=%d, %s: %s", n, how, c.name)
		}
	}
}

// requireUnbroken has the search try a larger ring that a proof covers.
func (c *classTrial) requireUnbroken(result class.Result, n int) {
	if result.For(n) == nil {
		return
	}
	p, err := c.claim.At(c.t.Context(), n)
	require.NoError(c.t, err, c.name)
	found, err := search.NewRunner(c.t.Context(), p).Batch(c.t.Context(), search.Plan{Cases: 5}, 0)
	require.NoError(c.t, err, c.name)
	require.Nil(c.t, found.Witness, "a false proof at N=%d: %s", n, c.name)
}

// requireExact confirms that the walk misses no size, and knows where the premise is empty.
func (c *classTrial) requireExact(result class.Result) {
	for n := verify.LeastSize; n <= c.largest; n++ {
		if p := result.For(n); p != nil && c.truth(n).Status == proof.Proved && !c.truth(n).MaybeVacuous {
			require.Equal(c.t, c.truth(n).Vacuous, p.Vacuous.Has(n), "whether the premise is empty at N=%d: %s", n, c.name)
		}
		program := c.claim.Compiler.Program
		decided := slices.Contains(oneStepKinds, c.claim.Spec.Kind) && program.Assume == nil && result.Work < classLimits.Work
		if decided && program.Supports == nil && c.truth(n).Status == proof.Proved {
			require.NotNil(c.t, result.For(n), "N=%d is missed (%s): %s", n, result.Obstacle, c.name)
		}
	}
}

// offer gives the checker a certificate that was found for another claim or for fewer sizes.
// The finders write no false ones, so this is what tests the checker.
func (c *classTrial) offer(cert verify.Certificate, n int) (confirmed bool) {
	cert.Sizes = verify.Sizes{Step: 1, Only: class.Periodic(func(size int) bool { return size == n }, n+1, 1)}
	p, err := c.prover.Confirm(c.t.Context(), c.claim, n, &cert, classLimits)
	if err == nil {
		c.requireTrue(p, "by a borrowed certificate")
	}
	return err == nil
}

func TestNoSizeThatAClassProofCoversIsRefuted(t *testing.T) {
	generators := []prooftest.Generator{prooftest.AnySize, prooftest.AnySize, prooftest.AnySize, prooftest.Wide}
	cases := sample.Size(100, 5000)
	var untrue, proved, borrowed int
	for d, daemon := range prooftest.Daemons() {
		var earlier []verify.Certificate
		before := [...]int{untrue, proved}
		for seed, counted := 0, 0; counted < cases; seed++ {
			dice := rand.New(rand.NewPCG(uint64(seed), uint64(d)))
			drawn := generators[seed%len(generators)](dice, classKinds[seed%len(classKinds)], daemon)
			if drawn.Opaque() || !drawn.Program.RoleGoesByPlace || drawn.N < verify.LeastSize {
				continue
			}
			counted++
			claim, _ := drawn.Compile(t)
			c := &classTrial{t, fmt.Sprintf("seed %d: %v", seed, drawn), drawn.N, claim, NewClassProver(drawn.Program), map[int]proof.Answer{}}
			c.prover.UpTo = 100
			result, err := c.prover.Prove(t.Context(), claim, class.Allowance{Limits: classLimits, Total: 4 * classLimits.Work})
			require.NoError(t, err, c.name)
			require.NotContains(t, result.Obstacle, "bug", c.name)
			for _, p := range result.Proofs {
				c.requireTrue(p, "by "+p.Method)
				earlier = append(earlier, p.Certificate)
			}
			c.requireExact(result)
			if seed%4 == 0 {
				c.requireUnbroken(result, 9+dice.IntN(8))
			}
			n := verify.LeastSize + dice.IntN(drawn.N-verify.LeastSize+1)
			for _, cert := range earlier[max(0, len(earlier)-3):] {
				borrowed += count(c.offer(cert, n))
			}
			untrue += count(c.truth(n).Status == proof.Refuted)
			proved += count(result.For(n) != nil && !result.For(n).Vacuous.Has(n))
		}
		t.Logf("%s: %d cases, %d false and %d proved at one size drawn", daemon, cases, untrue-before[0], proved-before[1])
	}
	all := cases * len(prooftest.Daemons())
	t.Logf("%d borrowed certificates were confirmed", borrowed)
	assert.Greater(t, untrue, all/4)
	assert.Greater(t, proved, all/6)
	assert.Greater(t, borrowed, all/10)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// A file may hold any numbers, since its checksum is no secret.
func TestACertificateWithAnyNumberChangedIsRejectedOrStillTrue(t *testing.T) {
	number := regexp.MustCompile(`-?\d+`)
	damaged, rejected := 0, 0
	for seed := 0; damaged < sample.Of(800); seed++ {
		dice := rand.New(rand.NewPCG(uint64(seed), 99))
		generate := []prooftest.Generator{prooftest.AnySize, prooftest.Mutant}[seed%2]
		drawn := generate(dice, classKinds[seed%len(classKinds)], prooftest.Daemons()[seed%3])
		claim, _ := drawn.Compile(t)
		c := &classTrial{t, fmt.Sprintf("seed %d: %v", seed, drawn), min(drawn.N, 5), claim, NewClassProver(drawn.Program), map[int]proof.Answer{}}
		c.prover.UpTo = 5
		result, err := c.prover.Prove(t.Context(), claim, class.Allowance{Limits: classLimits, Total: 1})
		require.NoError(t, err)
		for _, p := range result.Proofs {
			text, err := json.Marshal(p.Certificate)
			require.NoError(t, err)
			places := number.FindAllIndex(text, -1)
			for range min(len(places), 30) {
				at := places[dice.IntN(len(places))]
				value := []int{-2, -1, 0, 1, 2, 3, 64, 1 << 30}[dice.IntN(8)]
				var cert verify.Certificate
				if json.Unmarshal(fmt.Appendf(nil, "%s%d%s", text[:at[0]], value, text[at[1]:]), &cert) != nil {
					continue
				}
				confirmed, err := c.prover.Confirm(t.Context(), claim, p.N, &cert, classLimits)
				c.requireTrue(confirmed, "by a damaged certificate")
				damaged, rejected = damaged+1, rejected+count(err != nil)
			}
		}
	}
	assert.Greater(t, rejected, damaged/5)
}
