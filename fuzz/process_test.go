//go:build unix

package fuzz_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
)

func TestASignalKeepsWhatIsKnown(t *testing.T) {
	if *child {
		s := opaqueDTC(3, 40)
		s.Cases = 1_000_000_000
		s.Properties = append(s.Properties, fairness("n-2", 2))
		ready := sync.OnceFunc(func() { fmt.Println("ready") })
		s.Progress = func(p fuzz.Progress) {
			if p.Stage == "searching" {
				ready()
			}
		}
		fmt.Print(asTest(s.Test).log, "next test:", (&fakeTest{name: "TestNext"}).run(fairDTC(3).Test).log)
		return
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		interruptChild(t, signal)
	}
}

func interruptChild(t *testing.T, signal os.Signal) {
	inEmptyFolder(t)
	cmd := childProcess(t, "-test.run=^"+t.Name()+"$")
	pipe, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	output := bufio.NewReader(pipe)
	line, err := output.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "ready\n", line)
	require.NoError(t, cmd.Process.Signal(signal))
	_ = cmd.Process.Signal(signal) // as timeout does
	rest, err := io.ReadAll(output)
	require.NoError(t, err)
	require.NoError(t, cmd.Wait())

	first, next, _ := strings.Cut(string(rest), "next test:")
	assert.Contains(t, first, "INCONCLUSIVE dtc: preserves:change")
	assert.Contains(t, first, "proved at N=3")
	assert.Contains(t, first, "VIOLATED  dtc: fair:n-2")
	assert.False(t, load(t, saved+"fair-n-2.json").Minimal)
	assert.Contains(t, first, "shrink    RINGCHECK_SHRINK=1 go test")
	assert.Contains(t, next, "the run was cut short")
}

// A limit on the size of files stands for a disk that fills up during a write.
func TestAFullDiskLosesNothing(t *testing.T) {
	if *child {
		var limit syscall.Rlimit
		require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: limit.Max}))
		defer func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
		fmt.Print(asTest(longFailure().Test).log)
		assert.ErrorIs(t, refute(t, unfairDTC(3)).Save("kept.json"), syscall.EFBIG)
		return
	}
	inEmptyFolder(t)
	write(t, "kept.json", "old content")
	output, err := childProcess(t, "-test.run=^"+t.Name()+"$").CombinedOutput()
	require.NoError(t, err, "%s", output)
	checkPrintedWhole(t, string(output))
	assert.Empty(t, filesIn(t, saved))
	assert.Equal(t, "old content", read(t, "kept.json"))
	assert.Equal(t, []string{"kept.json", "testdata"}, filesIn(t, "."))
}
