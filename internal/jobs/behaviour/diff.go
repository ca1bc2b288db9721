package behaviour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

const (
	// The views compared at one size, before sampling takes over, are a share of
	// diffViews within these limits.
	diffViews, leastViews, mostViews = 1 << 24, 1 << 19, 1 << 21
	// diffRunsPerView is how many runs of statements each of those may take.
	diffRunsPerView = 8
	// sampleShare is how many times smaller a sample is.
	sampleShare = 16
	diffListed  = 100
)

// Difference is as in package fuzz.
type Difference struct {
	Sizes, Sampled []int
	Notes          []string
	Count          int
	Views          []ViewDifference
}

// ViewDifference is a view in which two versions do different things.
type ViewDifference struct {
	// View is in the later version's terms.
	View          engine.View
	Before, After Side
	Text          string
}

// Side is what one version does in a view.
type Side struct {
	Model    *engine.Model
	Outcomes []engine.Outcome
}

// Diff compares two versions of a protocol view by view, at some clean sizes.
func Diff(ctx context.Context, before, after *engine.Program, asked []int) (d Difference, _ error) {
	if before.Network != nil || after.Network != nil {
		return d, errors.New("networks cannot be compared: only guarded actions can")
	}
	earlier := engine.NewCompiler(before, 0)
	later := engine.NewCompiler(after, 0)
	then, errThen := earlier.Supported(ctx, asked)
	now, errNow := later.Supported(ctx, asked)
	if err := errors.Join(errThen, errNow); err != nil {
		return d, err
	}
	if len(then)+len(now) == 0 {
		return d, fmt.Errorf("neither version supports any of the sizes %s", sizes.Format(asked))
	}
	dropped, added := sizes.Without(then, now), sizes.Without(now, then)
	if len(dropped) > 0 {
		d.Notes = append(d.Notes, "no longer supported: N="+sizes.Format(dropped))
	}
	if len(added) > 0 {
		d.Notes = append(d.Notes, "newly supported: N="+sizes.Format(added))
	}
	d.Sizes = sizes.Without(then, dropped)
	for _, n := range d.Sizes {
		c := comparison{result: &d, limit: min(max(diffViews/len(d.Sizes), leastViews), mostViews)}
		var err error
		if c.before, err = pureSubject(ctx, earlier, n); err != nil {
			return d, fmt.Errorf("before: %w", err)
		}
		if c.after, err = pureSubject(ctx, later, n); err != nil {
			return d, fmt.Errorf("after: %w", err)
		}
		if err := c.run(ctx); err != nil {
			return d, err
		}
	}
	return d, nil
}

func pureSubject(ctx context.Context, c *engine.Compiler, n int) (*Subject, error) {
	s, err := NewSubject(ctx, c, n)
	if err != nil {
		return nil, err
	}
	s.User.CheckPurity()
	return s, s.User.Err()
}

// comparison is a diff at one size.
type comparison struct {
	result        *Difference
	before, after *Subject
	limit         int
	// shared only numbers the views: its states are those that both versions have,
	// and its classes are places in classes.
	shared  engine.Model
	classes [][2]int32 // before and after, of some process
	// sameNumbers spares converting states.
	sameNumbers bool
	// sawRight is set if either version read the right neighbour in the last view.
	sawRight bool
	debts    debts
}

