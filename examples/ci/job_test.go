//go:build unix

package ci

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runShard runs the job's script as its third pod, with a script in place of ringcheck.
func runShard(t *testing.T, ringcheck string) (status int, files []string) {
	t.Helper()
	job, err := os.ReadFile("indexed-job.yaml")
	require.NoError(t, err)
	_, script, _ := strings.Cut(string(job), "- |\n")
	script, _, _ = strings.Cut(script, "resources:")

	bin, reports := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "ringcheck"), []byte("#!/bin/sh\n"+ringcheck), 0o755))
	pod := exec.Command("sh", "-c", strings.ReplaceAll(script, "/reports/", "./"))
	pod.Dir = reports
	pod.Env = append(os.Environ(), "JOB_COMPLETION_INDEX=2", "SHARDS=8", "PATH="+bin+":"+os.Getenv("PATH"))
	_, _ = pod.CombinedOutput() // it waits for ringcheck too; the status is read below

	entries, err := os.ReadDir(reports)
	require.NoError(t, err)
	for _, entry := range entries {
		files = append(files, entry.Name())
	}
	return pod.ProcessState.ExitCode(), files
}

func TestAFinishedShardIsPublished(t *testing.T) {
	for _, verdict := range []string{"0", "1", "3"} {
		status, files := runShard(t, `test "$4" = 3/8 || exit 2; echo '{"shard": {}}'; exit `+verdict)
		assert.Zero(t, status)
		assert.Equal(t, []string{"3.json"}, files)
	}
}

func TestAnyOtherShardFailsAndLeavesNothing(t *testing.T) {
	for ringcheck, want := range map[string]int{
		`exit 2`:                                  2,
		`echo '{"cut_short": true}'; exit 3`:      143,
		`echo '{"cut_short":true}'; exit 1`:       143,
		`echo '{'; kill -KILL $$`:                 137,
		`kill -TERM $PPID; exec sleep 1000`:       143,
		`trap 'exit 3' TERM; kill -TERM $PPID $$`: 143,
	} {
		status, files := runShard(t, ringcheck)
		assert.Equal(t, want, status, ringcheck)
		assert.Empty(t, files, ringcheck)
	}
}
