//go:build realfuzz

package turns

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
)

// envBug names the bug that FuzzPlanted plants.
const envBug = "TURNS_BUG"

func FuzzPlanted(f *testing.F) {
	for _, b := range bugs {
		if b.name == os.Getenv(envBug) {
			b.planted().Fuzz(f)
			return
		}
	}
	f.Skip("TestRealFuzzingFindsEachBug runs this")
}

func TestRealFuzzingFindsEachBug(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "turns.exe")
	output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-tags", "realfuzz", "-fuzz", ".", "-o", binary).CombinedOutput()
	require.NoError(t, err, "%s", output)
	testlog.Isolate(t)
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), binary, "-test.run=^$", "-test.fuzz=^FuzzPlanted$", "-test.fuzztime=20000x",
				"-test.fuzzminimizetime=100x", "-test.parallel=1", "-test.fuzzcachedir=cache")
			cmd.Dir = t.TempDir()
			cmd.Env = append(os.Environ(), envBug+"="+b.name)
			output, err := cmd.CombinedOutput()
			require.Error(t, err, "%s", output)
			b.expectShrunk(t, cmd.Dir, string(output))
		})
	}
}
