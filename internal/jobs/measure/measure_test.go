package measure

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
)

func TestAWorstCaseClaimsNoMoreThanIsKnown(t *testing.T) {
	assert.Equal(t, report.Estimate{Value: 9.5, Low: 9.5, High: 9.5}, figureOf(exact.WorstCase{Low: 9.5, High: 9.5}))
	assert.Equal(t, atLeast(20), figureOf(exact.WorstCase{Low: 20, High: 40}))

	random := randomRuns{Sample: stats.Sample{Finished: slices.Repeat([]int{10}, 1000)}}
	assert.Equal(t, atLeast(12), rowOf(worstCase{Low: 12}, random).Worst)
	raised := rowOf(worstCase{Low: 2}, random).Worst
	assert.True(t, raised.LowerBound && 9.5 < raised.Low && raised.Low <= 10, "%+v", raised)
}
