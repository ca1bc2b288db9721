package fuzz_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func TestAPassingTestLogsItsVerdictsAndSavesNothing(t *testing.T) {
	inEmptyFolder(t)
	test := asTest(fairDTC(2, 3, 4).Test)
	assert.False(t, test.failed)
	golden(t, "test-passes", test.log)
	assert.Empty(t, filesIn(t, "."))
}

func TestAFailureIsSavedAndThenReplayedFirst(t *testing.T) {
	inEmptyFolder(t)
	s := unfairDTC(3, 4, 5)
	test := asTest(s.Test)
	assert.True(t, test.failed)
	golden(t, "test-fails", test.log)
	content := read(t, saved+"fair-n-2.json")

	s.Progress = func(p fuzz.Progress) { t.Errorf("it went on to %s", p.Stage) }
	test = asTest(s.Test)
	assert.True(t, test.failed)
	golden(t, "test-replays", test.log)
	assert.Equal(t, []string{"fair-n-2.json"}, filesIn(t, saved))
	assert.Equal(t, content, read(t, saved+"fair-n-2.json"))
}

func TestTheRerunLineSelectsOneTestWithItsSettings(t *testing.T) {
	inEmptyFolder(t)
	t.Setenv("RINGCHECK_SEED", "7")
	t.Setenv("RINGCHECK_SIZES", "3, 5")
	test := (&fakeTest{name: "TestUser/it's_n+1/../x"}).run(unfairDTC().Test)
	assert.Contains(t, test.log, `rerun     RINGCHECK_SEED='7' RINGCHECK_SIZES='3, 5' go test -run '^TestUser$/^it'\''s_n\+1$/^\.\.$/^x$' `)
	assert.Regexp(t, `rerun .* \S+/ringcheck/fuzz\n`, test.log)
	assert.Regexp(t, `saved +`+saved+`it-s_n-1\.\w{12}/unnamed\.\w{12}/x/fair-n-2.json`, test.log)
	assert.False(t, asTest(fairDTC().Test).failed, "a subtest's files are its own")
}

func TestShrinkingASavedFileKeepsBoth(t *testing.T) {
	inEmptyFolder(t)
	require.NoError(t, refute(t, trappedCTC(9)).Save(saved+"nightly.json"))
	assert.Contains(t, asTest(trappedCTC().Test).log, "ring of 9")

	t.Setenv("RINGCHECK_SHRINK", "1")
	test := asTest(trappedCTC().Test)
	assert.True(t, test.failed)
	assert.Contains(t, test.log, "saved     "+saved+"converges-one-privilege.json")
	small := load(t, saved+"converges-one-privilege.json")
	assert.Equal(t, []any{4, true}, []any{small.Size, small.Minimal})
	assert.Equal(t, 9, load(t, saved+"nightly.json").Size)

	t.Setenv("RINGCHECK_SHRINK", "false")
	assert.Contains(t, asTest(trappedCTC().Test).log, "ring of 9")
}

func TestAStaleFileSaysWhyAndPasses(t *testing.T) {
	inEmptyFolder(t)
	alone := properties.Exactly(1, "peak", is(3)).Named("calm")
	faulty := suiteOf(spread(3), []int{3, 4}, properties.Closed(alone))
	require.True(t, asTest(faulty.Test).failed)
	content := read(t, saved+"closed-calm.json")

	for why, mend := range map[string]func(*fuzz.Suite[int]){
		"step 1: process 0 is not enabled":                    guard(func(v view) bool { return v.Left() > v.Self() && v.Left() < 3 }),
		"the last step keeps closed:calm":                     statement(idle),
		"it draws more than the 0 given":                      statement(func(v view, c ring.Coins) int { c.Flip(); return v.Self() }),
		"the suite no longer has the property closed:calm":    only(properties.Closed(level)),
		"the configuration does not satisfy calm":             only(properties.Closed(level.Named("calm"))),
		"the domains changed: x = 3 is now outside 0..2":      func(s *fuzz.Suite[int]) { s.Protocol = spread(2); only(properties.Closed(level.Named("calm")))(s) },
		"the protocol no longer supports a ring of 3":         func(s *fuzz.Suite[int]) { statement(idle)(s); s.Protocol.Supports = func(n int) bool { return n > 3 } },
		`step 1: the protocol no longer has an action "copy"`: func(s *fuzz.Suite[int]) { s.Protocol.Actions[0].Name, s.Protocol.Actions[0].Do = "rest", idle },
	} {
		s := suiteOf(spread(3), faulty.Sizes, faulty.Properties...)
		mend(&s)
		test := asTest(s.Test)
		assert.False(t, test.failed, test.log)
		assert.Regexp(t, saved+"closed-calm.json: the counterexample no longer applies: .*"+regexp.QuoteMeta(why), test.log)
		assert.Contains(t, test.log, "the file can stay")
		assert.ErrorIs(t, second(s.Replay(t.Context(), load(t, saved+"closed-calm.json"))), fuzz.ErrStale)
	}

	s := leftward(token{DT: 3})
	s.Protocol.Name, s.Properties[0] = "spread", properties.Closed(properties.And[token]().Named("calm"))
	test := asTest(s.Test)
	assert.False(t, test.failed)
	assert.Contains(t, test.log, "the variables changed, from x to DT")
	assert.Equal(t, content, read(t, saved+"closed-calm.json"))
}

