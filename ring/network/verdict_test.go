package network_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/search/netsearch"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/nettest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

// exhaust returns what the provers make of a claim in a check. A witness must be confirmed.
func exhaust(t *testing.T, claim nettest.Claim, n int) (nettest.Verdict, prove.Attempt) {
	t.Helper()
	return decide(t, enginetest.Claim(t, claim, engine.TableViews), n)
}

func decide(t *testing.T, compiled *engine.Claim, n int) (nettest.Verdict, prove.Attempt) {
	t.Helper()
	a, err := prove.NewClaim(compiled).Decide(t.Context(), n, prove.Quickly)
	require.NoError(t, err)
	require.True(t, a.Settled(), a.WhyNot)
	if a.Status == proof.Proved {
		return nettest.Holds, a
	}
	enginetest.Certify(t, compiled, a.Witness)
	return nettest.Violated, a
}

func flushing(k int, links network.Links) nettest.Flushing {
	return nettest.Flushing{Greatest: uint64(k - 1), Links: links}
}

// The verdicts are those of a separate solver with real queues.
func TestCounterFlushing(t *testing.T) {
	for _, c := range []struct {
		n               int
		links           network.Links
		violated, holds []int
	}{
		{2, network.Links{}, []int{2}, []int{3, 4, 5, 6}},
		{2, network.Links{Capacity: 2}, []int{2, 3, 4}, []int{5, 6, 7}},
		{3, network.Links{}, []int{2, 3, 4}, []int{5, 6}},
		{2, network.Links{Capacity: 2, Duplicate: true}, []int{4}, []int{5, 6}},
		{2, network.Links{Capacity: 2, Reorder: true}, []int{6, 7}, nil},
	} {
		for want, ks := range map[nettest.Verdict][]int{nettest.Violated: c.violated, nettest.Holds: c.holds} {
			for _, k := range ks {
				if !sample.Whole() && c.n*max(1, c.links.Capacity)*k > 9 {
					continue // these have too many configurations
				}
				t.Run(fmt.Sprintf("N=%d,K=%d,%+v", c.n, k, c.links), func(t *testing.T) {
					got, _ := exhaust(t, flushing(k, c.links).Stabilizes(), c.n)
					assert.Equal(t, want, got)
					got, _ = exhaust(t, flushing(k, c.links).Circulates(), c.n)
					assert.Equal(t, nettest.Holds, got)
				})
			}
		}
	}
}

func TestEachContentOfALinkCountsOnce(t *testing.T) {
	_, a := exhaust(t, flushing(4, network.Links{Capacity: 2}).Stabilizes(), 2)
	assert.Equal(t, 28_224, a.Configurations)
}

func TestElectionWithTimeouts(t *testing.T) {
	for _, c := range []struct {
		lockstep, reliable bool
		timeout            uint64
		want               nettest.Verdict
	}{
		{false, true, 3, nettest.Violated},
		{true, true, 1, nettest.Violated},
		{true, true, 2, nettest.Holds},
		{true, false, 3, nettest.Violated},
	} {
		for n := 2; n <= 3; n++ {
			got, _ := exhaust(t, nettest.Election(c.timeout, c.lockstep, network.Links{Reliable: c.reliable}), n)
			assert.Equal(t, c.want, got, "N=%d, %+v", n, c)
		}
	}
}

func TestFairnessIsByValueAndNotByLink(t *testing.T) {
	got, _ := exhaust(t, nettest.TwoKinds(network.Links{Capacity: 2}), 2)
	assert.Equal(t, nettest.Holds, got)

	_, err := enginetest.Claim(t, nettest.TwoKinds(network.Links{}), engine.TableViews).At(t.Context(), 2)
	require.ErrorIs(t, err, ring.ErrMalformed)
	assert.ErrorContains(t, err, "OnTick sends more messages to the right than the links' Capacity, 1")
}

func TestRandomNetworksAgreeWithANaiveSolver(t *testing.T) {
	verdicts := map[string]int{}
	missed := 0
	for i := range sample.Of(2 * nettest.Settings) {
		// A tenth of the cases still has each choice both ways, in many combinations.
		table := nettest.Random(uint64(i), i*37%nettest.Settings)
		solver, program := table.Solver(), table.Program()
		compiler := engine.NewCompiler(program, engine.TableViews)
		for k, spec := range program.Specs[len(program.Specs)-len(nettest.Kinds):] {
			claim, err := compiler.Claim(daemon.Network, spec)
			require.NoError(t, err)
			kind := nettest.Kinds[k]
			where := fmt.Sprintf("case %d, %s: %v", i, kind, table)
			want, fewestSteps := solver.Solve(kind)
			got, a := decide(t, claim, table.N)
			require.Equal(t, want, got, where)
			if a.Shortest {
				require.Len(t, a.Witness.Steps, fewestSteps, where)
			}
			if searchFinds(t, claim, table.N) {
				require.Equal(t, nettest.Violated, want, where)
			} else if want == nettest.Violated {
				missed++
				t.Log("the search misses", where)
			}
			verdicts[kind+" "+string(want)]++
			verdicts[string(want)]++
		}
	}
	t.Log(verdicts, "missed by the search:", missed)
	for _, kind := range nettest.Kinds {
		assert.GreaterOrEqual(t, verdicts[kind+" holds"], sample.Floor(10), kind)
		assert.GreaterOrEqual(t, verdicts[kind+" violated"], sample.Floor(10), kind)
	}
	assert.LessOrEqual(t, missed, verdicts[string(nettest.Violated)]/20)
}

// searchFinds reports whether a short search finds a violation, which must be confirmed both
// as it is and once it has been simplified.
func searchFinds(t *testing.T, claim *engine.Claim, n int) bool {
	p := enginetest.At(t, claim, n)
	result, err := search.NewRunner(t.Context(), p).Batch(t.Context(), search.Plan{Cases: search.BatchSize}, 0)
	require.NoError(t, err)
	if result.Witness == nil {
		return false
	}
	enginetest.Certify(t, claim, result.Witness)
	simpler, err := netsearch.Simplify(t.Context(), p, result.Witness, 1<<16)
	require.NoError(t, err)
	enginetest.Certify(t, claim, simpler)
	require.LessOrEqual(t, len(simpler.Trap), len(result.Witness.Trap))
	return true
}
