package drive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// loadSaved reads a test's counterexamples. declared are the suite's sizes before the
// environment changed them. The error names every file that is damaged.
func loadSaved(t testing.TB, s *check.Session, declared []int) (check.Saved, error) {
	t.Helper()
	saved := check.Saved{Declared: declared}
	must(t, settings.Read(settings.Shrink, &saved.Shrink, settings.ParseSwitch))
	own := s.Suite
	own.Sizes = declared
	var damage []error
	for _, f := range foldersOf(t.Name()) {
		paths, err := savedFiles(f.path)
		damage = append(damage, err)
		for _, path := range paths {
			file, err := report.LoadTranscript(path)
			if errors.Is(err, record.ErrProof) {
				t.Log(words.Plain(fmt.Sprintf("%s: not replayed: %v", path, record.ErrProof)))
			} else if err != nil {
				damage = append(damage, err)
			} else if why := foreign(t.Name(), own, f, file); why != "" {
				t.Log(words.Plain(fmt.Sprintf("%s: not replayed: it is for %s, and tests with like names may share this folder", path, why)))
			} else {
				saved.Files = append(saved.Files, file)
			}
		}
	}
	return saved, errors.Join(damage...)
}

// replaySaved replays a test's counterexamples, and ends the test if one is damaged.
func replaySaved(ctx context.Context, t testing.TB, s *check.Session, declared []int) check.Replay {
	t.Helper()
	saved, damage := loadSaved(t, s, declared)
	replay, err := s.Replay(ctx, saved)
	must(t, errors.Join(damage, err))
	return replay
}

func savedFiles(dir string) (paths []string, _ error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, entry := range entries {
		// Hidden files are those of editors and file managers, such as ._name.json.
		name := entry.Name()
		if !entry.IsDir() && !strings.HasPrefix(name, ".") && strings.EqualFold(filepath.Ext(name), ".json") {
			paths = append(paths, filepath.ToSlash(filepath.Join(dir, name)))
		}
	}
	return paths, err
}

// foreign says what marks a file as another test's, or returns "".
func foreign(test string, suite check.Suite, f folder, file *report.Transcript) string {
	asked, _ := suite.Asked() // bad sizes leave none
	switch {
	case f.otherProtocols && !record.SameName(file.Protocol, suite.Program.Name):
		return "protocol " + file.Protocol
	case f.otherSizes && !slices.Contains(asked, file.Size):
		return fmt.Sprintf("a ring of %d, which counts only in %s", file.Size, filepath.ToSlash(ownFolder(test)))
	}
	return ""
}
