package mutate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Check runs a suite on the mutants of its protocol. If ctx ends, the rest are Inconclusive.
func Check(ctx context.Context, suite check.Suite) (report.Mutation, error) {
	return check.Do(ctx, suite, func(ctx context.Context, s *check.Session) (report.Mutation, error) {
		mutation := report.Mutation{Protocol: s.Program.Name, Mutants: []report.Mutant{}}
		mutants, err := soundMutants(ctx, s)
		if err != nil {
			return mutation, err
		}
		for i, mutant := range mutants {
			s.Tell(report.Progress{Stage: report.Mutating, Subject: mutant.Change, Done: i})
			judged, err := checkMutant(ctx, s, mutant)
			if err != nil && !check.Interrupted(ctx, err) {
				return mutation, fmt.Errorf("where %s: %w", mutant.Change, err)
			}
			mutation.Mutants = append(mutation.Mutants, judged)
		}
		return mutation, nil
	})
}

// soundMutants returns the mutants of a protocol that itself passes.
func soundMutants(ctx context.Context, s *check.Session) ([]Mutant, error) {
	if err := s.NeedProperties(); err != nil {
		return nil, err
	}
	if s.Program.Network != nil {
		return nil, fmt.Errorf("protocol %s is a network, whose handlers cannot be mutated: only guarded actions can", s.Program.Name)
	}
	original, err := checkMutant(ctx, s, Mutant{Program: s.Program})
	if err != nil {
		return nil, err
	}
	if !original.Verdict.Passes() {
		return nil, fmt.Errorf("mutants show nothing until the protocol itself passes, but %s is %s", original.Property, original.Verdict)
	}
	return All(ctx, s.Program, s.Supported)
}

// checkMutant goes size by size, up to the first at which a property does not pass.
// After a stall every further size would stall too, and slowly.
func checkMutant(ctx context.Context, original *check.Session, mutant Mutant) (report.Mutant, error) {
	suite := check.Suite{Program: mutant.Program, Settings: original.Settings}
	suite.Progress = nil
	suite.Cases = cmp.Or(suite.Cases, search.DefaultCases(original.Supported...))
	judged := report.Mutant{Change: mutant.Change, Verdict: report.Proved}
	judged, err := check.Do(ctx, suite, func(ctx context.Context, s *check.Session) (report.Mutant, error) {
		for _, n := range s.Supported {
			if err := original.Admit(ctx, n); err != nil {
				return judged, err
			}
			if err := checkSize(ctx, s.At(n, nil, ""), &judged); err != nil || !judged.Verdict.Passes() {
				return judged, err
			}
		}
		return judged, nil
	})
	if err != nil {
		return report.Mutant{Change: mutant.Change, Verdict: report.Inconclusive}, err
	}
	return judged, nil
}

// checkSize lowers a mutant's verdict to the gravest at a session's one size.
func checkSize(ctx context.Context, s *check.Session, judged *report.Mutant) error {
	for _, claim := range s.Claims {
		verdict, err := s.Decide(ctx, claim)
		switch {
		case err != nil:
			return err
		case !verdict.Passes():
			*judged = report.Mutant{Change: judged.Change, Verdict: verdict, Property: claim.Spec.Name, Size: s.Supported[0]}
		case verdict == report.Passed && judged.Verdict == report.Proved:
			judged.Verdict = verdict
		}
		if verdict == report.Violated {
			break
		}
	}
	return nil
}
