package record

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample is the text of a file that uses every key but "fault".
func sample(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/every-key.json")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func decoded(t testing.TB, text string) *Document {
	t.Helper()
	d, err := Decode([]byte(text))
	require.NoError(t, err)
	return d
}

func encoded(t testing.TB, d *Document) string {
	t.Helper()
	data, err := Encode(d)
	require.NoError(t, err)
	return string(data)
}

// edited is the sample with the first occurrence of old replaced.
func edited(t *testing.T, old, replacement string) string {
	t.Helper()
	require.Contains(t, sample(t), old)
	return strings.Replace(sample(t), old, replacement, 1)
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEncodeKeepsItsLayout(t *testing.T) {
	assert.Equal(t, sample(t), encoded(t, decoded(t, sample(t))))
}

func TestEncodeWritesNilListsAsEmpty(t *testing.T) {
	d := decoded(t, sample(t))
	d.Steps, d.Trap[1].Picks = nil, nil
	text := encoded(t, d)
	assert.Contains(t, text, `"steps": [],`)
	assert.Contains(t, text, `"picks": []}`)
}

func TestEncodeRefusesWhatDecodeWould(t *testing.T) {
	_, err := Encode(nil)
	assert.EqualError(t, err, "there is no document")
	_, err = Encode(&Document{})
	assert.ErrorContains(t, err, "not a ringcheck counterexample")
}

func TestDecodeToleratesForm(t *testing.T) {
	text := sample(t)
	var generic map[string]any
	require.NoError(t, json.Unmarshal([]byte(text), &generic))
	sorted, err := json.MarshalIndent(generic, "", "\t")
	require.NoError(t, err)
	for name, variant := range map[string]string{
		"byte-order mark":          "\uFEFF" + text,
		"two marks":                inUTF16("\uFEFF\uFEFF"+text, binary.LittleEndian),
		"CRLF":                     strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":                       strings.ReplaceAll(text, "\n", "\r"),
		"one line":                 strings.ReplaceAll(text, "\n", ""),
		"UTF-16 LE with a mark":    inUTF16("\uFEFF"+text, binary.LittleEndian),
		"UTF-16 BE with a mark":    inUTF16("\uFEFF"+text, binary.BigEndian),
		"sorted, tabs and escapes": string(sorted),
		"unknown keys":             edited(t, `"process": 1,`, `"process": 1, "x": [{"y": null}, -1e3, true],`),
		"a key in another case":    edited(t, `"size": 2,`, `"size": 2, "Size": 9,`),
		"an integer as a float":    edited(t, `"size": 2,`, `"size": 2.0,`),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, decoded(t, text), decoded(t, variant)) })
	}
}

