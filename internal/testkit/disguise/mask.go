package disguise

import (
	"math/rand/v2"
	"sync"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// MaxShuffled is the most values that a variable may have and be shuffled. In a
// wider domain the numbers are all that a search can go by: shuffling would turn a
// fault at a boundary value into one that nothing but luck can find.
const MaxShuffled = 1 << 12

// mask translates the views and configurations of a disguised ring into those
// that the original callbacks expect.
type mask[S comparable] struct {
	disguise Disguise
	original ring.Protocol[S]
	// turn is the same share of the ring at every size, as it is in a protocol
	// whose root is in the middle, or last.
	turn  float64
	atoms map[*core.Atom[S]]*core.Atom[S]
	names sync.Map // ring size to *renaming[S]
}

func newMask[S comparable](d Disguise, original ring.Protocol[S]) *mask[S] {
	return &mask[S]{
		disguise: d,
		original: original,
		turn:     rand.New(rand.NewPCG(d.Seed, 0)).Float64(),
		atoms:    map[*core.Atom[S]]*core.Atom[S]{},
	}
}

// originalIndex returns the process that stands at an index of the disguised ring.
func (m *mask[S]) originalIndex(index, n int) int {
	if m.disguise.Mirror {
		index = n - index
	}
	if m.disguise.Turn {
		index += 1 + int(m.turn*float64(n-1))
	}
	return index % n
}

// view notes a read of the right neighbour only where it may be needed: when the
// original reads its right or, in a mirror, always, since reads of the left leave
// no mark.
func (m *mask[S]) view(v core.View[S]) core.View[S] {
	names := m.namesAt(v.Size().Unnoted())
	left, self, right := v.States()
	if m.disguise.Mirror {
		return core.Project(&v, new(names.reveal(v.Right())), new(names.reveal(*self)), new(names.reveal(*left)), v.Role())
	}
	return core.Project(&v, new(names.reveal(*left)), new(names.reveal(*self)), new(names.reveal(*right)), v.Role())
}

func (m *mask[S]) config(c core.Config[S]) core.Config[S] {
	n := len(c.States())
	names := m.namesAt(n)
	states := make([]S, n)
	for index, state := range c.States() {
		states[m.originalIndex(index, n)] = names.reveal(state)
	}
	return core.NewConfig(states, m.original.Role)
}

// renaming permutes each variable's values, at one ring size. A nil one keeps them.
type renaming[S comparable] struct {
	domain core.Domain[S]
	// hidden and revealed are inverse, by variable and value. They are empty for a
	// variable that is too wide.
	hidden, revealed [][]int
}

func (m *mask[S]) namesAt(n int) *renaming[S] {
	if !m.disguise.Shuffle {
		return nil
	}
	names, known := m.names.Load(n)
	if !known {
		names = m.shuffle(n)
		m.names.Store(n, names)
	}
	return names.(*renaming[S])
}

// shuffle gives a variable the same permutation at all sizes with the same domain.
func (m *mask[S]) shuffle(n int) *renaming[S] {
	domain, err := core.NewDomain(m.original.Min, m.original.Max, n)
	if err != nil {
		return nil // the suite itself reports a malformed domain
	}
	names := &renaming[S]{domain: domain}
	for i, variable := range domain.Variables {
		var hidden []int
		if variable.Values <= MaxShuffled {
			hidden = rand.New(rand.NewPCG(m.disguise.Seed, uint64(i+1))).Perm(int(variable.Values))
		}
		revealed := make([]int, len(hidden))
		for value, name := range hidden {
			revealed[name] = value
		}
		names.hidden = append(names.hidden, hidden)
		names.revealed = append(names.revealed, revealed)
	}
	return names
}

func (r *renaming[S]) hide(state S) S {
	if r == nil {
		return state
	}
	return r.permute(state, r.hidden)
}

func (r *renaming[S]) reveal(state S) S {
	if r == nil {
		return state
	}
	return r.permute(state, r.revealed)
}

func (r *renaming[S]) permute(state S, permutations [][]int) S {
	number, inside := r.domain.Encode(state)
	if !inside {
		return state // so that it is still refused
	}
	for i, permutation := range permutations {
		if len(permutation) > 0 {
			variable := &r.domain.Variables[i]
			number = variable.Set(number, uint64(permutation[variable.Get(number)]))
		}
	}
	return r.domain.Decode(number)
}
