package render

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// shared holds the samples for the tests that do not change them.
var shared = sync.OnceValue(samples)

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, record.WriteFile(path, []byte(got)))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), got)
}

type drawer func(io.Writer, *record.Document) error

func textWith(o TextOptions) drawer {
	return func(w io.Writer, d *record.Document) error { return Text(w, d, o) }
}

func oneRowReport(w io.Writer, d *record.Document) error {
	return Report(w, []Row{{Verdict: "violated", Counterexample: d}}, nil)
}

var drawers = map[string]drawer{
	"text": textWith(TextOptions{}), "whole": textWith(TextOptions{Whole: true}), "report": oneRowReport,
	"svg":  func(w io.Writer, d *record.Document) error { return Figure{Document: d}.WriteSVG(w) },
	"html": func(w io.Writer, d *record.Document) error { return Figure{Document: d}.WriteHTML(w) },
}

func drawn(t *testing.T, draw drawer, d *record.Document) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, draw(&b, d))
	return b.String()
}

func TestTextTranscripts(t *testing.T) {
	for name, d := range shared() {
		t.Run(name, func(t *testing.T) { golden(t, name+".txt", drawn(t, drawers["text"], d)) })
	}
	golden(t, "run-narrow-whole.txt", drawn(t, textWith(TextOptions{Width: 60, Whole: true}), layered(70).run(1, 2)))
}

func TestTextFitsTheScreen(t *testing.T) {
	for name, d := range shared() {
		for _, columns := range []int{40, 61, 80, 100, 200} {
			lines := strings.Split(strings.TrimSuffix(drawn(t, textWith(TextOptions{Width: columns}), d), "\n"), "\n")
			if columns >= 80 {
				assert.LessOrEqual(t, len(lines), screenHeight, "%s at width %d", name, columns)
			}
			for _, line := range lines {
				assert.LessOrEqual(t, width(strings.Replace(line, `\::`, "::", 1)), columns, "%s: %s", name, line)
			}
		}
	}
}

func TestWholeTextLeavesNothingOut(t *testing.T) {
	for name, d := range shared() {
		text := drawn(t, drawers["whole"], d)
		assert.NotRegexp(t, `not shown|\+\d+ more`, text, name)
		rows := regexp.MustCompile(`(?m)^ +(\d{1,5}|fault|n\d+|c\d+)  (?:[^p]|p\d+ \S)`).FindAllString(text, -1)
		assert.Equal(t, len(d.Steps)+len(d.Trap), len(rows), name)
	}
}

func TestColourOnlyRepeatsTheText(t *testing.T) {
	d := shared()["run"]
	plain, coloured := drawn(t, drawers["text"], d), drawn(t, textWith(TextOptions{Color: true}), d)
	assert.NotEqual(t, plain, coloured)
	assert.Equal(t, plain, regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""))
}

func assertHarmless(t *testing.T, output string) {
	t.Helper()
	assert.NotContains(t, output, "##[")
	assert.NotRegexp(t, `(?m)^\s*::`, output)
	assert.False(t, strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }))
}

func TestNamesNeverBecomeCommands(t *testing.T) {
	d := shared()["hostile"]
	for _, draw := range drawers {
		assertHarmless(t, drawn(t, draw, d))
		assertHarmless(t, drawn(t, draw, networkTrace(hostile)))
	}
	// Some width wraps a line just before each "::".
	for columns := minWidth; columns < 120; columns++ {
		assertHarmless(t, drawn(t, textWith(TextOptions{Width: columns}), d))
	}
	assertHarmless(t, Headline(d))
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"fair:n-2 é 環 a::b": "fair:n-2 é 環 a::b",
		"::error::x":        `\::error::x`,
		" \u00a0::error":    " \u00a0\\::error",
		"a\r\n::error":      `a\r\n::error`,
		"###[group]":        `###\[group]`,
		"\x1b[2J\x7f\u009b": `\x1b[2J\x7f\u009b`,
		"\u202e\u2028\xff":  `\u202e\u2028\xff`,
	} {
		assert.Equal(t, want, words.Plain(text))
		assert.Equal(t, want, words.Plain(want), "Plain is idempotent")
	}
}

func TestPlainJSON(t *testing.T) {
	for _, text := range []string{"###[group] \\##[", "\x1b[2J\x7f\u009b\u202e\U000e0001", "é 環 🙂", "#", "[##]["} {
		data, err := json.MarshalIndent(map[string][]string{text: {text}}, "", "  ")
		require.NoError(t, err)
		assertHarmless(t, string(words.PlainJSON(data)))
		assert.JSONEq(t, string(data), string(words.PlainJSON(data)))
	}
}

func TestHeadline(t *testing.T) {
	assert.Equal(t, "dtc: fair:n-2 under the distributed daemon", Headline(shared()["trace"]))
	assert.Equal(t, "dtc under the distributed daemon", Headline(&record.Document{Protocol: "dtc"}))
}

