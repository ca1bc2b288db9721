package record

import (
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func secondVersionText(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/version-2.json")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestTheSecondVersionKeepsItsMeaningAndLayout(t *testing.T) {
	d := decoded(t, secondVersionText(t))
	assert.Equal(t, []Variable{{Name: "Level", Min: -2, Max: 1, Labels: map[int64]string{-2: "low"}}, {Name: "ID", Min: 1, Max: 2}}, d.Variables)
	assert.Equal(t, []State{{-2, 1}, {0, 2}}, d.Start.States)
	assert.True(t, d.Overlap)
	assert.Equal(t, []string{"lower"}, d.FairActions)
	assert.Equal(t, "distinct-ids", d.Assume)
	assert.Equal(t, secondVersionText(t), encoded(t, d))
}

func TestEachNewKeyNeedsTheSecondVersion(t *testing.T) {
	for key, use := range map[string]func(*Document){
		"daemon":           func(d *Document) { d.Daemon = "fair-central" },
		"variables[1].min": func(d *Document) { d.Variables[1].Min = -1 },
		"overlap":          func(d *Document) { d.Overlap = true },
		"fair_actions":     func(d *Document) { d.FairActions = []string{"B"} },
		"assume":           func(d *Document) { d.Assume = "lit" },
	} {
		d := decoded(t, sample(t))
		require.Equal(t, FirstVersion, d.LeastVersion())
		use(d)
		assert.EqualError(t, d.Validate(), key+": this needs format version 2, but the file has version 1")
		d.Version = d.LeastVersion()
		assert.NoError(t, d.Validate())
	}
}

func TestTheNewKeysAreValidated(t *testing.T) {
	for want, damage := range map[string]func(*Document){
		`variables[1]: the min, 3, is above the max, 2`:                      func(d *Document) { d.Variables[1].Min = 3 },
		`variables[0].max: this needs format version 3`:                      func(d *Document) { d.Variables[0].Min = math.MinInt64 },
		`variables[0].labels: -3 is below -2, the min of variable "Level"`:   func(d *Document) { d.Variables[0].Labels[-3] = "lower" },
		`start.states[1][1]: 0 is below 1, the min of variable "ID"`:         func(d *Document) { d.Start.States[1] = State{0, 0} },
		`steps[0].moves[0].state[0]: -3 is below -2`:                         func(d *Document) { d.Steps[0].Moves[0].State = State{-3, 1} },
		`fair_actions[0]: unknown action "drop": "actions" does not list it`: func(d *Document) { d.FairActions[0] = "drop" },
		`fair_actions[1]: duplicate name "lower"`:                            func(d *Document) { d.FairActions = []string{"lower", "lower"} },
	} {
		d := decoded(t, secondVersionText(t))
		damage(d)
		assert.ErrorContains(t, d.Validate(), want)
	}
}

// fullWidth is the sample with a uint64 and an int64, at the ends of their ranges.
func fullWidth(t *testing.T) *Document {
	d := decoded(t, sample(t))
	d.Variables = []Variable{
		{Name: "Epoch", Max: -1, Unsigned: true, Labels: map[int64]string{-1: "last"}},
		{Name: "Drift", Min: math.MinInt64, Max: math.MaxInt64},
	}
	d.Start.States = []State{{-1, math.MinInt64}, {math.MinInt64, -1}}
	d.Version = d.LeastVersion()
	return d
}

func TestTheThirdVersionHolds64Bits(t *testing.T) {
	d := fullWidth(t)
	text := encoded(t, d)
	assert.Contains(t, text, `"version": 3,`)
	assert.Contains(t, text, `{"name": "Epoch", "max": 18446744073709551615, "labels": {"18446744073709551615": "last"}}`)
	assert.Contains(t, text, `"states": [[18446744073709551615, -9223372036854775808], [9223372036854775808, -1]]`)
	assert.Equal(t, d, decoded(t, text))

	sorted := jsontext.Value(text)
	require.NoError(t, sorted.Format(jsontext.ReorderRawObjects(true)))
	assert.Equal(t, d, decoded(t, string(sorted)), "states come before variables")

	_, err := Decode([]byte(rounded(t, text)))
	assert.ErrorIs(t, err, errRounded)
	for _, c := range []struct{ old, replacement, want string }{
		{`[[18446744073709551615,`, `[[-1,`, "start.states[0][0]: found -1 where a non-negative integer"},
		{`, -1]]`, `, 18446744073709551615]]`, "start.states[1][1]: found 18446744073709551615 where an integer of at most 64 bits"},
		{`"max": 18446744073709551615, "labels": {"18446744073709551615": "last"}`, `"max": 18446744073709551614`, "18446744073709551615 is above 18446744073709551614"},
		{`"version": 3`, `"version": 2`, "variables[0].max: this needs format version 3"},
	} {
		_, err := Decode([]byte(strings.Replace(text, c.old, c.replacement, 1)))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestTheManualsCounterexamplesOpen(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/formats.md")
	require.NoError(t, err)
	examples := regexp.MustCompile("(?s)```json\\s+(\\{\\s+\"format\".*?)```").FindAllSubmatch(manual, -1)
	require.Len(t, examples, 2)
	for _, example := range examples {
		d := decoded(t, string(example[1]))
		assert.Equal(t, d.LeastVersion(), d.Version)
	}
}
