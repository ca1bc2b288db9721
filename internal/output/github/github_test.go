package github

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// newStep gives the test a job summary of its own, and returns a way to read it.
func newStep(t *testing.T) func() string {
	path := filepath.Join(t.TempDir(), "summary")
	t.Setenv("GITHUB_STEP_SUMMARY", path)
	return func() string {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(content)
	}
}

func TestAnnotationEscapesWhatWouldEndIt(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", "")
	assert.Equal(t, `::error file=\x1b,title=a%3A%3Ab%2Cc\n%25\x1b[2J ##\[z]\xff::x\r%0A\::stop %250A ##\[y]\u009b`,
		Annotation("\x1b", "a::b,c\n%\x1b[2J ##[z]\xff", "x\r\n::stop %0A ##[y]\u009b"))
}

func TestAnnotationNamesAFileAsTheRepositoryDoes(t *testing.T) {
	newStep(t)
	here, err := os.Getwd()
	require.NoError(t, err)
	for workspace, want := range map[string]string{filepath.Dir(here): "github/a%2Cb.json", t.TempDir(): "a%2Cb.json", "": "a%2Cb.json"} {
		t.Setenv("GITHUB_WORKSPACE", workspace)
		assert.Equal(t, "::error file="+want+",title=t::m", Annotation("a,b.json", "t", "m"))
	}
}

func TestSummarizeAppendsText(t *testing.T) {
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	require.NoError(t, Summarize("ignored", "there is no summary"))

	path := filepath.Join(t.TempDir(), "summary.md")
	t.Setenv("GITHUB_STEP_SUMMARY", path)
	require.NoError(t, Summarize("one\n\n# <b>", "</pre>\n"))
	require.NoError(t, Summarize("two", "*"))
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "<h3>one # &lt;b&gt;</h3>\n\n<pre>\n&lt;/pre&gt;\n</pre>\n\n<h3>two</h3>\n\n<pre>\n*\n</pre>\n\n", string(content))

	t.Setenv("GITHUB_STEP_SUMMARY", filepath.Dir(path))
	assert.ErrorContains(t, Summarize("three", ""), "writing the job summary")
}

func TestParallelWritersShareTheSummary(t *testing.T) {
	summary := newStep(t)
	var group sync.WaitGroup
	for i := range 18 {
		group.Go(func() { assert.NoError(t, Summarize(fmt.Sprint(i, "\x1b"), strings.Repeat("0 1 <0> \x1b\n", 10_000))) })
	}
	group.Wait()
	assert.Less(t, len(summary()), 1<<20)
	assert.NotContains(t, summary(), "\x1b")
	assert.Equal(t, 18, strings.Count(summary(), "<h3>"), "every failure is named")
	assert.Equal(t, 18, strings.Count(summary(), "</pre>")+strings.Count(summary(), sectionLeftOut))
}

func TestALongSectionIsCut(t *testing.T) {
	for _, text := range []string{strings.Repeat("é & <\n", 400_000), "x" + strings.Repeat("é", 1<<20), strings.Repeat("'", 2<<20)} {
		summary := newStep(t)
		require.NoError(t, Summarize(text, text))
		assert.Less(t, len(summary()), 1<<20)
		assert.True(t, utf8.ValidString(summary()))
		assert.Regexp(t, `^\n\[\d+ more bytes are in the log\]\n</pre>\n\n$`, summary()[strings.LastIndex(summary(), "\n["):])
	}
}

func TestAFullSummarySaysSoOnce(t *testing.T) {
	for _, fromOthers := range sample.Some([]int{900 << 10, roomForLines, 1<<20 - 1}) {
		summary := newStep(t)
		require.NoError(t, os.WriteFile(summaryPath(), []byte(strings.Repeat("x", fromOthers)), 0o644))
		for range 120 {
			require.NoError(t, Summarize(strings.Repeat("t", 1000), "text"))
		}
		assert.Less(t, len(summary()), 1<<20)
		if fromOthers <= roomForLines {
			assert.Equal(t, 1, strings.Count(summary(), summaryIsFull))
			assert.True(t, strings.HasSuffix(summary(), summaryIsFull))
		}
	}
}
