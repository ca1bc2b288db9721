//go:build realfuzz && bench

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/gofuzz"
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
)

// TestRealFuzzing runs go test -fuzz on Suite.Fuzz, with exhaustion off and no
// corpus but the built-in seeds:
//
//	go test -tags realfuzz,bench ./bench
func TestRealFuzzing(t *testing.T) {
	fuzzer, err := gofuzz.Build(t.Context(), t.TempDir())
	require.NoError(t, err)

	// caught wants a counterexample on a ring of some size within 100,000 executions.
	caught := func(subject string, among []int, size int, mustMutate bool) {
		t.Run(fmt.Sprint(subject, "/", size), func(t *testing.T) {
			t.Parallel()
			r, err := fuzzer.Run(t.Context(), gofuzz.Target{Subject: subject, Settings: catalogue.Settings{Sizes: among, SearchOnly: true}, Executions: 100_000})
			require.NoError(t, err)
			require.True(t, r.Failed, r.Output)
			require.Contains(t, r.Output, "VIOLATED")
			saved, err := filepath.Glob(filepath.Join(r.Dir, "testdata", "ringcheck", "*", "*"))
			require.NoError(t, err)
			require.NotEmpty(t, saved, r.Output)
			cx, err := fuzz.LoadTranscript(saved[0])
			require.NoError(t, err)
			// Under the fuzzer shrinking has a time limit, which a busy machine can reach.
			assert.True(t, cx.Size == size || cx.Size > size && cx.Open == "shrinking was cut short", r.Output)
			assert.True(t, r.Mutated || !mustMutate, r.Output)
			t.Logf("a %s, found by mutation: %t", cx.Kind, r.Mutated)
		})
	}
	for _, s := range catalogue.Faults() {
		// A single value in 2^32 is for the benchmark to measure, not for a test to demand.
		if len(s.Violated) > 0 && s.Violated[0] < 6 && !strings.HasPrefix(s.Name, "wide-") {
			caught(s.Name, sizes.Range(2, 5), s.Violated[0], false)
		}
	}
	caught("dtc-n-2-fair", []int{11}, 11, false)
	caught("ctc-distributed", []int{15}, 15, false)

	// The seeds keep to the first nine sizes, at which these hold, and none carries its burst to the last.
	caught("ctc-increments", []int{3, 5, 7, 9, 11, 13, 15, 17, 19, 20}, 20, true)
	caught("ssctc-m-capped-at-3", []int{2, 3, 4, 5, 7, 8, 9, 10, 11, 13, 14, 15, 16, 17, 18}, 18, true)
}

func TestRealFuzzingOfThePlainHarness(t *testing.T) {
	var out strings.Builder
	require.NoError(t, runCommand(t.Context(), &out, "-seeds=1", "-cap=1m", "-only=fixed-at-2", "shrinking"))
	assert.Equal(t, 10, strings.Count(out.String(), "| 1/1, "), "each of five finders finds it, in its row and in the total:\n%s", &out)
}
