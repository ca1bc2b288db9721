package drive

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ringcheck/ringcheck/internal/base/gotest"
)

// Go's fuzzer stops its workers when its time is up, and passes. An input that takes long is
// just the kind that fails. So each worker keeps in a file the input that it last began, and
// the process that started them runs those to their end.

// unfinishedVariable names the folder of those files to the workers.
const unfinishedVariable = "RINGCHECK_FUZZ_WORKER_UNFINISHED"

func unfinishedFile() string {
	return filepath.Join(os.Getenv(unfinishedVariable), strconv.Itoa(os.Getpid()))
}

// noteUnfinished keeps the input that a worker begins.
func noteUnfinished(input []byte) error {
	if os.Getenv(unfinishedVariable) == "" {
		return nil
	}
	return os.WriteFile(unfinishedFile(), input, 0o600)
}

// awaitUnfinished must be called before the fuzzer starts. It returns what to call after that.
func awaitUnfinished(f *testing.F, target *Target) (finish func()) {
	folder := f.TempDir()
	f.Setenv(unfinishedVariable, folder)
	return func() {
		files, err := os.ReadDir(folder)
		must(f, err)
		ctx, stop := gotest.Context(f)
		defer stop()
		for _, file := range files {
			input, err := os.ReadFile(filepath.Join(folder, file.Name()))
			must(f, err)
			if !f.Failed() {
				failWith(f, target.Run(ctx, input))
			}
		}
	}
}

// failWith fails a test with a message, unless that is "".
func failWith(t testing.TB, message string) {
	if message != "" {
		// t.Error would name a line of this file, as no frame here is the user's.
		fmt.Fprintln(t.Output(), strings.TrimLeft(message, "\n"))
		t.Fail()
	}
}
