package report

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/words"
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
	return slices.DeleteFunc(slices.Clone(m.Mutants), func(m Mutant) bool { return !m.Verdict.Passes() })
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
