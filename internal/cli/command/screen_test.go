//go:build whole

package command

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Only the gate compiles this file: the quick tests of this package are those of cmd/ringcheck.

func TestColourOnlyOnATerminalThatWantsIt(t *testing.T) {
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	coloured := func(terminal bool) bool { return (&screen{terminal: terminal}).textOptions(false).Color }
	assert.True(t, coloured(true))
	assert.False(t, coloured(false))
	t.Setenv("NO_COLOR", "1")
	assert.False(t, coloured(true))

	for _, path := range []string{filepath.Join(t.TempDir(), "log"), os.DevNull} {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
		require.NoError(t, err)
		assert.False(t, screenOf(f).terminal, path)
		require.NoError(t, f.Close())
	}
}

func TestTheWidthIsTheTerminalsUnlessAskedFor(t *testing.T) {
	s := &screen{terminal: true, columns: 132}
	t.Setenv("COLUMNS", "")
	assert.Equal(t, 132, s.textOptions(false).Width)
	t.Setenv("COLUMNS", "60")
	assert.Equal(t, 60, s.textOptions(false).Width)
}

func TestProgressShowsOnlyDuringLongWorkOnATerminal(t *testing.T) {
	shown := func(terminal bool, length time.Duration) string {
		var text strings.Builder
		synctest.Test(t, func(t *testing.T) {
			m := &meter{screen: &screen{writer: &text, terminal: terminal, columns: 61}}
			_, err := during(m, "ssle", func() (bool, error) {
				m.hear(fuzz.Progress{Stage: "searching", Subject: "unique:leader", Size: 9, Done: 40})
				time.Sleep(length)
				return true, nil
			})
			require.NoError(t, err)
		})
		return text.String()
	}
	long := shown(true, 2100*time.Millisecond)
	assert.Contains(t, long, "\r  2s  ssle: searching unique:leader at N=9, 40 cases ")
	assert.True(t, strings.HasSuffix(long, "\r"+strings.Repeat(" ", 60)+"\r"), "the line is wiped")
	assert.Empty(t, shown(true, progressInterval/2))
	assert.Empty(t, shown(false, time.Minute))
}

func TestAStalledWorstCaseIsInconclusive(t *testing.T) {
	quiet := &screen{writer: io.Discard}
	j := &worstJob{timing: &timing{job: (&app{stdout: quiet, stderr: quiet}).newJob(&cobra.Command{})}}
	j.showWorst(fuzz.WorstCase[engine.State]{Stalled: true})
	assert.Equal(t, Inconclusive, j.status)
}
