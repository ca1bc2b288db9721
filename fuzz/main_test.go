package fuzz_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files in testdata/printed")
	child  = flag.Bool("child", false, "run the tests that another test starts in a process of their own")
)

// testdata is absolute, because many tests move to a folder of their own.
var testdata, _ = filepath.Abs("testdata")

func TestMain(m *testing.M) {
	flag.Parse()
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if *child {
			break // its parent has set what it needs
		}
		if strings.HasPrefix(name, "GITHUB_") || strings.HasPrefix(name, "RINGCHECK_") {
			_ = os.Unsetenv(name)
		}
	}
	m.Run()
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes seconds under the race detector")
	}
}

// ownTags are those of the gate, which a command to rerun a test repeats.
var ownTags = regexp.MustCompile(` -tags \S+`)

// golden compares printed text with its file in testdata/printed.
func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join(testdata, "printed", name+".txt")
	got = ownTags.ReplaceAllString(got, "")
	if *update {
		write(t, path, got)
	}
	assert.Equal(t, strings.ReplaceAll(read(t, path), "\r\n", "\n"), got, "if the change is meant, run go test -update")
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// fakeTest stands for a user's test, which may fail without failing ours.
type fakeTest struct {
	testing.TB
	name     string
	deadline time.Time
	failed   bool
	log      string
	cleanups []func()
}

func (f *fakeTest) Name() string                      { return f.name }
func (f *fakeTest) Cleanup(do func())                 { f.cleanups = append(f.cleanups, do) }
func (f *fakeTest) Helper()                           {}
func (f *fakeTest) Deadline() (time.Time, bool)       { return f.deadline, !f.deadline.IsZero() }
func (f *fakeTest) Log(args ...any)                   { f.log += fmt.Sprintln(args...) }
func (f *fakeTest) Error(args ...any)                 { f.Log(args...); f.failed = true }
func (f *fakeTest) Errorf(format string, args ...any) { f.Error(fmt.Sprintf(format, args...)) }
func (f *fakeTest) Fatalf(format string, args ...any) { f.Errorf(format, args...); f.FailNow() }
func (f *fakeTest) FailNow()                          { f.failed = true; runtime.Goexit() }

func (f *fakeTest) run(body func(testing.TB)) *fakeTest {
	done := make(chan struct{})
	go func() {
		defer close(done)
		body(f)
	}()
	<-done
	for _, do := range f.cleanups {
		do()
	}
	return f
}

// saved is the folder of the test that asTest plays.
const saved = "testdata/ringcheck/TestUser/"

func asTest(body func(testing.TB)) *fakeTest { return (&fakeTest{name: "TestUser"}).run(body) }

func inEmptyFolder(t *testing.T) { testlog.MoveHome(t, t.TempDir()) }

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// childProcess runs this test binary in the current folder.
func childProcess(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	return exec.CommandContext(t.Context(), self, append(args, "-child")...)
}

func run[S comparable](t testing.TB, s fuzz.Suite[S]) fuzz.Report {
	t.Helper()
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	require.Len(t, report.Results, len(s.Properties))
	return report
}

// refute returns the counterexample to a suite's first property.
func refute[S comparable](t testing.TB, s fuzz.Suite[S]) *fuzz.Transcript {
	t.Helper()
	result := run(t, s).Results[0]
	require.Equal(t, fuzz.Violated, result.Verdict, "%v", result)
	return result.Counterexample
}

func load(t testing.TB, path string) *fuzz.Transcript {
	t.Helper()
	transcript, err := fuzz.LoadTranscript(path)
	require.NoError(t, err)
	return transcript
}
