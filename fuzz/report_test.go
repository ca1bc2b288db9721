package fuzz_test

import (
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// everyKind fails each kind of property, on rings small enough to be exhausted.
func everyKind() fuzz.Suite[int] {
	peak := properties.Exactly(1, "peak", is(1))
	return suiteOf(spread(1), []int{3},
		properties.Closed(peak),
		properties.Preserves("still", peak, func(before, after config) bool { return before.State(0) == after.State(0) }),
		properties.NoDeadlock[int](),
		properties.Fair[int]("1", func(int) int { return 1 }),
		properties.Converges(peak),
		properties.Attracts(peak, properties.All("low", is(0))),
		properties.ConvergesWithin("one-step", level, func(int) int { return 1 }),
		properties.EventuallyUnique("peak", is(1)),
		properties.Circulates("peak", is(1)),
	)
}

func TestEachKindOfViolationIsExplained(t *testing.T) {
	report := run(t, everyKind())
	golden(t, "every-kind", report.String())
	for _, r := range report.Results {
		path := filepath.Join(t.TempDir(), "cx.json")
		require.NoError(t, r.Counterexample.Save(path))
		replayed, err := everyKind().Replay(t.Context(), load(t, path))
		require.NoError(t, err)
		assert.Equal(t, r.Reason, replayed.Reason)
	}
}

func TestATrapIsToldOnAScreen(t *testing.T) {
	golden(t, "trap", refute(t, trappedCTC()).String())
}

func TestAReportWithoutViolationsSaysWhatWasTried(t *testing.T) {
	golden(t, "report", fuzz.Report{
		Results: []fuzz.Result{{
			Protocol: "p", Property: "closed:x", Daemon: ring.Central, Verdict: fuzz.Passed, ProvedSizes: []int{2, 3}, VacuousSizes: []int{2},
			SearchedSizes: []int{4, 5, 6}, Cases: 300, Moves: 1_234_567, PremiseHeld: 1000, SlowRuns: 2, Fired: map[string]int{"A": 1_000_000, "B": 0},
		}, {
			Protocol: "p", Property: "converges:x", Daemon: ring.Central, Verdict: fuzz.Inconclusive, Reason: "it stalled", Fired: map[string]int{"A": 1},
		}},
		Warnings: []string{"p: action B never fired"},
	}.String())
}

func TestReportsAndTranscriptsAreDrawnInEveryForm(t *testing.T) {
	report := run(t, everyKind())
	cx := report.Results[0].Counterexample
	var plain, coloured, page, picture, viewer strings.Builder
	require.NoError(t, report.WriteText(&plain, fuzz.TextOptions{}))
	require.NoError(t, report.WriteText(&coloured, fuzz.TextOptions{Color: true}))
	require.NoError(t, report.WriteHTML(&page))
	require.NoError(t, cx.WriteSVG(&picture))
	require.NoError(t, cx.WriteHTML(&viewer))
	assert.NotContains(t, plain.String(), "\x1b")
	assert.Contains(t, coloured.String(), "\x1b[1;31mVIOLATED")
	for _, r := range report.Results {
		assert.Contains(t, page.String(), r.Property)
	}
	assert.Contains(t, picture.String(), "<svg")
	assert.Contains(t, viewer.String(), "closed:one-peak")
}

func TestASummaryOfACounterexampleCannotBeDrawnOrSaved(t *testing.T) {
	report := stored(t, run(t, unfairDTC(3)))
	assert.Contains(t, report.String(), "- after p0's last action")
	for _, cx := range []*fuzz.Transcript{report.Results[0].Counterexample, {}, nil} {
		assert.ErrorContains(t, cx.Save(filepath.Join(t.TempDir(), "cx.json")), "load the counterexample's own file")
		assert.ErrorContains(t, second(unfairDTC().Replay(t.Context(), cx)), "load the counterexample's own file")
	}
}

func TestADamagedReportIsNamed(t *testing.T) {
	sound := read(t, filepath.Join(testdata, "v1", "shard-1.json"))
	edited := func(old, with string) string {
		require.Contains(t, sound, old)
		return strings.Replace(sound, old, with, 1)
	}
	for want, content := range map[string]string{
		"the file is empty": " \n",
		"truncated":         sound[:len(sound)/2],
		"merge conflict":    edited(`  "results"`, "<<<<<<< HEAD\n  \"results\""),
		"has version 2, but this ringcheck reads up":  `{"results": {"shape": "new"}, "version": 2}`,
		"this is not a ringcheck report":              read(t, filepath.Join(testdata, "v1", "trace.json")),
		`results[0]: unknown verdict "fine"`:          edited(`"violated"`, `"fine"`),
		`results[0]: it needs a "protocol"`:           edited(`"property"`, `"other"`),
		"goes with the verdict violated, and only":    edited(`"violated"`, `"passed"`),
		"results[0]: shard 9/2 does not exist":        edited(`"index": 1`, `"index": 9`),
		"results[0]: the violation of a shard needs":  edited(`"certificate"`, `"other"`),
		`but its certificate for "fair:n-2" of "dtc"`: edited(`"fair:n-2"`, `"fair:n-3"`),
		"results[0].cases: found a string":            edited(`"cases": 0`, `"cases": "none"`),
	} {
		path := write(t, filepath.Join(t.TempDir(), "report.json"), content)
		_, err := fuzz.LoadReport(path)
		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, want)
	}
}

