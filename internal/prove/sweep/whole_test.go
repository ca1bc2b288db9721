//go:build whole

package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func uniqueLeader(p ring.Protocol[protocols.Election]) properties.Claim[protocols.Election] {
	return properties.Claim[protocols.Election]{
		Protocol: p,
		Daemon:   ring.Bounded(2),
		Property: properties.EventuallyUnique("leader", protocols.IsLeader),
	}
}

func TestSizesWithEqualTablesShareASearch(t *testing.T) {
	faulty := protocols.LE()
	faulty.Actions[1].Do = faulty.Actions[2].Do // A2 keeps its colour
	for want, p := range map[proof.Status]ring.Protocol[protocols.Election]{proof.Proved: protocols.LE(), proof.GaveUp: faulty} {
		prover := new(Prover)
		first := decide(t, prover, compile(t, uniqueLeader(p), 8), proof.Quick)
		decide(t, prover, compile(t, uniqueLeader(p), 9), proof.Quick)
		later := decide(t, prover, compile(t, uniqueLeader(p), 10), proof.Quick)
		assert.Equal(t, want, first.Status)
		assert.Equal(t, want, later.Status)
		assert.Less(t, later.Work, first.Work/4)
	}
}
