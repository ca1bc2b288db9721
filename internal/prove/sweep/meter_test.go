package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

func TestOnlyAPieceThatTakesTooMuchWorkIsGivenUpAlone(t *testing.T) {
	m := proof.NewMeter(t.Context(), proof.Limits{Work: 100, Memory: 100})
	try := func(work int, bytes int64) (bool, error) {
		return m.Try(10, func() error {
			m.Hold(bytes)
			return m.Charge(work, 0)
		})
	}
	gaveUp, err := try(11, 60)
	require.NoError(t, err)
	assert.True(t, gaveUp)

	gaveUp, err = try(10, 60)
	require.NoError(t, err, "what the first piece held is free again")
	assert.False(t, gaveUp)

	_, err = try(1, 60)
	assert.ErrorIs(t, err, proof.ErrStopped)
	assert.True(t, m.Stopped())
}
