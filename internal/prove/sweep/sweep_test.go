package sweep

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

var (
	small = proof.Limits{Work: 1e6, Memory: 64 << 20}
	ample = proof.Limits{Work: 1e9, Memory: 256 << 20}
)

func compile[S comparable](t *testing.T, c properties.Claim[S], n int) *engine.Problem {
	t.Helper()
	return problemOf(t, prooftest.Of(c, n))
}

func problemOf(t *testing.T, c prooftest.Case) *engine.Problem {
	t.Helper()
	_, p := c.Compile(t)
	return p
}

func decide(t *testing.T, prover *Prover, p *engine.Problem, l proof.Limits) proof.Answer {
	t.Helper()
	answer, err := proof.Ask(t.Context(), prover, p, l)
	require.NoError(t, err)
	return answer
}

// provedOf counts the claims that are proved at all the sizes. The rest must be declined.
func provedOf(t *testing.T, claims []prooftest.Case, sizes ...int) (proved int) {
	for _, claim := range claims {
		prover := new(Prover)
		if decide(t, prover, problemOf(t, claim.At(sizes[0])), ample).Status == proof.Declined {
			continue
		}
		for _, n := range sizes {
			answer := decide(t, prover, problemOf(t, claim.At(n)), ample)
			assert.Equal(t, proof.Proved, answer.Status, "%v: %s", claim.At(n), answer.Why)
		}
		proved++
	}
	return proved
}

func TestThePapersLivenessAndFairnessAreProved(t *testing.T) {
	assert.Equal(t, 1, provedOf(t, prooftest.Claims(t, "dtc"), 3, 4, 60, 5001))
	assert.Equal(t, 2, provedOf(t, prooftest.Claims(t, "ctc"), 3, 4, 60, 5001))
	assert.Equal(t, 3, provedOf(t, prooftest.Claims(t, "ssctc"), 3, 4, 60, 5001))
	assert.Equal(t, 3, provedOf(t, prooftest.Claims(t, "le"), 3, 4, 6, 255))
	assert.Equal(t, 3, provedOf(t, prooftest.Claims(t, "ssle"), 3, 4, 64, 255))
}

// tokens is CTC on two values, with a variable B that never changes.
func tokens(change func(*properties.Claim[state])) properties.Claim[state] {
	c := properties.Claim[state]{
		Protocol: ring.Protocol[state]{
			Name: "tokens",
			Max:  func(int) state { return state{A: 1, B: 1} },
			Actions: []ring.Action[state]{{
				Name:  "pass",
				Guard: hasToken,
				Do:    func(v view, c ring.Coins) state { return state{A: v.Self().A ^ c.IntN(2), B: v.Self().B} },
			}},
		},
		Daemon:   ring.Bounded(1),
		Property: properties.Converges(properties.Exactly(1, "token", hasToken)),
	}
	change(&c)
	return c
}

func hasToken(v view) bool { return v.Self().A == v.Left().A }

func passAtOnce(v view, _ ring.Coins) state { return state{A: 1 - v.Self().A, B: v.Self().B} }

func TestWhatIsNotCoveredIsDeclinedWithItsReason(t *testing.T) {
	type claim = properties.Claim[state]
	oneToken := properties.Exactly(1, "token", hasToken)
	anything := properties.Where("anything", func(ring.Config[state]) bool { return true })
	fair := func(k int) properties.Property[state] { return properties.Fair[state]("k", func(int) int { return k }) }
	tests := []struct {
		why    string
		n      int
		change func(*claim)
	}{
		{"does not cover roles", 5, func(c *claim) { c.Protocol.Role = func(index, _ int) int { return min(index, 1) } }},
		{"does not cover an assumption", 5, func(c *claim) { c.Assume = oneToken }},
		{"right neighbour", 5, func(c *claim) {
			c.Protocol.Actions[0].Guard = func(v view) bool { return hasToken(v) && v.Right().B == 0 }
		}},
		{"right neighbour", 5, func(c *claim) {
			c.Property = properties.Circulates("token", func(v view) bool { return v.Right().A == v.Self().A })
		}},
		{"too many views", 5, func(c *claim) { c.Protocol.Max = func(int) state { return state{A: 1, B: 1 << 20} } }},
		{"does not cover a Where", 5, func(c *claim) { c.Property = properties.Converges(properties.Or(oneToken, anything)) }},
		{"does not cover a Where", 5, func(c *claim) { c.Property = properties.Attracts(anything, oneToken) }},
		{"does not cover Closed", 5, func(c *claim) { c.Property = properties.Closed(oneToken) }},
		{"does not cover ConvergesWithin", 5, func(c *claim) {
			c.Property = properties.ConvergesWithin("n", oneToken, func(n int) int { return n })
		}},
		{"take action pass for ever", 5, func(c *claim) { c.Daemon = ring.Distributed }},
		{"take action pass for ever", 5, func(c *claim) { c.Daemon = ring.WeaklyFair }},
		{"what the property reads (A), and action pass", 5, func(c *claim) { c.Protocol.Actions[0].Do = passAtOnce }},
		{"since a configuration is terminal", 4, func(c *claim) {
			c.Protocol.Actions[0].Do = passAtOnce
			c.Daemon = ring.Central
		}},
		{"rings of 3 or more", 2, func(*claim) {}},
		{"k of N-1 or more", 5, func(c *claim) { c.Property = fair(3) }},
		{"action pass can leave it enabled", 5, func(c *claim) { c.Property = fair(4) }},
		{"and a configuration is terminal", 4, func(c *claim) {
			c.Protocol.Actions[0].Do = passAtOnce
			c.Property = fair(4)
		}},
		{"fewer or smaller counts", 4001, func(c *claim) {
			half := properties.Exactly(2000, "token", hasToken)
			c.Property = properties.Converges(properties.And(half, half, half))
		}},
		{"fewer or smaller counts", 4001, func(c *claim) {
			half := properties.Exactly(2000, "token", hasToken)
			c.Property = properties.Attracts(properties.And(half, half, half), oneToken)
		}},
	}
	sound := compile(t, tokens(func(*claim) {}), 5)
	require.Equal(t, proof.Proved, decide(t, new(Prover), sound, small).Status)
	for _, test := range tests {
		answer := decide(t, new(Prover), compile(t, tokens(test.change), test.n), small)
		assert.Equal(t, proof.Declined, answer.Status, test.why)
		assert.Contains(t, answer.Why, test.why)
	}
}

