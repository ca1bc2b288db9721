package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// tree holds files by their paths, with slashes.
type tree map[string][]byte

func (t tree) paths() []string { return slices.Sorted(maps.Keys(t)) }

// write creates all the files under dir, or leaves none.
func (t tree) write(dir string) error {
	var made []string
	for _, path := range t.paths() {
		if err := create(filepath.Join(dir, path), t[path], &made); err != nil {
			for _, path := range slices.Backward(made) {
				_ = os.Remove(path) // the first error is the one to report
			}
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	return nil
}

// create makes a new file and its folders, noting each in made.
func create(path string, content []byte, made *[]string) error {
	if err := makeFolder(filepath.Dir(path), made); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	*made = append(*made, path)
	_, err = f.Write(content)
	return cmp.Or(err, f.Close())
}

func makeFolder(dir string, made *[]string) error {
	if exists(dir) {
		return nil
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := makeFolder(parent, made); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	*made = append(*made, dir)
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// enclosing returns the nearest folder, from dir upwards, that holds name, or "".
func enclosing(dir, name string) string {
	for !exists(filepath.Join(dir, name)) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// relative leads from one absolute folder to another above or below it.
func relative(from, to string) string {
	path, err := filepath.Rel(from, to)
	if err != nil {
		return filepath.ToSlash(to)
	}
	return filepath.ToSlash(path)
}
