//go:build bench

package catalogue

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/sweep"
	"github.com/ringcheck/ringcheck/internal/prove/symbolic"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
)

// provable is a [Claim] that can be handed to one prover alone.
type provable interface {
	caseAt(n int, d disguise.Disguise) prooftest.Case
}

func (c claim[S]) caseAt(n int, d disguise.Disguise) prooftest.Case {
	s := c.suite(Settings{Disguise: d})
	return prooftest.Of(properties.Claim[S]{Protocol: s.Protocol, Daemon: s.Daemon, Assume: s.Assume, Property: s.Properties[0]}, n)
}

// No search runs here, so this tells nothing of how the held-out faults fare.
func TestNoProverProvesAFault(t *testing.T) {
	const tables, largestSampled = 4, 9
	limits := proof.Limits{Work: 5e5, Memory: proof.Quick.Memory}
	if sample.Long() {
		limits.Work = 2e7
	}
	answers := map[proof.Status]int{}
	for i, e := range slices.Concat(Faults(), HeldOut(), Tables(0, tables)) {
		failing := slices.Concat(e.Violated, e.Large)
		disguises := []disguise.Disguise{{}, disguise.Random(uint64(i)), disguise.Random(uint64(i + 1))}
		if !sample.Long() {
			failing = failing[:1]
			disguises = disguises[:2]
		}
		for _, n := range failing {
			if !sample.Long() && n > largestSampled {
				continue
			}
			for _, d := range disguises {
				c := e.Claim.(provable).caseAt(n, d)
				for _, answer := range c.DecideEach(t, limits, walk.Prover{}, new(sweep.Prover), symbolic.Prover{}) {
					require.NotEqual(t, proof.Proved, answer.Status, "%s at N=%d, disguise %+v", e.Name, n, d)
					answers[answer.Status]++
				}
			}
		}
	}
	t.Logf("%d refuted, %d given up, %d declined", answers[proof.Refuted], answers[proof.GaveUp], answers[proof.Declined])
	require.NotZero(t, answers[proof.Refuted])
	require.NotZero(t, answers[proof.GaveUp])
}