func TestOneTableIsProvedAtJustTheSizesAtWhichItHolds(t *testing.T) {
	claim := tokens(func(*properties.Claim[state]) {})
	prover := new(Prover)
	for n := 3; n <= 40; n++ {
		answer := decide(t, prover, compile(t, claim, n), small)
		assert.Equal(t, n%2 == 1, answer.Status == proof.Proved, "N=%d", n)
		assert.NotContains(t, answer.Why, "bug")
	}
	assert.Len(t, prover.known, 1)
}

func TestAProofIsNotCarriedToAnotherTableOrCount(t *testing.T) {
	changes := map[string]func(*properties.Claim[state]){
		"rule": func(c *properties.Claim[state]) {
			c.Protocol.Actions[0].Guard = func(v view) bool { return hasToken(v) && v.N() != 9 }
		},
		"view": func(c *properties.Claim[state]) {
			last := state{A: 1, B: 1}
			c.Protocol.Actions[0].Guard = func(v view) bool {
				return hasToken(v) && (v.N() != 9 || v.Left() != last || v.Self() != last)
			}
		},
		"outcome": func(c *properties.Claim[state]) {
			pass := c.Protocol.Actions[0].Do
			c.Protocol.Actions[0].Do = func(v view, coins ring.Coins) state {
				if v.N() == 9 {
					return v.Self()
				}
				return pass(v, coins)
			}
		},
		"label": func(c *properties.Claim[state]) {
			c.Property = properties.Circulates("token", func(v view) bool { return hasToken(v) && v.N() != 9 })
		},
		"count": func(c *properties.Claim[state]) {
			tokenless := func(v view) bool { return !hasToken(v) }
			c.Property = properties.Converges(properties.Not(properties.Exactly(8, "tokenless", tokenless)))
		},
	}
	for name, change := range changes {
		prover := new(Prover)
		for n := 3; n <= 13; n += 2 {
			answer := decide(t, prover, compile(t, tokens(change), n), small)
			assert.Equal(t, n != 9, answer.Status == proof.Proved, "%s at N=%d", name, n)
			assert.NotContains(t, answer.Why, "bug")
		}
	}
}

func TestTheCheckerHasTheLastWord(t *testing.T) {
	claim := tokens(func(*properties.Claim[state]) {})
	prover := new(Prover)
	require.Equal(t, proof.GaveUp, decide(t, prover, compile(t, claim, 4), small).Status)
	prover.known[0].searches[0].reached[0].misses = verify.Lengths{} // a planted bug
	answer := decide(t, prover, compile(t, claim, 4), small)
	assert.Equal(t, proof.GaveUp, answer.Status)
	assert.Contains(t, answer.Why, "the certificate is rejected")
}

func TestOnlyAFewTablesAreKept(t *testing.T) {
	claim := tokens(func(c *properties.Claim[state]) {
		c.Protocol.Max = func(n int) state { return state{A: 1, B: n} }
	})
	prover := new(Prover)
	for n := 3; n < 5+keptProtocols; n++ {
		decide(t, prover, compile(t, claim, n), small)
	}
	assert.Len(t, prover.known, keptProtocols)
	decide(t, prover, compile(t, claim, 3), proof.Limits{Work: small.Work, Memory: 1 << 10})
	assert.Len(t, prover.known, 1)
}

