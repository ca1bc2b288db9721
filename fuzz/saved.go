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

	"github.com/ringcheck/ringcheck/internal/check"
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

// checkAfter is what follows the replays: nothing, if a saved counterexample still
// applies. But another shard may have run before that file was saved, so a shard
// answers for every property, each with its first replay or else with a check.
func checkAfter(ctx context.Context, s *check.Session, replayed Report, stale []*record.Document) (Report, error) {
	if len(replayed.Results) > 0 && s.Settings.Shard == (check.Shard{}) {
		return replayed, nil
	}
	var answered []string
	for _, r := range replayed.Results {
		answered = append(answered, r.Property)
	}
	checked, err := s.Check(ctx, stale, answered...)
	report := newReport(s, checked)
	for i, r := range report.Results {
		if at := slices.Index(answered, r.Property); at >= 0 {
			report.Results[i] = replayed.Results[at]
			report.Results[i].share = r.share
		}
	}
	return report, err
}

// improve is reshrink if that gains something, and otherwise replay, which adds no file.
func improve(ctx context.Context, s *check.Session, cx check.Certificate, saved *Transcript) (Result, error) {
	r, err := reshrink(ctx, s, cx, saved)
	if err != nil {
		return r, err
	}
	extent := func(t *Transcript) []int { return []int{t.Size, t.Nodes, t.Steps} }
	if small := r.Counterexample; slices.Compare(extent(small), extent(saved)) < 0 || small.Minimal && !saved.Minimal {
		return r, nil
	}
	return replay(ctx, s, cx, saved)
}

// replaySaved returns the test's stale counterexamples, and a report of those
// that still apply. Sizes that the suite has been narrowed to leave out do not
// count; larger ones, which a longer run may have found, do.
func replaySaved(ctx context.Context, t testing.TB, s *check.Session, declared []int) (stale []*record.Document, report Report) {
	t.Helper()
	var reshrink bool
	must(t, fromEnv(envShrink, &reshrink, parseSwitch))
	entries, err := os.ReadDir(savedDir(t))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, report
	}
	must(t, err)
	how := replay
	if reshrink {
		how = improve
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
		result, err := watch.Run(ctx, func(ctx context.Context) (Result, error) { return revisit(ctx, s, saved, how) })
		if err == nil && len(declared) > 0 && saved.Size < slices.Max(declared) && !slices.Contains(declared, saved.Size) {
			err = fmt.Errorf("%s: %w: the suite no longer checks rings of %d", saved.File, ErrStale, saved.Size)
		}
		switch {
		case errors.Is(err, ErrStale):
			t.Log(plainLines(err) + "\nthe file can stay: it fails the test again if the fault comes back")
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