func TestASavedFileCountsUnlessTheSuiteWasNarrowedToLeaveItOut(t *testing.T) {
	inEmptyFolder(t)
	require.NoError(t, refute(t, trappedCTC(4)).Save(saved+"cx.json"))
	assert.True(t, asTest(trappedCTC(2, 3).Test).failed, "a longer run found it")

	s := trappedCTC(3, 5)
	s.Properties[0] = properties.Converges(properties.Where("one-privilege", func(c ring.Config[protocols.Privilege]) bool { return c.N() != 4 }))
	test := asTest(s.Test)
	assert.False(t, test.failed)
	assert.Contains(t, test.log, "the suite no longer checks rings of 4")

	s = trappedCTC(4)
	s.Daemon = ring.Synchronous
	test = asTest(s.Test)
	assert.False(t, test.failed)
	assert.Contains(t, test.log, "the synchronous daemon must pick process")
}

// The fault shows in one view of 2^62, which only the stale file knows of.
func TestAStaleFileSeedsTheSearch(t *testing.T) {
	inEmptyFolder(t)
	const needle = 123_456_789
	s := suiteOf(doing(huge, func(v view, _ ring.Coins) int {
		if v.Left() == needle && v.Self() == needle+1 {
			return 0
		}
		return v.Self()
	}), []int{3}, properties.Closed(properties.All("set", func(v view) bool { return v.Self() > 0 })))
	require.False(t, asTest(s.Test).failed)

	cx := properties.Counterexample[int]{Start: []int{needle, needle + 1, 1}, Steps: []ring.Step{{{Process: 1}}}}
	transcript, err := s.Transcribe(t.Context(), s.Properties[0], cx)
	require.NoError(t, err)
	require.NoError(t, transcript.Save(saved+"closed-all-set.json"))

	s.Protocol.Actions[0].Name = "renamed"
	test := asTest(s.Test)
	assert.True(t, test.failed)
	assert.Contains(t, test.log, "no longer applies")
	assert.Regexp(t, `saved     `+saved+`closed-all-set-\w+\.json`, test.log)
	assert.Len(t, filesIn(t, saved), 2)
}

func TestADamagedFileFailsTheTestAndIsLeftAlone(t *testing.T) {
	sound := read(t, filepath.Join(testdata, "v1", "trace.json"))
	edited := func(old, with string) string {
		require.Contains(t, sound, old)
		return strings.Replace(sound, old, with, 1)
	}
	for want, content := range map[string]string{
		"the file is empty":                     "",
		`line \d+, column \d+.*truncated`:       sound[:len(sound)/2],
		`line 8, column 1.*merge conflict`:      edited(`  "size": 3,`, "<<<<<<< HEAD\n  \"size\": 3,\n=======\n  \"size\": 4,\n>>>>>>> main"),
		`start.states\[0\]\[0\]: 7 is above 1`:  edited(`"states": [[0]`, `"states": [[7]`),
		`start.states\[0\]: has length 2`:       edited(`"states": [[0]`, `"states": [[0, 0]`),
		`steps\[0\].moves\[0\].action: unknown`: edited(`"action": "A"`, `"action": "B"`),
		`format version 9.*upgrade ringcheck`:   edited(`"version": 1`, `"version": 9`),
		`"ctc", so it is another protocol's`:    edited(`"protocol": "dtc"`, `"protocol": "ctc"`),
		`unknown daemon "kind"`:                 edited(`"daemon": "distributed"`, `"daemon": "kind"`),
		`a sample run, not a counterexample`:    edited(`"kind": "trace"`, `"kind": "run"`),
		`not a ringcheck counterexample`:        `{"version": 1, "results": []}`,
		`nest`:                                  edited(`"size"`, `"deep": `+strings.Repeat("[", 1<<20)),
	} {
		inEmptyFolder(t)
		write(t, saved+"fair-n-2.json", content)
		for _, s := range []fuzz.Suite[token]{fairDTC(3), unfairDTC(3)} {
			test := asTest(s.Test)
			assert.True(t, test.failed, want)
			assert.Regexp(t, saved+"fair-n-2.json: .*"+want, test.log)
			assert.Equal(t, []string{"fair-n-2.json"}, filesIn(t, saved))
			assert.Equal(t, content, read(t, saved+"fair-n-2.json"))
		}
	}
}