func TestAnEmptyPremiseIsFlagged(t *testing.T) {
	for count, empty := range map[int]bool{2: true, 3: false} { // an odd ring has an odd number of tokens
		claim := tokens(func(c *properties.Claim[state]) {
			c.Property = properties.Attracts(properties.Exactly(count, "token", hasToken), properties.Exactly(1, "token", hasToken))
		})
		answer := decide(t, new(Prover), compile(t, claim, 5), small)
		assert.Equal(t, proof.Proved, answer.Status)
		assert.Equal(t, empty, answer.Vacuous, "%d tokens", count)
	}
}

func TestOnlyABoundedOrSynchronousDaemonServes(t *testing.T) {
	serving := []ring.Daemon{ring.Synchronous, ring.Bounded(1), ring.Bounded(2)}
	for _, daemon := range prooftest.Daemons() {
		claim := tokens(func(c *properties.Claim[state]) { c.Daemon = daemon })
		answer := decide(t, new(Prover), compile(t, claim, 5), small)
		assert.Equal(t, slices.Contains(serving, daemon), answer.Status == proof.Proved, daemon)
	}
}

func TestLimitsEndAnAttemptAndLargerOnesStartAfresh(t *testing.T) {
	p := problemOf(t, prooftest.Shipped(t, "le", "unique", 8))
	prover := new(Prover)
	for _, work := range []float64{0, 1e3, 1e4, 1e5} {
		answer := decide(t, prover, p, proof.Limits{Work: work, Memory: ample.Memory})
		assert.Equal(t, proof.GaveUp, answer.Status)
		assert.Contains(t, answer.Why, "ran out of work")
		assert.LessOrEqual(t, answer.Work, work+1e3)
	}
	answer := decide(t, prover, p, proof.Limits{Work: ample.Work, Memory: 50 << 10})
	assert.Contains(t, answer.Why, "MiB")
	assert.Equal(t, proof.Proved, decide(t, prover, p, ample).Status)
}

// expiring is a context that ends after it has been asked so many times.
type expiring struct {
	context.Context
	polls int
}

func (c *expiring) Err() error {
	c.polls--
	if c.polls < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingEndsAnAttemptAtOnceAndSpoilsNothing(t *testing.T) {
	p := problemOf(t, prooftest.Shipped(t, "le", "unique", 8))
	prover := new(Prover)
	for _, polls := range []int{0, 1, 4, 9} {
		ctx := &expiring{Context: t.Context(), polls: polls}
		_, err := prover.Decide(ctx, p, ample)
		require.ErrorIs(t, err, context.Canceled)
		assert.Greater(t, ctx.polls, -5, "it went on after the context had ended")
	}
	assert.Equal(t, proof.Proved, decide(t, prover, p, ample).Status)
}

func TestNearMissesAreToldApart(t *testing.T) {
	type claim = properties.Claim[state]
	oneToken := properties.Exactly(1, "token", hasToken)
	withNewTokens := func(property properties.Property[state]) func(*claim) {
		return func(c *claim) {
			c.Protocol.Actions[0].Guard = func(v view) bool { return hasToken(v) || v.Self().B == 1 }
			c.Property = property
		}
	}
	withChoice := func(do func(view, ring.Coins) state) func(*claim) {
		return func(c *claim) {
			c.Protocol.Overlap = true
			c.Protocol.Actions = append(c.Protocol.Actions, ring.Action[state]{Name: "other", Guard: hasToken, Do: do})
		}
	}
	tests := []struct {
		name   string
		want   proof.Status
		change func(*claim)
	}{
		{"reached", proof.Proved, withNewTokens(properties.Converges(oneToken))},
		{"reached, but left again", proof.GaveUp, withNewTokens(properties.Stabilizes(oneToken))},
		{"reached and kept", proof.Proved, func(c *claim) { c.Property = properties.Stabilizes(oneToken) }},
		{"unique, but moving", proof.GaveUp, func(c *claim) { c.Property = properties.EventuallyUnique("token", hasToken) }},
		{"idling is as good as being disabled", proof.Proved, func(c *claim) {
			c.Protocol.Actions = append(c.Protocol.Actions, ring.Action[state]{
				Name:  "idle",
				Guard: func(v view) bool { return v.Self().A > v.Left().A },
				Do:    func(v view, _ ring.Coins) state { return v.Self() },
			})
		}},
		{"either action can pass", proof.Proved, withChoice(func(_ view, c ring.Coins) state { return state{A: c.IntN(2)} })},
		{"one action never passes", proof.GaveUp, withChoice(func(v view, _ ring.Coins) state { return v.Self() })},
	}
	for _, test := range tests {
		answer := decide(t, new(Prover), compile(t, tokens(test.change), 5), small)
		assert.Equal(t, test.want, answer.Status, test.name)
		assert.NotContains(t, answer.Why, "bug", test.name)
	}
}
