//go:build linux || darwin

package main

import (
	"os"
	"syscall"
	"unsafe"
)

func measureTerminal(f *os.File) (columns int, terminal bool) {
	var window struct{ rows, columns, width, height uint16 }
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, f.Fd(), syscall.TIOCGWINSZ, uintptr(unsafe.Pointer(&window)))
	return int(window.columns), errno == 0
}

func hasColor() bool { return true }
