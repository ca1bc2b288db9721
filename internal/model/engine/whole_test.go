//go:build whole

package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func TestAMoveAllocatesNothing(t *testing.T) {
	for _, d := range modeltest.Daemons() {
		var claimed []properties.Property[protocols.SSLEState]
		for _, c := range protocols.SSLEClaims() {
			claimed = append(claimed, c.Property)
		}
		program := erase.Program(protocols.SSLE(), properties.Predicate[protocols.SSLEState]{}, claimed)
		parsed, err := daemon.Parse(string(d))
		require.NoError(t, err)
		p, err := engine.NewCompiler(program, engine.TableViews).Problem(t.Context(), 63, parsed, program.Specs...)
		require.NoError(t, err)
		r := p.NewRing(t.Context())
		r.Reset(make([]engine.State, p.N))
		var monitors []*engine.Monitor
		for goal := range program.Specs {
			monitors = append(monitors, r.NewMonitor(goal))
			monitors[goal].Start()
		}
		// The mean over many runs is rounded down, so a stray allocation by the runtime does not count.
		assert.Zero(t, testing.AllocsPerRun(50, func() {
			for range 100 {
				if r.Advance(2, parsed.Single) == 0 {
					r.Step(r.PickUniform())
				}
				for _, m := range monitors {
					m.Observe()
				}
			}
		}), d)
	}
}
