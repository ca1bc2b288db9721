package testlog

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/ringcheck/ringcheck/internal/base/gotest"
)

// Isolate gives the rest of a test a folder of its own, and hides the outside's
// settings from it, so that a planted failure leaves no file and no annotation.
func Isolate(t *testing.T) {
	t.Helper()
	MoveHome(t, t.TempDir())
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "RINGCHECK_") || strings.HasPrefix(name, "GITHUB_") {
			t.Setenv(name, "")
		}
	}
}

// MoveHome makes a folder that of the package under test, for the rest of a test.
func MoveHome(t *testing.T, dir string) {
	t.Helper()
	t.Chdir(dir)
	before := gotest.Home
	t.Cleanup(func() { gotest.Home = before })
	gotest.Home = dir
}

// SetFlag sets a flag for the rest of a test. rapid has no other settings.
func SetFlag(t *testing.T, name, value string) {
	t.Helper()
	f := flag.Lookup(name)
	if f == nil {
		t.Fatalf("there is no flag -%s", name)
		return
	}
	set := func(value string) {
		if err := f.Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
	before := f.Value.String()
	t.Cleanup(func() { set(before) })
	set(value)
}
