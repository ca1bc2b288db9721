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
	const unsearched = `"verdict": "proved", "searched_sizes": [], "cases": 0`
	for result, edits := range map[int]map[string]string{
		passedResult: {
			`"verdict": "proved"`:                       `proved, yet "searched_sizes" has 41`,
			`"verdict": "proved", "searched_sizes": []`: `proved, yet "cases" is 25`,
			unsearched:                                           `proved, yet "proved_sizes" lacks 41`,
			unsearched + `, "shard.untested": [41]`:              `proved, yet it has "shard.untested"`,
			`"certificate": {}`:                                  `passed, yet it has a "certificate"`,
			`"proved_sizes": [9, -3, 9, 0]`:                      `"proved_sizes" has -3, which is not a ring size`,
			`"proved_sizes": [3, 3]`:                             `"proved_sizes" has 3 after 3`,
			`"searched_sizes": [41, 4]`:                          `"searched_sizes" has 4 after 41`,
			`"searched_sizes": [2000000]`:                        `"searched_sizes" has 2000000, which is not`,
			`"searched_sizes": [3, 41]`:                          `"proved_sizes" and "searched_sizes" both have 3`,
			`"searched_sizes": [40]`:                             `"searched_sizes" has 40, which "shard.plan" does not`,
			`"vacuous_sizes": [41]`:                              `"vacuous_sizes" has 41, but "proved_sizes" does not`,
			`"proved_by": {"exhaustion": [3, 41]}`:               `"proved_by" does not list`,
			`"proved_by": {"exhaustion": [3], "induction": [3]}`: `"proved_by" does not list`,
			`"cases": -500`:                                      `"cases" is negative: -500`,
			`"moves": -1`:                                        `"moves" is negative`,
			`"configurations": -1`:                               `"configurations" is negative`,
			`"premise_held": -1`:                                 `"premise_held" is negative`,
			`"fired.A": -1`:                                      `"fired.A" is negative`,
			`"slow_runs": 26`:                                    `"slow_runs" is 26, of only 25 "cases"`,
			`"daemon": "nosuch"`:                                 `unknown daemon "nosuch"`,
			`"cases": 0`:                                         `"searched_sizes" has 41, yet "cases" is 0`,
			`"searched_sizes": []`:                               `none of "proved_sizes", "searched_sizes" and "shard.untested" has 41`,
			`"searched_sizes": [], "proved_sizes": [3, 41]`:      `passed, yet "proved_sizes" has every size`,
			`"searched_sizes": [], "shard": null`:                `passed, yet it has no "searched_sizes"`,
			unsearched + `, "proved_sizes": [], "shard": null`:   `proved, yet it has no "proved_sizes"`,
			`"shard.plan": ""`:                                   `no "shard.plan"`,
			`"shard.plan": "seed 7, sizes 3, 41, cases 50, effort 1, search only true"`: `"shard.plan" is to search only`,
			`"shard.cramped": [-3]`:                      `"shard.cramped" has -3`,
			`"seed": 8`:                                  `"seed" is 8, but 7 in "shard.plan"`,
			`"shard.cut_short": true`:                    `passed, yet it has "shard.cut_short"`,
			`"shard.unclosed": true`:                     `passed, yet it has "shard.unclosed"`,
			`"shard.too_long": 41`:                       `passed, yet it has "shard.too_long"`,
			`"shard.stalls": [{"batch": 1, "size": 41}]`: `passed, yet it has "shard.stalls"`,
		},
		violatedResult: {
			`"daemon": "central"`:             `"daemon" is "central", but "distributed" in its certificate`,
			`"proved_sizes": [3]`:             `the counterexample is at N=3, yet "proved_sizes" has that`,
			`"counterexample.size": 41`:       `"counterexample" has size 41,`,
			`"counterexample.steps": 2`:       `steps 2, nodes 0, minimal true, but its certificate`,
			`"counterexample.minimal": false`: `minimal false, but its certificate`,
			`"counterexample.kind": "run"`:    `"counterexample.kind" is "run"`,
			`"counterexample.sizes": [9, -3]`: `"counterexample.sizes" has -3`,
			`"shard.batch": -1`:               `"shard.batch" is negative`,
		},
	} {
		for keys, want := range edits {
			assert.ErrorContains(t, second(editedShard(t, "shard-2.json", result, keys)), want, keys)
		}
	}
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
	assert.ErrorContains(t, second(fuzz.Merge(first, other)), `report 2: dtc: no-deadlock under the distributed daemon: "seed" is 8`)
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
