package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Claim is one property of a compiled protocol, under a daemon. It carries
// witnesses to and from the checker. It is safe for concurrent use.
type Claim struct {
	Compiler *Compiler
	Daemon   daemon.Daemon
	Spec     *Spec
	problems cache[*Problem]
}

// Claim returns the claim that the protocol has a property under a daemon.
func (c *Compiler) Claim(d daemon.Daemon, s *Spec) (*Claim, error) {
	if a := c.Program.Assume; a != nil && a.Flaw != nil {
		return nil, core.Malformed("the assumption: %v", a.Flaw)
	}
	return &Claim{Compiler: c, Daemon: d, Spec: s}, cmp.Or(s.Validate(), c.Program.admits(d, s))
}

// At returns the claim compiled at size n, as a problem with one goal.
func (c *Claim) At(ctx context.Context, n int) (*Problem, error) {
	return c.problems.get(ctx, n, func() (_ *Problem, weight int, _ error) {
		p, err := c.Compiler.Problem(ctx, n, c.Daemon, c.Spec)
		if err != nil {
			return nil, 0, err
		}
		return p, p.weight(p.views), nil
	})
}

// Confirm returns what the checker says of a certificate.
func (c *Claim) Confirm(ctx context.Context, cx Certificate) error {
	numbering, err := c.Compiler.Numbering(ctx, len(cx.Start))
	if err != nil {
		return err
	}
	named := ring.Daemon(c.Daemon.String())
	if c.Daemon.Events {
		named = "" // a network's claim names none
	}
	return c.Compiler.Program.Source.Confirm(watch.ProbeOf(ctx), c.Spec, named, numbering, cx)
}

// Certify turns a witness into a certificate that the checker has confirmed. It is
// the only way from the engine to a verdict of "violated".
func (c *Claim) Certify(ctx context.Context, w *Witness) (Certificate, error) {
	cx, err := c.Compiler.AddCoins(ctx, w)
	if err == nil {
		err = c.Confirm(ctx, cx)
	}
	if err != nil && !errors.Is(err, core.ErrMalformed) {
		err = core.Malformed("protocol %s: the checker rejects the counterexample found for %s at N=%d (%v): "+
			"a guard, statement or predicate is impure, or else this is a bug in ringcheck", c.Compiler.Program.Name, c.Spec.Name, len(w.Start), err)
	}
	return cx, err
}

// AddCoins writes a witness as a certificate, unconfirmed. Each move gets the first
// coin results that lead to its next state.
func (c *Compiler) AddCoins(ctx context.Context, w *Witness) (Certificate, error) {
	m, _, err := c.Caller(ctx, len(w.Start))
	if err != nil {
		return Certificate{}, err
	}
	return m.addCoins(ctx, w)
}

func (m *Model) addCoins(ctx context.Context, w *Witness) (cx Certificate, _ error) {
	user := m.newCaller(watch.ProbeOf(ctx))
	cx.Start = w.Start
	states := slices.Clone(w.Start)
	for _, moves := range w.Steps {
		step := make(ring.Step, len(moves))
		for i, move := range moves {
			view := m.ViewOf(states, move.Process)
			outcomes := user.Outcomes(view)
			at := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.Action == move.Action && o.Next == move.Next })
			if user.err != nil {
				return cx, user.err
			}
			if at < 0 {
				return cx, fmt.Errorf("no action leads to %s in %s", user.StateText(move.Next), user.ViewText(view))
			}
			step[i] = ring.Move{Process: move.Process, Action: move.Action, Coins: outcomes[at].Coins}
		}
		for _, move := range moves {
			states[move.Process] = move.Next
		}
		cx.Steps = append(cx.Steps, step)
	}
	for _, node := range w.Trap {
		spelt := properties.Node[State]{States: node.States, Counts: node.Counts}
		for _, pick := range node.Picks {
			spelt.Picks = append(spelt.Picks, pick.Processes())
			if m.Overlap {
				spelt.Actions = append(spelt.Actions, pick.Actions())
			}
		}
		cx.Trap = append(cx.Trap, spelt)
	}
	return cx, nil
}

// AddCoinsToRun is [Compiler.AddCoins] for a run that the engine made, which fails only if the protocol
// no longer does what it did then.
func (m *Model) AddCoinsToRun(ctx context.Context, run *Witness) (Certificate, error) {
	spelt, err := m.addCoins(ctx, run)
	if err != nil && !errors.Is(err, core.ErrMalformed) {
		err = core.Malformed("protocol %s is impure: on a rerun, %v", m.Name, err)
	}
	return spelt, err
}

// Witness undoes AddCoins, for a certificate whose steps are legal.
func (c *Compiler) Witness(ctx context.Context, cx Certificate) (*Witness, error) {
	m, user, err := c.Caller(ctx, len(cx.Start))
	if err != nil {
		return nil, err
	}
	w := &Witness{Start: cx.Start}
	states := slices.Clone(cx.Start)
	for _, step := range cx.Steps {
		moves := make([]Move, len(step))
		for i, move := range step {
			moves[i] = Move{move.Process, move.Action, user.Next(m.ViewOf(states, move.Process), move)}
		}
		for _, move := range moves {
			states[move.Process] = move.Next
		}
		w.Steps = append(w.Steps, moves)
	}
	for _, node := range cx.Trap {
		w.Trap = append(w.Trap, Node{States: node.States, Counts: daemon.SortCounts(node.Counts), Picks: user.PicksOf(node)})
	}
	return w, user.err
}

// Next returns the state that a move leads to. The move was legal in this view
// before, so it is a fault if it is not now.
func (c *Caller) Next(v View, move ring.Move) State {
	for _, o := range c.Outcomes(v) {
		if o.Action == move.Action && slices.Equal(o.Coins, move.Coins) {
			return o.Next
		}
	}
	c.lostMove(move.Process, v)
	return v.Self
}

func (c *Caller) lostMove(p int, v View) {
	c.fail(core.Malformed("protocol %s is impure: process %d no longer has the move that it had in %s", c.model.Name, p, c.ViewText(v)))
}

// PicksOf returns the picks of a confirmed node, each ascending and with its actions.
func (c *Caller) PicksOf(node properties.Node[State]) (picks []daemon.Pick) {
	for i, processes := range node.Picks {
		pick := daemon.PickOf(processes...)
		for j, p := range processes {
			view := c.model.ViewOf(node.States, p)
			if len(node.Actions) > 0 {
				pick[j].Action = node.Actions[i][j]
			} else if enabled := c.Actions(view); len(enabled) > 0 {
				pick[j].Action = enabled[0]
			} else {
				c.lostMove(p, view)
			}
		}
		picks = append(picks, pick.Sorted())
	}
	return picks
}
