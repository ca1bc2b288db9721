package fuzz_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// The files in testdata/v1 stand for those that users have committed. Every later
// version must read them with the meaning asserted here, so nothing rewrites them.
func v1(name string) string { return filepath.Join(testdata, "v1", name) }

func certificate[S comparable](t *testing.T, s fuzz.Suite[S], path string) properties.Counterexample[S] {
	t.Helper()
	claim, cx, err := s.Certificate(t.Context(), load(t, path))
	require.NoError(t, err)
	require.NoError(t, claim.Confirm(cx))
	return cx
}

func TestAStoredTraceKeepsItsMeaning(t *testing.T) {
	assert.Equal(t, properties.Counterexample[token]{
		Start: make([]token, 3),
		Steps: []ring.Step{{{Process: 0}, {Process: 1}, {Process: 2}}, {{Process: 1}, {Process: 2}}, {{Process: 2}}},
	}, certificate(t, unfairDTC(), v1("trace.json")))
	cx := load(t, v1("trace.json"))
	assert.Equal(t, []any{"dtc", "fair:n-2", ring.Distributed, fuzz.Trace, true}, []any{cx.Protocol, cx.Property, cx.Daemon, cx.Kind, cx.Minimal})
}

func TestAStoredTrapKeepsItsMeaning(t *testing.T) {
	cx := certificate(t, trappedCTC(), v1("trap.json"))
	assert.Empty(t, cx.Steps)
	var nodes []string
	for _, node := range cx.Trap {
		s := node.States
		nodes = append(nodes, fmt.Sprintf("%d%d%d%d%v", s[0].T, s[1].T, s[2].T, s[3].T, slices.Concat(node.Picks...)))
	}
	assert.Equal(t, "0101[0] 2101[2] 2121[1] 2021[3] 2020[0] 1020[2] 1010[1] 1210[3] 1212[0] 0212[2] 0202[1] 0102[3]", strings.Join(nodes, " "))
}

// turns is a suite whose stored trap has roles, labels, coins, a lead-in and counts.
func turns() fuzz.Suite[phase] {
	s := leftward(phase(1))
	s.Protocol.Name, s.Daemon, s.Sizes = "turns", ring.Bounded(1), []int{2}
	s.Protocol.Role = func(index, _ int) int { return index }
	s.Protocol.Actions[0].Name = "toss"
	s.Protocol.Actions[0].Do = func(v ring.View[phase], c ring.Coins) phase {
		if v.Role() == 1 && c.Chance(1, 4) {
			return 1 - v.Self()
		}
		return v.Self()
	}
	s.Properties[0] = properties.Converges(properties.All("busy", func(v ring.View[phase]) bool { return v.Self() == 1 }))
	return s
}

func takingTurns() properties.Counterexample[phase] {
	cx := properties.Counterexample[phase]{Start: []phase{0, 0}, Steps: []ring.Step{{{Process: 1, Coins: []int{1}}}}}
	for _, states := range [][]phase{{0, 1}, {0, 0}} {
		for p := range 2 {
			cx.Trap = append(cx.Trap, properties.Node[phase]{States: states, Counts: []properties.Count{{Waiter: p, Actor: 1 - p, Times: 1}}, Picks: [][]int{{p}}})
		}
	}
	return cx
}

func TestAStoredTrapWithCountsKeepsItsMeaning(t *testing.T) {
	assert.Equal(t, takingTurns(), certificate(t, turns(), v1("trap-bounded.json")))
	written, err := turns().Transcribe(t.Context(), turns().Properties[0], takingTurns())
	require.NoError(t, err)
	assert.Equal(t, load(t, v1("trap-bounded.json")).String(), written.String())
	golden(t, "trap-bounded", written.String())

	small, err := turns().Shrink(t.Context(), written)
	require.NoError(t, err)
	assert.Less(t, small.Counterexample.Nodes, written.Nodes)
}

func TestTranscribeTakesOnlyCertificates(t *testing.T) {
	cx := takingTurns()
	cx.Trap = cx.Trap[:3]
	assert.ErrorContains(t, second(turns().Transcribe(t.Context(), turns().Properties[0], cx)), "a step can leave the trap")
}

func loadReport(t *testing.T, path string) fuzz.Report {
	t.Helper()
	report, err := fuzz.LoadReport(path)
	require.NoError(t, err)
	return report
}

