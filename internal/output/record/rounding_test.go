package record

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wide is the sample with one value of its first variable at the max.
func wide(t *testing.T, most int64, place func(*Document) *State) string {
	t.Helper()
	d := decoded(t, sample(t))
	d.Variables[0].Max = most
	state := place(d)
	*state = State{most, (*state)[1]}
	return encoded(t, d)
}

func inStart(d *Document) *State { return &d.Start.States[1] }

// rounded passes a text through float64s, as jq 1.6 does.
func rounded(t *testing.T, text string) string {
	t.Helper()
	var generic any
	require.NoError(t, json.Unmarshal([]byte(text), &generic))
	data, err := json.Marshal(generic)
	require.NoError(t, err)
	return string(data)
}

func TestARoundedFileIsRefused(t *testing.T) {
	for _, place := range []func(*Document) *State{
		inStart,
		func(d *Document) *State { return &d.Steps[0].Moves[1].State },
		func(d *Document) *State { return &d.Trap[1].States[0] },
	} {
		for _, most := range []int64{1<<53 + 1, 1e18 - 1, 1e18, 1<<62 - 1} {
			text := wide(t, most, place)
			_, err := Decode([]byte(rounded(t, text)))
			assert.ErrorIs(t, err, errRounded)
			assert.ErrorContains(t, err, "unrounded: 9007199254740992 should be 9007199254740993")
		}
	}
	_, err := Decode([]byte(edited(t, `"max": 2`, `"max": 4.6116860184273879e+18`)))
	assert.ErrorIs(t, err, errRounded)
}

func TestAWideFileWithoutTheCanaryOpens(t *testing.T) {
	const line = ",\n  \"unrounded\": 9007199254740993"
	text := wide(t, 1<<60, inStart)
	require.Contains(t, text, line)
	assert.Equal(t, decoded(t, text), decoded(t, strings.Replace(text, line, "", 1)))
}

func TestRoundingOnlyTheMaxIsHarmless(t *testing.T) {
	text := edited(t, `"max": 2`, fmt.Sprint(`"max": `, int64(1<<62-1)))
	assert.Equal(t, text, encoded(t, decoded(t, text)))
	assert.Equal(t, decoded(t, text).Steps, decoded(t, rounded(t, text)).Steps)
}
