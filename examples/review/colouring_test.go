package review

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func suite(p ring.Protocol[State]) fuzz.Suite[State] {
	return fuzz.Suite[State]{
		Protocol:   p,
		Properties: []properties.Property[State]{properties.Converges(Proper()), properties.Closed(Proper())},
		Sizes:      []int{2, 3, 4, 5, 6},
	}
}

// This test failed on Before, and saved the file under testdata. The file stays:
// it is replayed first on every run, and go test -v says why it no longer applies.
func TestColouring(t *testing.T) { suite(After()).Test(t) }

// What the test above does with that file, spelt out.
func TestTheSavedCounterexampleIsStale(t *testing.T) {
	saved, err := fuzz.LoadTranscript("testdata/ringcheck/TestColouring/converges-proper.json")
	require.NoError(t, err)

	result, err := suite(Before()).Replay(t.Context(), saved)
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, result.Verdict, "it would catch a revert")

	_, err = suite(After()).Replay(t.Context(), saved)
	assert.ErrorIs(t, err, fuzz.ErrStale)
}

// A diff compares behaviour, not text. For a refactoring, assert diff.Identical().
func TestOnlyStatementsChanged(t *testing.T) {
	diff, err := fuzz.Diff(t.Context(), Before(), After(), 5)
	require.NoError(t, err)
	t.Log(diff)
	assert.Equal(t, 15, diff.Count, "of the 27 views, those with a clash")
	for _, v := range diff.Views {
		assert.Len(t, v.Before, 1)
		assert.Len(t, v.After, 2)
	}
}

// The coin costs time. With the figure asserted, a change that slows it fails.
func TestWhatTheFixCosts(t *testing.T) {
	central := suite(Before())
	central.Daemon = ring.Central // the only one of the two that Before can bear
	before, err := central.Worst(t.Context(), 5, Proper())
	require.NoError(t, err)
	assert.InDelta(t, 4, before.Expected, 1e-6)

	after, err := suite(After()).Worst(t.Context(), 5, Proper())
	require.NoError(t, err)
	require.True(t, after.Exact)
	assert.InDelta(t, 8, after.Expected, 1e-6)
}

// Each survivor is a harmless change, or shows that a property is missing.
func TestThePropertiesWouldNoticeABadChange(t *testing.T) {
	mutation, err := suite(After()).Mutate(t.Context())
	require.NoError(t, err)
	t.Log(mutation)
	require.NotEmpty(t, mutation.Mutants)
	assert.Empty(t, mutation.Survivors())
}
