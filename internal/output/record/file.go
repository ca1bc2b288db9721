package record

import (
	"bytes"
	"cmp"
	"crypto/rand"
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
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	data, err := readAtMost(f, MaxFileSize)
	if errors.Is(err, errTooLarge) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return data, err
}

// readAtMost keeps its chunks apart until the end, so that refusing an endless
// input costs no more memory than the limit.
func readAtMost(r io.Reader, limit int) ([]byte, error) {
	var chunks [][]byte
	for total := 0; total <= limit; {
		chunk := make([]byte, 64<<10)
		n, err := io.ReadFull(r, chunk)
		chunks, total = append(chunks, chunk[:n]), total+n
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, err
		}
		if err != nil && total <= limit {
			return bytes.Join(chunks, nil), nil
		}
	}
	return nil, errTooLarge
}

// Save encodes a document and writes it as WriteFile does.
func Save(path string, d *Document) error {
	data, err := Encode(d)
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return WriteFile(path, data)
}

// WriteFile replaces a file atomically, making its folders first: a reader
// sees the old content or the new, and a failure leaves the old.
func WriteFile(path string, data []byte) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		// A rename would replace the pipe or device itself.
		return os.WriteFile(path, data, fileMode)
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved // replace the file, not a link to it
	}
	temp, err := writeTemp(filepath.Dir(target), data)
	if err == nil {
		if err = os.Rename(temp, target); err != nil {
			_ = os.Remove(temp)
		}
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

const (
	fileMode = 0o644
	lockName = ".ringcheck.lock"
)

// writeTemp writes a new file under a name that no *.json pattern matches.
func writeTemp(dir string, data []byte) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, ".ringcheck-"+rand.Text()+".tmp")
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Sync(), f.Close()); err != nil {
		_ = os.Remove(path)
		return "", err
	}
	return path, nil
}

// SaveNew saves a document in dir as SafeName(name) + ".json", and returns the
// path. It never overwrites: if a different file has that name, the name gains
// a hash of the content. Any number of processes may save at once.
func SaveNew(dir, name string, d *Document) (path string, err error) {
	stem := filepath.Join(dir, SafeName(name))
	data, err := Encode(d)
	if err == nil {
		path, err = saveNew(stem, data, os.Link)
	}
	if err != nil {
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
	temp, err := writeTemp(filepath.Dir(stem), data)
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