func (c *comparison) run(ctx context.Context) error {
	if !c.align() {
		return nil
	}
	c.debts = newDebts(c.before.Model, c.after.Model)
	differing := c.result.Count
	whole, err := c.compareAll(ctx)
	if whole && c.result.Count == differing {
		c.noteDebts()
	}
	if whole || err != nil {
		return err
	}
	c.result.Sampled = append(c.result.Sampled, c.shared.N)
	views := c.limit / sampleShare
	dice := engine.NewDice(uint64(c.shared.N))
	end := c.runs() + views*diffRunsPerView
	for i := 0; i < views && c.runs() < end; i++ {
		if err := c.compare(ctx, c.shared.RandomView(&dice)); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) runs() int { return c.before.runs + c.after.runs }

func (c *comparison) readRight() bool {
	before, after := c.before.User.ReadRight(), c.after.User.ReadRight()
	return before || after
}

// compareAll goes through the views in order, unless they prove too many.
func (c *comparison) compareAll(ctx context.Context) (whole bool, _ error) {
	m := &c.shared
	if m.Views(false) > float64(c.limit) {
		return false, nil
	}
	compared := 0
	for i := range uint64(m.Views(false)) {
		v := m.NthView(i, false)
		for rights, tried := uint64(1), uint64(0); tried < rights; tried++ {
			compared++
			if compared > c.limit || c.runs() > c.limit*diffRunsPerView {
				return false, nil
			}
			if err := c.compare(ctx, v); err != nil {
				return false, err
			}
			if m.N > 2 && c.sawRight {
				rights = m.States
			}
			v.Right = (v.Right + 1) % m.States
		}
	}
	return true, nil
}

// align reports whether the versions have a state in common.
func (c *comparison) align() (overlap bool) {
	before, after := c.before.Model, c.after.Model
	for i := range slices.Backward(after.Variables) {
		if then, now := before.Variables[i].Range(), after.Variables[i].Range(); then != now {
			c.result.Notes = append(c.result.Notes,
				fmt.Sprintf("N=%d: %s ranged over %s, and now over %s", after.N, after.Variables[i].Name, then, now))
		}
	}
	c.sameNumbers = before.Equal(after.Numbering) && !after.Wide()
	c.shared.N = after.N
	c.shared.Numbering, overlap = after.Intersect(before.Numbering)
	seen := map[[2]int32]bool{}
	for p := range after.N {
		if pair := [2]int32{before.Class[p], after.Class[p]}; !seen[pair] {
			seen[pair] = true
			c.classes = append(c.classes, pair)
		}
	}
	c.shared.Roles = make([]int, len(c.classes))
	return overlap
}

// viewOf returns a shared view in the terms of one version.
func (c *comparison) viewOf(s *Subject, v engine.View, class int32) engine.View {
	v.Class = class
	if to := s.Model.Numbering; !c.sameNumbers {
		v.Left, v.Self, v.Right = c.shared.Convert(v.Left, to), c.shared.Convert(v.Self, to), c.shared.Convert(v.Right, to)
	}
	return v
}

func (c *comparison) compare(ctx context.Context, v engine.View) error {
	then := c.viewOf(c.before, v, c.classes[v.Class][0])
	now := c.viewOf(c.after, v, c.classes[v.Class][1])
	c.readRight() // describing the last view may have read it
	before, after := c.before.Rules(then), c.after.Rules(now)
	c.sawRight = c.readRight()
	if err := cmp.Or(c.before.User.Err(), c.after.User.Err(), ctx.Err()); err != nil {
		return err
	}
	if c.sameChoices(before, after) {
		c.compareDebts(before, after)
		return nil
	}
	c.result.Count++
	if len(c.result.Views) < diffListed {
		c.result.Views = append(c.result.Views, ViewDifference{
			View: now, Before: Side{c.before.Model, c.before.User.Outcomes(then)}, After: Side{c.after.Model, c.after.User.Outcomes(now)},
			Text: fmt.Sprintf("%s\n  before: %s\n  after:  %s", c.after.User.ViewText(now), c.before.describeRules(before), c.after.describeRules(after)),
		})
	}
	return nil
}

// sameChoices reports whether the daemon has the same choices in both versions.
// Where it has several, those that it owes must be the same too.
func (c *comparison) sameChoices(before, after []engine.Rule) bool {
	matched := make([]bool, len(after))
	for i := range before {
		found := false
		for j := range after {
			sameDuty := len(before)+len(after) == 2 || c.before.isFair(before[i].Action) == c.after.isFair(after[j].Action)
			if sameDuty && c.sameBranches(before[i].Branches, after[j].Branches) {
				found, matched[j] = true, true
			}
		}
		if !found {
			return false
		}
	}
	return !slices.Contains(matched, false)
}

func (s *Subject) isFair(action int) bool {
	return slices.ContainsFunc(s.Model.FairActions, func(fair []int) bool { return slices.Contains(fair, action) })
}

// sameBranches reports whether two rules give each next state the same probability,
// rounding aside.
func (c *comparison) sameBranches(before, after []engine.Branch) bool {
	const rounding = 1e-11
	c.before.sortBranches(before)
	c.after.sortBranches(after)
	return slices.EqualFunc(before, after, func(a, b engine.Branch) bool {
		return c.sameState(a.Next, b.Next) && math.Abs(a.Probability-b.Probability) <= rounding*max(a.Probability, b.Probability)
	})
}

// sortBranches puts branches in lexicographic order, which narrow ones have already.
func (s *Subject) sortBranches(branches []engine.Branch) {
	if s.Model.Wide() {
		slices.SortFunc(branches, func(a, b engine.Branch) int { return s.Model.Compare(a.Next, b.Next) })
	}
}

func (c *comparison) sameState(before, after engine.State) bool {
	if c.sameNumbers {
		return before == after
	}
	for i := range c.shared.Variables {
		if c.before.Model.Variables[i].Value(before) != c.after.Model.Variables[i].Value(after) {
			return false
		}
	}
	return true
}

func (s *Subject) describeRules(rules []engine.Rule) string {
	const shown = 8
	var choices []string
	for _, rule := range rules {
		var items []string
		for _, b := range rule.Branches[:min(shown, len(rule.Branches))] {
			items = append(items, fmt.Sprintf("%s with probability %.12g", s.User.StateText(b.Next), b.Probability))
		}
		if len(rule.Branches) > shown {
			items = append(items, "...")
		}
		name := s.Model.Actions[rule.Action]
		if s.isFair(rule.Action) {
			name += " (fair)"
		}
		choices = append(choices, name+" gives "+strings.Join(items, ", "))
	}
	return cmp.Or(strings.Join(choices, "; or "), "disabled")
}
