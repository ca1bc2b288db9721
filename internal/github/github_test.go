package github

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnnotationEscapesWhatWouldEndIt(t *testing.T) {
	assert.Equal(t, "::error title=a%3A%3Ab%2Cc%0A%25::x%0D%0A::stop %250A ## [y]", Annotation("", "a::b,c\n%", "x\r\n::stop %0A ##[y]"))
}

func TestAnnotationNamesAFileAsTheRepositoryDoes(t *testing.T) {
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