func TestOnlyVisibleJSONFilesAreReplayed(t *testing.T) {
	inEmptyFolder(t)
	for _, name := range []string{"README.md", "._cx.json", "cx.json.orig"} {
		write(t, saved+name, "not JSON")
	}
	assert.False(t, asTest(fairDTC(3).Test).failed)
	write(t, saved+"A.json", "")
	write(t, saved+"B.JSON", "")
	assert.Regexp(t, `(?s)A\.json.*B\.JSON`, asTest(fairDTC(3).Test).log)
}

// Permissions do not bind root, so a file stands where the folder must go.
func TestWhatCannotBeSavedIsPrintedWhole(t *testing.T) {
	inEmptyFolder(t)
	write(t, "testdata", "")
	checkPrintedWhole(t, asTest(longFailure().Test).log)
}

func longFailure() fuzz.Suite[token] {
	s := unfairDTC(8)
	s.Daemon = ring.Central
	return s
}

func checkPrintedWhole(t *testing.T, log string) {
	t.Helper()
	assert.Contains(t, log, "not saved saving "+filepath.FromSlash(saved+"fair-n-2.json"))
	require.Contains(t, log, "ring of 8")
	for step := 1; step <= 1+8*7/2; step++ {
		require.Regexp(t, fmt.Sprintf(`(?m)^ +%d  \d`, step), log)
	}
}

func TestParallelTestsLoseNothing(t *testing.T) {
	inEmptyFolder(t)
	var tests sync.WaitGroup
	runs := make([]func(testing.TB), 12)
	for i := range runs {
		n := 3 + i%4
		runner, err := suiteOf(protocols.DTC(), []int{n}, fairness("0", n)).Runner()
		require.NoError(t, err)
		found := violatingRun(t, runner)
		runs[i] = func(t testing.TB) { runner.Fail(t, found) }
	}
	for _, body := range runs {
		tests.Go(func() { assert.Contains(t, asTest(body).log, "\nsaved     ") })
	}
	tests.Wait()
	var sizes []int
	for _, name := range filesIn(t, saved) {
		sizes = append(sizes, load(t, saved+name).Size)
	}
	assert.ElementsMatch(t, []int{3, 4, 5, 6}, sizes)
}

func TestAReaderNeverSeesHalfAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cx.json")
	require.NoError(t, refute(t, unfairDTC(2)).Save(path))
	var writers sync.WaitGroup
	for n := range 4 {
		cx := refute(t, unfairDTC(3+n))
		writers.Go(func() {
			for range 10 {
				assert.NoError(t, cx.Save(path))
				assert.NoError(t, second(fuzz.LoadTranscript(path)))
			}
		})
	}
	writers.Wait()
	assert.Equal(t, []string{"cx.json"}, filesIn(t, filepath.Dir(path)))
}

func TestTheEnvironmentChangesTheSuite(t *testing.T) {
	for name, value := range map[string]string{"SEED": "18446744073709551615", "CASES": " 30\r", "EFFORT": "2", "TIME": "1h", "SIZES": "3-5, 9", "SHARD": "2/4"} {
		t.Setenv("RINGCHECK_"+name, value)
	}
	s, err := fuzz.Suite[int]{Sizes: []int{2}, Daemon: ring.Central}.WithEnv()
	require.NoError(t, err)
	assert.Equal(t, fuzz.Suite[int]{
		Daemon: ring.Central, Seed: 1<<64 - 1, Cases: 30, Effort: 2, Time: time.Hour, Sizes: []int{3, 4, 5, 9}, Shard: fuzz.Shard{Index: 2, Count: 4},
	}, s)
	assert.Equal(t, []int{2}, run(t, fairDTC(2)).Results[0].ProvedSizes, "Run ignores it")

	inEmptyFolder(t)
	assert.Contains(t, asTest(fairDTC(2).Test).log, "proved at N=3..5, 9")
}

func TestABadSettingIsNamed(t *testing.T) {
	inEmptyFolder(t)
	for setting, want := range map[string]string{
		"SEED=-1":    `"-1" is not a seed: a whole number from 0`,
		"CASES=0":    `"0" is not a whole number from 1 up`,
		"EFFORT=max": `"max" is not a whole number`,
		"TIME=10":    `"10" is not a length of time such as 90s`,
		"SIZES=9..3": `sizes "9..3": the range 9..3 runs backwards`,
		"SHARD=0/4":  "shard 0/4 does not exist",
		"SHARD=2":    `shard "2": write it as 2/4`,
		"SHRINK=yes": `"yes" is neither 1 nor 0`,
	} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut("RINGCHECK_"+setting, "=")
			t.Setenv(name, value)
			test := asTest(fairDTC(2).Test)
			assert.True(t, test.failed)
			assert.Contains(t, test.log, name+": "+want)
		})
	}
}

