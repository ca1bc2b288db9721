package sweep

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// sizesOf returns the lengths of the paths from start to a state that accepts.
func sizesOf[S comparable](m *proof.Meter, start S, step func(from S, emit func(letter, S)), accepts func(S) bool) (verify.Lengths, error) {
	a, err := explore(m, start, step, accepts)
	if err != nil {
		return verify.Lengths{}, err
	}
	if !slices.Contains(a.Accepts, true) {
		return verify.Lengths{Listed: []bool{false}}, nil
	}
	const visitsPerUnit = 8
	bytes := a.bytes()
	// A set has a byte for each state: 1 if so many letters lead to it.
	first := make([]byte, len(a.Edges))
	first[0] = 1
	return class.UntilRepeat(0, string(first), func(reached string) (accepted bool, _ string, _ error) {
		next := make([]byte, len(reached))
		visits := len(reached)
		for state, edges := range a.Edges {
			if reached[state] == 0 {
				continue
			}
			accepted = accepted || a.Accepts[state]
			for _, e := range edges {
				next[e.To] = 1
			}
			visits += len(edges)
		}
		bytes += stateBytes + int64(len(next))
		return accepted, string(next), m.Charge(stateWork+visits/visitsPerUnit, bytes)
	})
}
