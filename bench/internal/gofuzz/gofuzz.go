//go:build bench

// Package gofuzz runs Go's real fuzzer on an entry of the catalogue. The targets are in this
// package's tests, which it builds with the fuzzer's instrumentation.
package gofuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/plain"
)

// envTarget carries a Target to the fuzzer and its workers.
const envTarget = "BENCH_TARGET"

// Target says what to fuzz.
type Target struct {
	Subject string
	// Settings are the suite's. Their seed decides the plain harness's one seed input:
	// Go's fuzzer takes none.
	Settings catalogue.Settings
	// Plain selects the plain harness, rather than Suite.Fuzz.
	Plain bool
	// Patience is that of [plain.Limits].
	Patience int
	// Executions ends the run, or else Time does.
	Executions int
	Time       time.Duration
}

// Event is an entry of the plain harness's journal: a process's start, without a
// Failure, or an input that failed.
type Event struct {
	At      time.Time
	Failure *plain.Failure
}

const journalFile = "journal.json"

// Result is what a run left behind.
type Result struct {
	Failed bool
	Output string
	// Mutated is set if the fuzzer made the failing input, and no seed was one.
	Mutated bool
	// Dir is where it ran.
	Dir     string
	CPU     time.Duration
	Journal []Event
}

// Fuzzer is the instrumented test binary.
type Fuzzer struct{ dir string }

// Build builds a fuzzer in an absolute folder, which will hold all that its runs
// leave. The working directory must be within this module.
func Build(ctx context.Context, dir string) (Fuzzer, error) {
	f := Fuzzer{dir}
	output, err := exec.CommandContext(ctx, "go", "test", "-c", "-tags", "bench", "-fuzz", ".", "-o", f.binary(), reflect.TypeFor[Fuzzer]().PkgPath()).CombinedOutput()
	if err != nil {
		return f, fmt.Errorf("building the fuzz targets: %w\n%s", err, output)
	}
	return f, nil
}

func (f Fuzzer) binary() string { return filepath.Join(f.dir, "targets.exe") }

// Run fuzzes a target with one worker, from an empty folder and an empty cache.
func (f Fuzzer) Run(ctx context.Context, t Target) (r Result, err error) {
	dir, err := os.MkdirTemp(f.dir, "run")
	if err != nil {
		return r, err
	}
	spec, err := json.Marshal(t)
	if err != nil {
		return r, err
	}
	name, limit := "FuzzSuite", t.Time.String()
	if t.Plain {
		name = "FuzzPlain"
	}
	if t.Executions > 0 {
		limit = fmt.Sprint(t.Executions, "x")
	}
	cmd := exec.CommandContext(ctx, f.binary(), "-test.run=^$", "-test.fuzz=^"+name+"$", "-test.fuzztime="+limit,
		"-test.fuzzminimizetime=100x", "-test.parallel=1", "-test.fuzzcachedir=cache")
	cmd.Dir = dir
	cmd.Env = append(Environ(), envTarget+"="+string(spec), "GOMAXPROCS=1")
	output, err := cmd.CombinedOutput()
	r = Result{Output: string(output), Failed: cmd.ProcessState.ExitCode() == 1, Dir: dir, CPU: CPU(cmd)}
	if err != nil && !r.Failed {
		return r, fmt.Errorf("fuzzing %s: %w\n%s", t.Subject, err, output)
	}
	r.Mutated = strings.Contains(r.Output, "Failing input written to")
	r.Journal, err = readJournal(filepath.Join(dir, journalFile))
	return r, err
}

// Environ returns the environment without the settings that would change a trial.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "GITHUB_") || strings.HasPrefix(setting, "RINGCHECK_")
	})
}

// CPU returns the time that a command and its children used, or 0 if it never started.
func CPU(cmd *exec.Cmd) time.Duration {
	if cmd.ProcessState == nil {
		return 0
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func readJournal(path string) (events []Event, _ error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range strings.Lines(string(data)) {
		var e Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		events = append(events, e)
	}
	return events, err
}
