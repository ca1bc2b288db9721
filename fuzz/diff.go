package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/behaviour"
	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	ringsizes "github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/ring"
)

const (
	diffViews  = 1 << 21 // compared at one size, before sampling takes over
	diffRuns   = 1 << 23 // of statements at one size, likewise
	diffListed = 100     // kept in a Difference
)

// Difference is how two versions of a protocol differ in behaviour.
type Difference[S comparable] struct {
	// Sizes were compared. At the Sampled ones there were too many views to try all.
	Sizes, Sampled []int
	// Notes says where the supported sizes or the domains differ.
	Notes []string
	// Count is the number of views that differ, and Views the first hundred. Views
	// that differ only in a right neighbour that nobody reads count as one.
	Count int
	Views []ViewDifference[S]
}

// ViewDifference is a view in which the two versions do different things.
type ViewDifference[S comparable] struct {
	// View is as the later version sees it.
	View ring.View[S]
	// Before and After are each version's outcomes, or empty if it is disabled.
	Before, After []ring.Outcome[S]

	text string
}

// String describes the difference, with the names of the actions.
func (v ViewDifference[S]) String() string { return v.text }

// Identical reports whether every view was compared, and none differs.
func (d Difference[S]) Identical() bool {
	return len(d.Sizes) > 0 && d.Count == 0 && len(d.Notes) == 0 && len(d.Sampled) == 0
}

// String states that the versions are identical, or lists the first differences.
func (d Difference[S]) String() string {
	const shown = 10
	if d.Identical() {
		return "identical at N=" + ringsizes.Format(d.Sizes)
	}
	headline := fmt.Sprintf("%s views differ at N=%s", grouped(d.Count), ringsizes.Format(d.Sizes))
	switch {
	case len(d.Sizes) == 0:
		headline = "the versions have no size in common"
	case d.Count == 1:
		headline = "1 view differs at N=" + ringsizes.Format(d.Sizes)
	}
	lines := append([]string{headline}, d.Notes...)
	if len(d.Sampled) > 0 {
		lines = append(lines, "only a sample of the views was compared at N="+ringsizes.Format(d.Sampled))
	}
	for _, v := range d.Views[:min(shown, len(d.Views))] {
		lines = append(lines, strings.Split(v.text, "\n")...)
	}
	if d.Count > shown {
		lines = append(lines, fmt.Sprintf("and %s more", grouped(d.Count-shown)))
	}
	return plainText(lines)
}

// Diff compares two versions of a protocol view by view, at some ring sizes: by
// default 2 to 8. They differ in a view if only one is enabled, or if they give a
// next state different probabilities. Names, and how the coins are drawn, are free.
func Diff[S comparable](ctx context.Context, before, after ring.Protocol[S], sizes ...int) (Difference[S], error) {
	return watch.Run(ctx, func(ctx context.Context) (d Difference[S], err error) {
		if len(sizes) == 0 {
			sizes = ringsizes.Range(2, 8)
		}
		if sizes, err = ringsizes.Clean(sizes); err != nil {
			return d, err
		}
		then, errThen := engine.NewCompiler(before, 0).Supported(ctx, sizes)
		now, errNow := engine.NewCompiler(after, 0).Supported(ctx, sizes)
		if err := errors.Join(errThen, errNow); err != nil {
			return d, err
		}
		if len(then)+len(now) == 0 {
			return d, fmt.Errorf("neither version supports any of the sizes %s", ringsizes.Format(sizes))
		}
		dropped, added := ringsizes.Without(then, now), ringsizes.Without(now, then)
		if len(dropped) > 0 {
			d.Notes = append(d.Notes, "no longer supported: N="+ringsizes.Format(dropped))
		}
		if len(added) > 0 {
			d.Notes = append(d.Notes, "newly supported: N="+ringsizes.Format(added))
		}
		d.Sizes = ringsizes.Without(then, dropped)
		for _, n := range d.Sizes {
			c := comparison[S]{Difference: &d}
			if c.before, err = behaviour.NewSubject(ctx, before, n); err != nil {
				return d, fmt.Errorf("before: %w", err)
			}
			if c.after, err = behaviour.NewSubject(ctx, after, n); err != nil {
				return d, fmt.Errorf("after: %w", err)
			}
			if err := c.run(ctx); err != nil {
				return d, err
			}
		}
		return d, nil
	})
}

