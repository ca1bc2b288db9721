package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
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
		case Proved, Passed:
		}
	}
	for _, mutant := range m.Survivors() {
		lines = append(lines, "SURVIVED  "+mutant.Change)
	}
	return words.PlainLines(append(lines, fmt.Sprintf("%s: %d mutants, %d caught, %d survived", m.Protocol, len(m.Mutants), caught, len(m.Survivors()))))
}

// Mutate runs the suite on mutants of its protocol: each action dropped, each
// write dropped or off by one, each coin stuck. Mutants that seem to behave like
// the original, or like each other, are left out. It is an error if the protocol
// itself does not pass. If ctx ends, the mutants not yet judged are Inconclusive.
func (s Suite[S]) Mutate(ctx context.Context) (Mutation, error) { return s.erased().mutate(ctx) }

func (e *erasedSuite) mutate(ctx context.Context) (Mutation, error) {
	return within(ctx, e, func(ctx context.Context, s *check.Session) (Mutation, error) {
		m := Mutation{Protocol: s.Program.Name, Mutants: []Mutant{}}
		judged, err := s.Mutate(ctx)
		for _, mutant := range judged {
			m.Mutants = append(m.Mutants, Mutant{mutant.Change, Verdict(mutant.Verdict), mutant.Property, mutant.Size})
		}
		return m, err
	})
}
