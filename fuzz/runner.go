package fuzz

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/properties"
)

// Runner is a suite that keeps its compiled tables from case to case. It is how
// another library's generator drives ringcheck. It is safe for concurrent use.
type Runner[S comparable] struct{ session *session[S] }

// Runner validates the suite and returns a runner for it.
func (s Suite[S]) Runner() (*Runner[S], error) { return s.runner(engine.TableViews) }

func (s Suite[S]) runner(tableViews int) (*Runner[S], error) {
	return watch.Run(context.Background(), func(ctx context.Context) (*Runner[S], error) {
		opened, err := s.open(ctx, tableViews)
		if err != nil {
			return nil, err
		}
		return &Runner[S]{opened}, opened.needProperties()
	})
}

// oneOffViews is the largest table worth filling for a single case.
const oneOffViews = 1 << 12

// Try runs one case against every property. For many cases a [Runner] is faster.
func (s Suite[S]) Try(c Case[S]) (Trial[S], error) {
	r, err := s.at(len(c.Start)).runner(oneOffViews)
	if err != nil {
		return Trial[S]{}, err
	}
	return r.Try(c)
}

// Try runs one case against every property, with a bounded amount of work. Only
// a confirmed certificate counts as a violation: a run that is merely slow passes.
// The error is for a malformed protocol or case.
func (r *Runner[S]) Try(c Case[S]) (Trial[S], error) {
	return watch.Run(context.Background(), func(ctx context.Context) (run Trial[S], err error) {
		numbered, err := r.session.number(ctx, c)
		if err != nil {
			return run, err
		}
		if run, err = r.session.record(ctx, numbered, c.Steps); err != nil {
			return run, err
		}
		found, err := try(ctx, numbered, slices.Values(r.session.claims))
		if found.claim != nil {
			run.Violated, run.Counterexample = found.claim.Spec.Name, found.Counterexample
		}
		return run, err
	})
}

// try returns the first certificate that a case gives, or one with no claim.
func try[S comparable](ctx context.Context, c search.Case, claims iter.Seq[*engine.Claim[S]]) (none certificate[S], _ error) {
	for claim := range claims {
		p, err := claim.At(ctx, len(c.Start))
		if err != nil {
			return none, err
		}
		outcome, err := search.NewRunner(ctx, p).Try(ctx, c)
		if err != nil {
			return none, err
		}
		if outcome.Witness == nil {
			continue
		}
		cx, err := claim.Certify(ctx, outcome.Witness)
		if err != nil {
			return none, err
		}
		return certificate[S]{cx, claim}, nil
	}
	return none, nil
}

func (s *session[S]) record(ctx context.Context, c search.Case, steps int) (run Trial[S], err error) {
	n, moves := len(c.Start), engine.MaxTraceMoves+1
	if steps == 0 {
		steps, moves = len(c.Picks)+8*n+32, 1<<16
	}
	p, err := s.claims[0].At(ctx, n)
	if err != nil {
		return run, err
	}
	w, err := search.NewRunner(ctx, p).Record(c, steps, moves)
	if err != nil {
		return run, err
	}
	if moves > engine.MaxTraceMoves && movesIn(w) > engine.MaxTraceMoves {
		return run, fmt.Errorf("bad case: its %d Steps take more moves than the limit of %d", steps, engine.MaxTraceMoves)
	}
	spelt, err := s.spell(ctx, w)
	if err != nil {
		return run, err
	}
	run = Trial[S]{Steps: spelt.Steps, protocol: s.Protocol, start: spelt.Start, writes: make([][]S, len(w.Steps))}
	domain := core.Domain[S]{Variables: p.Variables, States: p.States}
	for i, step := range w.Steps {
		for _, m := range step {
			run.writes[i] = append(run.writes[i], domain.Decode(m.Next))
		}
	}
	return run, nil
}

func movesIn(w *engine.Witness) (moves int) {
	for _, step := range w.Steps {
		moves += len(step)
	}
	return moves
}

// spell writes a run in the user's types. That fails only if the protocol no
// longer does what it did in the run.
func (s *session[S]) spell(ctx context.Context, w *engine.Witness) (properties.Counterexample[S], error) {
	spelt, err := s.compiler.Spell(ctx, w)
	if err != nil && !errors.Is(err, core.ErrMalformed) {
		err = core.Malformed("protocol %s is impure: on a rerun, %v", s.Protocol.Name, err)
	}
	return spelt, err
}

// number checks a case, and puts it in the engine's terms.
func (s *session[S]) number(ctx context.Context, c Case[S]) (numbered search.Case, err error) {
	n := len(c.Start)
	domain, err := s.compiler.Domain(ctx, n)
	if err != nil {
		return numbered, err
	}
	supported, err := s.compiler.Supported(ctx, []int{n})
	if err != nil {
		return numbered, err
	}
	numbered = search.Case{Picks: c.Picks, Seed: c.Seed, Strategy: search.Strategy{
		Tactic: search.Tactic(c.Strategy.Tactic), Victim: c.Strategy.Victim, Starve: c.Strategy.Starve,
	}}
	numbered.Start, err = engine.Encode(domain, c.Start)
	for _, pick := range c.Picks {
		if err == nil {
			err = search.CheckPick(pick, n)
		}
	}
	switch {
	case len(supported) == 0:
		err = fmt.Errorf("protocol %s does not support a ring of %d", s.Protocol.Name, n)
	case c.Strategy.Tactic < 0 || c.Strategy.Tactic > Lockstep:
		err = fmt.Errorf("there is no %v", c.Strategy.Tactic)
	case c.Strategy.Victim < 0 || c.Strategy.Victim >= n:
		err = fmt.Errorf("the victim, process %d, is not on a ring of %d", c.Strategy.Victim, n)
	case c.Steps < 0:
		err = errors.New("its Steps is negative")
	}
	if err != nil {
		return numbered, fmt.Errorf("bad case: %w", err)
	}
	if choose := watch.Func2(watch.ProbeOf(ctx), "the case's Choose", c.Choose); choose != nil {
		numbered.Choose = func(states []engine.State, enabled []int) (pick []int, err error) {
			config := s.Protocol.Config(engine.Decode(domain, states)...)
			defer func() {
				if r := recover(); r != nil {
					err = core.Malformed("the case's Choose panics in %v: %v", config, r)
				}
			}()
			pick = choose(config, enabled)
			if err := search.CheckPick(pick, n); err != nil {
				return nil, fmt.Errorf("the case's Choose, in %v: %w", config, err)
			}
			return pick, nil
		}
	}
	return numbered, nil
}
