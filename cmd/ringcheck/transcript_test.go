package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/cli/command"
)

type status = command.Status

const (
	success      = command.Success
	violated     = command.Violated
	failed       = command.Failed
	inconclusive = command.Inconclusive
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

// sandbox gives a test an empty folder and an environment that says nothing.
func sandbox(t *testing.T) {
	t.Helper()
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "RINGCHECK_") || strings.HasPrefix(name, "GITHUB_") || name == "NO_COLOR" || name == "COLUMNS" {
			t.Setenv(name, "")
		}
	}
	t.Chdir(t.TempDir())
}

type outcome struct {
	stdout, stderr string
	status         status
}

func execute(ctx context.Context, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := program().Run(ctx, args, &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), code}
}

// ringcheck runs a command line that must end with some status.
func ringcheck(t *testing.T, want status, line string) outcome {
	t.Helper()
	o := execute(t.Context(), strings.Fields(line)...)
	require.Equal(t, want, o.status, "ringcheck %s\n%s%s", line, o.stdout, o.stderr)
	return o
}

func decode[T any](t *testing.T, o outcome) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &value), o.stdout)
	return value
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// Counts of work done change whenever the engine is tuned, so transcripts omit them.
var (
	workLine  = regexp.MustCompile(`(?m)^(fired .*|\s+- searched .*|\s+"(configurations|A)": .*)$`)
	workCount = regexp.MustCompile(` \d[\d,]*\b`)
)

// TestTranscripts replays the sessions in testdata. A line that starts with $ is a
// command, which may end with > FILE, and one that starts with # is a comment.
func TestTranscripts(t *testing.T) {
	folder, err := filepath.Abs("testdata")
	require.NoError(t, err)
	paths, err := filepath.Glob(filepath.Join(folder, "*.txt"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			sandbox(t)
			want := strings.ReplaceAll(readFile(t, path), "\r\n", "\n")
			var got strings.Builder
			for line := range strings.Lines(want) {
				if strings.HasPrefix(line, "# ") {
					got.WriteString(line)
				} else if command, ok := strings.CutPrefix(line, "$ ringcheck"); ok {
					got.WriteString(line + play(t, command))
				}
			}
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got.String()), 0o644))
			} else {
				assert.Equal(t, want, got.String(), "if the change is meant, run this test with -update")
			}
		})
	}
}

func play(t *testing.T, command string) string {
	command, file, redirected := strings.Cut(command, " > ")
	o := execute(t.Context(), strings.Fields(command)...)
	if redirected {
		require.NoError(t, os.WriteFile(strings.TrimSpace(file), []byte(o.stdout), 0o644))
		o.stdout = ""
	}
	text := workLine.ReplaceAllStringFunc(o.stdout, func(line string) string { return workCount.ReplaceAllString(line, " _") })
	for line := range strings.Lines(o.stderr) {
		text += "! " + line
	}
	return fmt.Sprintf("%s[exit %d]\n\n", text, o.status)
}
