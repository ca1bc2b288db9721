package main

import (
	"context"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
)

// longTrace has too many steps to fit on a screen.
const longTrace = "check herman --property within:100 --sizes 3"

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// onUse is a context that tells when the work has begun.
type onUse struct {
	context.Context
	begun func()
}

func (c onUse) Done() <-chan struct{} {
	c.begun()
	return c.Context.Done()
}

// spoiling returns a context that makes "file" during the work. Not even root can then
// make a folder inside it.
func spoiling(t *testing.T) context.Context {
	require.NoError(t, os.RemoveAll("file"))
	return onUse{t.Context(), sync.OnceFunc(func() { assert.NoError(t, os.WriteFile("file", nil, 0o644)) })}
}

func TestACounterexampleThatCannotBeSavedIsPrintedWhole(t *testing.T) {
	sandbox(t)
	require.Contains(t, ringcheck(t, violated, longTrace+" --out found").stdout, "not shown")
	_, whole, _ := strings.Cut(ringcheck(t, success, "show --whole found/within-100.json").stdout, "\n")
	require.NotContains(t, whole, "not shown")

	o := execute(spoiling(t), strings.Fields(longTrace+" --out file/found")...)
	assert.Equal(t, failed, o.status)
	assert.Contains(t, o.stdout, whole)
	assert.Contains(t, o.stderr, "within-100.json")

	o = execute(spoiling(t), strings.Fields(longTrace+" --out file/found --json")...)
	assert.Equal(t, failed, o.status)
	assert.Contains(t, o.stderr, whole)
	assert.Equal(t, fuzz.Violated, decode[fuzz.Report](t, o).Verdict())

	for _, flags := range []string{" --json", " --json --out file/found", ""} {
		var stderr strings.Builder
		fullDisk := writerFunc(func([]byte) (int, error) { return 0, syscall.ENOSPC })
		assert.Equal(t, failed, program().Run(spoiling(t), strings.Fields(longTrace+flags), fullDisk, &stderr))
		assert.Equal(t, 1, strings.Count(stderr.String(), whole), flags)
		assert.Contains(t, stderr.String(), "writing the output: "+syscall.ENOSPC.Error())
	}
}

func TestTheHTMLReportHoldsEveryVerdict(t *testing.T) {
	sandbox(t)
	ringcheck(t, violated, "check ctc dtc --daemon distributed --property fair:n-1 --sizes 2..4 --html pages/report.html")
	page := readFile(t, "pages/report.html")
	for _, word := range []string{"ctc", "violated", "dtc", "proved"} {
		assert.Contains(t, page, word)
	}
}

func TestGitHubHearsOfFailures(t *testing.T) {
	sandbox(t)
	const line = "check dtc --sizes 3 --property fair:n-1,fair:n-2 --out found --json"
	t.Setenv("GITHUB_STEP_SUMMARY", "summary.md")
	assert.Empty(t, ringcheck(t, violated, line).stderr)
	assert.NoFileExists(t, "summary.md")

	t.Setenv("GITHUB_ACTIONS", "true")
	o := ringcheck(t, violated, line)
	assert.Regexp(t, `^::error file=found/fair-n-2.json,title=violated dtc%3A fair%3An-2 [^\n]*::[^\n]+\n$`, o.stderr)
	assert.Len(t, decode[fuzz.Report](t, o).Results, 2)
	assert.Contains(t, readFile(t, "summary.md"), "ring of 3, 3 steps")
}

func TestAnInterruptedCheckPrintsWhatIsKnown(t *testing.T) {
	sandbox(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var text strings.Builder
	onFirstResult := writerFunc(func(p []byte) (int, error) {
		interrupt()
		return text.Write(p)
	})
	code := program().Run(ctx, strings.Fields("check dtc ssle le --sizes 3"), onFirstResult, &text)
	assert.Equal(t, inconclusive, code)
	assert.Contains(t, text.String(), "proved    dtc: fair:n-1")
	assert.Contains(t, text.String(), "not checked, as the run was interrupted: ssle, le")
}

func TestAnInterruptedCommandNeverSucceeds(t *testing.T) {
	sandbox(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	ringcheck(t, violated, longTrace+" --out found")
	require.NoError(t, os.WriteFile("shard.json", []byte(ringcheck(t, success, "check dtc --sizes 3 --shard 1/1 --json").stdout), 0o644))
	for _, line := range []string{
		"measure ssle --sizes 5", "merge shard.json", "show found/within-100.json --html page.html",
		"replay found/within-100.json", "shrink found/within-100.json",
		"check ssle", "prove ssle --sizes 5", "worst ssle --size 5", "mutate ssle", "simulate ssle --size 63 --steps 1000000000",
	} {
		o := execute(ctx, strings.Fields(line)...)
		assert.Equal(t, inconclusive, o.status, line)
		assert.Regexp(t, "cut short|interrupted", o.stdout+o.stderr, line)
	}
	assert.NoFileExists(t, "page.html")
}

func TestVersionAndCompletion(t *testing.T) {
	sandbox(t)
	assert.Regexp(t, `^ringcheck (devel|v\S+)\n$`, ringcheck(t, success, "--version").stdout)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		assert.Contains(t, ringcheck(t, success, "completion "+shell).stdout, "__complete")
	}
	offers := func(line string) []string {
		return strings.Fields(execute(t.Context(), append(strings.Fields("__complete "+line), "")...).stdout)
	}
	assert.Contains(t, offers("check dtc"), "ssle")
	assert.NotContains(t, offers("check dtc"), "dtc")
	assert.NotContains(t, offers("worst dtc"), "ssle")
	assert.Contains(t, offers("check ssle --property"), "unique:leader")
	assert.NotContains(t, offers("check dtc --property"), "unique:leader")
	assert.Contains(t, offers("check --daemon"), "weakly-fair")
	assert.Contains(t, offers("worst le --to"), "one-privilege")
	assert.Subset(t, offers("worst le --unit"), []string{"steps", "moves", "rounds"})
}

func TestEveryWayToAskForHelp(t *testing.T) {
	sandbox(t)
	want := ringcheck(t, success, "check --help").stdout
	for _, line := range []string{"help check", "HELP Check", "--help check", "-h check", "check ssle -h", "help check ssle"} {
		assert.Equal(t, want, ringcheck(t, success, line).stdout, line)
	}
	assert.Contains(t, ringcheck(t, success, "help").stdout, "Available Commands")
	assert.Contains(t, ringcheck(t, success, "completion").stdout, "powershell")
}
