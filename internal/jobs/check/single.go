package check

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/erase"
)

// Replay checks a counterexample against the suite as it is now.
func (s Suite) Replay(ctx context.Context, t *report.Transcript) (report.Result, error) {
	return Do(ctx, s.covering(t), func(ctx context.Context, s *Session) (report.Result, error) {
		e, err := s.reread(ctx, t)
		if err != nil {
			return report.Result{}, err
		}
		return s.concludeAsSaved(ctx, e, t)
	})
}

// Shrink minimizes a counterexample afresh.
func (s Suite) Shrink(ctx context.Context, t *report.Transcript) (report.Result, error) {
	return Do(ctx, s.covering(t), func(ctx context.Context, s *Session) (report.Result, error) {
		e, err := s.reread(ctx, t)
		if err != nil {
			return report.Result{}, err
		}
		return s.Conclude(ctx, e)
	})
}

// Certificate confirms a counterexample, and returns it in numbered states.
func (s Suite) Certificate(ctx context.Context, t *report.Transcript) (Certificate, error) {
	return Do(ctx, s.covering(t), func(ctx context.Context, s *Session) (Certificate, error) {
		e, err := s.reread(ctx, t)
		if err != nil {
			return Certificate{}, err
		}
		return s.Confirm(ctx, e)
	})
}

// covering gives a suite without sizes those up to a transcript's.
func (s Suite) covering(t *report.Transcript) Suite {
	content, err := report.Content(t)
	if len(s.Sizes) > 0 || err != nil {
		return s
	}
	n := content.Document.Size
	usual, _ := s.Asked() // the default sizes are sound
	s.Sizes = slices.Concat(usual, sizes.Range(2, min(n, sizes.MaxCount)), []int{n})
	return s
}

// Transcribe confirms the user's own counterexample to the program's Query, and
// describes it as it is.
func (s Suite) Transcribe(ctx context.Context, cx erase.Counterexample) (*report.Transcript, error) {
	return DoAt(ctx, s, cx.N(), func(ctx context.Context, s *Session) (*report.Transcript, error) {
		claim, err := s.NewClaim(s.Program.Query)
		if err != nil {
			return nil, err
		}
		e, err := s.Accept(ctx, claim, cx)
		if err != nil {
			return nil, err
		}
		e.Unshrunk = "it was not shrunk"
		r, err := s.Conclude(ctx, e)
		return r.Counterexample, err
	})
}
