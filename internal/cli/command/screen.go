package command

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/term"

	"github.com/ringcheck/ringcheck/fuzz"
)

// screen is an output stream, which may be a terminal.
type screen struct {
	writer   io.Writer
	terminal bool
	// columns is 0 if unknown.
	columns int
	// file is what the stream leads to, or nil if unknown.
	file fs.FileInfo
	// err is the first failure to write.
	err error
}

func screenOf(w io.Writer) *screen {
	s := &screen{writer: w}
	if f, ok := w.(*os.File); ok {
		s.terminal = term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
		s.columns, _, _ = term.GetSize(int(f.Fd()))
		s.file, _ = f.Stat()
	}
	return s
}

func (s *screen) Write(p []byte) (int, error) {
	n, err := s.writer.Write(p)
	s.err = cmp.Or(s.err, err)
	return n, err
}

func (s *screen) textOptions(whole bool) fuzz.TextOptions {
	asked, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	return fuzz.TextOptions{
		Color: s.terminal && hasColor() && os.Getenv("NO_COLOR") == "",
		Width: cmp.Or(max(asked, 0), s.columns),
		Whole: whole,
	}
}

// hasColor is false in the old Windows console, which prints escape codes as they are.
func hasColor() bool {
	return runtime.GOOS != "windows" || os.Getenv("TERM") != "" || os.Getenv("WT_SESSION") != ""
}