func TestReportsRoundTrip(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	for range sample.Of(40) {
		s := everyKind()
		s.Protocol.Name = string([]rune{rune(1 + dice.IntN(0xD000)), '<', '"', '\n'})
		s.Properties = append(s.Properties, levelling(1).Properties...)
		dice.Shuffle(len(s.Properties), func(i, j int) { s.Properties[i], s.Properties[j] = s.Properties[j], s.Properties[i] })
		s.Properties, s.Sizes = s.Properties[:1+dice.IntN(3)], []int{2 + dice.IntN(4)}
		s.Seed, s.SearchOnly = dice.Uint64(), dice.IntN(2) == 0
		if count := dice.IntN(3); count > 0 {
			s.Shard = fuzz.Shard{Index: 1 + dice.IntN(count), Count: count}
		}
		report := run(t, s)
		require.NoError(t, report.SaveCounterexamples(t.TempDir()))
		read := stored(t, report)
		require.Equal(t, asJSON(t, report), asJSON(t, read))
		if s.Shard.Count > 0 {
			require.Equal(t, report.String(), read.String())
		}
	}
}

func FuzzReport(f *testing.F) {
	for _, name := range []string{"report.json", "shard-1.json", "shard-2.json"} {
		f.Add([]byte(read(f, filepath.Join(testdata, "v1", name))))
	}
	f.Add([]byte(`{"version":1,"results":[{"protocol":"p","property":"q","daemon":"central","verdict":"passed","shard":{"index":1,"count":1}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var report fuzz.Report
		if report.UnmarshalJSON(data) != nil {
			return
		}
		again := stored(t, report)
		require.Equal(t, asJSON(t, again), asJSON(t, stored(t, again)))
		require.Equal(t, verdicts(report), verdicts(again))
		require.NotContains(t, report.String(), "\x1b")
		if merged, err := fuzz.Merge(report); err == nil && report.Verdict() == fuzz.Inconclusive {
			require.Equal(t, fuzz.Inconclusive, merged.Verdict())
		}
	})
}

func TestTheJSONHasTheKeysThatOtherProgramsRead(t *testing.T) {
	type keys struct {
		Results []struct {
			Protocol, Property, Daemon, Verdict string
			ProvedSizes                         []int `json:"proved_sizes"`
			Cases                               *int
			Counterexample                      map[string]any
		}
	}
	report := run(t, suiteOf(protocols.DTC(), []int{3}, fairness("n-2", 2)))
	var got keys
	require.NoError(t, json.Unmarshal([]byte(asJSON(t, report)), &got))
	r := got.Results[0]
	assert.Equal(t, []string{"dtc", "fair:n-2", "distributed", "violated"}, []string{r.Protocol, r.Property, r.Daemon, r.Verdict})
	assert.Equal(t, []int{}, r.ProvedSizes, "a list, never null")
	assert.NotNil(t, r.Cases)
	assert.Equal(t, map[string]any{"size": 3.0, "kind": "trace", "steps": 3.0, "minimal": true, "sizes": []any{3.0}}, r.Counterexample)
}
