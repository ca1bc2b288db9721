package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/mutate"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Mutation says which small faults a suite notices.
type Mutation struct {
	Protocol string   `json:"protocol"`
	Mutants  []Mutant `json:"mutants"`
}

// Mutant is one small change to a protocol, and what the suite made of it.
type Mutant struct {
	// Change says what was changed, in words.
	Change string `json:"change"`
	// Verdict is Violated if the suite noticed, and then Property and Size say where.
	Verdict  Verdict `json:"verdict"`
	Property string  `json:"property,omitempty"`
	Size     int     `json:"size,omitempty"`
}

// Survivors returns the mutants that the suite passes. Each is a harmless change,
// or shows a property that is missing.
func (m Mutation) Survivors() []Mutant {
	return slices.DeleteFunc(slices.Clone(m.Mutants), func(m Mutant) bool { return m.Verdict != Proved && m.Verdict != Passed })
}

// String lists the mutants, survivors last.
func (m Mutation) String() string {
	var lines []string
	caught := 0
	for _, mutant := range m.Mutants {
		switch mutant.Verdict {
		case Violated:
			lines = append(lines, fmt.Sprintf("caught    %s: %s at N=%d", mutant.Change, mutant.Property, mutant.Size))
			caught++
		case Inconclusive:
			lines = append(lines, "undecided "+mutant.Change)
		}
	}
	for _, mutant := range m.Survivors() {
		lines = append(lines, "SURVIVED  "+mutant.Change)
	}
	return plainText(append(lines, fmt.Sprintf("%s: %d mutants, %d caught, %d survived", m.Protocol, len(m.Mutants), caught, len(m.Survivors()))))
}

// Mutate runs the suite on mutants of its protocol: each action dropped, each
// write dropped or off by one, each coin stuck. Mutants that seem to behave like
// the original, or like each other, are left out. It is an error if the protocol
// itself does not pass. If ctx ends, the mutants not yet judged are Inconclusive.
func (s Suite[S]) Mutate(ctx context.Context) (Mutation, error) {
	s.Shard = Shard{}
	return within(ctx, s, func(ctx context.Context, s *session[S]) (Mutation, error) {
		m := Mutation{Protocol: s.Protocol.Name, Mutants: []Mutant{}}
		if err := s.needProperties(); err != nil {
			return m, err
		}
		original, err := s.judge(ctx, mutate.Mutant[S]{Protocol: s.Protocol})
		if err != nil {
			return m, err
		}
		if original.Verdict != Proved && original.Verdict != Passed {
			return m, fmt.Errorf("mutants show nothing until the protocol itself passes, but %s is %s", original.Property, original.Verdict)
		}
		mutants, err := mutate.All(ctx, s.Protocol, s.sizes)
		if err != nil {
			return m, err
		}
		for i, mutant := range mutants {
			s.report(Progress{Stage: Mutating, Subject: mutant.Change, Done: i})
			judged, err := s.judge(ctx, mutant)
			if err != nil && !interrupted(ctx, err) {
				return m, fmt.Errorf("where %s: %w", mutant.Change, err)
			}
			m.Mutants = append(m.Mutants, judged)
		}
		return m, nil
	})
}

// judge checks a mutant size by size, up to its first confirmed violation.
func (s *session[S]) judge(ctx context.Context, mutant mutate.Mutant[S]) (Mutant, error) {
	judged := Mutant{Change: mutant.Change, Verdict: Proved}
	undecided := Mutant{Change: mutant.Change, Verdict: Inconclusive}
	suite := s.Suite
	suite.Protocol, suite.Progress, suite.Time = mutant.Protocol, nil, 0
	if suite.Cases == 0 {
		suite.Cases = search.DefaultCases(s.sizes...)
	}
	for _, n := range s.sizes {
		one, err := suite.at(n).open(ctx, engine.TableViews)
		if err != nil {
			return undecided, err
		}
		inquiries := one.newInquiries()
		if err := one.investigate(ctx, inquiries, nil); err != nil {
			return undecided, err
		}
		for _, q := range inquiries {
			switch {
			case q.Witness != nil:
				_, err := q.claim.Certify(ctx, q.Witness)
				return Mutant{mutant.Change, Violated, q.claim.Spec.Name, n}, err
			case len(q.proved) == 0 && (q.tooLong > 0 || len(q.Stalls) > 0 || q.Tested == 0):
				judged.Verdict, judged.Property, judged.Size = Inconclusive, q.claim.Spec.Name, n
			case len(q.proved) == 0 && judged.Verdict == Proved:
				judged.Verdict = Passed
			}
		}
		if judged.Verdict == Inconclusive {
			break // every further size would stall too, and slowly
		}
	}
	return judged, nil
}
