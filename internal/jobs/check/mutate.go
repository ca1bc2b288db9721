package check

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/mutate"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Mutant is one small change to the protocol, and what the suite made of it.
// Property and Size say where it was Violated or Inconclusive.
type Mutant struct {
	Change   string
	Verdict  Verdict
	Property string
	Size     int
}

// Mutate checks the protocol's mutants. If ctx ends, the rest are Inconclusive.
func (s *Session) Mutate(ctx context.Context) (judged []Mutant, _ error) {
	if err := s.NeedProperties(); err != nil {
		return nil, err
	}
	original, err := s.checkMutant(ctx, mutate.Mutant{Program: s.Program})
	if err != nil {
		return nil, err
	}
	if original.Verdict != Proved && original.Verdict != Passed {
		return nil, fmt.Errorf("mutants show nothing until the protocol itself passes, but %s is %s", original.Property, original.Verdict)
	}
	mutants, err := mutate.All(ctx, s.Program, s.Sizes)
	if err != nil {
		return nil, err
	}
	for i, mutant := range mutants {
		s.report(Progress{Stage: mutating, Subject: mutant.Change, Done: i})
		m, err := s.checkMutant(ctx, mutant)
		if err != nil && !Interrupted(ctx, err) {
			return judged, fmt.Errorf("where %s: %w", mutant.Change, err)
		}
		judged = append(judged, m)
	}
	return judged, nil
}

// checkMutant goes size by size, up to the first at which a property does not pass.
// After a stall every further size would stall too, and slowly.
func (s *Session) checkMutant(ctx context.Context, mutant mutate.Mutant) (Mutant, error) {
	undecided := Mutant{Change: mutant.Change, Verdict: Inconclusive}
	settings := s.Settings
	settings.Progress = nil
	settings.Time = 0
	settings.Shard = Shard{}
	if settings.Cases == 0 {
		settings.Cases = search.DefaultCases(s.Sizes...)
	}
	one, err := Open(ctx, mutant.Program, settings, engine.TableViews)
	if err != nil {
		return undecided, err
	}
	m := Mutant{Change: mutant.Change, Verdict: Proved}
	for i := 0; i < len(s.Sizes) && m.Verdict != Inconclusive; i++ {
		n := s.Sizes[i]
		one.Sizes = []int{n}
		inquiries := newInquiries(one.claims)
		if err := s.admit(ctx, n); err != nil {
			return undecided, err
		}
		if err := one.proveAndSearch(ctx, inquiries, nil); err != nil {
			return undecided, err
		}
		for _, q := range inquiries {
			verdict, err := one.verdictOn(ctx, q)
			switch {
			case err != nil:
				return undecided, err
			case verdict == Violated:
				return Mutant{mutant.Change, verdict, q.claim.Spec.Name, n}, nil
			case verdict == Inconclusive:
				m = Mutant{mutant.Change, verdict, q.claim.Spec.Name, n}
			case verdict == Passed && m.Verdict == Proved:
				m.Verdict = Passed
			}
		}
	}
	return m, nil
}

// verdictOn is conclude for a caller who needs no counterexample: a witness is
// confirmed, but neither shrunk nor written.
func (s *Session) verdictOn(ctx context.Context, q *inquiry) (Verdict, error) {
	if q.witness() != nil {
		if _, err := q.claim.Certify(ctx, q.witness()); err != nil {
			return Inconclusive, err
		}
	}
	verdict, _ := Judge(Evidence{Confirmed: q.witness() != nil, AllProved: len(q.open(s.Sizes)) == 0, Gaps: s.gaps(q)})
	return verdict, nil
}