func TestDecodeNamesThePlaceAndCauseOfDamage(t *testing.T) {
	text := sample(t)
	for want, damaged := range map[string]string{
		"the file is empty":                                                          "\uFEFF \r\n",
		"line 4, column 9: truncated":                                                inUTF16("\uFEFF"+text, binary.LittleEndian)[:105],
		"line 1, column 2: a zero byte: save the file as UTF-8":                      inUTF16(text, binary.LittleEndian),
		`not a ringcheck counterexample: it lacks "format": "ringcheck"`:             `{"results": [], "version": "2"}`,
		"not a ringcheck counterexample: the file is not a JSON object":              `[1, 2]`,
		`line 1, column 1: invalid character 'g' at start of value`:                  "go test fuzz v1\n",
		"line 2, column 1: invalid character '{' after top-level value":              "{}\n{}",
		`line 1, column 8: invalid character ','`:                                    `{"a": 1,}`,
		`line 3, column 6: invalid character '@'`:                                    "{\r\n\r\n\"é\": @}",
		"line 1, column 8: the text is not UTF-8: save the file as UTF-8":            "{\"a\": \"\xe9\"}",
		"line 1, column 10: invalid escape sequence":                                 `{"a": "C:\x"}`,
		"line 1, column 10006: nested too deeply":                                    `{"a": ` + strings.Repeat("[", 1<<20),
		"format version 4, but this ringcheck reads only up to 3: upgrade ringcheck": `{"steps": 7, "format": "ringcheck", "version": 4}`,
	} {
		_, err := Decode([]byte(damaged))
		assert.ErrorContains(t, err, want)
	}
	for _, c := range []struct{ old, replacement, want string }{
		{`  "size": 2,`, "<<<<<<< HEAD\n\"size\": 2,\n=======\n\"size\": 3,\n>>>>>>> b", "line 8, column 1: merge conflict marker <<<<<<<: resolve"},
		{`  "size": 2,`, "\"size\": 2\n=======", "line 9, column 1: merge conflict marker ======="},
		{`"size": 2,`, `"size": 2, "si\u007ae": 2,`, `line 8, column 14: duplicate key "size"`},
		{`"1": "on"`, `"one": "on"`, `variables[1].labels.one: found "one" where an integer`},
		{`"ringcheck"`, `"other"`, `not a ringcheck counterexample: its format is "other", not "ringcheck"`},
		{`"version": 1,`, ``, `the key "version" is missing`},
		{`"version": 1`, `"version": "1"`, "line 3, column 14: version: found a string where an integer"},
		{`"minimal": false,`, ``, `line 1, column 1: the key "minimal" is missing`},
		{`"minimal": false`, `"minimal": 0`, "minimal: found a number where true or false should be"},
		{`"process": 1, `, ``, `steps[0].moves[1]: the key "process" is missing`},
		{`"process": 1`, `"process": null`, "steps[0].moves[1].process: found null where an integer"},
		{`"process": 1`, `"process": 1.5`, "steps[0].moves[1].process: found 1.5 where an integer"},
		{`, "to": 0`, ``, `trap[0].picks[0].outcomes[0]: the key "to" is missing`},
		{`"state": [2, 1]`, `"state": [2, null]`, "steps[0].moves[1].state[1]: found null where an integer"},
		{`"state": [2, 1]`, `"state": [-1, 1]`, "state[0]: -1 is below 0"},
		{`"state": [2, 1]`, `"state": [18446744073709551616, 1]`, "where an integer of at most 64 bits should be"},
		{`"state": [2, 1]`, `"state": {}`, "steps[0].moves[1].state: found an object where a list should be"},
		{`"protocol": "lamps"`, `"protocol": ["lamps"]`, "protocol: found a list where a string should be"},
		{`"steps": [`, `"steps": [null, `, "steps[0]: found null where an object should be"},
		{`"probability": 0.25`, `"probability": 1e999`, "probability: found 1e999 where a number should be"},
	} {
		_, err := Decode([]byte(edited(t, c.old, c.replacement)))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestEveryTruncationIsCalledOne(t *testing.T) {
	text := strings.TrimSpace(sample(t))
	for length := 1; length < len(text); length++ {
		_, err := Decode([]byte(text[:length]))
		require.ErrorContains(t, err, "truncated", "cut at %d", length)
	}
}

func TestUnmarshalAgreesWithEncodingJSON(t *testing.T) {
	type inner struct {
		Promoted int `json:"promoted"`
	}
	type report struct {
		inner
		Seed    uint64          `json:"seed"`
		Missing int             `json:"missing"`
		Ignored int             `json:"-"`
		Counts  map[int]float32 `json:"counts"`
		Some    *Count          `json:"some"`
		None    *int            `json:"none"`
		Raw     json.RawMessage `json:"raw"`
		Empty   []int           `json:"empty"`
	}
	text := `{"promoted": -1, "seed": 18446744073709551615, "-": 1, "counts": {"-3": 0.5}, "none": null,
		"raw": [1.0, {"Kept": null}], "empty": [], "some": {"times": 2}}`
	var want report
	require.NoError(t, json.Unmarshal([]byte(text), &want))
	data := []byte(text)
	got, err := Unmarshal[report](data)
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Equal(t, text, string(data), "the caller's bytes are left alone")

	_, err = Unmarshal[report]([]byte(`{"seed": 18446744073709552000}`))
	assert.ErrorContains(t, err, "line 1, column 10: seed: ")
	assert.ErrorIs(t, err, errRounded)
}

func randomDocument(random *rand.Rand, steps int) *Document {
	pieces := []string{"null", `"`, `\`, ",", ":", "{", "]", "<b>&", "\n", "\x00", "é", "\u2028", "🙂", "##[", "[{"}
	name := func(i int) string {
		return fmt.Sprint(i, pieces[random.IntN(len(pieces))], pieces[random.IntN(len(pieces))])
	}
	d := &Document{
		Format: Format, Version: Version, Kind: []Kind{Trace, Trap, Run}[random.IntN(3)], Protocol: name(0), Property: name(0),
		Daemon: name(0), Size: 2 + random.IntN(5), Minimal: random.IntN(2) == 0,
		Actions: []string{name(0), name(1)}, Marks: []string{Enabled, name(0)}, Steps: []Step{},
		Overlap: random.IntN(2) == 0, Assume: name(0),
	}
	d.FairActions = d.Actions[1:]
	for i := range 1 + random.IntN(3) {
		top := random.Int64() >> random.IntN(64)
		d.Variables = append(d.Variables, Variable{Name: name(i), Min: -random.Int64N(2), Max: top, Labels: map[int64]string{top: name(0)}})
	}
	state := func() (s State) {
		for _, v := range d.Variables {
			s = append(s, random.Int64()&v.Max)
		}
		return s
	}
	processes := func() []int { return slices.Sorted(slices.Values(random.Perm(d.Size)[:1+random.IntN(2)])) }
	configuration := func() Configuration {
		c := Configuration{Marks: Marked{Enabled: processes(), d.Marks[1]: processes()}}
		for range d.Size {
			c.States = append(c.States, state())
		}
		return c
	}
	d.Start = configuration()
	for range steps {
		step := Step{Fault: d.Kind == Run && random.IntN(4) == 0, Toggled: Toggles{{d.Marks[1], processes()}}, Note: name(0)}
		for _, p := range processes() {
			move := Move{Process: p, State: state()}
			if !step.Fault {
				move.Action, move.Coins = d.Actions[random.IntN(2)], []int{random.IntN(9)}
			}
			step.Moves = append(step.Moves, move)
		}
		d.Steps = append(d.Steps, step)
	}
	for i := 0; d.Kind == Trap && i < 3; i++ {
		p := 1 / float64(2+random.IntN(1000))
		d.Trap = append(d.Trap, Node{Configuration: configuration(), Picks: []Pick{{
			Processes: []int{1}, Actions: d.Actions[:1],
			Outcomes: []Outcome{{Coins: [][]int{{}}, Probability: p, To: i}, {Coins: [][]int{{1}}, Probability: 1 - p, To: (i + 1) % 3}},
		}}})
	}
	return d
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		d := randomDocument(random, random.IntN(6))
		text := encoded(t, d)
		require.Equal(t, d, decoded(t, text))
		require.True(t, json.Valid([]byte(text)))
		require.NotContains(t, text, "##[")
		for _, step := range d.Steps {
			d.Steps = append(d.Steps[:len(d.Steps):len(d.Steps)], step)
			longer := encoded(t, d)
			require.LessOrEqual(t, step.LeastFileSize(), len(longer)-len(text))
			text = longer
		}
	}
}

// allocated stands in for time, which a test cannot measure reliably.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestALongTraceRoundTripsWithLinearWork(t *testing.T) {
	cost := func(steps int) uint64 {
		d := randomDocument(rand.New(rand.NewPCG(2, 0)), steps)
		d.Kind, d.Trap = Trace, nil
		for i := range d.Steps {
			d.Steps[i] = Step{Moves: []Move{{Process: i % 2, Action: d.Actions[0], State: d.Start.States[i%2]}}}
		}
		var loaded *Document
		bytes := allocated(func() { loaded = decoded(t, encoded(t, d)) })
		require.True(t, assert.ObjectsAreEqual(d, loaded))
		return bytes
	}
	assert.Less(t, cost(20_000), 15*cost(2_000))
}

func TestALongRunIsHeldInLessThanItsFile(t *testing.T) {
	d := decoded(t, sample(t))
	d.Steps = slices.Repeat(d.Steps, 5000)
	data := []byte(encoded(t, d))
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := live()
	loaded, err := Decode(data)
	require.NoError(t, err)
	assert.Less(t, live()-before, len(data))
	assert.Equal(t, string(data), encoded(t, loaded))
	runtime.KeepAlive(d)
}

func TestADeclaredSizeAllocatesNothing(t *testing.T) {
	text := edited(t, `"size": 2,`, `"size": 2000000000,`)
	assert.Less(t, allocated(func() {
		_, err := Decode([]byte(text))
		assert.EqualError(t, err, "start.states: has length 2, but the size is 2000000000")
	}), uint64(1<<20))
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sample(f)))
	f.Add([]byte(networkText(f)))
	f.Add([]byte(inUTF16("\uFEFF"+sample(f), binary.BigEndian)))
	for seed := range uint64(4) {
		f.Add([]byte(encoded(f, randomDocument(rand.New(rand.NewPCG(seed, 0)), 2))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := Decode(data)
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		text := encoded(t, d)
		require.Equal(t, text, encoded(t, decoded(t, text)))
	})
}
