package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// LargestScouted is the largest ring on which a hunt looks for something to stretch.
// Up to that size a climb needs no such help.
const LargestScouted = 16

const (
	// burstsPerScout is the bursts at each scouted size. Not every trap stretches, so
	// each burst's is kept.
	burstsPerScout = 4
	// scoutWork is what each gets under the default budget.
	scoutWork = 1 << 16
)

// sprout is a start from a small ring, to be stretched to larger ones.
type sprout struct {
	numbering core.Numbering
	// states begin at the landmark.
	states []engine.State
	// violates is set if it led to a violation, and not just to a slow run.
	violates bool
}

// scout fills in the sprouts of a hunt for something with a lifetime. Nobody asked
// about these sizes, so neither a violation nor a fault at one of them is reported.
func (h *Task) scout(ctx context.Context, plan Plan) error {
	if len(h.Smaller) == 0 || len(h.Sizes) == 0 || slices.Max(h.Sizes) <= LargestScouted {
		return nil
	}
	work := scoutWork
	if plan.Cases > 0 {
		const workPerCase = 1 << 6
		work = min(plan.Cases, scoutWork/workPerCase) * workPerCase
	}
	found := make([][]sprout, len(h.Smaller))
	err := watch.Each(ctx, len(found), func(ctx context.Context) func(int) error {
		return func(i int) error {
			p, err := h.Problem(ctx, h.Smaller[i])
			if err == nil && hasLifetime(&p.Goals[0]) && start.NewAssumption(p.NewEvaluator(ctx)).Check(ctx) == nil {
				found[i] = NewRunner(ctx, p).sprouts(ctx, plan.Seed, work)
			}
			return ctx.Err()
		}
	})
	h.sprouts = slices.Concat(found...)
	if slices.ContainsFunc(h.sprouts, func(s sprout) bool { return s.violates }) {
		h.sprouts = slices.DeleteFunc(h.sprouts, func(s sprout) bool { return !s.violates })
	}
	return cmp.Or(err, ctx.Err())
}

// sprouts returns the start of each violation that some bursts find or, against a
// bound, of the slowest run.
func (r *Runner) sprouts(ctx context.Context, seed uint64, work int) (found []sprout) {
	dice := engine.NewDice(seed, uint64(r.ring.N))
	for range burstsPerScout {
		o, err := r.Burst(ctx, Case{Start: r.shaped(start.Random, &dice), Seed: dice.Uint64()}, work)
		states := r.slowest
		switch {
		case err != nil:
			return found
		case o.Witness != nil && len(o.Witness.Trap) > 0 && !r.goal.HasPremise:
			states = anyOf(&dice, o.Witness.Trap).States
		case o.Witness != nil:
			states = o.Witness.Start
		case !hasDeadline(r.goal) || states == nil:
			continue
		}
		at := r.layer.landmark()
		found = append(found, sprout{r.ring.Numbering, slices.Concat(states[at:], states[:at]), o.Witness != nil})
	}
	return found
}

// sproutsFor returns the sprouts from rings smaller than a model's. If some have its
// very domains, the rest are left out, since their values mean something else.
func sproutsFor(m *engine.Model, all []sprout) []sprout {
	smaller := slices.DeleteFunc(slices.Clone(all), func(s sprout) bool { return len(s.states) >= m.N })
	alike := slices.DeleteFunc(slices.Clone(smaller), func(s sprout) bool { return !slices.Equal(s.numbering.Variables, m.Variables) })
	if len(alike) > 0 {
		return alike
	}
	return smaller
}

// landmark returns the first process of the rarest role, by which rings of different
// sizes are lined up.
func (l *layer) landmark() int {
	return slices.MinFunc(l.members, func(a, b []int) int { return len(a) - len(b) })[0]
}

// stretch lays a sprout round the ring, and makes up the length by repeating blocks.
func (l *layer) stretch(states []engine.State, _ int, dice *engine.Dice) {
	from := anyOf(dice, l.sprouts)
	row := slices.Clone(from.states)
	if l.eval.Anonymous() {
		turn := dice.IntN(len(row))
		row = slices.Concat(row[turn:], row[:turn])
	}
	inOnePlace := !oneIn(dice, 3)
	for missing := len(states) - len(row); missing > 0; missing = len(states) - len(row) {
		at, length := seamlessBlock(row, min(missing, len(from.states)), dice)
		times := missing / length
		if !inOnePlace {
			times = 1 + dice.IntN(1+times/4)
		}
		row = slices.Insert(row, at, slices.Repeat(row[at:at+length], times)...)
	}
	landmark := l.landmark()
	for i := range states {
		states[(landmark+i)%len(states)] = from.numbering.Convert(row[i], l.eval.Numbering)
	}
}

// seamlessBlock draws a block of a ring. If it can, it draws one whose first state
// also comes after it, so that repeating it makes no new pair of neighbours.
func seamlessBlock(row []engine.State, longest int, dice *engine.Dice) (at, length int) {
	const tries = 32
	for range tries {
		length = 1 + dice.IntN(longest)
		at = dice.IntN(len(row) - length + 1)
		if row[at] == row[(at+length)%len(row)] {
			break
		}
	}
	return at, length
}
