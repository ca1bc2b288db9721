package record

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	newFileMode = 0o644
	// maxLinks is the longest chain of symbolic links that is followed.
	maxLinks = 40
)

// WriteFile replaces a file atomically, making its folders first: a reader sees
// the old content or the new, and a failure leaves the old. As with a shell's >,
// links are followed, a file keeps its mode and a read-only one is refused.
func WriteFile(path string, data []byte) error { return replace(path, writing(data)) }

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func replace(path string, write func(io.Writer) error) error {
	to, err := locate(path)
	if err == nil {
		err = to.replace(write)
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

// CheckWritable returns the reason why WriteFile could not write a path now, if
// there is one. It leaves no file or folder behind.
func CheckWritable(path string) error {
	to, err := locate(path)
	if err == nil {
		err = to.probe()
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// destination is where a path leads.
type destination struct {
	path string
	// old is the file that is there, or nil.
	old fs.FileInfo
}

// isStream reports whether it is a pipe or a device, which a rename would replace.
func (d destination) isStream() bool { return d.old != nil && !d.old.Mode().IsRegular() }

// folder is not cleaned, as ".." after a link is not the link's own folder.
func (d destination) folder() string {
	folder, _ := filepath.Split(d.path)
	return cmp.Or(folder, "."+string(filepath.Separator))
}

// locate follows links, dangling ones too, and refuses what may not be replaced.
func locate(path string) (destination, error) {
	old, err := os.Stat(path)
	d := destination{path: path, old: old}
	switch {
	case errors.Is(err, fs.ErrNotExist) && path != "" && !os.IsPathSeparator(path[len(path)-1]):
	case err != nil:
		return d, withoutPath(err)
	case old.IsDir():
		return d, errors.New("it is a folder")
	case d.isStream():
		return d, nil
	case !mayWrite(path, old):
		return d, errors.New("the file is read-only")
	}
	for range maxLinks {
		target, err := os.Readlink(d.path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = d.folder() + target
		}
		d.path = target
	}
	return d, nil
}

// mayWrite looks at the mode too, since root can open any file.
func mayWrite(path string, info fs.FileInfo) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err == nil && f.Close() == nil && info.Mode().Perm()&0o222 != 0
}

// withoutPath keeps the name of a temporary file out of an error.
func withoutPath(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
}

func (d destination) replace(write func(io.Writer) error) error {
	if d.isStream() {
		f, err := os.OpenFile(d.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(f), f.Close())
	}
	temp, err := d.writeTemp(write)
	if err != nil {
		return err
	}
	if err = os.Rename(temp, d.path); err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// probe makes and removes a file in the nearest folder that exists.
func (d destination) probe() error {
	if d.isStream() {
		return nil
	}
	folder := d.folder()
	for {
		f, err := os.CreateTemp(folder, ".ringcheck-*.tmp")
		if err == nil {
			return cmp.Or(f.Close(), os.Remove(f.Name()))
		}
		folder = filepath.Clean(folder)
		_, absent := os.Lstat(folder)
		if absent == nil || filepath.Dir(folder) == folder {
			return fmt.Errorf("no file can be made in %s: %w", folder, withoutPath(err))
		}
		folder = filepath.Dir(folder)
	}
}

// writeTemp writes a file beside the destination, under a name that no *.json
// pattern matches, and with the owner and mode of the file that it will replace.
func (d destination) writeTemp(write func(io.Writer) error) (string, error) {
	if err := os.MkdirAll(d.folder(), 0o755); err != nil {
		return "", err
	}
	mode := fs.FileMode(newFileMode)
	if d.old != nil {
		mode = d.old.Mode().Perm()
	}
	path := d.folder() + ".ringcheck-" + rand.Text() + ".tmp"
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	if d.old != nil {
		copyOwner(f, d.old)
		_ = f.Chmod(mode) // the umask may have narrowed it, and some file systems have no modes
	}
	if err = cmp.Or(write(f), f.Sync(), f.Close()); err != nil {
		_ = os.Remove(path)
		return "", err
	}
	return path, nil
}
