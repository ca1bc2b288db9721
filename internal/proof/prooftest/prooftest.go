// Package prooftest compares a prover, alone, with exhaustion on small rings. A false
// proof is the worst bug that ringcheck can have. Only tests import this package.
package prooftest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/exact"
	"github.com/ringcheck/ringcheck/internal/proof"
	"github.com/ringcheck/ringcheck/ring"
)

// Long reports whether the larger sweeps were asked for.
func Long() bool { return os.Getenv("RINGCHECK_LONG") == "1" }

// Daemons lists every kind of daemon, and two bounds.
func Daemons() []ring.Daemon {
	return []ring.Daemon{
		ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral,
		ring.WeaklyFair, ring.FairCentral, ring.Bounded(1), ring.Bounded(2),
	}
}

// A Generator draws a case that is small enough to exhaust. It should mostly use the
// kind and the daemon that it is given.
type Generator func(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case

// Comparison is a test of one prover.
type Comparison struct {
	// New returns a fresh prover for each case.
	New func() proof.Prover
	// Kinds are drawn in turn, so one that is listed twice comes twice as often.
	Kinds []core.Kind
	// More are used in turn with [Mutant], [Random] and [Wide].
	More []Generator
	// Sample is the number of cases, and Whole the number if [Long]. Whole is at least 5,000.
	Sample, Whole int
	// LeastProved is the share of the cases that must be proved. The default is a tenth.
	LeastProved float64
	// Limits are the prover's. The default is [proof.Quick].
	Limits proof.Limits
	// Check, if set, makes further assertions on each case.
	Check func(t *testing.T, r Result)
}

// Result is what became of one case.
type Result struct {
	Case Case
	// Truth is the answer of exhaustion, and is Proved or Refuted.
	Truth, Answer proof.Answer
}

const (
	leastWhole         = 5000
	leastFalse         = 0.15
	defaultLeastProved = 0.1
)

// exhaustion is what one case may cost. Those that need more are not counted.
var exhaustion = proof.Limits{Work: 3e6, Memory: 64 << 20}

// Run fails the test if the prover contradicts exhaustion on any case, if the checker
// rejects one of its witnesses, or if too few cases are false or proved to tell.
func (c Comparison) Run(t *testing.T) {
	t.Helper()
	cases := c.Sample
	if Long() {
		cases = max(c.Whole, leastWhole)
	}
	generators := append([]Generator{Mutant, Random, Wide}, c.More...)
	daemons := Daemons()
	var seen score
	for seed := 0; seen.cases < cases; seed++ {
		require.Less(t, seed, 3*cases, "too many cases are too large to exhaust")
		dice := rand.New(rand.NewPCG(uint64(seed), 0))
		generate := generators[seed%len(generators)]
		kind := c.Kinds[seed/len(generators)%len(c.Kinds)]
		r, settled := c.try(t, generate(dice, kind, pick(dice, daemons...)))
		if !settled {
			continue
		}
		r.requireAgreement(t, seed)
		if c.Check != nil {
			c.Check(t, r)
		}
		seen.add(r)
	}
	t.Log(seen)
	leastProved := c.LeastProved
	if leastProved == 0 {
		leastProved = defaultLeastProved
	}
	assert.GreaterOrEqual(t, float64(seen.untrue), leastFalse*float64(cases), "too few cases are false")
	assert.GreaterOrEqual(t, float64(seen.answers[proof.Proved]-seen.vacuous), leastProved*float64(cases), "too few cases are proved")
}

func (c Comparison) try(t *testing.T, drawn Case) (r Result, settled bool) {
	t.Helper()
	claim, problem := drawn.Compile(t)
	truth, err := exact.Prover{}.Decide(t.Context(), problem, exhaustion)
	require.NoError(t, err, drawn)
	if truth.Status != proof.Proved && truth.Status != proof.Refuted {
		return r, false
	}
	limits := c.Limits
	if limits == (proof.Limits{}) {
		limits = proof.Quick
	}
	return Result{Case: drawn, Truth: truth, Answer: drawn.decide(t, claim, problem, c.New(), limits)}, true
}

func (r Result) requireAgreement(t *testing.T, seed int) {
	t.Helper()
	name := fmt.Sprintf("seed %d: %v", seed, r.Case)
	switch r.Answer.Status {
	case proof.Proved:
		require.Equal(t, proof.Proved, r.Truth.Status, "a false proof: %s", name)
		if r.Answer.Vacuous || !r.Case.hasIdentifiers() {
			require.Equal(t, r.Truth.Vacuous, r.Answer.Vacuous, "whether the premise is empty: %s", name)
		}
	case proof.Refuted:
		require.Equal(t, proof.Refuted, r.Truth.Status, "a true claim is refuted: %s", name)
		if r.Answer.Shortest && r.Truth.Shortest && r.Answer.Witness != nil && r.Truth.Witness != nil {
			require.Len(t, r.Answer.Witness.Steps, len(r.Truth.Witness.Steps), "the trace is not the shortest: %s", name)
		}
	case proof.Declined, proof.GaveUp:
		require.NotEmpty(t, r.Answer.Why, name)
	}
}

// score counts the cases so far.
type score struct {
	cases, untrue, vacuous int
	// untrueTried counts the false cases that the prover did not decline.
	untrueTried int
	answers     [proof.Refuted + 1]int
}

func (s *score) add(r Result) {
	s.cases++
	s.answers[r.Answer.Status]++
	if r.Answer.Vacuous {
		s.vacuous++
	}
	if r.Truth.Status == proof.Refuted {
		s.untrue++
	}
	if r.Truth.Status == proof.Refuted && r.Answer.Status != proof.Declined {
		s.untrueTried++
	}
}

func (s score) String() string {
	return fmt.Sprintf("%d cases, %d false (%d of them not declined): %d proved (%d vacuously), %d refuted, %d given up, %d declined",
		s.cases, s.untrue, s.untrueTried, s.answers[proof.Proved], s.vacuous, s.answers[proof.Refuted], s.answers[proof.GaveUp], s.answers[proof.Declined])
}
