//go:build whole

package prove

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func TestOnlyAnUntouchedCrossoverIsProvedByParts(t *testing.T) {
	type (
		claim = properties.Claim[prooftest.Pair]
		view  = ring.View[prooftest.Pair]
	)
	weak, strong := prooftest.Tokens(2, true), prooftest.Tokens(2, false)
	onWeak, onStrong := ring.OnWeak[int](weak.Enabled), ring.OnStrong[int](strong.Enabled)
	some := func(atom func(view) bool) properties.Predicate[prooftest.Pair] {
		return properties.AtLeast(1, "some", atom)
	}
	about := func(p properties.Predicate[prooftest.Pair]) func(*claim) {
		return func(c *claim) { c.Property = properties.Closed(p) }
	}
	for name, test := range map[string]struct {
		want   verify.Part
		change func(*claim)
	}{
		"as made":           {verify.Weak, func(*claim) {}},
		"renamed":           {verify.Weak, func(c *claim) { c.Protocol.Actions[0].Name = "other" }},
		"a lifted formula":  {verify.Weak, about(properties.OnWeak[int](properties.AtLeast(1, "some", weak.Enabled)))},
		"about the strong":  {verify.Strong, about(some(onStrong))},
		"about no atom":     {verify.Strong, func(c *claim) { c.Property = properties.NoDeadlock[prooftest.Pair]() }},
		"about both":        {verify.Whole, about(properties.And(some(onWeak), some(onStrong)))},
		"a wrapped atom":    {verify.Whole, about(some(func(v view) bool { return onWeak(v) || v.Self().Strong == 1 }))},
		"assuming the rest": {verify.Whole, func(c *claim) { c.Assume = some(onStrong) }},
		"a dropped action":  {verify.Whole, func(c *claim) { c.Protocol.Actions = c.Protocol.Actions[:1] }},
		"a test on steps": {verify.Whole, func(c *claim) {
			c.Property = properties.PreservesEach("anything", some(onWeak), func(_, _ view) bool { return true })
		}},
		"another statement": {verify.Whole, func(c *claim) {
			c.Protocol = prooftest.Rewrite(c.Protocol, func(_ view, next prooftest.Pair) prooftest.Pair { return next })
		}},
		"a guard from another cross-over": {verify.Whole, func(c *claim) {
			c.Protocol.Actions[1].Guard = ring.Crossover(weak, strong).Actions[1].Guard
		}},
	} {
		changed := claim{Protocol: ring.Crossover(weak, strong), Property: properties.Closed(some(onWeak))}
		test.change(&changed)
		c, result := sweepTrial(t, name, prooftest.Of(changed, 3), classMethods)
		require.NotEmpty(t, result.Proofs, "%s: %s", name, result.Obstacle)
		cert := result.Proofs[0].Certificate
		assert.Equal(t, test.want, cert.Part, name)
		for _, cert.Part = range []verify.Part{verify.Weak, verify.Strong, "other"} {
			if cert.Part == test.want {
				continue
			}
			_, err := c.prover.Confirm(t.Context(), c.claim, 3, &cert, classLimits)
			assert.ErrorContains(t, err, "not about that part alone", name)
		}
	}
}

func TestTheWholeIsTriedWhereTheWeakPartAloneFails(t *testing.T) {
	// Under the synchronous daemon this strong part moves everybody, so the weak bits stay equal.
	weak, strong := prooftest.Tokens(2, false), prooftest.Tokens(2, false)
	strong.Actions[0].Guard = func(ring.View[int]) bool { return true }
	level := properties.All("level", ring.OnWeak[int](weak.Enabled))
	claim := properties.Claim[prooftest.Pair]{Protocol: ring.Crossover(weak, strong), Daemon: ring.Synchronous, Property: properties.Closed(level)}
	_, result := sweepTrial(t, "in step", prooftest.Of(claim, 3), classMethods)
	require.True(t, result.Sizes().Has(99), result.Obstacle)
	assert.Equal(t, verify.Whole, result.For(99).Certificate.Part)
}
