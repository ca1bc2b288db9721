package sweep

import "slices"

// sizes is a set of ring sizes that repeats from some point on.
type sizes struct {
	// listed says which sizes are in the set. Past its end, listed[loop:] repeats.
	listed []bool
	loop   int
}

func (s *sizes) has(n int) bool {
	if n >= len(s.listed) {
		n = s.loop + (n-s.loop)%(len(s.listed)-s.loop)
	}
	return s.listed[n]
}

// sizesOf returns the lengths of the paths from start to a state that accepts.
func sizesOf[S comparable](m *meter, start S, step func(from S, emit func(letter, S)), accepts func(S) bool) (*sizes, error) {
	a, err := explore(m, start, step, accepts)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(a.Accepts, true) {
		return &sizes{listed: []bool{false}}, nil
	}
	const visitsPerUnit = 8
	var (
		found   sizes
		seenAt  = map[string]int{}
		current = make([]byte, len(a.Edges)) // 1 for each state that this many letters lead to
		bytes   = a.bytes()
	)
	current[0] = 1
	for {
		if at, seen := seenAt[string(current)]; seen {
			found.loop = at
			return &found, nil
		}
		seenAt[string(current)] = len(found.listed)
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
		found.listed = append(found.listed, accepted)
		current = next
		bytes += stateBytes + int64(len(current))
		if err := m.charge(stateWork+visits/visitsPerUnit, bytes); err != nil {
			return nil, err
		}
	}
}
