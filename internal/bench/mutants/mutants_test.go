// Package mutants_test holds the search and the shrinker to the exact solver's
// answers, on the mutants of the shipped protocols. It takes a sample; with
// RINGCHECK_LONG=1 it takes them all, and with -v it prints the score.
package mutants_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/exact"
	"github.com/ringcheck/ringcheck/internal/mutate"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/shrink"
)

// rate counts successes among trials.
type rate struct{ good, all int }

func (r *rate) add(t *testing.T, good bool, miss string) {
	t.Helper()
	if r.all++; good {
		r.good++
	} else {
		t.Log(miss)
	}
}

type score struct {
	every, claims, clean int
	found, shrunk        rate
}

func TestSearchAndShrinkingMatchTheExactSolver(t *testing.T) {
	s := &score{every: 41}
	if os.Getenv("RINGCHECK_LONG") == "1" {
		s.every = 1
	} else if testing.Short() {
		t.Skip("slow")
	}
	judgeAll(t, s, protocols.DTCClaims())
	judgeAll(t, s, protocols.CTCClaims())
	judgeAll(t, s, protocols.SSCTCClaims())
	judgeAll(t, s, protocols.LEClaims())
	judgeAll(t, s, protocols.SSLEClaims())
	judgeAll(t, s, protocols.KStateClaims())
	judgeAll(t, s, protocols.ThreeStateClaims())
	judgeAll(t, s, protocols.HermanClaims())
	judgeAll(t, s, protocols.HuangClaims())
	judgeAll(t, s, protocols.ColouringClaims())
	t.Logf("%d claims; found %d of %d; shrunk %d of %d; no alarm on %d", s.claims/s.every, s.found.good, s.found.all, s.shrunk.good, s.shrunk.all, s.clean)
	for _, r := range []rate{s.found, s.shrunk} {
		require.NotZero(t, r.all)
		assert.GreaterOrEqual(t, 100*r.good, 99*r.all)
	}
}

func judgeAll[S comparable](t *testing.T, s *score, claims []properties.Claim[S]) {
	p := claims[0].Protocol
	supported := slices.DeleteFunc(sizes.Range(2, 13), func(n int) bool { return p.Supports != nil && !p.Supports(n) })
	mutants, err := mutate.All(t.Context(), p, supported)
	require.NoError(t, err)
	for _, mutant := range mutants {
		for _, claim := range claims {
			if s.claims++; s.claims%s.every == 0 {
				claim.Protocol = mutant.Protocol
				t.Run(fmt.Sprint(p.Name, "/", mutant.Change, "/", claim.Property.Name()), func(t *testing.T) { judge(t, s, claim, supported) })
			}
		}
	}
}

// largestExact and smallestLarge keep the sizes that are exhausted apart from
// those that shrinking starts at.
const largestExact, smallestLarge = 8, 11

func judge[S comparable](t *testing.T, s *score, claim properties.Claim[S], supported []int) {
	compiled, err := engine.NewCompiler(claim.Protocol, engine.TableViews).Claim(claim.Daemon, claim.Property)
	require.NoError(t, err)
	var minimal *engine.Witness
	for i, n := range supported {
		p, err := compiled.At(t.Context(), n)
		require.NoError(t, err)
		truth, err := exact.Decide(t.Context(), p, exact.Quick)
		if n > largestExact || err != nil {
			supported = supported[i:]
			break
		}
		if truth.Witness == nil {
			s.clean++
			assert.NotEqual(t, fuzz.Violated, search(t, claim, n, 100).Verdict, "N=%d", n)
			continue
		}
		s.found.add(t, search(t, claim, n, 0).Verdict == fuzz.Violated, fmt.Sprint("missed at N=", n))
		if minimal == nil {
			minimal = truth.Witness
		}
	}
	for _, n := range supported {
		if minimal != nil && n >= smallestLarge && shrinks(t, s, claim, n, minimal) {
			break
		}
	}
}

func suite[S comparable](claim properties.Claim[S], n int) fuzz.Suite[S] {
	return fuzz.Suite[S]{
		Protocol: claim.Protocol, Daemon: claim.Daemon, Properties: []properties.Property[S]{claim.Property},
		Sizes: []int{n}, SearchOnly: true,
	}
}

func search[S comparable](t *testing.T, claim properties.Claim[S], n, cases int) fuzz.Result {
	s := suite(claim, n)
	s.Cases = cases
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	return report.Results[0]
}

// shrinks scores the shrinking of a failure at size n, if the search finds one.
func shrinks[S comparable](t *testing.T, s *score, claim properties.Claim[S], n int, minimal *engine.Witness) bool {
	large := search(t, claim, n, 500).Counterexample
	if large == nil {
		return false
	}
	_, cx, err := suite(claim, n).Certificate(t.Context(), large)
	require.NoError(t, err)
	result, err := shrink.Minimize(t.Context(), claim, cx, shrink.Options{SearchOnly: true})
	require.NoError(t, err)
	shape := func(size, steps, nodes int) string {
		if nodes > 0 {
			return fmt.Sprintf("a trap at N=%d", size)
		}
		return fmt.Sprintf("%d steps at N=%d", steps, size)
	}
	got := shape(len(result.Counterexample.Start), len(result.Counterexample.Steps), len(result.Counterexample.Trap))
	want := shape(len(minimal.Start), len(minimal.Steps), len(minimal.Trap))
	s.shrunk.add(t, got == want, "shrunk to "+got+", not "+want)
	return true
}
