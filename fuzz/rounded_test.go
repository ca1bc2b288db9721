package fuzz_test

import (
	"encoding/json"
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func TestAFileWithRoundedNumbersIsNotStale(t *testing.T) {
	const most = math.MaxInt / 2
	if most < math.MaxInt32 {
		t.Skip("no int is wide here")
	}
	staysFull := properties.Closed(properties.All("full", is(most)))
	faulty := suiteOf(doing(most, func(view, ring.Coins) int { return 0 }), []int{2}, staysFull)
	mended := suiteOf(doing(most, idle), []int{2}, staysFull)
	cx, err := faulty.Transcribe(t.Context(), staysFull, properties.Counterexample[int]{Start: []int{most, most}, Steps: []ring.Step{{{Process: 0}}}})
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "wide.json")
	require.NoError(t, cx.Save(path))

	replay := func(s fuzz.Suite[int], text string) error {
		saved, err := fuzz.LoadTranscript(write(t, path, text))
		if err == nil {
			_, err = s.Replay(t.Context(), saved)
		}
		return err
	}
	text := read(t, path)
	assert.NoError(t, replay(faulty, text))
	assert.ErrorIs(t, replay(mended, text), fuzz.ErrStale)

	var asFloats any
	require.NoError(t, json.Unmarshal([]byte(text), &asFloats))
	err = replay(faulty, asJSON(t, asFloats))
	assert.ErrorContains(t, err, path+": ")
	assert.ErrorContains(t, err, "has rounded the numbers past 2^53")
	assert.NotErrorIs(t, err, fuzz.ErrStale)
}

func TestARoundedSeedIsRefused(t *testing.T) {
	for _, seed := range []uint64{7, 1<<53 - 1, 1<<53 + 1, 1798277487123456789, 12345678901234567891, math.MaxUint64} {
		s := fairDTC(2)
		s.Seed = seed
		s.SearchOnly = !sample.Whole() // proofs take time, and use no seed
		for _, report := range []fuzz.Report{run(t, s), shardsOf(t, s, 2)[0]} {
			text := asJSON(t, report)
			var back fuzz.Report
			require.NoError(t, back.UnmarshalJSON([]byte(text)))
			assert.Equal(t, seed, back.Results[0].Seed)

			var asFloats any
			require.NoError(t, json.Unmarshal([]byte(text), &asFloats))
			err := back.UnmarshalJSON([]byte(asJSON(t, asFloats)))
			if seed < 1<<53 {
				assert.NoError(t, err)
				assert.NotContains(t, text, "unrounded")
			} else {
				assert.ErrorContains(t, err, "has rounded the numbers past 2^53", seed)
			}
		}
	}
}
