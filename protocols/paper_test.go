package protocols_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	. "github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Each test is named for a claim of Beauquier, Gradinariu and Johnen. The verdicts
// expected come from independent brute-force solvers.

func fair[S comparable](lessBy int) properties.Property[S] {
	return properties.Fair[S](fmt.Sprint("n-", lessBy), func(n int) int { return n - lessBy })
}

func TestLemma9Corollary4DTCNeverDeadlocks(t *testing.T) {
	requireHolds(t, suiteFor(DTC(), ring.Distributed, properties.NoDeadlock[Token]()), 9)
}

func TestTheorem10DTCIsFair(t *testing.T) {
	requireHolds(t, suiteFor(DTC(), ring.Distributed, fair[Token](1)), 7)
}

func TestTheorem10IsTight(t *testing.T) {
	for n := 2; n <= sample.Either(4, 9); n++ {
		assertFails(t, suiteFor(DTC(), ring.Distributed, fair[Token](2)), failure{n, fuzz.Trace, n}, n)
	}
}

func TestTheorem10IsTightUnderTheCentralDaemonOnlyOnEvenRings(t *testing.T) {
	s := suiteFor(DTC(), ring.Central, fair[Token](2))
	requireProved(t, s, 3, 5, 7, 9)
	for _, n := range []int{2, 4, 6, 8} {
		assertFails(t, s, failure{n, fuzz.Trace, 1 + n*(n-1)/2}, n)
	}
}

func TestLemma4CrossoversAreAsFairAsDTC(t *testing.T) {
	requireHolds(t, suiteFor(SSCTC(), ring.Distributed, fair[SSCTCState](1)), 5)
	requireHolds(t, suiteFor(SSLE(), ring.Distributed, fair[SSLEState](1)), 3)
}

func TestLemma10Corollary6OnePrivilegeIsClosed(t *testing.T) {
	requireHolds(t, suiteFor(CTC(), ring.Distributed, properties.Closed(CTCOnePrivilege())), 9)
	requireHolds(t, suiteFor(SSCTC(), ring.Distributed, properties.Closed(SSCTCOnePrivilege())), 5)
	requireHolds(t, suiteFor(LE(), ring.Distributed, properties.Closed(LEOnePrivilege())), 5)
	requireHolds(t, suiteFor(SSLE(), ring.Distributed, properties.Closed(SSLEOnePrivilege())), 4)
}

func TestTheorem11CTCStabilizesUnderABoundedDaemon(t *testing.T) {
	for k := 1; k <= sample.Either(1, 3); k++ {
		requireHolds(t, suiteFor(CTC(), ring.Bounded(k), properties.Converges(CTCOnePrivilege()), properties.Circulates("privilege", HasPrivilege)), min(4, 6-k))
	}
}

func TestTheorem12SSCTCStabilizesUnderAnyDaemon(t *testing.T) {
	circulates := properties.Circulates("privilege", ring.OnWeak[Token](HasPrivilege))
	requireHolds(t, suiteFor(SSCTC(), ring.Distributed, properties.Converges(SSCTCOnePrivilege()), circulates), 5)
}

func leaderOf(c ring.Config[Election]) (p int) {
	for !IsLeader(c.View(p)) {
		p++
	}
	return p
}

func TestCorollary6Theorem14LegitimacyIsClosedAndTheLeaderStays(t *testing.T) {
	stays := properties.Preserves("leader", LELegitimate(), func(before, after ring.Config[Election]) bool {
		return leaderOf(before) == leaderOf(after)
	})
	requireHolds(t, suiteFor(LE(), ring.Distributed, properties.Closed(LELegitimate()), stays), 4)
	requireHolds(t, suiteFor(SSLE(), ring.Distributed, properties.Closed(SSLELegitimate())), 4)
}

func TestTheorems13And14LEElectsUnderABoundedDaemon(t *testing.T) {
	for k := 1; k <= sample.Either(1, 2); k++ {
		requireHolds(t, suiteFor(LE(), ring.Bounded(k),
			properties.Converges(LEOnePrivilege()),
			properties.Attracts(LEOnePrivilege(), LELegitimate()),
			properties.EventuallyUnique("leader", IsLeader),
		), 3)
	}
}

func TestTheorem15SSLEElectsUnderAnyDaemon(t *testing.T) {
	unique := properties.EventuallyUnique("leader", ring.OnWeak[Token](IsLeader))
	requireHolds(t, suiteFor(SSLE(), ring.Distributed, properties.Converges(SSLELegitimate()), unique), 4)
}

func eachStaysCoherent(before, after ring.Config[Election]) bool {
	was, is := Coherent(before), Coherent(after)
	for p := range was {
		if was[p] && !is[p] {
			return false
		}
	}
	return true
}

func coherence(c ring.Config[Election]) int {
	return len(slices.DeleteFunc(Coherent(c), func(coherent bool) bool { return !coherent }))
}

func TestLemma14HoldsWithOnePrivilege(t *testing.T) {
	requireHolds(t, suiteFor(LE(), ring.Distributed, properties.Preserves("coherence", LEOnePrivilege(), eachStaysCoherent)), 4)
}

