// Package cases runs a suite one case at a time, for whoever else draws them: Go's
// fuzzer, rapid, gopter, or the user by hand.
package cases

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/ring"
)

// Case is a numbered case. Its numbering is a scratch one, so that wide states go with it.
type Case struct {
	search.Case
	Numbering core.Numbering
}

// problem returns a claim at the case's size. A witness on it has to be kept.
func (c Case) problem(ctx context.Context, claim *prove.Claim) (*engine.Problem, error) {
	p, err := claim.At(ctx, len(c.Start))
	if err != nil {
		return nil, err
	}
	return p.With(c.Numbering), nil
}

// Given is a case as the user gave it.
type Given struct {
	Start    erase.States
	Picks    [][]int
	Strategy search.Strategy
	// Choose may be nil.
	Choose func(numbering core.Numbering, states []engine.State, enabled []int) []int
	Seed   uint64
	Steps  int
}

// number checks a case, and puts it in the engine's terms.
func number(ctx context.Context, s *check.Session, given Given) (c Case, _ error) {
	if tactic := given.Strategy.Tactic; tactic < 0 || tactic >= search.Tactics {
		return c, fmt.Errorf("bad case: there is no Tactic(%d)", tactic)
	}
	n := given.Start.N
	_, user, err := s.Compiler.Caller(ctx, n)
	if err != nil {
		return c, err
	}
	m, user := user.Scratch()
	supported, err := s.Compiler.Supported(ctx, []int{n})
	if err != nil {
		return c, err
	}
	c = Case{search.Case{Strategy: given.Strategy, Seed: given.Seed}, m.Numbering}
	c.Start, err = given.Start.Encode(m.Numbering)
	for _, pick := range given.Picks {
		err = cmp.Or(err, search.CheckPick(pick, n))
		c.Picks = append(c.Picks, daemon.PickOf(pick...))
	}
	switch {
	case len(supported) == 0:
		err = fmt.Errorf("protocol %s does not support a ring of %d", s.Program.Name, n)
	case given.Strategy.Victim < 0 || given.Strategy.Victim >= n:
		err = fmt.Errorf("the victim, process %d, is not on a ring of %d", given.Strategy.Victim, n)
	case err == nil:
		err = s.RequireAssumed(ctx, c.Start, c.Numbering)
	}
	if err != nil {
		return c, fmt.Errorf("bad case: %w", err)
	}
	if given.Choose != nil {
		c.Choose = checkedChoice(watch.ProbeOf(ctx), user, func(states []engine.State, enabled []int) []int {
			return given.Choose(m.Numbering, states, enabled)
		})
	}
	return c, nil
}

// checkedChoice puts the user's own strategy under watch, and checks its picks.
func checkedChoice(probe *watch.Probe, user *engine.Caller, choose func([]engine.State, []int) []int) func([]engine.State, []int) ([]int, error) {
	choose = watch.Func2(probe, "the case's Choose", choose)
	return func(states []engine.State, enabled []int) (pick []int, err error) {
		defer func() {
			if r := recover(); r != nil {
				err = core.Malformed("the case's Choose panics in %s: %v", user.ConfigText(states), r)
			}
		}()
		pick = choose(states, enabled)
		if err := search.CheckPick(pick, len(states)); err != nil {
			return nil, fmt.Errorf("the case's Choose, in %s: %w", user.ConfigText(states), err)
		}
		return pick, nil
	}
}

// Trial is what a case did, with fair coins.
type Trial struct {
	Numbering core.Numbering
	// Run has the states of the run, and Steps its coins.
	Run   engine.Witness
	Steps []ring.Step
	// Found refutes the first property that the case violates, if any.
	Found check.Certificate
}

// Try runs a case, and no other, against every property, with a bounded amount of work.
//
//go:noinline
func Try(s *check.Session, given Given) (Trial, error) {
	return watch.Run(context.Background(), func(ctx context.Context) (Trial, error) {
		c, err := number(ctx, s, given)
		if err != nil {
			return Trial{}, err
		}
		run, steps, err := record(ctx, s, c, given.Steps)
		if err != nil {
			return Trial{}, err
		}
		found, err := firstViolation(ctx, s, c)
		return Trial{c.Numbering, *run, steps, found}, err
	})
}

func firstViolation(ctx context.Context, s *check.Session, c Case) (none check.Certificate, _ error) {
	for _, claim := range s.Claims {
		p, err := c.problem(ctx, claim)
		if err != nil {
			return none, err
		}
		outcome, err := search.NewRunner(ctx, p).Try(ctx, c.Case)
		if err != nil {
			return none, err
		}
		if outcome.Witness != nil {
			p.KeepWitness(outcome.Witness)
			e := check.NewEvidence(claim)
			e.Witness = outcome.Witness
			return s.Confirm(ctx, e)
		}
	}
	return none, nil
}

// Conclude shrinks and reports the user's own counterexample to the property with a name.
func Conclude(ctx context.Context, s *check.Session, property string, cx erase.Counterexample) (report.Result, error) {
	claim := s.ClaimNamed(property)
	if claim == nil {
		return report.Result{}, errors.New("the run violates none of the suite's properties")
	}
	return watch.Run(ctx, func(ctx context.Context) (report.Result, error) {
		e, err := s.Accept(ctx, claim, cx)
		if err != nil {
			return report.Result{}, err
		}
		return s.Conclude(ctx, e)
	})
}

// Without a number of steps, a recording has so many after the case's picks.
const (
	recordedStepsPerProcess, recordedSteps = 8, 32
	recordedMoves                          = 1 << 16
)

// record runs a case with fair coins for some steps, 0 for the default, and returns
// the run both with its states and with its coins.
func record(ctx context.Context, s *check.Session, c Case, steps int) (*engine.Witness, []ring.Step, error) {
	if steps < 0 {
		return nil, nil, errors.New("bad case: its Steps is negative")
	}
	n, moves := len(c.Start), engine.MaxTraceMoves+1
	if steps == 0 {
		steps = len(c.Picks) + recordedStepsPerProcess*n + recordedSteps
		moves = recordedMoves
	}
	p, err := c.problem(ctx, s.Claims[0])
	if err != nil {
		return nil, nil, err
	}
	run, err := search.NewRunner(ctx, p).Record(ctx, c.Case, steps, moves)
	if err != nil {
		return nil, nil, err
	}
	if moves > engine.MaxTraceMoves && run.Moves() > engine.MaxTraceMoves {
		return nil, nil, fmt.Errorf("bad case: its %d Steps take more moves than the limit of %d", steps, engine.MaxTraceMoves)
	}
	withCoins, err := p.AddCoinsToRun(ctx, run)
	return run, withCoins.Steps, err
}
