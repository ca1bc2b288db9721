//go:build !unix

package record

import (
	"io/fs"
	"os"
)

func copyOwner(*os.File, fs.FileInfo) {}
