package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

const ctcTrap = "check ctc --daemon distributed --property converges:one-privilege"

func results(t *testing.T, want status, line string) []fuzz.Result {
	t.Helper()
	return decode[fuzz.Report](t, ringcheck(t, want, line+" --json")).Results
}

func TestCheckWithNoProtocolChecksEveryClaim(t *testing.T) {
	sandbox(t)
	var want, got []string
	for _, d := range decode[map[string][]catalog.Description](t, ringcheck(t, success, "list --json"))["protocols"] {
		for _, claim := range d.Claims {
			want = append(want, fmt.Sprint(d.Name, d.Daemon, claim, sample.Either(fuzz.Passed, fuzz.Proved)))
		}
	}
	for _, r := range results(t, success, sample.Either("check --sizes 3,5 --search-only --cases 12", "check --sizes 2,3")) {
		got = append(got, fmt.Sprint(r.Protocol, r.Daemon, r.Property, r.Verdict))
	}
	require.NotEmpty(t, want)
	assert.Equal(t, want, got)
}

func TestWhatCheckSavesReplaysAndShrinks(t *testing.T) {
	for _, c := range sample.Some([]struct {
		flags       string
		size, steps int
		kind        fuzz.Kind
	}{
		{"ctc --daemon distributed --property converges:one-privilege", 4, 0, fuzz.Trap},
		{"ctc --daemon weakly-fair --property converges:legitimate", 4, 0, fuzz.Trap},
		{"huang --property circulates:leader", 3, 0, fuzz.Trap},
		{"le --daemon central --property unique:leader", 4, 0, fuzz.Trap},
		{"le --daemon central --property preserves:lemma-14-as-stated", 3, 1, fuzz.Trace},
		{"le --daemon central --property preserves:corollary-5-as-stated", 3, 1, fuzz.Trace},
		{"ssle --daemon central --property preserves:lemma-14-as-stated", 3, 1, fuzz.Trace},
		{"ssle --daemon central --property preserves:corollary-5-as-stated", 3, 1, fuzz.Trace},
		{"dtc --daemon central --property fair:n-2", 2, 2, fuzz.Trace},
		{"kstate:n-1 --property converges:one-privilege", 3, 0, fuzz.Trap},
		{"kstate:n-1 --property within:worst-case", 3, 5, fuzz.Trace},
		{"colouring --daemon distributed --property within:n-1", 3, 2, fuzz.Trace},
		{"colouring --property no-deadlock", 3, 0, fuzz.Trace},
		{"herman --property within:2n-to-one-privilege", 3, 6, fuzz.Trace},
	}) {
		t.Run(c.flags, func(t *testing.T) {
			sandbox(t)
			found := results(t, violated, "check --sizes 2..5 --out found "+c.flags)[0]
			file := found.Counterexample.File
			assert.True(t, found.Counterexample.Minimal)
			for _, r := range []fuzz.Result{found, results(t, violated, "replay "+file)[0], results(t, violated, "shrink "+file)[0]} {
				cx := r.Counterexample
				assert.Equal(t, fmt.Sprint(found.Protocol, found.Property, found.Daemon), fmt.Sprint(r.Protocol, r.Property, r.Daemon))
				assert.Equal(t, fmt.Sprint(c.size, c.steps, c.kind), fmt.Sprint(cx.Size, cx.Steps, cx.Kind))
			}
		})
	}
}

func TestSSLEKeepsItsLeaderAndCoherenceGivenOnePrivilege(t *testing.T) {
	sample.SkipUnlessWhole(t)
	sandbox(t)
	for _, r := range results(t, success, "prove ssle --sizes 2,3 --property preserves:leader,preserves:coherence") {
		assert.Equal(t, fuzz.Proved, r.Verdict)
		assert.Empty(t, r.VacuousSizes)
	}
}

func TestATrapOnALargeRingShrinksToFour(t *testing.T) {
	sandbox(t)
	large := results(t, violated, ctcTrap+" --sizes 63 --out found")[0].Counterexample
	require.Equal(t, 63, large.Size)
	before := readFile(t, large.File)
	small := results(t, violated, "shrink "+large.File+" --sizes 2..63 --out found")[0].Counterexample
	assert.Equal(t, 4, small.Size)
	assert.True(t, small.Minimal)
	assert.Equal(t, before, readFile(t, large.File))
	assert.Contains(t, ringcheck(t, success, "show "+small.File).stdout, "ring of 4")
}

func TestTheGravestResultDecidesTheExitCode(t *testing.T) {
	sandbox(t)
	const unfit = "prove le --sizes 3,1001 --property preserves:coherence"
	ringcheck(t, inconclusive, unfit)
	ringcheck(t, violated, unfit+" --property preserves:lemma-14-as-stated")
	ringcheck(t, violated, "prove colouring kstate --sizes 3,1001 --property no-deadlock")

	o := ringcheck(t, failed, "check herman dtc --sizes 4 --property fair:n-2 --json")
	assert.Contains(t, o.stderr, "herman supports none of the sizes 4")
	assert.Equal(t, fuzz.Violated, decode[fuzz.Report](t, o).Verdict(), "the error hides no other result")
}

