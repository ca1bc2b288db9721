package command

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	separator = string(filepath.Separator)
	// maxLinks ends a loop of links.
	maxLinks = 255
)

// place is where a path leads, however it is spelled, and whether or not anything is
// there yet.
type place struct {
	// path is absolute, and has no links.
	path string
	// info is nil if nothing is there.
	info fs.FileInfo
}

func locate(path string) place {
	linksLeft := maxLinks
	here, _ := filepath.Abs(".")
	p := place{path: resolve(under(here, path), &linksLeft)}
	// The system follows links that name no path, such as /dev/stdout to a pipe. And
	// new/../x is x as soon as another output has made the folder.
	p.info, _ = os.Stat(path)
	if p.info == nil {
		p.info, _ = os.Stat(p.path)
	}
	return p
}

// under is not filepath.Join, which would take link/.. for the folder of the link.
func under(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return folder + separator + path
}

// resolve is filepath.EvalSymlinks for an absolute path whose end may not exist.
func resolve(path string, linksLeft *int) string {
	folder, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
	if name == "" || folder == "" {
		return path
	}
	folder = resolve(folder, linksLeft)
	path = filepath.Join(folder, name)
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	return resolve(under(folder, target), linksLeft)
}

// is reports whether two places are one. Until they exist nothing tells whether their
// file system minds letter case, so it is taken not to.
func (p place) is(other place) bool {
	if p.info != nil || other.info != nil {
		return os.SameFile(p.info, other.info)
	}
	return strings.EqualFold(p.path, other.path)
}

// encloses reports whether other is somewhere below p.
func (p place) encloses(other place) bool {
	return p.info == nil && strings.HasPrefix(strings.ToLower(other.path), strings.ToLower(p.path)+separator)
}

// isFile reports whether p is a certain ordinary file.
func (p place) isFile(info fs.FileInfo) bool {
	return os.SameFile(p.info, info) && info.Mode().IsRegular()
}

func (p place) isDevice() bool {
	return p.info != nil && !p.info.IsDir() && !p.info.Mode().IsRegular()
}
