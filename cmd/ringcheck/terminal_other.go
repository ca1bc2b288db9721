//go:build !linux && !darwin

package main

import "os"

func measureTerminal(f *os.File) (columns int, terminal bool) {
	info, err := f.Stat()
	return 0, err == nil && info.Mode()&os.ModeCharDevice != 0
}

// hasColor is false in the old Windows console, which prints escape codes as they are.
func hasColor() bool { return os.Getenv("TERM") != "" || os.Getenv("WT_SESSION") != "" }
