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

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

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
	return newReport(s, checked).withReplays(replayed), err
}

// withReplays puts each property's first replay in place of its result.
func (r Report) withReplays(replayed Report) Report {
	for i, result := range r.Results {
		at := slices.IndexFunc(replayed.Results, func(replay Result) bool { return replay.Property == result.Property })
		if at >= 0 {
			r.Results[i] = replayed.Results[at]
			r.Results[i].share = result.share
		}
	}
	return r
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
// that still apply. declared is the suite's sizes before the environment changed them.
func replaySaved(ctx context.Context, t testing.TB, s *check.Session, declared []int) (stale []*record.Document, report Report) {
	t.Helper()
	var shrink bool
	must(t, settings.Read(settings.Shrink, &shrink, settings.ParseSwitch))
	r := replayer{t: t, session: s, declared: declared, how: replay}
	if shrink {
		r.how = improve
	}
	var damage []error
	for _, f := range foldersOf(t.Name()) {
		files, err := savedFiles(f.path)
		damage = append(damage, err)
		for _, file := range files {
			damage = append(damage, r.replayFile(ctx, f, file))
		}
	}
	must(t, errors.Join(damage...))
	return r.stale, r.report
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

// replayer sorts the saved files of one test.
type replayer struct {
	t        testing.TB
	session  *check.Session
	declared []int
	how      revision

	stale  []*record.Document
	report Report
}

func (r *replayer) replayFile(ctx context.Context, f folder, path string) error {
	r.t.Helper()
	saved, err := LoadTranscript(path)
	if err != nil {
		return err
	}
	if why := r.foreign(f, saved); why != "" {
		r.t.Log(words.Plain(fmt.Sprintf("%s: not replayed: it is for %s, and tests with like names may share this folder", path, why)))
		return nil
	}
	result, err := watch.Run(ctx, func(ctx context.Context) (Result, error) { return revisit(ctx, r.session, saved, r.how) })
	if err == nil && r.leftOut(saved.Size) {
		err = fmt.Errorf("%s: %w: the suite no longer checks rings of %d", path, ErrStale, saved.Size)
	}
	switch {
	case errors.Is(err, ErrStale):
		r.t.Log(plainLines(err) + "\nthe file can stay: it fails the test again if the fault comes back")
		r.stale = append(r.stale, saved.document)
	case check.Interrupted(ctx, err):
		return fmt.Errorf("%s: the run was cut short before this file was replayed", path)
	case err != nil:
		return err
	default:
		r.report.Results = append(r.report.Results, result)
	}
	return nil
}

// foreign says what marks a file as another test's, or returns "".
func (r *replayer) foreign(f folder, saved *Transcript) string {
	asked, _ := check.Settings{Sizes: r.declared}.Asked() // bad sizes leave none
	switch {
	case f.otherProtocols && saved.Protocol != r.session.Program.Name:
		return "protocol " + saved.Protocol
	case f.otherSizes && !slices.Contains(asked, saved.Size):
		return fmt.Sprintf("a ring of %d, which counts only in %s", saved.Size, filepath.ToSlash(ownFolder(r.t.Name())))
	}
	return ""
}

// leftOut reports whether the suite has been narrowed to leave out a size. Larger
// ones, which a longer run may have found, still count.
func (r *replayer) leftOut(n int) bool {
	return len(r.declared) > 0 && n < slices.Max(r.declared) && !slices.Contains(r.declared, n)
}
