//go:build whole

package table_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func TestAShiftMustKeepWhoMayStandStill(t *testing.T) {
	type state = protocols.Election
	// Seen from T alone, every process may add one. But one at 0 may also be disabled.
	p := ring.Protocol[state]{
		Name: "counter",
		Max:  func(int) state { return state{T: 2} },
		Actions: []ring.Action[state]{{
			Name:  "add",
			Guard: func(v ring.View[state]) bool { return v.Self().T != 0 || v.Self().C },
			Do:    func(v ring.View[state], _ ring.Coins) state { return state{T: (v.Self().T + 1) % 3} },
		}},
	}
	level := properties.All("level", func(v ring.View[state]) bool { return v.Self().T == v.Left().T })
	whole, meter := read(t, prooftest.Of(properties.Claim[state]{Protocol: p, Property: properties.Closed(level)}, 3))
	small := whole.Project(table.Atom(0), meter)
	require.Equal(t, 3, small.Letters)
	assert.Len(t, small.Shifts(meter).All, 1)
}
