package ringcmd_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringcmd"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// program is a user's command, called mine.
type program struct {
	t         *testing.T
	protocols []ringcmd.Protocol
}

// newProgram also gives the test an empty folder and an environment that says nothing.
func newProgram(t *testing.T, protocols ...ringcmd.Protocol) program {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "RINGCHECK_") || strings.HasPrefix(name, "GITHUB_") {
			t.Setenv(name, "")
		}
	}
	t.Chdir(t.TempDir())
	return program{t, protocols}
}

// run returns all that a command line prints. It must end with a certain code.
func (p program) run(want int, args ...string) string {
	p.t.Helper()
	var text strings.Builder
	code := ringcmd.Run(p.t.Context(), append([]string{"bin/mine.exe"}, args...), &text, &text, p.protocols...)
	require.Equal(p.t, want, code, "%q\n%s", args, &text)
	return text.String()
}

func (p program) line(want int, line string) string {
	p.t.Helper()
	return p.run(want, strings.Fields(line)...)
}

func (p program) results(want int, args ...string) []fuzz.Result {
	p.t.Helper()
	var report fuzz.Report
	require.NoError(p.t, json.Unmarshal([]byte(p.run(want, append([]string{args[0], "--json"}, args[1:]...)...)), &report))
	return report.Results
}

func named(name string) fuzz.Suite[int] {
	suite := maximum()
	suite.Protocol.Name = name
	return suite
}

// allZero is never reached from a ring that agrees on another value.
func allZero() properties.Predicate[int] {
	return properties.All("zero", func(v ring.View[int]) bool { return v.Self() == 0 })
}

func TestTheSuiteThenTheEnvironmentThenTheFlags(t *testing.T) {
	suite := maximum()
	suite.Daemon = ring.Central
	suite.Seed = 5
	suite.Cases = 2
	suite.SearchOnly = true
	heard := 0
	suite.Progress = func(fuzz.Progress) { heard++ }
	p := newProgram(t, ringcmd.For(suite))
	summary := func(line string) string {
		r := p.results(0, strings.Fields(line)...)[0]
		return fmt.Sprintln(r.Daemon, r.Seed, r.ProvedSizes, r.SearchedSizes, r.Cases)
	}
	assert.Equal(t, "central 5 [] [3 4 5] 6\n", summary("check"))
	assert.Positive(t, heard)
	assert.Equal(t, "central 5 [3 4 5] [] 0\n", summary("prove"))

	t.Setenv("RINGCHECK_SEED", "0")
	t.Setenv("RINGCHECK_SIZES", "6")
	assert.Equal(t, "central 0 [] [6] 2\n", summary("check"))
	assert.Equal(t, "synchronous 9 [2] [] 0\n", summary("check --daemon synchronous --seed 9 --sizes 2 --search-only=false"))
	assert.Equal(t, "central 0 [] [6] 2\n", summary("check"), "a run leaves the suite as it was")
}

func TestAProgramNamedAfterItsProtocolSaysTheNameOnce(t *testing.T) {
	p := newProgram(t, ringcmd.For(named("mine")), ringcmd.For(named("other")))
	for _, flag := range []string{"--to", "--from"} {
		text := p.line(2, "worst mine --size 3 "+flag+" nothing")
		assert.Equal(t, 1, strings.Count(text, "mine: "), text)
	}
	assert.Contains(t, p.line(2, "worst other --size 3 --to nothing"), "mine: other: ")
}

func TestOddNamesAreFoundReplayedAndShrunk(t *testing.T) {
	for _, name := range []string{"MyRing", "K=n+1, mod 3", `a "quoted" one`, "Größe/Ω", "up-to-date:2", " padded ", "-x"} {
		t.Run(name, func(t *testing.T) {
			suite := named(name)
			target := allZero().Named(name)
			suite.Properties = []properties.Property[int]{properties.ConvergesWithin(name, target, func(n int) int { return n })}
			p := newProgram(t, ringcmd.For(maximum()), ringcmd.For(suite))
			attracts := "attracts:" + name + "-to-" + name
			assert.Equal(t, attracts, p.results(0, "check", "--property", attracts, "--", name)[0].Property)
			for _, property := range []string{"within:" + name, "converges:" + name, "within:2-to-" + name} {
				found := p.results(1, "check", "--sizes", "5", "--out", "found", "--property", strings.ToLower(property), "--", strings.ToLower(name))[0]
				assert.Equal(t, name, found.Protocol)
				assert.Equal(t, property, found.Property)
				assert.Equal(t, 5, p.results(1, "replay", found.Counterexample.File)[0].Counterexample.Size)
				shrunk := p.results(1, "shrink", found.Counterexample.File)[0]
				assert.Equal(t, property, shrunk.Property)
				assert.Equal(t, 3, shrunk.Counterexample.Size, "the least of the suite's sizes")
			}
			assert.Contains(t, p.run(1, "worst", "--size", "3", "--to", name, "--", name), "infinite")
		})
	}
}

