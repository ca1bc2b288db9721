package sweep

import (
	"slices"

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
	var (
		found   verify.Lengths
		seenAt  = map[string]int{}
		current = make([]byte, len(a.Edges)) // 1 for each state that this many letters lead to
		bytes   = a.bytes()
	)
	current[0] = 1
	for {
		if at, seen := seenAt[string(current)]; seen {
			found.Loop = at
			return found, nil
		}
		seenAt[string(current)] = len(found.Listed)
		next := make([]byte, len(current))
		accepted := false
		visits := len(current)
		for state, reached := range current {
			if reached == 0 {
				continue
			}
			accepted = accepted || a.Accepts[state]
			for _, e := range a.Edges[state] {
				next[e.To] = 1
			}
			visits += len(a.Edges[state])
		}
		found.Listed = append(found.Listed, accepted)
		current = next
		bytes += stateBytes + int64(len(current))
		if err := m.Charge(stateWork+visits/visitsPerUnit, bytes); err != nil {
			return verify.Lengths{}, err
		}
	}
}
