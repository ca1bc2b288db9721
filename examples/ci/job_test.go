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

// newPod returns a pod that runs the job's third shard, with a script in place of ringcheck.
func newPod(t *testing.T, uid, reports, ringcheck string) *exec.Cmd {
	t.Helper()
	job, err := os.ReadFile("indexed-job.yaml")
	require.NoError(t, err)
	_, script, _ := strings.Cut(string(job), "- |\n")
	script, _, _ = strings.Cut(script, "resources:")

	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "ringcheck"), []byte("#!/bin/sh\n"+ringcheck), 0o755))
	pod := exec.Command("sh", "-c", strings.ReplaceAll(script, "/reports/", "./"))
	pod.Dir = reports
	pod.Env = append(os.Environ(), "JOB_COMPLETION_INDEX=2", "SHARDS=8", "POD_UID="+uid, "PATH="+bin+":"+os.Getenv("PATH"))
	return pod
}

func runShard(t *testing.T, ringcheck string) (status int, files []string) {
	t.Helper()
	reports := t.TempDir()
	pod := newPod(t, "only", reports, ringcheck)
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

func TestTwoPodsOfOneIndexDoNotSpoilEachOther(t *testing.T) {
	for _, twin := range []string{`echo '{"the twin": "is longer"}'`, `echo '{"cut_short": true}'; exit 3`, `exit 2`} {
		reports := t.TempDir()
		// The first pod writes half its report, says so, and waits for a line on descriptor 3.
		first := newPod(t, "first", reports, `printf '{"whole": '; echo >&2; read -r _ <&3; printf 'true}'`)
		wait, resume, err := os.Pipe()
		require.NoError(t, err)
		first.ExtraFiles = []*os.File{wait}
		halfway, err := first.StderrPipe()
		require.NoError(t, err)
		require.NoError(t, first.Start())
		_, err = halfway.Read(make([]byte, 1))
		require.NoError(t, err)

		_ = newPod(t, "second", reports, twin).Run() // some twins fail
		require.NoError(t, resume.Close())
		require.NoError(t, first.Wait(), twin)
		require.NoError(t, wait.Close())

		published, err := os.ReadFile(filepath.Join(reports, "3.json"))
		require.NoError(t, err)
		assert.JSONEq(t, `{"whole": true}`, string(published), twin)
	}
}

// The first rule that matches wins, and an evicted pod may exit with any code.
func TestEvictionsAreIgnoredAheadOfEveryOtherRule(t *testing.T) {
	job, err := os.ReadFile("indexed-job.yaml")
	require.NoError(t, err)
	_, rules, _ := strings.Cut(string(job), "- action: ")
	assert.Regexp(t, `^Ignore\s+onPodConditions:\s+- type: DisruptionTarget\n`, rules)
	assert.Regexp(t, `name: POD_UID\s+valueFrom:\s+fieldRef:\s+fieldPath: metadata.uid\n`, string(job))
}
