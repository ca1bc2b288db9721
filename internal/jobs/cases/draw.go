package cases

import (
	"context"
	"iter"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Draw builds a case from a source of choices, which it calls on the caller's
// goroutine. So it puts the user's code under watch itself.
func Draw(ctx context.Context, s *check.Session, source search.Chooser) (Case, error) {
	choose := func(label string, n int) int { return int(uint(source(label, n)) % uint(n)) }
	n := s.Supported[choose("size", len(s.Supported))]
	guide := s.Claims[choose("property", len(s.Claims))]
	p, err := watch.Run(ctx, func(ctx context.Context) (*engine.Problem, error) {
		if err := s.Admit(ctx, n); err != nil {
			return nil, err
		}
		return guide.At(ctx, n)
	})
	if err != nil {
		return Case{}, err
	}
	p = p.Scratch()
	recipe := search.Draw(choose, n, p.Variables)
	return watch.Run(ctx, func(ctx context.Context) (Case, error) {
		runner := search.NewRunner(ctx, p)
		return Case{runner.Build(recipe), p.Numbering}, runner.Err()
	})
}

// Simpler yields cases a little simpler than c, the boldest first, and all inside
// the assumption. Like Draw, it puts the user's code under watch itself.
func Simpler(ctx context.Context, s *check.Session, c Case) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		going := true
		offer := func(edit func(context.Context, *Case) error) {
			if !going {
				return
			}
			simpler, err := watch.Run(ctx, func(ctx context.Context) (Case, error) {
				edited := c
				err := edit(ctx, &edited)
				return edited, err
			})
			going = err != nil || yield(simpler)
		}
		for _, n := range s.Supported {
			if n < len(c.Start) {
				offer(func(ctx context.Context, c *Case) error { return resize(ctx, s, c, n) })
			}
		}
		simpler := c
		for keep := 0; keep < len(c.Picks) && going; keep += (len(c.Picks) - keep + 1) / 2 {
			simpler.Picks = c.Picks[:keep:keep]
			going = yield(simpler)
		}
		simpler = c
		if going && c.Strategy != (search.Strategy{}) {
			simpler.Strategy = search.Strategy{}
			going = yield(simpler)
		}
		for p, state := range c.Start {
			if state != 0 {
				offer(func(ctx context.Context, c *Case) error {
					c.Start = slices.Replace(slices.Clone(c.Start), p, p+1, 0)
					return s.RequireAssumed(ctx, c.Start, c.Numbering)
				})
			}
		}
		simpler = c
		if going && c.Seed != 0 {
			simpler.Seed = 0
			yield(simpler)
		}
	}
}

// SimplerThan is Simpler for the user's own case. One that is not legal has none.
//
//go:noinline
func SimplerThan(s *check.Session, given Given) iter.Seq[Case] {
	c, err := watch.Run(context.Background(), func(ctx context.Context) (Case, error) { return number(ctx, s, given) })
	if err != nil {
		return slices.Values([]Case{})
	}
	return Simpler(context.Background(), s, c)
}

// resize cuts or repeats a case to n processes, within the domains and the assumption there.
func resize(ctx context.Context, s *check.Session, c *Case, n int) error {
	numbering, err := s.Compiler.Numbering(ctx, n)
	if err != nil {
		return err
	}
	numbering = numbering.Scratch()
	states := make([]engine.State, n)
	for p := range states {
		states[p] = c.Numbering.Convert(c.Start[p%len(c.Start)], numbering)
	}
	var picks []daemon.Pick
	for _, pick := range c.Picks {
		pick = slices.Clone(pick)
		for i := range pick {
			pick[i].Process %= n
		}
		picks = append(picks, pick)
	}
	c.Numbering = numbering
	c.Start = states
	c.Picks = picks
	c.Strategy.Victim %= n
	if s.Program.Assume == nil {
		return nil
	}
	a, _, err := s.Assumption(ctx, n, numbering)
	if err != nil {
		return err
	}
	dice := engine.NewDice()
	a.Arrange(states, &dice)
	return s.RequireAssumed(ctx, states, numbering)
}
