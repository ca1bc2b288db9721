package sizes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var spellings = map[string][]int{
	"5":            {5},
	"3..5":         {3, 4, 5},
	"3-5":          {3, 4, 5},
	" 3 .. 5\r\n":  {3, 4, 5},
	"3–5":          {3, 4, 5},
	"3…5":          {3, 4, 5},
	"3, 5, 7":      {3, 5, 7},
	"7 3;5,":       {3, 5, 7},
	"4..5,2-4, 04": {2, 3, 4, 5},
	"1000000":      {1_000_000},
}

func TestParseReadsSizesAsPeopleWriteThem(t *testing.T) {
	for text, want := range spellings {
		got, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	const syntax = "write sizes as 5, as 3..9 or 3-9, or as 3,5,7"
	for text, want := range map[string]string{
		"": syntax, ",": syntax, "five": syntax, "3.5": syntax, "-3": syntax, "3..": syntax, "3..5..7": syntax,
		"1..4":                 "size 1 is below 2",
		"10,000":               "size 0 is below 2",
		"9..3":                 "the range 9..3 runs backwards",
		"1000001":              "size 1000001 is past the limit of 1000000",
		"99999999999999999999": "size 99999999999999999999 is past the limit",
		"2..10002":             "more sizes than the limit of 10000",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, `sizes "`+text+`": `)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheLimitIsOnDistinctSizes(t *testing.T) {
	most, err := Parse("2..10001")
	require.NoError(t, err)
	cleaned, err := Clean(slices.Concat(most, most))
	require.NoError(t, err)
	assert.Len(t, cleaned, MaxCount)
	_, err = Clean(append(most, 20_000))
	assert.ErrorIs(t, err, errTooMany)
}

func TestFormatAndWithout(t *testing.T) {
	assert.Equal(t, "2, 3, 5..7, 9", Format(Without(Range(2, 9), []int{1, 4, 8})))
	assert.Empty(t, Format(Range(3, 2)))
}

func TestSizesRoundTrip(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		sizes := []int{2 + dice.IntN(1000)}
		for range dice.IntN(20) {
			sizes = append(sizes, slices.Max(sizes)+1+dice.IntN(2)*dice.IntN(5))
		}
		read, err := Parse(Format(sizes))
		require.NoError(t, err)
		require.Equal(t, sizes, read)
	}
}

func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sizes, err := Parse(text)
		if err != nil {
			return
		}
		require.True(t, slices.IsSorted(sizes) && sizes[0] >= 2 && len(sizes) <= MaxCount)
		again, err := Parse(Format(sizes))
		require.NoError(t, err)
		require.Equal(t, sizes, again)
	})
}
