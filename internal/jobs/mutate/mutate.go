// Package mutate derives faulty protocols from a sound one by wrapping its
// guards and statements, with no source rewriting.
package mutate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/jobs/behaviour"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Mutant is a program with one small change to its protocol.
type Mutant struct {
	// Change says what it is, in words.
	Change  string
	Program *engine.Program
}

const (
	// probeViews is how many views of each size are run to see what an action does.
	probeViews = 1 << 12
	// probeSizes is how many of the smallest sizes are looked at, besides the largest.
	probeSizes = 5
)

// All returns the mutants of p: for each action, the action dropped, each write
// dropped or off by one, and each coin stuck. It leaves out those that behave
// like p or like an earlier mutant in a sample of views at some of the sizes.
func All(ctx context.Context, p *engine.Program, sizes []int) (mutants []Mutant, _ error) {
	sizes = slices.Compact(append(slices.Clone(sizes[:min(len(sizes), probeSizes)]), sizes[len(sizes)-1]))
	usages, variables, err := observeActions(ctx, p, sizes)
	if err != nil {
		return nil, err
	}
	candidates := []Mutant{{Program: p}}
	for action, usage := range usages {
		m := mutator{p, action}
		candidates = append(candidates, m.with("is dropped", engine.Tampering{Drop: true}))
		for v, written := range usage.writes {
			if written {
				candidates = append(candidates, m.changeWrites(v, variables[v].Name)...)
			}
		}
		for coin := range usage.coins {
			candidates = append(candidates, m.stickCoin(coin, false), m.stickCoin(coin, true))
		}
	}
	seen := map[uint64]bool{}
	for _, c := range candidates {
		fingerprint, err := behaviour.Fingerprint(ctx, c.Program, sizes)
		if err != nil {
			return nil, err
		}
		if !seen[fingerprint] && c.Change != "" {
			mutants = append(mutants, c)
		}
		seen[fingerprint] = true
	}
	return mutants, nil
}

// usage is what an action was seen to do.
type usage struct {
	writes []bool // by variable: it changed the value
	coins  int    // the most that it drew
}

func observeActions(ctx context.Context, p *engine.Program, sizes []int) (usages []usage, variables []core.Variable, _ error) {
	usages = make([]usage, len(p.Actions))
	for _, n := range sizes {
		s, err := behaviour.NewSubject(ctx, engine.NewCompiler(p, 0), n)
		if err != nil {
			return nil, nil, err
		}
		variables = s.Model.Variables
		for view := range s.Sample(probeViews) {
			if len(s.Rules(view)) == 0 {
				continue
			}
			for _, o := range s.User.Outcomes(view) {
				usages[o.Action].note(variables, view.Self, o)
			}
		}
		if err := cmp.Or(s.User.Err(), ctx.Err()); err != nil {
			return nil, nil, err
		}
	}
	return usages, variables, nil
}

func (h *usage) note(variables []core.Variable, old engine.State, o engine.Outcome) {
	h.coins = max(h.coins, len(o.Coins))
	if h.writes == nil {
		h.writes = make([]bool, len(variables))
	}
	for i := range variables {
		h.writes[i] = h.writes[i] || variables[i].Get(o.Next) != variables[i].Get(old)
	}
}

// mutator changes one action.
type mutator struct {
	original *engine.Program
	action   int
}

func (m mutator) with(change string, t engine.Tampering) Mutant {
	p := *m.original
	t.Action = m.action
	p.Source = p.Source.Tampered(t)
	return Mutant{fmt.Sprintf("action %s %s", p.Actions[m.action], change), &p}
}

func (m mutator) stickCoin(coin int, high bool) Mutant {
	result := "false (or 0)"
	if high {
		result = "true (or its highest)"
	}
	stick := func(c core.Coins) core.Coins { return c.Stuck(coin, high) }
	return m.with(fmt.Sprintf("has coin %d stuck at %s", coin+1, result), engine.Tampering{Coins: stick})
}

func (m mutator) changeWrites(variable int, name string) []Mutant {
	return []Mutant{
		m.changeWrite(variable, "never writes "+name, func(_ *core.Variable, old, _ uint64) uint64 { return old }),
		m.changeWrite(variable, "writes "+name+" one too high", func(v *core.Variable, _, value uint64) uint64 { return v.Add(value, 1) }),
		m.changeWrite(variable, "writes "+name+" one too low", func(v *core.Variable, _, value uint64) uint64 { return v.Sub(value, 1) }),
	}
}

// changeWrite alters a variable wherever the action changes it. A write of the
// value that is already there cannot be seen from outside.
func (m mutator) changeWrite(variable int, change string, instead func(v *core.Variable, old, value uint64) uint64) Mutant {
	return m.with(change, engine.Tampering{Write: func(numbering core.Numbering, old, next engine.State) engine.State {
		v := &numbering.Variables[variable]
		if v.Get(next) == v.Get(old) {
			return next
		}
		return v.Set(next, instead(v, v.Get(old), v.Get(next)))
	}})
}