func TestFilesWithNamesThatAreNotUTF8AreReadAgain(t *testing.T) {
	suite := named("caf\xe9")
	suite.Properties = []properties.Property[int]{
		properties.Closed(allZero().Named("z\xe9ro")),
		properties.Converges(allZero().Named("z\xe9ro")),
	}
	p := newProgram(t, ringcmd.For(suite))
	results := p.results(1, "prove", "--out", "saved")
	files, err := filepath.Glob("saved/*.json")
	require.NoError(t, err)
	require.Len(t, files, len(results))
	counterexample, proof := files[0], files[1]
	p.run(1, "replay", counterexample)
	p.run(1, "shrink", counterexample)
	p.run(0, "verify", proof)
}

func TestEffortIsNotAdvisedForARingThatCannotBeExhausted(t *testing.T) {
	p := newProgram(t, ringcmd.For(maximum()))
	text := p.line(0, "measure --sizes 33 --cases 3")
	assert.Contains(t, text, "No ring of more than 32 can be.")
	assert.NotContains(t, text, "effort")
}

func TestNamesThatDifferOnlyInCase(t *testing.T) {
	p := newProgram(t, ringcmd.For(named("ring")), ringcmd.For(named("Ring")))
	assert.Equal(t, "Ring", p.results(0, "check", "Ring")[0].Protocol)
	assert.Equal(t, "ring", p.results(0, "check", "ring")[0].Protocol)
	assert.Contains(t, p.line(2, "check RING"), `could be any of ["ring" "Ring"]`)
}

func TestTheDefaultTarget(t *testing.T) {
	bare := maximum()
	bare.Properties = nil
	for want, protocol := range map[string]ringcmd.Protocol{
		"all-agree":  ringcmd.For(maximum()),
		"first":      ringcmd.For(maximum(), agreed().Named("first"), allZero()),
		"only":       ringcmd.For(bare, agreed().Named("only")),
		"Legitimate": ringcmd.For(maximum(), allZero(), agreed().Named("Legitimate")),
	} {
		p := newProgram(t, protocol)
		assert.Contains(t, p.line(0, "worst --size 3"), "maximum at N=3, to "+want+" under")
		assert.Contains(t, p.line(0, "worst --help"), "to reach (default "+want+")")
	}
	assert.Contains(t, newProgram(t, ringcmd.For(bare)).line(2, "worst --size 3"), "it has no predicate: pass one to ringcmd.For")
}

func TestDuplicateAndEmptyNamesAreErrors(t *testing.T) {
	with := func(property properties.Property[int]) ringcmd.Protocol {
		suite := maximum()
		suite.Properties = append(suite.Properties, property)
		return ringcmd.For(suite)
	}
	for want, protocols := range map[string][]ringcmd.Protocol{
		"the command has no protocol":                                    {},
		"protocol 1 of 1 has no name":                                    {{}},
		"protocol 2 of 2 has no name":                                    {ringcmd.For(maximum()), ringcmd.For(named(" "))},
		`the protocol name "maximum" is used twice`:                      {ringcmd.For(maximum()), ringcmd.For(maximum())},
		"maximum: predicate 1 of 1 has no name":                          {ringcmd.For(maximum(), properties.Predicate[int]{})},
		`maximum: the predicate name "all-zero" is used twice`:           {ringcmd.For(maximum(), allZero(), agreed().Named("all-zero"))},
		"maximum: property 2 of 2 has no name":                           {with(properties.Property[int]{})},
		`maximum: the property name "converges:all-agree" is used twice`: {with(properties.Converges(agreed()))},
	} {
		assert.Contains(t, newProgram(t, protocols...).line(2, "list"), "mine: "+want)
	}
}