func underGitHub(t *testing.T) (summary string) {
	workspace := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(workspace, "pkg"), 0o755))
	testlog.MoveHome(t, filepath.Join(workspace, "pkg"))
	summary = filepath.Join(workspace, "summary.md")
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_WORKSPACE", workspace)
	t.Setenv("GITHUB_STEP_SUMMARY", summary)
	return summary
}

func TestUnderGitHubAViolationIsAnAnnotationAndASummary(t *testing.T) {
	summary := underGitHub(t)
	assert.NotContains(t, asTest(fairDTC(3).Test).log, "::")
	assert.NoFileExists(t, summary)

	assert.Contains(t, asTest(unfairDTC(3).Test).log,
		"\n::error file=pkg/"+saved+"fair-n-2.json,title=violated dtc%3A fair%3An-2 under the distributed daemon::after p0's last action")
	golden(t, "github-summary", read(t, summary))
}

func TestHostileNamesStayText(t *testing.T) {
	summary := underGitHub(t)
	const hostile = "x\n::error::owned\r\n  ::stop-commands::a,b=%0A ##[error] </pre><script>\x1b[2J"
	s := suiteOf(spread(1), []int{3}, properties.Closed(properties.Exactly(1, hostile, is(1))), properties.Closed(level.Named(hostile)))
	s.Protocol.Name, s.Protocol.Actions[0].Name = hostile, hostile
	violated := asTest(s.Test).log
	s.Properties = s.Properties[1:]
	stale := asTest(s.Test).log
	guard(func(view) bool { panic(hostile) })(&s)
	malformed := asTest(s.Test).log

	commands := regexp.MustCompile(`(?m)^\s*::.*`).FindAllString(violated+stale+malformed, -1)
	require.Len(t, commands, 1)
	assert.Regexp(t, `^::error file=[\w/.-]+,title=[^:,]+::the last step leaves "one-x`, commands[0])
	for _, banned := range []string{"##[", "\r", "\x1b"} {
		assert.NotContains(t, violated+stale+malformed+read(t, summary), banned)
	}
	assert.NotContains(t, read(t, summary), "<script>")
	assert.Equal(t, 1, strings.Count(read(t, summary), "</pre>"))
}

func TestTwoProtocolsNeedTwoTests(t *testing.T) {
	inEmptyFolder(t)
	test := asTest(func(t testing.TB) { fairDTC(3).Test(t); trappedCTC(4).Test(t) })
	assert.True(t, test.failed)
	assert.Regexp(t, `TestUser checks both dtc and ctc.*subtest with t\.Run`, test.log)
	assert.Empty(t, filesIn(t, "."))
}

func TestShrinkingAMinimalFileAddsNoCopy(t *testing.T) {
	inEmptyFolder(t)
	require.NoError(t, refute(t, trappedCTC(3, 4)).Save(saved+"kept.json"))
	t.Setenv("RINGCHECK_SHRINK", "1")
	assert.Contains(t, asTest(trappedCTC().Test).log, "replayed  "+saved+"kept.json")
	assert.Equal(t, []string{"kept.json"}, filesIn(t, saved))
}

func TestWarningsReachGitHubAndTheDrivers(t *testing.T) {
	underGitHub(t)
	s := levelling(0, 3)
	runner, err := s.Runner()
	require.NoError(t, err)
	for _, body := range []func(testing.TB){s.Test, runner.ReplaySaved} {
		test := asTest(body)
		assert.False(t, test.failed)
		assert.Contains(t, test.log, "\n::warning title=ringcheck::spread: Max leaves field x with the single value 0")
	}
}

func TestAMisspeltVariableIsAnError(t *testing.T) {
	for _, free := range []string{"LONG", "BENCH", "SCREENSHOTS"} {
		t.Setenv("RINGCHECK_"+free, "1")
	}
	require.NoError(t, second(fairDTC().WithEnv()))
	for name, want := range map[string]string{"SIZE": "did you mean RINGCHECK_SIZES?", "SEEDS": "did you mean RINGCHECK_SEED?", "DAEMON": "set the suite's Daemon"} {
		t.Setenv("RINGCHECK_"+name, "3")
		assert.ErrorContains(t, second(fairDTC().WithEnv()), "unknown variable RINGCHECK_"+name+": "+want)
	}
}
