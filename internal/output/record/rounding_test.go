package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wide is the sample with one value of its first variable at the max.
func wide(t *testing.T, most int64, place func(*Document) State) string {
	t.Helper()
	d := decoded(t, sample(t))
	d.Variables[0].Max = most
	place(d)[0] = most
	return encoded(t, d)
}

func inStart(d *Document) State { return d.Start.States[1] }

// rounded passes a text through float64s, as jq 1.6 does.
func rounded(t *testing.T, text string) string {
	t.Helper()
	var generic any
	require.NoError(t, json.Unmarshal([]byte(text), &generic))
	data, err := json.Marshal(generic)
	require.NoError(t, err)
	return string(data)
}

func withoutCanary(t *testing.T, text string) string {
	t.Helper()
	const line = ",\n  \"unrounded\": 9007199254740993"
	require.Contains(t, text, line)
	return strings.Replace(text, line, "", 1)
}

var errStale = errors.New("stale")

func TestARoundedFileIsRefused(t *testing.T) {
	for _, place := range []func(*Document) State{
		inStart,
		func(d *Document) State { return d.Steps[0].Moves[1].State },
		func(d *Document) State { return d.Trap[1].States[0] },
	} {
		for _, most := range []int64{1<<53 + 1, 1e18 - 1, 1e18, 1<<62 - 1} {
			text := wide(t, most, place)
			assert.Equal(t, errStale, decoded(t, text).BlameRounding(errStale))
			_, err := Decode([]byte(rounded(t, text)))
			assert.ErrorIs(t, err, errRounded)
			assert.ErrorContains(t, err, "unrounded: 9007199254740992 should be 9007199254740993")
		}
	}
	_, err := Decode([]byte(edited(t, `"max": 2`, `"max": 4.6116860184273879e+18`)))
	assert.ErrorIs(t, err, errRounded)
}

func TestRoundingIsNoticedWithoutTheCanary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for range 50 {
		most := 1<<53 + random.Int64N(1<<(53+random.IntN(9))) | 1<<53
		text := withoutCanary(t, wide(t, most, inStart))
		after := decoded(t, rounded(t, text))
		assert.ErrorIs(t, after.BlameRounding(errStale), errRounded, most)
		assert.NotErrorIs(t, after.BlameRounding(errStale), errStale)
		assert.NotContains(t, encoded(t, after), "unrounded", "saving it again does not vouch for it")
		if after.Variables[0].Max != most {
			assert.Equal(t, errStale, decoded(t, text).BlameRounding(errStale), most)
		}
	}
}

func TestRoundingOnlyTheMaxIsHarmless(t *testing.T) {
	text := edited(t, `"max": 2`, fmt.Sprint(`"max": `, int64(1<<62-1)))
	assert.Equal(t, text, encoded(t, decoded(t, text)))
	assert.Equal(t, errStale, decoded(t, rounded(t, text)).BlameRounding(errStale))
}
