package fuzz_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
)

// The results of the stored shards.
const violatedResult, passedResult = 0, 1

// editedShard reads a stored shard with some keys of one result replaced.
func editedShard(t *testing.T, name string, result int, keys string) (report fuzz.Report, _ error) {
	t.Helper()
	var file, edits map[string]any
	require.NoError(t, json.Unmarshal([]byte(read(t, v1(name))), &file))
	require.NoError(t, json.Unmarshal([]byte("{"+keys+"}"), &edits))
	for path, value := range edits {
		object := file["results"].([]any)[result].(map[string]any)
		key := path
		if outer, inner, nested := strings.Cut(path, "."); nested {
			object = object[outer].(map[string]any)
			key = inner
		}
		object[key] = value
	}
	return report, report.UnmarshalJSON([]byte(asJSON(t, file)))
}

func TestAResultThatContradictsItselfIsRefusedByName(t *testing.T) {
	for result, edits := range map[int]map[string]string{
		passedResult: {
			`"verdict": "proved"`:                 `proved needs "proved_sizes", and no "searched_sizes"`,
			`"verdict": "fine"`:                   `unknown verdict "fine"`,
			`"certificate": {}`:                   `passed, yet it has a "certificate"`,
			`"proved_sizes": [9, -3, 9, 0]`:       `"proved_sizes" has -3, which is not a ring size`,
			`"proved_sizes": [3, 3]`:              `"proved_sizes" has 3 after 3`,
			`"searched_sizes": [41, 4]`:           `"searched_sizes" has 4 after 41`,
			`"searched_sizes": [2000000]`:         `"searched_sizes" has 2000000, which is not`,
			`"cases": -500`:                       `"cases" is negative: -500`,
			`"moves": -1`:                         `"moves" is negative`,
			`"configurations": -1`:                `"configurations" is negative`,
			`"premise_held": -1`:                  `"premise_held" is negative`,
			`"fired.A": -1`:                       `"fired.A" is negative`,
			`"searched_sizes": [], "shard": null`: `passed needs "searched_sizes" and "cases"`,
			`"shard.plan": ""`:                    `no "shard.plan"`,
		},
		violatedResult: {
			`"daemon": "central"`:             `"daemon" is "central", but "distributed" in its certificate`,
			`"counterexample.size": 41`:       `"counterexample" has size 41,`,
			`"counterexample.steps": 2`:       `steps 2, nodes 0, minimal true, but its certificate`,
			`"counterexample.minimal": false`: `minimal false, but its certificate`,
			`"counterexample.kind": "run"`:    `"counterexample.kind" is "run"`,
		},
	} {
		for keys, want := range edits {
			assert.ErrorContains(t, second(editedShard(t, "shard-2.json", result, keys)), want, keys)
		}
	}
}

func TestAMergeJudgesAShardsGapsAndNotItsVerdict(t *testing.T) {
	first := loadReport(t, v1("shard-1.json"))
	for keys, want := range map[string]string{
		`"shard.cut_short": true`:                    "cut short",
		`"shard.unclosed": true`:                     "leave the assumption",
		`"shard.too_long": 41`:                       "past the limit",
		`"shard.cramped": [41]`:                      "too large for the search",
		`"shard.stalls": [{"batch": 1, "size": 41}]`: "stalled",
	} {
		edited, err := editedShard(t, "shard-2.json", passedResult, keys)
		require.NoError(t, err, keys)
		merged, err := fuzz.Merge(first, edited)
		require.NoError(t, err, keys)
		assert.Equal(t, fuzz.Inconclusive, merged.Results[passedResult].Verdict, keys)
		assert.Contains(t, merged.Results[passedResult].Reason, want, keys)
	}
}

func TestAMergeCallsProvedOnlyWhatCoversThePlan(t *testing.T) {
	shards := shardsOf(t, opaqueLevelling(3, 2, 40), 2)
	for _, shard := range shards {
		shard.Results[0].Verdict = fuzz.Proved
		shard.Results[0].SearchedSizes = nil
	}
	merged, err := fuzz.Merge(shards...)
	require.NoError(t, err)
	assert.Equal(t, fuzz.Inconclusive, merged.Results[0].Verdict)
	assert.Contains(t, merged.Results[0].Reason, "no case tested the property at N=40")
}

func TestShardsThatContradictEachOtherAreRefusedByName(t *testing.T) {
	first := loadReport(t, v1("shard-1.json"))
	other, err := editedShard(t, "shard-2.json", passedResult, `"proved_sizes": [], "searched_sizes": [3, 41]`)
	require.NoError(t, err)
	assert.ErrorContains(t, second(fuzz.Merge(first, other)), `shard 1/2 has "proved_sizes" 3, yet shard 2/2 lists none`)

	other = loadReport(t, v1("shard-2.json"))
	other.Results[violatedResult].Verdict = fuzz.Passed
	other.Results[violatedResult].Counterexample = nil
	other.Results[violatedResult].ProvedSizes = []int{3}
	assert.ErrorContains(t, second(fuzz.Merge(first, other)), `shard 2/2 has "proved_sizes" 3, yet shard 1/2 has a counterexample at N=3`)

	other = loadReport(t, v1("shard-2.json"))
	other.Results[passedResult].Seed++
	assert.ErrorContains(t, second(fuzz.Merge(first, other)), `from different runs: "seed" is 7 and 8`)
}

func TestAVacuousProofDrawsOneWarning(t *testing.T) {
	underGitHub(t)
	s := suiteOf(spread(1), []int{2, 3}, properties.Closed(properties.Exactly(3, "peak", is(1)).Named("three")), properties.Converges(level))
	const want = "spread: closed:three is vacuous at N=2: no configuration satisfies its premise"
	test := asTest(s.Test)
	assert.False(t, test.failed)
	assert.Contains(t, test.log, "::warning title=ringcheck::"+want)
	merged, err := fuzz.Merge(shardsOf(t, s, 2)...)
	require.NoError(t, err)
	assert.Equal(t, []string{want}, merged.Warnings)
}

// go test reruns a test if a file has changed that its log names by a path which
// begins in the module.
func TestTheTestCacheHearsOfAReportAnywhere(t *testing.T) {
	if *child {
		fairDTC(2).Test(t)
		return
	}
	inEmptyFolder(t)
	home, err := os.Getwd()
	require.NoError(t, err)
	reports := t.TempDir()
	t.Setenv("RINGCHECK_REPORT", reports)
	output, err := childProcess(t, "-test.run=^"+t.Name()+"$", "-test.testlogfile=log").CombinedOutput()
	require.NoError(t, err, "%s", output)
	want, err := os.Stat(filepath.Join(reports, filesIn(t, reports)[0]))
	require.NoError(t, err)
	heard := false
	for line := range strings.Lines(read(t, "log")) {
		if path, looked := strings.CutPrefix(strings.TrimSpace(line), "stat "+home); looked {
			got, err := os.Stat(home + path)
			heard = heard || err == nil && os.SameFile(got, want)
		}
	}
	assert.True(t, heard)
}
