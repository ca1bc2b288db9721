package fuzz_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
)

// The release that brought format version 3 wrote the files in testdata/v3. Nothing rewrites them.
func v3(name string) string { return filepath.Join(testdata, "v3", name) }

func TestStoredFilesOfVersion3KeepTheirMeaning(t *testing.T) {
	text := ""
	for _, name := range []string{"network-trap", "network-lockstep", "network-leftward", "network-uint64", "network-run", "uint64"} {
		text += load(t, v3(name+".json")).String() + "\n"
	}
	golden(t, "version-3", text)

	var shards []fuzz.Report
	for _, name := range []string{"shard-1.json", "shard-2.json"} {
		shard, err := fuzz.LoadReport(v3(name))
		require.NoError(t, err)
		shards = append(shards, shard)
	}
	merged, err := fuzz.Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, load(t, v3("network-uint64.json")).String(), merged.Results[0].Counterexample.String())
}
