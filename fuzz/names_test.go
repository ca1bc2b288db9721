package fuzz_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// latin1 has names as a file in Latin-1 would give them.
func latin1() fuzz.Suite[int] {
	p := doing(1, func(view, ring.Coins) int { return 0 })
	p.Name, p.Actions[0].Name = "caf\xe9 ##[x]", "r\xe9p\xe9ter"
	return suiteOf(p, []int{2}, properties.Closed(properties.All("\xe9gal", is(1))))
}

func TestANameThatIsNotUTF8SavesAFileThatReplays(t *testing.T) {
	s := latin1()
	path := filepath.Join(t.TempDir(), "saved.json")
	require.NoError(t, run(t, s).Results[0].Counterexample.Save(path))
	assert.NotContains(t, read(t, path), "##[")
	saved, err := fuzz.LoadTranscript(path)
	require.NoError(t, err)
	result, err := s.Replay(t.Context(), saved)
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, result.Verdict)

	shards := shardsOf(t, s, 2)
	assert.NotContains(t, asJSON(t, shards[0]), "##[")
	merged, err := fuzz.Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, merged.Verdict())
}

func TestNamesThatAFileCannotTellApartAreRefused(t *testing.T) {
	s := latin1()
	s.Properties = append(s.Properties, properties.Closed(properties.All("\xe8gal", is(1))))
	_, err := s.Run(t.Context())
	assert.ErrorContains(t, err, "two properties are named")

	s = latin1()
	s.Protocol.Overlap = true
	s.Protocol.Actions = append(s.Protocol.Actions, ring.Action[int]{Name: "r\xe8p\xe8ter", Guard: always[int], Do: idle})
	_, err = s.Run(t.Context())
	assert.ErrorContains(t, err, "two actions are named")
}
