//go:build bench

package catalogue_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/mutate"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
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

// This takes a sample of the mutants of the shipped protocols, and make long takes them
// all. With -v it prints the score.
func TestSearchAndShrinkingMatchTheExactSolver(t *testing.T) {
	s := &score{every: 41}
	if sample.Long() {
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
	mutated := supported
	if s.every > 1 {
		mutated = supported[:2] // telling mutants apart at every size would be most of the work
	}
	for _, claim := range claims {
		program := erase.Program(p, claim.Assume, []properties.Property[S]{claim.Property})
		program.Query = program.Specs[len(program.Specs)-1]
		mutants, err := mutate.All(t.Context(), program, mutated)
		require.NoError(t, err)
		for _, mutant := range mutants {
			s.claims++
			if s.claims%s.every == 0 {
				name := fmt.Sprint(p.Name, "/", mutant.Change, "/", claim.Property.Name())
				t.Run(name, func(t *testing.T) { judge(t, s, subject{mutant.Program, claim.Daemon}, supported) })
			}
		}
	}
}

// subject is a mutant with one property.
type subject struct {
	program *engine.Program
	daemon  ring.Daemon
}

// largestExact and smallestLarge keep the sizes that are exhausted apart from
// those that shrinking starts at.
const largestExact, smallestLarge = 8, 11

func judge(t *testing.T, s *score, claim subject, supported []int) {
	compiled := enginetest.Query(t, claim.program, claim.daemon, engine.TableViews)
	var minimal *engine.Witness
	for i, n := range supported {
		truth, err := exact.Prover{}.Decide(t.Context(), enginetest.At(t, compiled, n), proof.Quick)
		require.NoError(t, err)
		if n > largestExact || truth.Status == proof.GaveUp {
			supported = supported[i:]
			break
		}
		if truth.Witness == nil {
			s.clean++
			assert.NotEqual(t, fuzz.Violated, claim.search(t, n, 100).Verdict, "N=%d", n)
			continue
		}
		s.found.add(t, claim.search(t, n, 0).Verdict == fuzz.Violated, fmt.Sprint("missed at N=", n))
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

func (s subject) suite(sizes []int, cases int) check.Suite {
	return check.Suite{Program: s.program, Settings: settings.Settings{Daemon: s.daemon, Sizes: sizes, Cases: cases, SearchOnly: true}}
}

func (s subject) search(t *testing.T, n, cases int) fuzz.Result {
	report, err := s.suite([]int{n}, cases).Check(t.Context())
	require.NoError(t, err)
	return report.Results[len(report.Results)-1]
}

// shrinks scores the shrinking of a failure at size n, if the search finds one.
func shrinks(t *testing.T, s *score, claim subject, n int, minimal *engine.Witness) bool {
	large := claim.search(t, n, 500).Counterexample
	if large == nil {
		return false
	}
	result, err := claim.suite(sizes.Range(2, n), 0).Shrink(t.Context(), large)
	require.NoError(t, err)
	shape := func(size, steps, nodes int) string {
		if nodes > 0 {
			return fmt.Sprintf("a trap at N=%d", size)
		}
		return fmt.Sprintf("%d steps at N=%d", steps, size)
	}
	got := shape(result.Counterexample.Size, result.Counterexample.Steps, result.Counterexample.Nodes)
	want := shape(len(minimal.Start), len(minimal.Steps), len(minimal.Trap))
	s.shrunk.add(t, got == want, "shrunk to "+got+", not "+want)
	return true
}