func TestFlagsOverrideTheEnvironment(t *testing.T) {
	sandbox(t)
	const line = "check dtc --property no-deadlock --search-only"
	t.Setenv("RINGCHECK_SEED", "7")
	t.Setenv("RINGCHECK_SIZES", "5, 7")
	t.Setenv("RINGCHECK_CASES", "3")
	summary := func(r fuzz.Result) string { return fmt.Sprint(r.Seed, r.SearchedSizes, r.Cases) }
	assert.Equal(t, "7 [5 7] 6", summary(results(t, success, line)[0]))
	assert.Equal(t, "0 [9] 3", summary(results(t, success, line+" --seed 0 --sizes 9")[0]))

	t.Setenv("RINGCHECK_CASES", "many")
	assert.Contains(t, ringcheck(t, failed, line).stderr, `RINGCHECK_CASES: "many" is not a whole number`)
	assert.Equal(t, "7 [5 7] 4", summary(results(t, success, line+" --cases 2")[0]))
	ringcheck(t, success, "list")
}

func TestATimeBudgetEndsTheSearch(t *testing.T) {
	sandbox(t)
	o := execute(t.Context(), strings.Fields("check dtc --sizes 5 --search-only --cases 1000000000 --time 20ms --json")...)
	assert.Less(t, decode[fuzz.Report](t, o).Results[0].Cases, 1_000_000_000)
}

func TestMergedShardsGiveTheWholeRun(t *testing.T) {
	sandbox(t)
	line := "check ctc dtc --daemon distributed --property fair:n-1 --search-only --cases 40 --sizes " + sample.Either("4,5", "9..12")
	require.NoError(t, os.Mkdir("shards", 0o755))
	for i := 1; i <= 3; i++ {
		o := execute(t.Context(), strings.Fields(fmt.Sprintf("%s --json --shard %d/3", line, i))...)
		require.NoError(t, os.WriteFile(fmt.Sprintf("shards/%d.json", i), []byte(o.stdout), 0o644))
	}
	whole, merged := results(t, violated, line+" --out whole"), results(t, violated, "merge shards --out merged")
	require.Len(t, merged, 2)
	assert.Equal(t, readFile(t, whole[0].Counterexample.File), readFile(t, merged[0].Counterexample.File))
	assert.Equal(t, whole[1], merged[1])

	assert.Contains(t, ringcheck(t, failed, "merge shards/1.json shards/3.json").stderr, "shard 2/3 is missing")
	assert.Contains(t, ringcheck(t, failed, "merge shards shards/3.json").stderr, "shard 3/3 is there twice")
	assert.Contains(t, ringcheck(t, failed, "merge shards absent.json").stderr, "absent.json")
}

func TestFilesOfOtherProtocolsAreDrawnButNotReplayed(t *testing.T) {
	sandbox(t)
	saved := readFile(t, results(t, violated, ctcTrap+" --sizes 4 --out found")[0].Counterexample.File)
	for edit, complaint := range map[[2]string]string{
		{`"ctc"`, `"mine"`}: `"protocol" is "mine"`,
		{`"converges:one-privilege"`, `"converges:calm"`}: `ctc has no property "converges:calm"`,
	} {
		require.NoError(t, os.WriteFile("other.json", []byte(strings.Replace(saved, edit[0], edit[1], 1)), 0o644))
		assert.Contains(t, ringcheck(t, failed, "replay other.json").stderr, "other.json: ")
		assert.Contains(t, ringcheck(t, failed, "shrink other.json").stderr, complaint)
		assert.Contains(t, ringcheck(t, success, "show other.json").stdout, "a trap of 12 nodes")
		assert.Regexp(t, `(?s)^(<\?xml.*)?<svg.*</svg>\s*$`, ringcheck(t, success, "show other.json --svg -").stdout)
		assert.Regexp(t, `(?i)^<!doctype html>`, ringcheck(t, success, "show other.json --html -").stdout)
	}

	write(t, "other.json", strings.Replace(saved, `"ctc"`, `"mine"`, 1))
	assert.Regexp(t, `(?s)ringcheck init DIR.*ringcmd\.Main`, ringcheck(t, failed, "replay other.json").stderr, "it says how to get there")

	require.NoError(t, os.WriteFile("cut.json", []byte(saved[:len(saved)/2]), 0o644))
	o := ringcheck(t, failed, "replay cut.json found/converges-one-privilege.json")
	assert.Contains(t, o.stderr, "cut.json")
	assert.Contains(t, o.stdout, "VIOLATED")
}
