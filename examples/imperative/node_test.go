package imperative

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// A Node holds a string and a function, so it cannot be the state. Use the part
// that changes and that a fault can corrupt. What is configured becomes a role.
type view = ring.View[Beacon]

const gateway = 1

// tick runs the real code on a new Node each time, since callbacks must be pure and
// are called from several goroutines. Code that needs randomness would be given
// ring.Coins in place of its generator.
func tick(v view) Beacon {
	node := Node{Gateway: v.Role() == gateway, Slots: uint8(v.N())}
	node.Restore(v.Self())
	node.Tick(v.Left())
	return node.Beacon()
}

// hasWork is the guard. For code without coins, a dry run tells.
func hasWork(v view) bool { return tick(v) != v.Self() }

func wrapped(guard func(view) bool) fuzz.Suite[Beacon] {
	// Where takes any function of the whole ring, though All and Exactly are faster.
	inOrder := properties.Where("in-order", func(c ring.Config[Beacon]) bool {
		for p := range c.N() {
			if int(c.State(p).Slot) != p {
				return false
			}
		}
		return true
	})
	return fuzz.Suite[Beacon]{
		Protocol: ring.Protocol[Beacon]{
			Name:     "slots",
			Max:      func(n int) Beacon { return Beacon{Slot: uint8(n - 1)} },
			Supports: func(n int) bool { return n <= 255 },
			Role: func(index, _ int) int {
				if index == 0 {
					return gateway
				}
				return 0
			},
			Actions: []ring.Action[Beacon]{{Name: "tick", Guard: guard, Do: func(v view, _ ring.Coins) Beacon { return tick(v) }}},
		},
		Properties: []properties.Property[Beacon]{properties.Converges(inOrder), properties.Closed(inOrder)},
		Sizes:      []int{2, 3, 4, 5, 16},
		Cases:      100,
	}
}

func TestSlots(t *testing.T) { wrapped(hasWork).Test(t) }

// The timer calls Tick all the time, so it is tempting to make the guard always
// true. But then the daemon may pick a node with nothing to do, for ever.
func TestTheGuardMustBeReal(t *testing.T) {
	report, err := wrapped(func(view) bool { return true }).Run(t.Context())
	require.NoError(t, err)
	require.Equal(t, fuzz.Violated, report.Verdict())
	trap := report.Results[0].Counterexample
	assert.Equal(t, 1, trap.Nodes, "the ring never changes")
	t.Log(trap)
}
