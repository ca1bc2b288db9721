package record

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// MaxFileSize is the size in bytes of the largest file, far above real use.
const MaxFileSize = 256 << 20

// ErrTooLarge is the error for a file past MaxFileSize.
var ErrTooLarge = fmt.Errorf("too large: the limit is %d MiB", MaxFileSize>>20)

// Load reads and decodes a file. Its errors name the file.
func Load(path string) (*Document, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	d, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

// ReadFile reads a file of at most MaxFileSize bytes. A larger one is refused
// unread; a pipe or device is refused as soon as it passes the limit.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s: is a folder, not a file", path)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	return data, err
}

// Save writes a document, as Encode gives it, in the manner of WriteFile.
func Save(path string, d *Document) error {
	if err := d.Validate(); err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return replace(path, func(w io.Writer) error { return d.write(w, MaxFileSize) })
}

const lockName = ".ringcheck.lock"

// SaveNew saves a document in dir as SafeName(name) + ".json", and returns the
// path. It never overwrites: if a different file has that name, the name gains
// a hash of the content. Any number of processes may save at once.
func SaveNew(dir, name string, d *Document) (path string, err error) {
	data, err := Encode(d)
	if err != nil {
		return "", fmt.Errorf("saving %s.json: %w", filepath.Join(dir, SafeName(name)), err)
	}
	return WriteNew(dir, name, data)
}

// WriteNew is [SaveNew] for any JSON.
func WriteNew(dir, name string, data []byte) (path string, err error) {
	stem := filepath.Join(dir, SafeName(name))
	if path, err = saveNew(stem, data, os.Link); err != nil {
		return "", fmt.Errorf("saving %s.json: %w", stem, err)
	}
	return path, nil
}

func saveNew(stem string, data []byte, link func(from, to string) error) (string, error) {
	sum := sha256.Sum256(data)
	paths := []string{stem + ".json", fmt.Sprintf("%s-%x.json", stem, sum[:4]), fmt.Sprintf("%s-%x.json", stem, sum[:16])}
	// Looking first lets a rerun succeed on a read-only disk.
	for _, path := range paths {
		if holds(path, data) {
			return path, nil
		}
	}
	temp, err := destination{path: stem}.writeTemp(writing(data))
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(temp) }()
	for _, path := range paths {
		err = link(temp, path)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = renameIfAbsent(temp, path)
		}
		if err == nil || holds(path, data) {
			return path, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return "", err
}

// renameIfAbsent stands in for a hard link on file systems that have none. It
// locks a hidden file beside path, as reserving path itself would show readers an
// empty file.
func renameIfAbsent(temp, path string) error {
	unlock, err := lockedfile.MutexAt(filepath.Join(filepath.Dir(path), lockName)).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fs.ErrExist)
	}
	return os.Rename(temp, path)
}

// holds reports whether the file at path has exactly this content.
func holds(path string, data []byte) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(data)) {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && bytes.Equal(content, data)
}

var (
	unsafeRun     = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[0-9]|lpt[0-9])$`)
)

// SafeName makes a name into a file name that every system accepts and no
// shell needs quoted: "fair:n-2" becomes "fair-n-2". A name that loses more than
// punctuation gains a hash, which keeps it apart from others.
func SafeName(name string) string {
	const maxLength = 100
	safe := strings.TrimLeft(unsafeRun.ReplaceAllString(name, "-"), "-")
	if len(safe) > maxLength || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		sum := sha256.Sum256([]byte(name))
		kept := strings.TrimRight(safe[:min(len(safe), maxLength-9)], "-")
		return strings.TrimLeft(fmt.Sprintf("%s-%x", kept, sum[:4]), "-")
	}
	safe = strings.TrimRight(safe, "-")
	if windowsDevice.MatchString(safe) {
		return safe + "_"
	}
	return cmp.Or(safe, "unnamed")
}
