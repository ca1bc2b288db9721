//go:build unix

package record

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives a file the group and the owner of another, as far as the system allows.
func copyOwner(to *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = to.Chown(-1, int(stat.Gid))
		_ = to.Chown(int(stat.Uid), -1)
	}
}
