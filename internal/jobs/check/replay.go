package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
)

// ErrStale marks the errors that say why a sound counterexample no longer applies.
var ErrStale = errors.New("the counterexample no longer applies")

// Saved are the counterexamples that a test keeps.
type Saved struct {
	Files []*report.Transcript
	// Declared are the suite's own sizes, before the environment changed them.
	Declared []int
	// Shrink asks for each to be minimized again.
	Shrink bool
}

// Replay has a result for each saved counterexample that still applies, and says of
// the others why they are stale.
type Replay struct {
	report.Report
	// stale holds those others, for the search to begin from.
	stale []*record.Document
}

// resultFor returns the first result for a property, if there is one.
func (r Replay) resultFor(property string) (_ report.Result, found bool) {
	for _, result := range r.Results {
		if result.Property == property {
			return result, true
		}
	}
	return report.Result{}, false
}

// Replay checks saved counterexamples against the suite as it is now. The error names
// every file that is damaged.
func (s *Session) Replay(ctx context.Context, saved Saved) (Replay, error) {
	return watch.Run(ctx, func(ctx context.Context) (replay Replay, _ error) {
		var damage []error
		for _, t := range saved.Files {
			result, err := s.replayFile(ctx, t, saved)
			switch {
			case errors.Is(err, ErrStale):
				content, _ := report.Content(t) // it was read, or it could not be stale
				replay.stale = append(replay.stale, content.Document)
				replay.Stale = append(replay.Stale, err.Error())
			case Interrupted(ctx, err):
				damage = append(damage, fmt.Errorf("%s: the run was cut short before this file was replayed", t.File))
			case err != nil:
				damage = append(damage, err)
			default:
				replay.Results = append(replay.Results, result)
			}
		}
		return replay, errors.Join(damage...)
	})
}

func (s *Session) replayFile(ctx context.Context, t *report.Transcript, saved Saved) (report.Result, error) {
	e, err := s.reread(ctx, t)
	if err != nil {
		return report.Result{}, err
	}
	// A size above all those declared still counts, since a longer run may have found it.
	if len(saved.Declared) > 0 && t.Size < slices.Max(saved.Declared) && !slices.Contains(saved.Declared, t.Size) {
		return report.Result{}, fmt.Errorf("%s: %w: the suite no longer checks rings of %d", t.File, ErrStale, t.Size)
	}
	if saved.Shrink {
		again := *e
		again.proofs = map[int]prove.Attempt{}
		shrunk, err := s.Conclude(ctx, &again)
		if err != nil || improves(shrunk.Counterexample, t) {
			return shrunk, err
		}
	}
	return s.concludeAsSaved(ctx, e, t)
}

// improves reports whether a counterexample is worth saving beside an older one.
func improves(shrunk, saved *report.Transcript) bool {
	extent := func(t *report.Transcript) []int { return []int{t.Size, t.Nodes, t.Steps} }
	return slices.Compare(extent(shrunk), extent(saved)) < 0 || shrunk.Minimal && !saved.Minimal
}

// concludeAsSaved reports a file that still applies. It is described anew, since the
// protocol may have changed and still fail.
func (s *Session) concludeAsSaved(ctx context.Context, e *Evidence, saved *report.Transcript) (report.Result, error) {
	e.among = saved.Sizes
	e.Unshrunk = cmp.Or(saved.Open, "it was not shrunk")
	if saved.Minimal {
		e.Unshrunk = record.MinimalWhenSaved
	}
	r, err := s.Conclude(ctx, e)
	if err == nil {
		report.MarkReplayed(r.Counterexample, saved.File)
	}
	return r, err
}

// reread confirms a saved counterexample, and returns it as evidence. The error names
// the file, unless the protocol is at fault.
func (s *Session) reread(ctx context.Context, t *report.Transcript) (*Evidence, error) {
	content, err := report.Content(t)
	if err != nil {
		return nil, err
	}
	e, err := s.rereadDocument(ctx, content.Document)
	if err != nil && !errors.Is(err, core.ErrMalformed) {
		return nil, fmt.Errorf("%s: %w", cmp.Or(t.File, "the transcript"), err)
	}
	return e, err
}

func (s *Session) rereadDocument(ctx context.Context, d *record.Document) (*Evidence, error) {
	if !record.SameName(d.Protocol, s.Program.Name) {
		return nil, fmt.Errorf(`"protocol" is %q, so it is another protocol's file: this suite checks %q`, d.Protocol, s.Program.Name)
	}
	if d.Kind == record.Run {
		return nil, errors.New(`"kind" is "run": it is a sample run, not a counterexample`)
	}
	if _, err := daemon.Parse(d.Daemon); err != nil && d.Daemon != daemon.Network.String() {
		return nil, fmt.Errorf(`"daemon": %s`, err.Error()) // the file is at fault, not the protocol
	}
	claim := s.ClaimNamed(d.Property)
	if claim == nil {
		return nil, fmt.Errorf("%w: the suite no longer has the property %s", ErrStale, d.Property)
	}
	supported, err := s.Compiler.Supported(ctx, []int{d.Size})
	if err != nil {
		return nil, err
	}
	if len(supported) == 0 {
		return nil, fmt.Errorf("%w: the protocol no longer supports a ring of %d", ErrStale, d.Size)
	}
	numbering, err := s.Compiler.Numbering(ctx, d.Size)
	if err != nil {
		return nil, err
	}
	var e *Evidence
	cx, err := document.Read(d, s.Program, numbering)
	isStale := func(err error) bool {
		return err != nil && !errors.Is(err, core.ErrMalformed) && !Interrupted(ctx, err)
	}
	if err == nil {
		e, err = s.accept(ctx, claim, cx)
		if isStale(err) && d.Network != nil {
			err = document.WhyStale(ctx, s.Compiler, d)
		}
	}
	if isStale(err) {
		return nil, fmt.Errorf("%w: %w", ErrStale, err)
	}
	return e, err
}
