// Package mutate derives faulty protocols from a sound one by wrapping its
// guards and statements, with no source rewriting.
package mutate

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/internal/behaviour"
	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Mutant is a protocol with one small change.
type Mutant[S comparable] struct {
	// Change says what it is, in words.
	Change   string
	Protocol ring.Protocol[S]
}

// probeViews is how many views of each size are run to see what an action does.
const probeViews = 1 << 12

// All returns the mutants of p: for each action, the action dropped, each write
// dropped or off by one, and each coin stuck. It leaves out those that behave
// like p or like an earlier mutant in a sample of views at some of the sizes.
func All[S comparable](ctx context.Context, p ring.Protocol[S], sizes []int) (mutants []Mutant[S], err error) {
	sizes = slices.Compact(append(slices.Clone(sizes[:min(len(sizes), 5)]), sizes[len(sizes)-1]))
	habits, variables, err := study(ctx, p, sizes)
	if err != nil {
		return nil, err
	}
	m := mutator[S]{original: p, domains: new(sync.Map)}
	candidates := []Mutant[S]{{Protocol: p}}
	for a, habit := range habits {
		candidates = append(candidates, m.dropAction(a))
		for v, written := range habit.writes {
			if written {
				candidates = append(candidates, m.changeWrites(a, v, variables[v].Name)...)
			}
		}
		for coin := range habit.coins {
			candidates = append(candidates, m.stickCoin(a, coin, false), m.stickCoin(a, coin, true))
		}
	}
	seen := map[uint64]bool{}
	for _, c := range candidates {
		mark, err := behaviour.Fingerprint(ctx, c.Protocol, sizes)
		if err != nil {
			return nil, err
		}
		if !seen[mark] && c.Change != "" {
			mutants = append(mutants, c)
		}
		seen[mark] = true
	}
	return mutants, nil
}

// habit is what an action was seen to do.
type habit struct {
	writes []bool // by variable: it changed the value
	coins  int    // the most that it drew
}

func study[S comparable](ctx context.Context, p ring.Protocol[S], sizes []int) (habits []habit, variables []core.Variable, err error) {
	habits = make([]habit, len(p.Actions))
	for _, n := range sizes {
		s, err := behaviour.NewSubject(ctx, p, n)
		if err != nil {
			return nil, nil, err
		}
		variables = s.Variables
		for view := range s.Sample(probeViews) {
			outcomes, err := s.Outcomes(view)
			if err != nil {
				return nil, nil, err
			}
			self, _ := s.Domain.Encode(view.Self())
			for _, o := range outcomes {
				h := &habits[o.Action]
				if h.coins = max(h.coins, len(o.Coins)); h.writes == nil {
					h.writes = make([]bool, len(variables))
				}
				next, _ := s.Domain.Encode(o.Next)
				for i, v := range variables {
					h.writes[i] = h.writes[i] || v.Get(next) != v.Get(self)
				}
			}
		}
	}
	return habits, variables, nil
}

type mutator[S comparable] struct {
	original ring.Protocol[S]
	domains  *sync.Map // ring size to core.Domain[S]
}

func (m mutator[S]) with(a int, change string, edit func(*ring.Action[S])) Mutant[S] {
	p := m.original
	p.Actions = slices.Clone(p.Actions)
	edit(&p.Actions[a])
	return Mutant[S]{fmt.Sprintf("action %s %s", p.Actions[a].Name, change), p}
}

func (m mutator[S]) dropAction(a int) Mutant[S] {
	return m.with(a, "is dropped", func(action *ring.Action[S]) { action.Guard = func(ring.View[S]) bool { return false } })
}

func (m mutator[S]) stickCoin(a, coin int, high bool) Mutant[S] {
	result := "false (or 0)"
	if high {
		result = "true (or its highest)"
	}
	do := m.original.Actions[a].Do
	return m.with(a, fmt.Sprintf("has coin %d stuck at %s", coin+1, result), func(action *ring.Action[S]) {
		action.Do = func(v ring.View[S], c ring.Coins) S { return do(v, ring.Coins(core.Coins(c).Stuck(coin, high))) }
	})
}

func (m mutator[S]) changeWrites(a, variable int, name string) []Mutant[S] {
	return []Mutant[S]{
		m.changeWrite(a, variable, "never writes "+name, func(old, _, _ uint64) uint64 { return old }),
		m.changeWrite(a, variable, "writes "+name+" one too high", func(_, value, values uint64) uint64 { return (value + 1) % values }),
		m.changeWrite(a, variable, "writes "+name+" one too low", func(_, value, values uint64) uint64 { return (value + values - 1) % values }),
	}
}

// changeWrite alters a variable wherever the action changes it. A write of the
// value that is already there cannot be seen from outside.
func (m mutator[S]) changeWrite(a, variable int, change string, instead func(old, value, values uint64) uint64) Mutant[S] {
	do := m.original.Actions[a].Do
	return m.with(a, change, func(action *ring.Action[S]) {
		action.Do = func(view ring.View[S], c ring.Coins) S {
			next, domain := do(view, c), m.domain(view.N())
			self, _ := domain.Encode(view.Self())
			number, inDomain := domain.Encode(next)
			v := &domain.Variables[variable]
			if !inDomain || v.Get(number) == v.Get(self) {
				return next
			}
			return domain.Decode(v.Set(number, instead(v.Get(self), v.Get(number), v.Values)))
		}
	})
}

func (m mutator[S]) domain(n int) core.Domain[S] {
	if known, ok := m.domains.Load(n); ok {
		return known.(core.Domain[S])
	}
	domain, _ := core.NewDomain(m.original.Max(n)) // validated before any statement runs
	m.domains.Store(n, domain)
	return domain
}