func TestAMalformedSuiteIsAnErrorNotAPanic(t *testing.T) {
	for want, spoil := range map[string]func(*fuzz.Suite[int]){
		"Max is nil":     func(s *fuzz.Suite[int]) { s.Protocol.Max = nil },
		"panics":         func(s *fuzz.Suite[int]) { s.Protocol.Supports = func(int) bool { panic("no") } },
		"size 1 is":      func(s *fuzz.Suite[int]) { s.Sizes = []int{1} },
		"unknown daemon": func(s *fuzz.Suite[int]) { s.Daemon = "kind" },
	} {
		suite := maximum()
		spoil(&suite)
		assert.Contains(t, newProgram(t, ringcmd.For(suite)).line(2, "check"), want)
	}
	assert.Contains(t, newProgram(t, ringcmd.For(fuzz.Suite[int]{Protocol: ring.Protocol[int]{Name: "empty"}})).line(2, "list"), "it has no actions")
}

func TestHelpSpeaksOfTheProgramItselfAndItsExamplesRun(t *testing.T) {
	suite := named("odd")
	suite.Protocol.Supports = func(n int) bool { return n%2 == 1 }
	suite.Properties = []properties.Property[int]{properties.Converges(allZero())}
	suite.Seed = 7
	p := newProgram(t, ringcmd.For(suite))
	for _, subcommand := range []string{"", "list", "check", "prove", "worst", "simulate", "mutate", "replay", "shrink", "show", "merge"} {
		help := p.line(0, subcommand+" --help")
		assert.NotRegexp(t, `(?i)ringcheck|ssle|\binit\b|legitimate|[{}]`, help)
		_, examples, _ := strings.Cut(help, "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		require.NotEmpty(t, examples, subcommand)
		for example := range strings.Lines(examples) {
			line, file, redirected := strings.Cut(strings.TrimSpace(example), " > ")
			words := strings.Fields(strings.Replace(line, "NAME", "converges-all-zero", 1))
			require.Equal(t, "mine", words[0])
			var stdout, stderr strings.Builder
			code := ringcmd.Run(t.Context(), words, &stdout, &stderr, p.protocols...)
			if subcommand != "mutate" { // which needs claims that hold
				assert.Contains(t, []int{0, 1}, code, "%s%s", example, &stderr)
			}
			if redirected {
				require.NoError(t, os.WriteFile(file, []byte(stdout.String()), 0o644))
			}
		}
	}
	assert.Regexp(t, `(?s)such as converges:all-zero.*\(default distributed\).*\(default 3\.\.5\).*\(default 7\)`, p.line(0, "help check"))
	assert.Regexp(t, `^mine \S+\n$`, p.line(0, "--version"))
	assert.Contains(t, p.line(1, "check --out found"), "mine show found/")
}

func TestCompletionOffersTheUsersWords(t *testing.T) {
	p := newProgram(t, ringcmd.For(named("Alpha"), allZero()), ringcmd.For(named("beta")))
	assert.Contains(t, p.line(0, "completion bash"), "__start_mine")
	assert.Contains(t, p.run(0, "__complete", "check", ""), "Alpha\nbeta\n")
	assert.Contains(t, p.run(0, "__complete", "worst", "alpha", "--to", ""), "all-agree\nall-zero\n")
	assert.Contains(t, p.run(0, "__complete", "check", "alpha", "--property", ""), "circulates:zero\n")
}

func TestAProtocolMustBeNamedOnlyAmongSeveral(t *testing.T) {
	assert.Contains(t, newProgram(t, ringcmd.For(maximum())).line(0, "simulate --size 3"), "maximum")
	p := newProgram(t, ringcmd.For(named("a")), ringcmd.For(named("b")))
	assert.Contains(t, p.line(2, "simulate --size 3"), "an argument is missing: write mine simulate PROTOCOL")
	assert.Len(t, p.results(0, "check"), 2)
	assert.Contains(t, p.line(2, "check paxos"), "use one of a, b\nmine: to add a protocol, pass ringcmd.For(suite) to ringcmd.Main")
}

func TestSizesThatNoProtocolSupportsAreAnError(t *testing.T) {
	odd := func(name string) ringcmd.Protocol {
		suite := named(name)
		suite.Protocol.Supports = func(n int) bool { return n%2 == 1 }
		return ringcmd.For(suite)
	}
	assert.Contains(t, newProgram(t, odd("a")).line(2, "check --sizes 4"), "protocol a supports none of the sizes 4")
	assert.Contains(t, newProgram(t, odd("a"), odd("b")).line(2, "check --sizes 4"), "protocol b supports none of the sizes 4")
}

func TestAFileThatATestSavedReplays(t *testing.T) {
	suite := maximum()
	suite.Properties = append(suite.Properties, properties.Preserves("Nothing Changes", properties.Not(agreed()),
		func(before, after ring.Config[int]) bool { return before.State(0) == after.State(0) }))
	p := newProgram(t, ringcmd.For(suite))
	report, err := suite.Run(t.Context())
	require.NoError(t, err)
	require.NoError(t, report.SaveCounterexamples("saved"))
	assert.Contains(t, p.line(1, "replay saved/preserves-Nothing-Changes.json"), "VIOLATED  maximum: preserves:Nothing Changes")
}

func TestTheSuitesAssumptionAppliesToAnyProperty(t *testing.T) {
	suite := maximum()
	newProgram(t, ringcmd.For(suite, allZero())).line(1, "check --property converges:all-zero")
	suite.Assume = allZero()
	newProgram(t, ringcmd.For(suite, allZero())).line(0, "check --property converges:all-zero")
}

func TestTheSuitesAssumptionAppliesToEveryCommand(t *testing.T) {
	suite := maximum()
	suite.Assume = allZero()
	p := newProgram(t, ringcmd.For(suite, allZero()))
	p.line(0, "prove --property stabilizes:all-zero")
	assert.Contains(t, p.line(0, "worst --size 4 --unit moves"), ": 0 moves in the worst case")
	assert.Contains(t, p.line(0, "measure --sizes 4 --cases 9 --csv -"), "\n4,0,exact,0,0,0,0,0,")
	assert.Contains(t, p.line(0, "simulate --size 9 --property always:all-zero-from-all-agree"), "steps     0")
	assert.Contains(t, p.line(0, "mutate --property converges:all-zero"), "SURVIVED  action copy is dropped")
}

func TestTheClosureOfAnAssumptionIsAClaimLikeAnyOther(t *testing.T) {
	someZero := properties.AtLeast(1, "zero", func(v ring.View[int]) bool { return v.Self() == 0 }).Named("some-zero")
	implied := maximum()
	implied.Assume = someZero
	repeated := implied
	repeated.Properties = append(repeated.Properties, properties.Closed(someZero))
	for _, suite := range []fuzz.Suite[int]{implied, repeated} {
		p := newProgram(t, ringcmd.For(suite))
		assert.Contains(t, p.line(0, "list"), "claims      closed:some-zero, converges:all-agree\n")
		assert.Contains(t, p.line(0, "worst --help"), "(default all-agree)")
		assert.Len(t, p.results(1, "check", "--property", "Closed:Some-Zero"), 1)
		found := p.results(1, "check", "--sizes", "5", "--property", "converges:all-agree", "--out", "found")[0]
		assert.Equal(t, "closed:some-zero", found.Property)
		assert.Equal(t, 5, p.results(1, "replay", found.Counterexample.File)[0].Counterexample.Size)
		assert.Equal(t, 3, p.results(1, "shrink", found.Counterexample.File)[0].Counterexample.Size)
	}
}

func TestAnInterruptedMeasureKeepsItsRows(t *testing.T) {
	newProgram(t)
	interruptedAt := func(size int) string {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		suite := maximum()
		suite.Progress = func(p fuzz.Progress) {
			if p.Size == size {
				cancel()
			}
		}
		var text strings.Builder
		assert.Equal(t, 3, ringcmd.Run(ctx, strings.Fields("mine measure --csv times.csv"), &text, &text, ringcmd.For(suite)))
		return text.String()
	}
	assert.Contains(t, interruptedAt(5), "N=5: not measured")
	assert.Contains(t, interruptedAt(3), "interrupted before there was an answer")
	table, err := os.ReadFile("times.csv")
	require.NoError(t, err)
	assert.Regexp(t, `^size,.*\n3,.*\n4,.*\n$`, string(table), "a run with no row leaves the earlier file")
}

func TestNoJSONCarriesAWorkflowCommand(t *testing.T) {
	const name = "a##[error]\u009bb"
	suite := named(name)
	p := newProgram(t, ringcmd.For(suite, allZero()))
	for _, line := range []string{"list", "check", "measure --sizes 3", "worst --size 3", "simulate --size 3"} {
		var stdout, stderr strings.Builder
		ringcmd.Run(t.Context(), strings.Fields("mine "+line+" --json"), &stdout, &stderr, p.protocols...)
		assert.True(t, json.Valid([]byte(stdout.String())), "%s: %s", line, &stderr)
		assert.NotRegexp(t, "##\\[|\u009b", stdout.String(), line)
	}
}
