package erase

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Decode returns the states with these numbers. Nil stays nil.
//
//go:noinline
func Decode[S comparable](numbering core.Numbering, numbers []engine.State) (states []S) {
	for _, number := range numbers {
		states = append(states, core.Domain[S](numbering).Decode(number))
	}
	return states
}

// DecodeView returns a view of a model in the user's types.
func DecodeView[S comparable](m *engine.Model, v engine.View) ring.View[S] {
	states := Decode[S](m.Numbering, []engine.State{v.Left, v.Self, v.Right})
	return ring.View[S](core.NewView(&states[0], &states[1], &states[2], m.Roles[v.Class], core.NewSize(m.N, nil)))
}

// DecodeOutcomes returns outcomes in the user's types.
func DecodeOutcomes[S comparable](numbering core.Numbering, outcomes []engine.Outcome) (typed []ring.Outcome[S]) {
	for _, o := range outcomes {
		next := core.Domain[S](numbering).Decode(o.Next)
		typed = append(typed, ring.Outcome[S]{Action: o.Action, Coins: o.Coins, Next: next, Probability: o.Probability})
	}
	return typed
}

// States is a configuration from the user, to be numbered once its domains are known.
type States struct {
	N int
	// Encode names a process whose state is outside the domains.
	Encode func(core.Numbering) ([]engine.State, error)
}

// StatesOf erases a configuration.
//
//go:noinline
func StatesOf[S comparable](states []S) States {
	return States{len(states), func(numbering core.Numbering) ([]engine.State, error) {
		domain := core.Domain[S](numbering)
		numbers := make([]engine.State, len(states))
		for p, state := range states {
			number, inDomain := domain.Encode(state)
			if !inDomain {
				return nil, core.Errorf("process %d has %w", p, domain.Check(state))
			}
			numbers[p] = number
		}
		return numbers, nil
	}}
}

// DecodeCertificate returns a certificate in the user's types.
func DecodeCertificate[S comparable](numbering core.Numbering, cx engine.Certificate) properties.Counterexample[S] {
	typed := properties.Counterexample[S]{Start: Decode[S](numbering, cx.Start), Steps: cx.Steps}
	for _, n := range cx.Trap {
		typed.Trap = append(typed.Trap, properties.Node[S]{States: Decode[S](numbering, n.States), Counts: n.Counts, Picks: n.Picks, Actions: n.Actions})
	}
	return typed
}

// Counterexample is a certificate from the user, to be numbered once its domains
// are known.
type Counterexample struct {
	// shape lacks only the states.
	shape engine.Certificate
	start States
	nodes []States
}

// CounterexampleOf erases a counterexample.
func CounterexampleOf[S comparable](cx properties.Counterexample[S]) Counterexample {
	erased := Counterexample{shape: engine.Certificate{Steps: cx.Steps}, start: StatesOf(cx.Start)}
	for _, n := range cx.Trap {
		erased.shape.Trap = append(erased.shape.Trap, properties.Node[engine.State]{Counts: n.Counts, Picks: n.Picks, Actions: n.Actions})
		erased.nodes = append(erased.nodes, StatesOf(n.States))
	}
	return erased
}

// N returns the ring size.
func (c Counterexample) N() int { return c.start.N }

// Encode numbers the counterexample's states, or names one outside the domains.
func (c Counterexample) Encode(numbering core.Numbering) (cx engine.Certificate, err error) {
	cx = c.shape
	if cx.Start, err = c.start.Encode(numbering); err != nil {
		return cx, core.Errorf("the start: %w", err)
	}
	for i, node := range c.nodes {
		if cx.Trap[i].States, err = node.Encode(numbering); err != nil {
			return cx, core.Errorf("at %s: %w", numbering.TrapNodeName(i), err)
		}
	}
	return cx, nil
}
