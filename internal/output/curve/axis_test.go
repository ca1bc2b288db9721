package curve

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// The edges of the axes, for the tests in package curve_test.
const Left, Right, Top, Bottom = left, right, top, bottom

func TestAxesPutValuesAtTheirTicks(t *testing.T) {
	linear := timeAxis([]float64{10, 20}, 37, 400, 0)
	assert.Equal(t, []float64{0, 5, 10, 15, 20, 25, 30, 35, 40}, linear.ticks)
	assert.InDelta(t, 300, linear.at(10), 1e-9)
	steep := timeAxis([]float64{1, 3, 900}, 900, 300, 0)
	assert.Equal(t, []float64{1, 10, 100, 1000}, steep.ticks)
	assert.InDelta(t, 200, steep.at(10), 1e-9)
	assert.True(t, sizeAxis([]float64{4, 8, 16, 32, 64}, 0, 500).logarithmic)
	assert.Equal(t, []float64{3, 5, 7}, sizeAxis([]float64{3, 5, 7}, 0, 500).ticks)
}