// comparison is a diff at one size.
type comparison[S comparable] struct {
	*Difference[S]
	before, after *behaviour.Subject[S]
	shared        core.Domain[S] // the states that both versions have
	roles         [][2]int       // before and after, of some process
}

func (c *comparison[S]) run(ctx context.Context) error {
	c.align()
	// The model only numbers the views: its roles are places in c.roles.
	m := &engine.Model{N: c.after.N, States: c.shared.States, Roles: make([]int, len(c.roles))}
	if whole, err := c.compareAll(ctx, m); whole || err != nil {
		return err
	}
	c.Sampled = append(c.Sampled, m.N)
	dice, end := engine.NewDice(uint64(m.N)), c.runs()+diffRuns/16
	for i := 0; i < diffViews/16 && c.runs() < end; i++ {
		if err := c.compare(ctx, m.RandomView(&dice)); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison[S]) runs() int { return c.before.Runs + c.after.Runs }

// compareAll goes through the views in order, unless they prove too many.
func (c *comparison[S]) compareAll(ctx context.Context, m *engine.Model) (whole bool, _ error) {
	if m.Views(false) > diffViews {
		return false, nil
	}
	compared := 0
	for i := range uint64(m.Views(false)) {
		v := m.NthView(i, false)
		c.before.ReadRight, c.after.ReadRight = false, false
		for tried := uint64(0); tried == 0 || m.N > 2 && tried < m.States && (c.before.ReadRight || c.after.ReadRight); tried++ {
			if compared++; compared > diffViews || c.runs() > diffRuns {
				return false, nil
			}
			if err := c.compare(ctx, v); err != nil {
				return false, err
			}
			v.Right = (v.Right + 1) % m.States
		}
	}
	return true, nil
}

func (c *comparison[S]) align() {
	c.shared = core.Domain[S]{Variables: slices.Clone(c.after.Variables), States: 1}
	for i := range slices.Backward(c.shared.Variables) {
		v, then := &c.shared.Variables[i], c.before.Variables[i].Values
		if then != v.Values {
			c.Notes = append(c.Notes, fmt.Sprintf("N=%d: %s ranged over 0..%d, and now over 0..%d", c.after.N, v.Name, then-1, v.Values-1))
		}
		v.Values, v.Stride = min(v.Values, then), c.shared.States
		c.shared.States *= v.Values
	}
	seen := map[[2]int]bool{}
	for p := range c.after.N {
		if pair := [2]int{c.before.Roles[c.before.Class[p]], c.after.Roles[c.after.Class[p]]}; !seen[pair] {
			seen[pair], c.roles = true, append(c.roles, pair)
		}
	}
}

func (c *comparison[S]) compare(ctx context.Context, v engine.View) error {
	left, self, right, roles := c.shared.Decode(v.Left), c.shared.Decode(v.Self), c.shared.Decode(v.Right), c.roles[v.Class]
	before, errBefore := c.before.Outcomes(c.before.View(left, self, right, roles[0]))
	after, errAfter := c.after.Outcomes(c.after.View(left, self, right, roles[1]))
	if err := cmp.Or(errBefore, errAfter, ctx.Err()); err != nil || behaviour.Alike(before, after) {
		return err
	}
	if c.Count++; len(c.Views) < diffListed {
		view := ring.View[S](core.NewView(left, self, right, c.after.N, roles[1], nil))
		text := fmt.Sprintf("%v\n  before: %s\n  after:  %s", view, describeOutcomes(c.before, before), describeOutcomes(c.after, after))
		c.Views = append(c.Views, ViewDifference[S]{view, before, after, text})
	}
	return nil
}

func describeOutcomes[S comparable](s *behaviour.Subject[S], outcomes []ring.Outcome[S]) string {
	const shown = 8
	if len(outcomes) == 0 {
		return "disabled"
	}
	branches := behaviour.Branches(s.Domain, outcomes)
	var items []string
	for _, b := range branches[:min(shown, len(branches))] {
		items = append(items, fmt.Sprintf("%+v with probability %.12g", s.Domain.Decode(b.Next), b.Probability))
	}
	if len(branches) > shown {
		items = append(items, "...")
	}
	return s.Actions[outcomes[0].Action] + " gives " + strings.Join(items, ", ")
}
