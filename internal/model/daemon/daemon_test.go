package daemon

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDaemonNames(t *testing.T) {
	for _, name := range append(Names(), "bounded:1", "bounded:1048576") {
		d, err := Parse(name)
		require.NoError(t, err)
		assert.Equal(t, name, d.String())
	}
	d, err := Parse("")
	require.NoError(t, err)
	assert.Equal(t, "distributed", d.String())
	for _, name := range []string{"fair", "bounded", "bounded:", "bounded:0", "bounded:-1", "bounded:1048577", "bounded:1.5"} {
		_, err := Parse(name)
		assert.ErrorContains(t, err, `unknown daemon "`+name+`"`)
	}
}
