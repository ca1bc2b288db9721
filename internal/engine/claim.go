package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Claim is one property of a compiled protocol. It carries witnesses to and
// from the user's types. It is safe for concurrent use.
type Claim[S comparable] struct {
	*Compiler[S]
	Daemon   core.Daemon
	Spec     core.Spec[S]
	problems cache[*Problem]
}

// SpecOf returns what a property states.
func SpecOf[S comparable](p properties.Property[S]) core.Spec[S] { return core.Property[S](p).Spec() }

// Claim returns the claim that the protocol has a property under a daemon.
func (c *Compiler[S]) Claim(d ring.Daemon, p properties.Property[S]) (*Claim[S], error) {
	daemon, err := core.ParseDaemon(string(d))
	if err != nil {
		return nil, err
	}
	return &Claim[S]{Compiler: c, Daemon: daemon, Spec: SpecOf(p)}, SpecOf(p).Validate()
}

// At returns the claim compiled at size n, as a problem with one goal.
func (c *Claim[S]) At(ctx context.Context, n int) (*Problem, error) {
	return c.problems.get(ctx, n, func() (*Problem, int, error) {
		p, err := c.Problem(ctx, n, c.Daemon, c.Spec)
		if err != nil {
			return nil, 0, err
		}
		return p, n + p.views.size() + 24*len(p.rules), nil
	})
}

// Watched returns the claim in public form, with its callbacks under watch.
func (c *Claim[S]) Watched(ctx context.Context, n int) properties.Claim[S] {
	probe := watch.ProbeOf(ctx)
	return properties.Claim[S]{
		Protocol: WatchProtocol(probe, c.Protocol, n),
		Daemon:   ring.Daemon(c.Daemon.String()),
		Property: properties.Property[S](core.NewProperty(watchSpec(probe, c.Spec, n))),
	}
}

// Certify turns a witness into a counterexample that the checker has confirmed.
// It is the only way from the engine to a verdict of "violated".
func (c *Claim[S]) Certify(ctx context.Context, w *Witness) (properties.Counterexample[S], error) {
	n := len(w.Start)
	cx, err := c.Spell(ctx, w)
	if err == nil {
		err = c.Watched(ctx, n).Confirm(cx)
	}
	if err != nil && !errors.Is(err, core.ErrMalformed) {
		err = core.Malformed("protocol %s: the checker rejects the counterexample found for %s at N=%d (%v): "+
			"a guard, statement or predicate is impure, or else this is a bug in ringcheck", c.Protocol.Name, c.Spec.Name, n, err)
	}
	return cx, err
}

// Spell writes a witness in the user's types, unconfirmed. Each move gets the
// first coin results that lead to its next state.
func (c *Compiler[S]) Spell(ctx context.Context, w *Witness) (cx properties.Counterexample[S], err error) {
	n := len(w.Start)
	m, err := c.model(context.WithoutCancel(ctx), n) // what was found before a cancellation is still reported
	if err != nil {
		return cx, err
	}
	domain := core.Domain[S]{Variables: m.Variables, States: m.States}
	protocol := WatchProtocol(watch.ProbeOf(ctx), c.Protocol, n)
	cx.Start = Decode(domain, w.Start)
	states := slices.Clone(cx.Start)
	config := ring.Config[S](core.NewConfig(states, func(p, _ int) int { return m.Roles[m.Class[p]] }))
	for _, moves := range w.Steps {
		step := make(ring.Step, len(moves))
		for i, move := range moves {
			outcomes, err := protocol.Outcomes(config.View(move.Process))
			if err != nil {
				return cx, err
			}
			next := domain.Decode(move.Next)
			at := slices.IndexFunc(outcomes, func(o ring.Outcome[S]) bool { return o.Next == next })
			if at < 0 {
				return cx, fmt.Errorf("no action leads to %+v in %v", next, config.View(move.Process))
			}
			step[i] = ring.Move{Process: move.Process, Action: outcomes[at].Action, Coins: outcomes[at].Coins}
		}
		for _, move := range moves {
			states[move.Process] = domain.Decode(move.Next)
		}
		cx.Steps = append(cx.Steps, step)
	}
	for _, node := range w.Trap {
		cx.Trap = append(cx.Trap, properties.Node[S]{States: Decode(domain, node.States), Counts: node.Counts, Picks: node.Picks})
	}
	return cx, nil
}

// Witness confirms a counterexample and numbers its states.
func (c *Claim[S]) Witness(ctx context.Context, cx properties.Counterexample[S]) (*Witness, error) {
	n := len(cx.Start)
	claim := c.Watched(ctx, n)
	if err := claim.Confirm(cx); err != nil {
		return nil, err
	}
	domain, err := c.Domain(ctx, n)
	if err != nil {
		return nil, err
	}
	w := new(Witness)
	if w.Start, err = Encode(domain, cx.Start); err != nil {
		return nil, err
	}
	config := claim.Protocol.Config(cx.Start...)
	for _, step := range cx.Steps {
		if config, err = claim.Protocol.Apply(config, step); err != nil {
			return nil, err
		}
		moves := make([]Move, len(step))
		for i, m := range step {
			moves[i].Process = m.Process
			moves[i].Next, _ = domain.Encode(config.State(m.Process))
		}
		w.Steps = append(w.Steps, moves)
	}
	for _, node := range cx.Trap {
		numbered := Node{Counts: SortCounts(node.Counts)}
		if numbered.States, err = Encode(domain, node.States); err != nil {
			return nil, err
		}
		for _, pick := range node.Picks {
			numbered.Picks = append(numbered.Picks, slices.Sorted(slices.Values(pick)))
		}
		w.Trap = append(w.Trap, numbered)
	}
	return w, nil
}

// Decode returns the states with these numbers.
func Decode[S comparable](d core.Domain[S], numbers []State) []S {
	states := make([]S, len(numbers))
	for p, number := range numbers {
		states[p] = d.Decode(number)
	}
	return states
}

// Encode returns the numbers of states, or names one outside the domain.
func Encode[S comparable](d core.Domain[S], states []S) ([]State, error) {
	numbers := make([]State, len(states))
	for p, state := range states {
		var ok bool
		if numbers[p], ok = d.Encode(state); !ok {
			return nil, fmt.Errorf("process %d has %w", p, d.Check(state))
		}
	}
	return numbers, nil
}
