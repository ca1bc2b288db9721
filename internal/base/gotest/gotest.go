// Package gotest knows the ways of go test: where a package keeps its files, when a
// test must end, what its cache sees, and how to run it again.
package gotest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/ringcheck/ringcheck/internal/base/names"
)

// Home is the folder of the package under test. go test starts a binary there, and
// it is read before any test can move elsewhere.
var Home = startingFolder()

// homeVariable hands Home to fuzzing workers, which start wherever the test is by then.
const homeVariable = "RINGCHECK_FUZZ_WORKER_HOME"

func startingFolder() string {
	if inherited := os.Getenv(homeVariable); inherited != "" {
		return inherited
	}
	dir, _ := os.Getwd() // without one, paths stay relative
	return dir
}

// Moved reports whether the working directory is no longer Home.
func Moved() bool {
	dir, err := os.Getwd()
	return Home != "" && (err != nil || dir != Home)
}

// InPackage resolves a path against Home. It stays relative where that means the same.
func InPackage(path string) string {
	if filepath.IsAbs(path) || !Moved() {
		return path
	}
	return filepath.Join(Home, path)
}

// ShareHome tells the workers of a fuzz test where Home is.
func ShareHome(f *testing.F) {
	if IsFuzzing() && Moved() {
		f.Setenv(homeVariable, Home)
	}
}

// IsFuzzing reports whether this is go test -fuzz.
func IsFuzzing() bool { return flagValue("test.fuzz") != "" }

// IsFuzzWorker reports whether go test -fuzz started this process to run inputs.
func IsFuzzWorker() bool { return flagValue("test.fuzzworker") == "true" }

func flagValue(name string) string {
	if f := flag.Lookup(name); f != nil {
		return f.Value.String()
	}
	return ""
}

// DependOn makes go test run the tests again, rather than answer from its cache,
// once a file has changed or gone. The cache notes a look at a file only if the path
// begins in the module, so this one leads there from Home.
func DependOn(file string) {
	target, err := filepath.Abs(file)
	if err != nil {
		return
	}
	from, err := filepath.EvalSymlinks(Home)
	if err != nil {
		return
	}
	if way, err := filepath.Rel(from, target); err == nil {
		_, _ = os.Stat(Home + string(filepath.Separator) + way) // Join would shorten it
	}
}

// Package returns the import path of the package under test, which is the same on
// every machine. A binary that does not know it gives its own name.
func Package() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "" {
		return strings.TrimSuffix(info.Path, ".test")
	}
	return filepath.Base(os.Args[0])
}

// Command returns the command that runs one test, from anywhere in its module.
func Command(test string) string {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	command := "go test -run " + names.ShellQuoted(pattern)
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return command
	}
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			command += " -tags " + names.ShellWord(setting.Value)
		}
	}
	// The files that were named on a command line have no import path.
	if path, isTest := strings.CutSuffix(info.Path, ".test"); isTest && path != "command-line-arguments" {
		command += " " + names.ShellWord(path)
	}
	return command
}
