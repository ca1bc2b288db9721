package main

import (
	"cmp"
	"io"
	"os"
	"strconv"

	"github.com/ringcheck/ringcheck/fuzz"
)

// screen is an output stream, which may be a terminal.
type screen struct {
	io.Writer
	terminal bool
	// columns is 0 if unknown.
	columns int
	// err is the first failure to write.
	err error
}

func screenOf(f *os.File) *screen {
	columns, terminal := measureTerminal(f)
	return &screen{Writer: f, terminal: terminal && os.Getenv("TERM") != "dumb", columns: columns}
}

func (s *screen) Write(p []byte) (int, error) {
	n, err := s.Writer.Write(p)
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
