//go:build unix

package main

import (
	"flag"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestAsTheCommand is the command itself, in a process that another test starts.
func TestAsTheCommand(t *testing.T) {
	if flag.NArg() == 0 {
		t.Skip("it needs a command line")
	}
	os.Args = append([]string{"ringcheck"}, flag.Args()...)
	main()
}

func process(t *testing.T, line string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	return exec.CommandContext(t.Context(), self, append([]string{"-test.run=^TestAsTheCommand$"}, strings.Fields(line)...)...)
}

func TestNoFileIsLostWhenTheReaderLeaves(t *testing.T) {
	sandbox(t)
	reader, pipe, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer func() { _ = pipe.Close() }()
	unread := func(line string) (status, string) {
		var stderr strings.Builder
		cmd := process(t, line)
		cmd.Stdout = pipe
		cmd.Stderr = &stderr
		_ = cmd.Run() // the exit code tells
		return status(cmd.ProcessState.ExitCode()), stderr.String()
	}
	for _, c := range []struct {
		line, lastFile string
		want           status
	}{
		{"measure kstate --sizes 3 --csv - --html measure.html", "measure.html", success},
		{"check dtc ctc --sizes 4 --daemon distributed --property fair:n-1 --out found", "found/fair-n-1.json", violated},
		{"prove dtc --sizes 3 --html prove.html", "prove.html", success},
		{"worst kstate --size 3 --svg worst.svg --save worst.json", "worst.json", success},
		{"simulate dtc --size 3 --save run.json", "run.json", success},
		{"show run.json --svg run.svg --html run.html", "run.html", success},
		{"replay found/fair-n-1.json --html replay.html", "replay.html", violated},
	} {
		code, stderr := unread(c.line)
		assert.Equal(t, c.want, code, c.line)
		assert.Empty(t, stderr, c.line)
		assert.FileExists(t, c.lastFile, c.line)
	}

	if runtime.GOOS == "linux" {
		code, stderr := unread(longTrace + " --html /dev/full")
		assert.Equal(t, failed, code)
		assert.Contains(t, stderr, "ring of 3", "what could not be written is still shown")
	}

	code, _ := unread("check dtc --sizes 3")
	assert.Equal(t, status(-1), code, "with no file to write, the signal ends it")
}

// A named pipe that is never filled stands for a file that takes long to read.
func TestAnInterruptEndsTheReadingOfAFile(t *testing.T) {
	sandbox(t)
	for _, name := range []string{"show", "replay", "shrink", "merge"} {
		require.NoError(t, syscall.Mkfifo(name+".json", 0o600))
		cmd := process(t, name+" "+name+".json")
		require.NoError(t, cmd.Start())
		pipe, err := os.OpenFile(name+".json", os.O_WRONLY, 0) // which waits for the reader
		require.NoError(t, err)
		require.NoError(t, cmd.Process.Signal(os.Interrupt))
		assert.EqualError(t, cmd.Wait(), "exit status 3", name)
		require.NoError(t, pipe.Close())
	}
}