func TestLemma14AndCorollary5FailAsStated(t *testing.T) {
	anywhere := properties.And[Election]()
	s := suiteFor(LE(), ring.Central,
		properties.Preserves("coherence", anywhere, eachStaysCoherent),
		properties.Preserves("count", anywhere, func(before, after ring.Config[Election]) bool { return coherence(after) >= coherence(before) }),
	)
	requireProved(t, s, 2)
	assertFails(t, s, failure{3, fuzz.Trace, 1})

	before := LE().Config(Election{}, Election{}, Election{C: true})
	after, err := LE().Apply(before, ring.Step{{Process: 0, Action: 0, Coins: []int{1}}})
	require.NoError(t, err)
	assert.Equal(t, [2]int{3, 1}, [2]int{coherence(before), coherence(after)})
}

func TestWithoutDTCAnUnfairDaemonWins(t *testing.T) {
	for _, d := range sample.Some([]ring.Daemon{ring.Distributed, ring.Central}) {
		assertFails(t, suiteFor(CTC(), d, properties.Converges(CTCOnePrivilege())), failure{4, fuzz.Trap, 0})
		assertFails(t, suiteFor(LE(), d, properties.EventuallyUnique("leader", IsLeader)), failure{4, fuzz.Trap, 0})
	}
}

func TestWeakFairnessIsNotEnoughForCTC(t *testing.T) {
	assertFails(t, suiteFor(CTC(), ring.WeaklyFair, properties.Converges(CTCOnePrivilege())), failure{4, fuzz.Trap, 0})
}

func TestCTCConvergesUnderTheSynchronousDaemon(t *testing.T) {
	requireHolds(t, suiteFor(CTC(), ring.Synchronous, properties.Converges(CTCOnePrivilege())), 7)
}

func leastProbability[S comparable](t *testing.T, p ring.Protocol[S], d ring.Daemon, n int, from, to properties.Predicate[S], steps int) float64 {
	t.Helper()
	probability, err := suiteFor(p, d).LeastProbability(t.Context(), n, from, to, steps)
	require.NoError(t, err)
	return probability
}

func TestLemma11PrivilegesMergeOftenEnough(t *testing.T) {
	for k := 1; k <= 2; k++ {
		for n := 2; n <= 4; n++ {
			steps := k*n*n*n + n*n
			got := leastProbability(t, CTC(), ring.Bounded(k), n, properties.And[Privilege](), CTCOnePrivilege(), steps)
			assert.GreaterOrEqual(t, got, math.Ldexp(1, -steps), "k=%d, N=%d", k, n)
		}
	}
	assert.Zero(t, leastProbability(t, CTC(), ring.Distributed, 4, properties.And[Privilege](), CTCOnePrivilege(), 80), "the bound needs a bounded daemon")
}

func TestLemma12ARoundInNStepsHasProbabilityTwoToTheMinusN(t *testing.T) {
	for n := 2; n <= 6; n++ {
		// A round brings the privilege back with every counter moved on.
		start := make([]Privilege, n)
		end := make([]Privilege, n)
		for p := range n {
			start[p].T, end[p].T = p%ring.SmallestNonDivisor(n), (p+n)%ring.SmallestNonDivisor(n)
		}
		only := func(states []Privilege) properties.Predicate[Privilege] {
			return properties.Where(fmt.Sprint(states), func(c ring.Config[Privilege]) bool { return slices.Equal(c.States(), states) })
		}
		require.True(t, CTCOnePrivilege().Holds(CTC().Config(start...)))
		assert.Equal(t, math.Ldexp(1, -n), leastProbability(t, CTC(), ring.Distributed, n, only(start), only(end), n))
		assert.Zero(t, leastProbability(t, CTC(), ring.Distributed, n, only(start), only(end), n-1))
	}
}

func coherent(atLeast int) properties.Predicate[Election] {
	return properties.And(LEOnePrivilege(), properties.Where(fmt.Sprint("coherence-", atLeast), func(c ring.Config[Election]) bool {
		return coherence(c) >= atLeast
	}))
}

func TestLemma15CoherenceGrowsOftenEnough(t *testing.T) {
	for n, want := range map[int]float64{2: 0.75, 3: 0.5, 4: 0.3125} {
		least := 1.0
		for i := range n {
			least = min(least, leastProbability(t, LE(), ring.Bounded(2), n, coherent(i), coherent(i+1), n))
		}
		assert.Equal(t, want, least, "N=%d", n)
		assert.GreaterOrEqual(t, least, math.Ldexp(1, -2*n))
	}
}

func TestLemma16LeadersMergeOftenEnough(t *testing.T) {
	for n := 2; n <= 4; n++ {
		got := leastProbability(t, LE(), ring.Bounded(2), n, coherent(n), LELegitimate(), 3*n*n)
		assert.GreaterOrEqual(t, got, math.Ldexp(1, -n*(3*n+1)), "N=%d", n)
		assert.Less(t, got, 1.0)
	}
}
