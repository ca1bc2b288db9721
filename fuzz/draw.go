package fuzz

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// Generate builds a case from any source of choices. choose must return a number in
// 0..n-1, and is called on the caller's goroutine. Any numbers make a legal case;
// zeros make the simplest, and a small change makes a small change to the run.
// A list of edits and picks comes last, and ends when "edit" is 0.
func (r *Runner[S]) Generate(choose func(label string, n int) int) (c Case[S], err error) {
	drawn, domain, err := r.session.draw(choose)
	if err != nil {
		return c, err
	}
	strategy := Strategy{Tactic(drawn.Strategy.Tactic), drawn.Strategy.Victim, drawn.Strategy.Starve}
	return Case[S]{Start: engine.Decode(domain, drawn.Start), Picks: drawn.Picks, Strategy: strategy, Seed: drawn.Seed}, nil
}

func (s *session[S]) draw(source func(string, int) int) (c search.Case, domain core.Domain[S], err error) {
	choose := func(label string, n int) int { return int(uint(source(label, n)) % uint(n)) }
	n := s.sizes[choose("size", len(s.sizes))]
	guide := s.claims[choose("property", len(s.claims))]
	if domain, err = s.domainAt(n); err != nil {
		return c, domain, err
	}
	recipe := search.Draw(choose, n, domain.Variables)
	c, err = watch.Run(context.Background(), func(ctx context.Context) (c search.Case, _ error) {
		p, err := guide.At(ctx, n)
		if err != nil {
			return c, err
		}
		runner := search.NewRunner(ctx, p)
		c = runner.Build(recipe)
		return c, runner.Err()
	})
	return c, domain, err
}

func (s *session[S]) domainAt(n int) (core.Domain[S], error) {
	return watch.Run(context.Background(), func(ctx context.Context) (core.Domain[S], error) { return s.compiler.Domain(ctx, n) })
}

// Simpler yields cases a little simpler than c, the boldest first, for libraries
// that shrink values rather than choices. Each is legal if c is, and following
// them always comes to an end.
func (r *Runner[S]) Simpler(c Case[S]) iter.Seq[Case[S]] {
	return func(yield func(Case[S]) bool) {
		going := true
		offer := func(edit func(*Case[S])) {
			if simpler := c; going {
				edit(&simpler)
				going = yield(simpler)
			}
		}
		for _, n := range r.session.sizes {
			if n >= len(c.Start) || !going {
				break
			}
			if start, ok := r.session.resize(c.Start, n); ok {
				offer(func(c *Case[S]) {
					c.Start, c.Picks, c.Strategy.Victim = start, wrapPicks(c.Picks, n), c.Strategy.Victim%n
				})
			}
		}
		for keep := 0; keep < len(c.Picks); keep += (len(c.Picks) - keep + 1) / 2 {
			offer(func(c *Case[S]) { c.Picks = c.Picks[:keep:keep] })
		}
		if c.Strategy != (Strategy{}) {
			offer(func(c *Case[S]) { c.Strategy = Strategy{} })
		}
		var zero S
		for p, state := range c.Start {
			if state != zero {
				offer(func(c *Case[S]) { c.Start = slices.Replace(slices.Clone(c.Start), p, p+1, zero) })
			}
		}
		if c.Seed != 0 {
			offer(func(c *Case[S]) { c.Seed = 0 })
		}
	}
}

// resize cuts a start down to n processes, within the domains there.
func (s *session[S]) resize(start []S, n int) ([]S, bool) {
	from, errFrom := s.domainAt(len(start))
	to, errTo := s.domainAt(n)
	numbers, err := engine.Encode(from, start[:n])
	if errors.Join(errFrom, errTo, err) != nil {
		return nil, false
	}
	for p := range numbers {
		numbers[p] = engine.Convert(numbers[p], from.Variables, to.Variables)
	}
	return engine.Decode(to, numbers), true
}

func wrapPicks(picks [][]int, n int) (wrapped [][]int) {
	for _, pick := range picks {
		pick = slices.Clone(pick)
		for i := range pick {
			pick[i] %= n
		}
		wrapped = append(wrapped, pick)
	}
	return wrapped
}