func TestStoredReportsKeepTheirMeaning(t *testing.T) {
	whole := loadReport(t, v1("report.json"))
	merged, err := fuzz.Merge(loadReport(t, v1("shard-1.json")), loadReport(t, v1("shard-2.json")))
	require.NoError(t, err)
	for _, report := range []fuzz.Report{whole, merged} {
		require.Equal(t, []fuzz.Verdict{fuzz.Violated, fuzz.Passed}, verdicts(report))
		cx, r := report.Results[0].Counterexample, report.Results[1]
		assert.Equal(t, []any{"fair:n-2", fuzz.Trace, 3, 3, true}, []any{cx.Property, cx.Kind, cx.Size, cx.Steps, cx.Minimal})
		assert.Equal(t, fuzz.Result{
			Protocol: "dtc", Property: "no-deadlock", Daemon: ring.Distributed, Verdict: fuzz.Passed, Seed: 7,
			ProvedSizes: []int{3}, SearchedSizes: []int{41}, Configurations: 2, Cases: 50, Moves: 250471, Fired: map[string]int{"A": 250475},
		}, r)
	}
	assert.NoError(t, second(unfairDTC().Replay(t.Context(), merged.Results[0].Counterexample)))
}

// corpusSuite gives the stored fuzz inputs their meaning.
func corpusSuite() fuzz.Suite[ring.Pair[int, token]] {
	weak := spread(4)
	calm := properties.And(properties.OnWeak[token](level), properties.OnStrong[int](properties.Exactly(1, "token", protocols.HasToken)))
	return suiteOf(ring.Crossover(weak, protocols.DTC()), []int{3, 4, 7}, properties.Closed(calm), properties.NoDeadlock[ring.Pair[int, token]]())
}

func TestStoredFuzzInputsKeepTheirMeaning(t *testing.T) {
	runner := runnerOf(t, corpusSuite())
	cases := map[string]string{}
	require.NoError(t, json.Unmarshal([]byte(read(t, v1("cases.json"))), &cases))
	require.Len(t, cases, len(filesIn(t, v1("corpus"))))
	for name, want := range cases {
		lines := strings.Fields(strings.TrimPrefix(read(t, v1("corpus/"+name)), "go test fuzz v1"))
		input, err := strconv.Unquote(strings.TrimSuffix(strings.TrimPrefix(lines[0], "[]byte("), ")"))
		require.NoError(t, err)
		assert.Equal(t, want, spelt(decode(t, runner, []byte(input))), name)
	}
}

func spelt[S comparable](c fuzz.Case[S]) string {
	return fmt.Sprintf("start %v, picks %v, tactic %v, victim %d, starve %t, seed %d", c.Start, c.Picks, c.Strategy.Tactic, c.Strategy.Victim, c.Strategy.Starve, c.Seed)
}

// asPeopleKeepIt returns a JSON text in the forms that editors and shells leave.
func asPeopleKeepIt(t *testing.T, text string) map[string]string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	var compact, tabbed bytes.Buffer
	require.NoError(t, json.Compact(&compact, []byte(text)))
	require.NoError(t, json.Indent(&tabbed, []byte(text), "", "\t"))
	var anyOrder map[string]any
	require.NoError(t, json.Unmarshal([]byte(text), &anyOrder))
	anyOrder["ticket"] = map[string]any{"size": "large", "seen": []any{1, nil}}
	wide := func(order binary.ByteOrder) string {
		data, err := binary.Append(nil, order, utf16.Encode([]rune("\uFEFF"+crlf)))
		require.NoError(t, err)
		return string(data)
	}
	return map[string]string{
		"byte-order mark": "\uFEFF" + text, "CRLF": crlf, "UTF-16 LE": wide(binary.LittleEndian), "UTF-16 BE": wide(binary.BigEndian),
		"one line": compact.String(), "tabs": tabbed.String(), "sorted and extra keys": asJSON(t, anyOrder),
	}
}

func TestFilesMeanTheSameHoweverTheyAreKept(t *testing.T) {
	inEmptyFolder(t)
	want := asJSON(t, loadReport(t, v1("shard-1.json")))
	for form, content := range asPeopleKeepIt(t, read(t, v1("shard-1.json"))) {
		assert.Equal(t, want, asJSON(t, loadReport(t, write(t, "report.json", content))), form)
	}
	write(t, saved+"cx.json", read(t, v1("trap-bounded.json")))
	want = asTest(turns().Test).log
	require.Contains(t, want, "replayed  "+saved+"cx.json")
	for form, content := range asPeopleKeepIt(t, read(t, v1("trap-bounded.json"))) {
		write(t, saved+"cx.json", content)
		assert.Equal(t, want, asTest(turns().Test).log, form)
	}
}
