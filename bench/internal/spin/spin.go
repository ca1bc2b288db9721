//go:build bench

// Package spin runs the Spin model checker on a Promela model of SSLE.
package spin

import (
	"context"
	_ "embed" // for the model
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/ringcheck/ringcheck/ring"
)

// Model asserts that "one privilege" is closed in SSLE, under the central daemon.
//
//go:embed ssle.pml
var Model string

// Installed reports whether Spin, and the C compiler that it needs, are on the PATH.
func Installed() bool {
	_, noSpin := exec.LookPath("spin")
	_, noCompiler := exec.LookPath("cc")
	return noSpin == nil && noCompiler == nil
}

// Result is Spin's answer.
type Result struct {
	Version string
	Holds   bool
	// CPU is the verifier's time, without that of compiling it.
	CPU time.Duration
}

var (
	summary    = regexp.MustCompile(`(?s)Spin Version (\S+).*errors: (\d+)`)
	incomplete = regexp.MustCompile(`depth too small|out of memory`)
)

// Verify checks a model exhaustively, on a ring of n.
func Verify(ctx context.Context, model string, n int) (r Result, err error) {
	dir, err := os.MkdirTemp("", "ringcheck-spin")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.WriteFile(filepath.Join(dir, "model.pml"), []byte(model), 0o644); err != nil {
		return r, err
	}
	var output []byte
	for _, words := range [][]string{
		{"spin", fmt.Sprint("-DN=", n), fmt.Sprint("-DM=", ring.SmallestNonDivisor(n)), "-a", "model.pml"},
		{"cc", "-O2", "-w", "-DSAFETY", "-DNOFAIR", "-o", "pan", "pan.c"},
		{filepath.Join(dir, "pan"), "-n", "-w22"},
	} {
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Dir = dir
		if output, err = cmd.CombinedOutput(); err != nil {
			return r, fmt.Errorf("%s: %w\n%s", words[0], err, output)
		}
		r.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	found := summary.FindStringSubmatch(string(output))
	if found == nil || incomplete.Match(output) {
		return r, fmt.Errorf("the verifier gave no complete answer:\n%s", output)
	}
	r.Version, r.Holds = "Spin "+found[1], found[2] == "0"
	return r, nil
}
