//go:build bench

package spin_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/bench/internal/spin"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

func TestTheModelHoldsAndCanFail(t *testing.T) {
	if !spin.Installed() || !sample.Long() {
		t.Skip("needs spin, cc and RINGCHECK_LONG=1")
	}
	sound, err := spin.Verify(t.Context(), spin.Model, 3)
	require.NoError(t, err)
	assert.True(t, sound.Holds)

	// Incrementing t rather than passing it breaks closure on a ring of 2.
	broken, err := spin.Verify(t.Context(), strings.Replace(spin.Model, "t[p] = passed(t)", "t[p] = (t[p] + 1) % M", 1), 2)
	require.NoError(t, err)
	assert.False(t, broken.Holds)
}
