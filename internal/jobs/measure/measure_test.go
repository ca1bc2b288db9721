package measure

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/fuzz/report"
)

func TestAWorstCaseClaimsNoMoreThanIsKnown(t *testing.T) {
	mean := report.Estimate{Value: 10, Low: 9, High: 11}
	for want, w := range map[report.Estimate]worstCase{
		{Value: 9.5, Low: 9.5, High: 9.5}:                {Expected: 9.5, Low: 9.5, High: 9.5, Exact: true},
		{Value: 20, Low: 20, High: 40, LowerBound: true}: {Expected: 30, Low: 20, High: 40, Exact: true},
		{Value: 12, Low: 8, High: 16, LowerBound: true}:  {Expected: 12, Low: 8, High: 16},
		{Value: 10, Low: 9, High: 11, LowerBound: true}:  {Expected: 8, Low: 7, High: 9},
	} {
		assert.Equal(t, want, worstBeside(w, mean))
	}
}
