package fuzz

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

	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// savedDir is where a test keeps its counterexamples.
func savedDir(t testing.TB) string {
	path := []string{"testdata", "ringcheck"}
	for name := range strings.SplitSeq(t.Name(), "/") {
		path = append(path, record.SafeName(name))
	}
	return filepath.Join(path...)
}

// asShard makes a report of saved counterexamples fit to merge. Every shard has
// replayed the same files, so it keeps the first for each property.
func (s *session[S]) asShard(ctx context.Context, report Report) (Report, error) {
	if s.Shard == (Shard{}) || report.Results[0].share != nil {
		return report, nil
	}
	return watch.Run(ctx, func(ctx context.Context) (shard Report, err error) {
		for _, r := range report.Results {
			if slices.ContainsFunc(shard.Results, func(kept Result) bool { return kept.Property == r.Property }) {
				continue
			}
			if r.share, err = s.share(ctx, gaps{}); err != nil {
				return shard, err
			}
			shard.Results = append(shard.Results, r)
		}
		return shard, nil
	})
}

// replaySaved returns the test's stale counterexamples, and a report of those
// that still apply. Sizes that the suite has been narrowed to leave out do not
// count; larger ones, which a longer run may have found, do.
func (s *session[S]) replaySaved(ctx context.Context, t testing.TB, declared []int) (stale []*record.Document, report Report) {
	t.Helper()
	var reshrink bool
	must(t, fromEnv(envShrink, &reshrink, parseSwitch))
	entries, err := os.ReadDir(savedDir(t))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, report
	}
	must(t, err)
	replay := s.replay
	if reshrink {
		replay = s.reshrink
	}
	var damage []error
	for _, entry := range entries {
		// Hidden files are those of editors and file managers, such as ._name.json.
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			continue
		}
		saved, err := LoadTranscript(filepath.ToSlash(filepath.Join(savedDir(t), entry.Name())))
		if err != nil {
			damage = append(damage, err)
			continue
		}
		result, err := watch.Run(ctx, func(ctx context.Context) (Result, error) { return replay(ctx, saved) })
		if err == nil && len(declared) > 0 && saved.Size < slices.Max(declared) && !slices.Contains(declared, saved.Size) {
			err = fmt.Errorf("%s: %w: the suite no longer checks rings of %d", saved.File, ErrStale, saved.Size)
		}
		switch {
		case errors.Is(err, ErrStale):
			t.Log(plainLines(err))
			stale = append(stale, saved.document)
		case err != nil:
			damage = append(damage, err)
		default:
			report.Results = append(report.Results, result)
		}
	}
	must(t, errors.Join(damage...))
	return stale, report
}
