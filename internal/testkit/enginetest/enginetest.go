// Package enginetest compiles typed claims for the tests of internal packages.
package enginetest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Claim erases a claim, for tables of up to tableViews views.
func Claim[S comparable](t testing.TB, c properties.Claim[S], tableViews int) *engine.Claim {
	t.Helper()
	return Query(t, erase.Claim(c), c.Daemon, tableViews)
}

// Query returns the claim that a program has its Query under a daemon.
func Query(t testing.TB, p *engine.Program, d ring.Daemon, tableViews int) *engine.Claim {
	t.Helper()
	parsed, err := daemon.For(string(d), p.Network)
	require.NoError(t, err)
	claim, err := engine.NewCompiler(p, tableViews).Claim(parsed, p.Query)
	require.NoError(t, err)
	return claim
}

// At compiles a claim at size n.
func At(t testing.TB, c *engine.Claim, n int) *engine.Problem {
	t.Helper()
	p, err := c.At(t.Context(), n)
	require.NoError(t, err)
	return p
}

// Certify ends the test unless the checker confirms a witness.
func Certify(t testing.TB, c *engine.Claim, w *engine.Witness) engine.Certificate {
	t.Helper()
	require.NotNil(t, w)
	cx, err := c.Certify(t.Context(), w)
	require.NoError(t, err)
	return cx
}
