package fuzz_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/jobs/mutate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

// Package mutate is tested here, where its state type is already compiled.
func TestEachMutantDoesWhatItsWordsSay(t *testing.T) {
	mutants, err := mutate.All(t.Context(), erase.Program(protocols.CTC(), properties.Predicate[protocols.Privilege]{}, nil), []int{6})
	require.NoError(t, err)
	// With m=4, a process at 3 whose left neighbour is at 0 passes by writing 1.
	got := map[string][]int{}
	for _, m := range mutants {
		_, user, err := engine.NewCompiler(m.Program, 0).Caller(t.Context(), 6)
		require.NoError(t, err)
		got[m.Change] = nil
		for _, o := range user.Outcomes(engine.View{Self: 3}) {
			got[m.Change] = append(got[m.Change], int(o.Next))
		}
	}
	// A coin stuck at false is left out: it is the same as never writing.
	assert.Equal(t, map[string][]int{
		"action A is dropped":                                nil,
		"action A never writes T":                            {3, 3},
		"action A writes T one too high":                     {3, 2},
		"action A writes T one too low":                      {3, 0},
		"action A has coin 1 stuck at true (or its highest)": {1},
	}, got)
}