func TestVariablesGoByTheirShortestUniqueSuffix(t *testing.T) {
	var variables []record.Variable
	for _, name := range []string{"Weak.T", "Weak.C", "Strong.C", "A.B.X", "B.X", "Weak.Queue[2]", ""} {
		variables = append(variables, record.Variable{Name: name})
	}
	assert.Equal(t, []string{"T", "Weak.C", "Strong.C", "A.B.X", "B.X", "Queue[2]", "state"}, variableNames(variables))
}

func TestChance(t *testing.T) {
	for probability, want := range map[float64]string{0.5: "1/2", 2.0 / 3: "2/3", 0.1875: "3/16", 0.123456: "0.123", 1e-30: "1e-30", 1: "1"} {
		assert.Equal(t, want, chance(probability))
	}
}

func TestFramesAgreeWithTheModel(t *testing.T) {
	for seed := range uint64(20) {
		c := layered(3 + int(seed))
		p, err := newPicture(Figure{Document: c.run(seed, 60, 20)})
		require.NoError(t, err)
		steps := 0
		for f := range p.stepFrames(5 + 3*int(seed)) {
			assert.Equal(t, p.markSets(c.configuration(f.states)), f.marks)
			steps += 1 + f.skippedSteps + f.skippedFaults
		}
		assert.Equal(t, len(p.Steps)+1, steps, "every step is shown or counted")
	}
}

func TestBusiestArcAgreesWithTryingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		moves := make([]int, 2+random.IntN(20))
		for range random.IntN(6) {
			moves[random.IntN(len(moves))]++
		}
		span, sums := 1+random.IntN(len(moves)-1), make([]int, len(moves))
		for start := range sums {
			for i := range span {
				sums[start] += moves[(start+i)%len(moves)]
			}
		}
		assert.Equal(t, slices.Max(sums), sums[busiestArc(moves, span)], "%v, span %d", moves, span)
	}
}

// Allocation stands in for time, which a test cannot measure reliably.
func TestWorkIsLinearInTheFile(t *testing.T) {
	sample.SkipUnlessWhole(t)
	allocated := func(draw drawer, d *record.Document) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.NoError(t, draw(io.Discard, d))
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	small, large := sparseTrace(1000, 1000), sparseTrace(10_000, 10_000)
	for name, draw := range drawers {
		assert.Less(t, allocated(draw, large), 20*allocated(draw, small), name)
	}
	assert.Contains(t, drawn(t, drawers["text"], sparseTrace(100_000, 100_000)), "99,980 steps not shown")
}

// oddDocuments are valid, though no search would make them.
func oddDocuments() map[string]*record.Document {
	odd := map[string]*record.Document{}
	add := func(name string, d *record.Document, change func(*record.Document)) { change(d); odd[name] = d }
	add("no steps", unfairTrace(3), func(d *record.Document) { d.Steps, d.Actions = nil, nil })
	add("no variables", unfairTrace(70), func(d *record.Document) {
		d.Steps, d.Variables, d.Start.States = nil, nil, make([]record.State, 70)
	})
	add("many marks", unfairTrace(3), func(d *record.Document) {
		for i := range 50 {
			name := fmt.Sprint("mark", i)
			d.Marks, d.Start.Marks[name] = append(d.Marks, name), []int{i % 3}
		}
	})
	add("huge values", unfairTrace(9), func(d *record.Document) {
		d.Variables[0].Max, d.Start.States[1] = 1<<63-1, record.State{1<<63 - 1}
	})
	add("start outside the trap", privileges(4).keptApart(1), func(d *record.Document) { d.Start.States = zeros(4) })
	add("disconnected trap", privileges(4).keptApart(1), func(d *record.Document) { d.Trap[0].Picks = nil })
	return odd
}

func TestEveryValidDocumentIsDrawn(t *testing.T) {
	odd := oddDocuments()
	for name, d := range odd {
		for _, draw := range drawers {
			assert.NotContains(t, drawn(t, draw, d), "%!", name)
		}
	}
	for name, want := range map[string]string{
		"no steps": "start  0◆+", "many marks": "24 more marks not drawn", "huge values": "9223372036854775807",
		"start outside the trap": "not a node of the trap", "disconnected trap": "terminal",
	} {
		assert.Contains(t, drawn(t, drawers["text"], odd[name]), want)
	}
}

type fullDisk struct{}

var errFull = errors.New("disk full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestErrors(t *testing.T) {
	invalid := unfairTrace(3)
	invalid.Steps[1].Moves[0].Process = 7
	for name, draw := range drawers {
		var b strings.Builder
		assert.ErrorContains(t, draw(&b, invalid), "steps[1].moves[0].process: process 7 is outside 0..2", name)
		assert.Empty(t, b.String(), name)
		assert.ErrorIs(t, draw(fullDisk{}, unfairTrace(3)), errFull, name)
	}
}
