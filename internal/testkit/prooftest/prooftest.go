// Package prooftest compares a prover, alone, with exhaustion on small rings. A false
// proof is the worst bug that ringcheck can have. Only tests import this package.
package prooftest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/ring"
)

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
	// New returns a fresh prover for each attempt.
	New func() proof.Prover
	// Kinds are drawn in turn, so one that is listed twice comes twice as often.
	Kinds []core.Kind
	// More are used in turn with [Mutant], [Random] and [Wide].
	More []Generator
	// Sample is the number of cases under each daemon in the gate.
	Sample int
	// Limits are the prover's.
	Limits proof.Limits
	// Check, if set, makes further assertions on each case, even one that is declined.
	Check func(t *testing.T, r Result)
}

// Result is what became of one case.
type Result struct {
	Case Case
	// Truth is the answer of exhaustion, and is Proved or Refuted.
	Truth, Answer proof.Answer
}

const (
	longSample = 5000
	// mostDraws is how many cases may be drawn for each that counts.
	mostDraws = 10
	// Under each daemon, these shares of the cases must be false, and proved.
	leastFalse, leastProved = 0.15, 0.1
)

// exhaustion is what one case may cost.
var exhaustion = proof.Limits{Work: 3e6, Memory: 64 << 20}

// Run fails the test if the prover contradicts exhaustion on any case, if the checker
// rejects one of its witnesses, or if too few cases are false or proved to tell. A case
// does not count if it is too large to exhaust, or if the prover declines it.
func (c Comparison) Run(t *testing.T) {
	t.Helper()
	cases := sample.Size(c.Sample, longSample)
	generators := append([]Generator{Mutant, Random, Wide}, c.More...)
	scores := map[ring.Daemon]score{}
	wanted := Daemons()
	for seed := 0; len(wanted) > 0; seed++ {
		require.Less(t, seed, mostDraws*max(cases, c.Sample)*len(Daemons()), "too few cases count under %v", wanted)
		dice := rand.New(rand.NewPCG(uint64(seed), 0))
		generate := generators[seed%len(generators)]
		kind := c.Kinds[seed/len(generators)%len(c.Kinds)]
		drawn := generate(dice, kind, pick(dice, wanted...))
		if !slices.Contains(wanted, drawn.Daemon) {
			continue
		}
		r, counts := c.compare(t, drawn, dice, fmt.Sprintf("seed %d: %v", seed, drawn))
		if counts {
			scores[drawn.Daemon] = scores[drawn.Daemon].with(r)
		}
		wanted = slices.DeleteFunc(wanted, func(d ring.Daemon) bool { return scores[d].cases == cases })
	}
	var all score
	for _, d := range Daemons() {
		s := scores[d]
		t.Logf("%s: %d cases, %d false, %d proved (not vacuously)", d, s.cases, s.untrue, s.proved)
		if sample.Whole() {
			s.assertTelling(t, string(d))
		}
		all = score{all.cases + s.cases, all.untrue + s.untrue, all.proved + s.proved}
	}
	all.assertTelling(t, "all the daemons together")
}

// compare checks the prover's answer to one case, and reports whether the case counts.
func (c Comparison) compare(t *testing.T, drawn Case, dice *rand.Rand, name string) (r Result, counts bool) {
	t.Helper()
	claim, problem := drawn.Compile(t)
	truth, err := proof.Ask(t.Context(), exact.Prover{}, problem, exhaustion)
	require.NoError(t, err, name)
	if truth.Status != proof.Proved && truth.Status != proof.Refuted {
		return r, false
	}
	r = Result{Case: drawn, Truth: truth, Answer: drawn.decide(t, claim, problem, c.New(), c.Limits)}
	r.requireAgreement(t, name)
	if c.Check != nil {
		c.Check(t, r)
	}
	if r.Answer.Status == proof.Declined {
		return r, false
	}
	// An attempt that runs out at any point must not take that for an answer.
	starved := r
	starved.Answer = drawn.decide(t, claim, problem, c.New(), c.tooLittle(dice, r.Answer.Work))
	starved.requireAgreement(t, name+", with too little room")
	return r, true
}

// tooLittle draws limits below the work that an attempt took, or with little memory.
func (c Comparison) tooLittle(dice *rand.Rand, work float64) proof.Limits {
	const littleMemory = 64 << 10
	if dice.IntN(4) == 0 {
		return proof.Limits{Work: c.Limits.Work, Memory: dice.Int64N(littleMemory)}
	}
	return proof.Limits{Work: dice.Float64() * work, Memory: c.Limits.Memory}
}

func (r Result) requireAgreement(t *testing.T, name string) {
	t.Helper()
	switch r.Answer.Status {
	case proof.Proved:
		require.Equal(t, proof.Proved, r.Truth.Status, "a false proof: %s", name)
		if !r.Answer.MaybeVacuous {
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

// score counts the cases under one daemon.
type score struct{ cases, untrue, proved int }

// assertTelling fails the test if too few cases are false, or too few are proved.
func (s score) assertTelling(t *testing.T, under string) {
	t.Helper()
	assert.GreaterOrEqual(t, float64(s.untrue), leastFalse*float64(s.cases), "too few cases are false under %s", under)
	assert.GreaterOrEqual(t, float64(s.proved), leastProved*float64(s.cases), "too few cases are proved under %s", under)
}

func (s score) with(r Result) score {
	s.cases++
	if r.Truth.Status == proof.Refuted {
		s.untrue++
	}
	if r.Answer.Status == proof.Proved && !r.Answer.Vacuous {
		s.proved++
	}
	return s
}
