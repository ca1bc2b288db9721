package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/search/start"
	"github.com/ringcheck/ringcheck/ring"
)

// Case is a numbered case, with the numbering at its size.
type Case struct {
	search.Case
	Numbering core.Numbering
}

// OwnCase is a case as the user gave it.
type OwnCase struct {
	Start    erase.States
	Picks    [][]int
	Strategy search.Strategy
	// Choose may be nil.
	Choose func(numbering core.Numbering, states []engine.State, enabled []int) []int
	Seed   uint64
}

// Number checks a case, and puts it in the engine's terms.
func (s *Session) Number(ctx context.Context, own OwnCase) (c Case, _ error) {
	n := own.Start.N
	m, user, err := s.compiler.Caller(ctx, n)
	if err != nil {
		return c, err
	}
	supported, err := s.compiler.Supported(ctx, []int{n})
	if err != nil {
		return c, err
	}
	c = Case{search.Case{Strategy: own.Strategy, Seed: own.Seed}, m.Numbering}
	c.Start, err = own.Start.Encode(m.Numbering)
	for _, pick := range own.Picks {
		err = cmp.Or(err, search.CheckPick(pick, n))
		c.Picks = append(c.Picks, daemon.PickOf(pick...))
	}
	switch {
	case len(supported) == 0:
		err = fmt.Errorf("protocol %s does not support a ring of %d", s.Program.Name, n)
	case own.Strategy.Victim < 0 || own.Strategy.Victim >= n:
		err = fmt.Errorf("the victim, process %d, is not on a ring of %d", own.Strategy.Victim, n)
	case err == nil:
		err = s.requireAssumed(ctx, c.Start)
	}
	if err != nil {
		return c, fmt.Errorf("bad case: %w", err)
	}
	if own.Choose != nil {
		c.Choose = checkedChoice(watch.ProbeOf(ctx), user, func(states []engine.State, enabled []int) []int {
			return own.Choose(m.Numbering, states, enabled)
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

// assumption returns the assumption at size n, and its evaluator. There must be one.
func (s *Session) assumption(ctx context.Context, n int) (*start.Assumption, *engine.Evaluator, error) {
	p, err := s.claims[0].At(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	e := p.NewEvaluator(ctx)
	return start.NewAssumption(e), e, nil
}

// requireAssumed rejects a start outside the assumption.
func (s *Session) requireAssumed(ctx context.Context, states []engine.State) error {
	if s.Program.Assume == nil {
		return nil
	}
	a, e, err := s.assumption(ctx, len(states))
	if err != nil {
		return err
	}
	if a.Holds(states) || e.Err() != nil {
		return e.Err()
	}
	return fmt.Errorf("the start is outside the assumption, %s", s.Program.Assume.Name)
}

// Try runs a case, and no other, against every property, with a bounded amount of
// work. It returns the first certificate, if there is one.
func (s *Session) Try(ctx context.Context, c Case) (none Certificate, _ error) {
	for _, claim := range s.claims {
		p, err := claim.At(ctx, len(c.Start))
		if err != nil {
			return none, err
		}
		outcome, err := search.NewRunner(ctx, p).Try(ctx, c.Case)
		if err != nil {
			return none, err
		}
		if outcome.Witness != nil {
			return s.certify(ctx, claim, outcome.Witness)
		}
	}
	return none, nil
}

// Without a number of steps, a recording has so many after the case's picks.
const (
	recordedStepsPerProcess, recordedSteps = 8, 32
	recordedMoves                          = 1 << 16
)

// Record runs a case with fair coins for some steps, 0 for the default, and returns
// the run both with its states and with its coins.
func (s *Session) Record(ctx context.Context, c Case, steps int) (*engine.Witness, []ring.Step, error) {
	if steps < 0 {
		return nil, nil, errors.New("bad case: its Steps is negative")
	}
	n, moves := len(c.Start), engine.MaxTraceMoves+1
	if steps == 0 {
		steps = len(c.Picks) + recordedStepsPerProcess*n + recordedSteps
		moves = recordedMoves
	}
	p, err := s.claims[0].At(ctx, n)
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
	spelt, err := s.compiler.AddCoinsToRun(ctx, run)
	return run, spelt.Steps, err
}
