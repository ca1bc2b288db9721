package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// ErrOutdated marks a saved proof that does not prove what it did of the suite as it is now.
var ErrOutdated = errors.New("the proof is outdated")

// attachProof gives a result the certificates of its property, if it has any.
func (s *Session) attachProof(r *report.Result, e *Evidence) error {
	if len(e.classes.Proofs) == 0 {
		return nil
	}
	saved := &report.Proof{Protocol: s.Program.Name, Property: e.Claim.Spec.Name, Daemon: s.DaemonName()}
	for _, n := range s.Supported {
		attempt, proved := e.proofs[n]
		if proved && e.classes.For(n) == nil && (n < verify.LeastSize || attempt.Method == prove.Exhaustion) {
			saved.SingleSizes = append(saved.SingleSizes, n)
		}
	}
	saved.Sizes = sizes.Union(e.classes.Sizes(), sizes.Of(saved.SingleSizes...))
	for _, p := range e.classes.Proofs {
		certificate, err := json.Marshal(p.Certificate)
		if err != nil {
			return err
		}
		saved.Classes = append(saved.Classes, report.ClassProof{Size: p.N, Method: p.Method, Certificate: certificate})
	}
	r.Proof = saved
	return nil
}

// Verify has the checker confirm a saved proof against the suite as it is now, under the
// suite's daemon. It looks for no certificate, but that of an assumption's closure. The
// verdict is about those of the suite's sizes that the proof covers.
func (s Suite) Verify(ctx context.Context, saved *report.Proof) (report.Result, error) {
	if saved == nil || len(saved.Classes) == 0 {
		return report.Result{}, errors.New("there is no proof to verify")
	}
	asked, err := s.Asked()
	if err != nil {
		return report.Result{}, err
	}
	// A session needs a supported size, and the suite may name none.
	s.Sizes = append(slices.Clone(saved.SingleSizes), saved.Classes[0].Size)
	s.AllSizes, s.SearchOnly, s.Shard = false, false, report.Shard{}
	result, err := Do(ctx, s, func(ctx context.Context, s *Session) (report.Result, error) {
		e, err := s.confirmSaved(ctx, saved, asked)
		if err != nil {
			return report.Result{}, err
		}
		return s.Conclude(ctx, e)
	})
	if err == nil {
		err = requireCovers(result, saved.Sizes)
	}
	if err != nil && saved.File != "" {
		err = fmt.Errorf("%s: %w", saved.File, err)
	}
	if err != nil {
		return report.Result{}, err
	}
	result.Proof = saved
	return result, nil
}

func outdated(format string, args ...any) error {
	return fmt.Errorf("%w: %s; prove it again, and save the new proof", ErrOutdated, fmt.Sprintf(format, args...))
}

// confirmSaved narrows the session to sizes that a saved proof speaks of, and returns its
// evidence on them.
func (s *Session) confirmSaved(ctx context.Context, saved *report.Proof, asked []int) (*Evidence, error) {
	claim := s.ClaimNamed(saved.Property)
	switch {
	case !record.SameName(saved.Protocol, s.Program.Name):
		return nil, outdated("it is for protocol %q, not %q", saved.Protocol, s.Program.Name)
	case s.classes == nil:
		return nil, outdated("%s is now a network", s.Program.Name)
	case claim == nil:
		return nil, outdated("the suite has no property %q", saved.Property)
	}
	e := NewEvidence(claim)
	if err := s.confirmClasses(ctx, e, saved.Classes); err != nil {
		return nil, err
	}
	singles := slices.DeleteFunc(slices.Clone(s.Supported), func(n int) bool { return !slices.Contains(saved.SingleSizes, n) })
	if s.Program.Assume != nil && claim != s.Claims[0] {
		if err := s.confineToClosed(ctx, e, singles); err != nil {
			return nil, err
		}
	}
	s.Supported = union(singles, sizesToJudge(e.classes, asked))
	if _, err := s.CheckDomains(ctx); err != nil {
		return nil, err
	}
	for _, n := range singles {
		if _, err := s.proveSize(ctx, e, n, prove.Thoroughly(s.ProofLimits())); err != nil {
			return nil, err
		}
		if e.Witness != nil {
			return nil, outdated("the property is now false at N=%d", n)
		}
	}
	s.takeClassProofs(e)
	return e, ctx.Err()
}

// confirmClasses has the checker judge each saved certificate.
func (s *Session) confirmClasses(ctx context.Context, e *Evidence, saved []report.ClassProof) error {
	for _, stored := range saved {
		s.Tell(report.Progress{Stage: report.Proving, Subject: e.Claim.Spec.Name, Size: stored.Size})
		certificate, err := record.Unmarshal[verify.Certificate](stored.Certificate)
		if err != nil {
			return fmt.Errorf("the certificate for sizes like N=%d is damaged: %w", stored.Size, err)
		}
		p, err := s.classes.Confirm(ctx, e.Claim.Claim, stored.Size, &certificate, s.ProofLimits())
		if errors.Is(err, core.ErrMalformed) || errors.Is(err, class.ErrNoRoom) || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if err != nil {
			return outdated("for sizes like N=%d, %v", stored.Size, err)
		}
		p.Method = stored.Method
		e.classes.Proofs = append(e.classes.Proofs, p)
	}
	return nil
}

// confineToClosed proves the closure of the assumption afresh, since a saved proof rests on
// that and does not hold it.
func (s *Session) confineToClosed(ctx context.Context, e *Evidence, singles []int) error {
	closure := s.Claims[0]
	for _, n := range singles {
		attempt, err := closure.Decide(ctx, n, prove.Thoroughly(s.ProofLimits()))
		if err != nil {
			return err
		}
		if attempt.Status == proof.Refuted {
			return outdated("a step can now leave the assumption at N=%d", n)
		}
	}
	closed, err := s.classes.Prove(ctx, closure.Claim, prove.AllClasses(s.ProofLimits()))
	if err != nil {
		return err
	}
	if e.confineClasses(closed.Sizes()); len(e.classes.Proofs) == 0 {
		return outdated("the assumption is no longer proved closed")
	}
	return nil
}

// sizesToJudge returns those of the asked sizes that some classes cover. The proof may have
// been found for other sizes, so it adds the first covered one at which the premise is not
// empty, or else the first of all.
func sizesToJudge(classes class.Result, asked []int) []int {
	covered := slices.DeleteFunc(slices.Clone(asked), func(n int) bool { return classes.For(n) == nil })
	var first []int
	for n := verify.LeastSize; n <= class.Surveyed; n++ {
		p := classes.For(n)
		if p != nil && !p.Vacuous.Has(n) {
			return union(covered, []int{n})
		}
		if p != nil && first == nil {
			first = []int{n}
		}
	}
	return union(covered, first)
}

// requireCovers rejects a result that leaves out some of the sizes that a saved proof names.
func requireCovers(r report.Result, named sizes.Set) error {
	for n := 2; n <= class.Surveyed; n++ {
		if named.Has(n) && !r.Covers(n) {
			return outdated("it no longer covers N=%d", n)
		}
	}
	if named.Endless() && !r.Coverage.Sizes.Endless() {
		return outdated("it no longer covers the sizes past %d", class.Surveyed)
	}
	return nil
}
