package ringrapid_test

import (
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
	"github.com/ringcheck/ringcheck/protocols"
)

type token = protocols.Token

func seeded(t *testing.T, checks string) {
	testlog.Isolate(t)
	testlog.SetFlag(t, "rapid.seed", "1")
	testlog.SetFlag(t, "rapid.checks", checks)
}

func TestRapidsLeaningToSmallNumbersDoesNotReachSeedsOrSubsets(t *testing.T) {
	const draws = 1000
	cases := ringrapid.Cases(faults.DTC()[0].Suite(12))
	var ones, picks, picked, unedited int
	tactics := map[fuzz.Tactic]int{}
	for seed := range draws {
		c := cases.Example(seed)
		ones += bits.OnesCount64(c.Seed)
		tactics[c.Strategy.Tactic]++
		for _, pick := range c.Picks {
			picks, picked = picks+1, picked+len(pick)
		}
		if len(c.Picks) == 0 {
			unedited++
		}
	}
	assert.InDelta(t, 12, float64(ones)/draws, 0.5, "of a seed's 24 bits")
	assert.InDelta(t, 5, float64(picked)/float64(picks), 0.3, "one process, and half of the next eight")
	assert.InDelta(t, 0.6, float64(unedited)/draws, 0.1)
	for tactic := range fuzz.Lockstep + 1 {
		assert.Greater(t, tactics[tactic], draws/25, tactic)
	}
}

func TestCasesReachEverySize(t *testing.T) {
	cases, seen := ringrapid.Cases(faults.DTC()[0].Suite()), map[int]bool{}
	for seed := range 2000 {
		seen[len(cases.Example(seed).Start)] = true
	}
	assert.Len(t, seen, 63)
}

func TestRapidShrinksACaseUnderAnAssertionOfYourOwn(t *testing.T) {
	seeded(t, "500")
	cases := ringrapid.Cases(faults.DTC()[0].Suite())
	var last fuzz.Case[token]
	_, failed := testlog.Run("TestIt", func(t testing.TB) {
		rapid.Check(t, func(t *rapid.T) {
			if last = cases.Draw(t, "case"); len(last.Start) >= 7 {
				t.Fatal("too large")
			}
		})
	})
	require.True(t, failed)
	assert.Equal(t, fuzz.Case[token]{Start: make([]token, 7)}, last)
}

func TestCheckFailsAlikeOnEveryRunSoThatRapidShrinks(t *testing.T) {
	seeded(t, "500")
	log, _ := testlog.Run("TestIt", func(t testing.TB) { ringrapid.Check(t, faults.DTC()[0].Suite()) })
	assert.NotContains(t, log, "flaky")
	assert.Regexp(t, `\[rapid\] failed after \d+ tests: fair:n-2 is violated\n`, log)
	assert.Contains(t, log, "draw case: ring of 2, 0 picks, then uniform, seed 0")
}

func TestACheckOfNoCasesDoesNotPass(t *testing.T) {
	seeded(t, "4")
	testlog.SetFlag(t, "test.short", "true")
	log, failed := testlog.Run("TestIt", func(t testing.TB) { ringrapid.Check(t, faults.DTC()[0].Suite()) })
	assert.True(t, failed)
	assert.Contains(t, log, "no case was tried")
}

func TestCheckDoesNotPanicInAFailedTest(t *testing.T) {
	log, _ := testlog.Run("TestIt", func(t testing.TB) {
		t.Fail()
		ringrapid.Check(t, faults.DTC()[0].Suite())
	})
	assert.Contains(t, log, "has already failed")
}

func TestADrawFromAMalformedSuiteNamesTheCause(t *testing.T) {
	seeded(t, "100")
	wrongAtThree := faults.DTC()[0].Suite(2, 3)
	wrongAtThree.Protocol.Max = func(n int) token { return token{DT: 8 - 3*n} }
	for want, suite := range map[string]fuzz.Suite[token]{
		"has no properties": {Protocol: protocols.DTC()},
		"at N=3":            wrongAtThree,
	} {
		log, failed := testlog.Run(want, func(t testing.TB) {
			rapid.Check(t, func(t *rapid.T) { ringrapid.Cases(suite).Draw(t, "case") })
		})
		assert.True(t, failed)
		assert.Contains(t, log, want)
	}
}
