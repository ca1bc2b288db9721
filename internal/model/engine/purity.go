package engine

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/watch"
)

const (
	// purityViews is how many views are evaluated again to expose impure code.
	purityViews = 512
	// purityCalls ends that early for statements with very many coin outcomes.
	purityCalls = 1 << 18
	// guardRetries is how often a guard is asked again, to find which one is impure.
	guardRetries = 64
	// A view that answers at random may agree with itself once. So the first tables that
	// proofs rest on get up to extraPasses more, within extraViews for the whole protocol.
	extraPasses = 19
	extraViews  = 1 << 23
)

// EvaluatingTwice returns the same problem for a prover. What no table holds, its
// evaluators ask of the user's code twice; [Compiler.Recheck] does that for the rest.
func (p *Problem) EvaluatingTwice() *Problem {
	other := *p
	other.twice = true
	return &other
}

// Recheck evaluates every view of a problem's tables again, unless that has been done, and
// returns an error if the user's code has changed its mind. A proof needs it.
func (c *Compiler) Recheck(ctx context.Context, p *Problem) error {
	user := p.newCaller(watch.ProbeOf(ctx))
	c.recheck(ctx, user, p.table, func(v View, cell Cell) { user.ExpectRules(v, p.rulesOf(cell)) })
	c.recheck(ctx, user, p.views, func(v View, cell Cell) { user.expectLabels(v, p.atoms, cell.Labels()) })
	return cmp.Or(user.err, ctx.Err())
}

func (c *Compiler) recheck(ctx context.Context, user *Caller, t *table, expect func(View, Cell)) {
	if t == nil || t.rechecked.Load() {
		return
	}
	for pass := 0; pass == 0 || pass <= extraPasses && c.extraRechecks.Add(int64(len(t.cells))) <= extraViews; pass++ {
		for i, cell := range t.cells {
			v := user.model.NthView(uint64(i), t.rightStride != 0)
			expect(v, cell)
			if user.err != nil || v.Self == 0 && ctx.Err() != nil {
				return
			}
		}
	}
	t.rechecked.Store(true)
}

// CheckPurity evaluates some views several times, back to back and against the
// table, since a counter can fool either alone. Without a table it is also the
// one place where every coin outcome of a statement is sure to be tried.
func (c *Caller) CheckPurity() {
	m := c.model
	var rules []Rule
	dice := NewDice(uint64(m.N))
	for i, calls := 0, 0; i < purityViews && calls < purityCalls && c.err == nil; i++ {
		v := m.RandomView(&dice)
		rules = c.Rules(v, rules)
		c.ExpectRules(v, rules)
		if m.table != nil {
			c.compareRules(v, rules, m.rulesOf(m.table.at(v)))
		}
		for at := range rules {
			calls += len(rules[at].paths)
		}
	}
}

// ExpectRules evaluates a view, and blames an action unless it has the known rules.
func (c *Caller) ExpectRules(v View, known []Rule) {
	c.again = c.Rules(v, c.again)
	c.compareRules(v, known, c.again)
}

func (c *Caller) compareRules(v View, first, second []Rule) {
	if c.err != nil || equalRules(first, second) {
		return
	}
	c.expectActions(v, actionsOf(first), actionsOf(second))
	for i := 0; c.err == nil; i++ {
		if !first[i].equal(&second[i]) {
			c.impure(fmt.Sprintf("the statement of action %q", c.model.Actions[first[i].Action]), c.code.ViewText(v))
		}
	}
}

func actionsOf(rules []Rule) (actions []int) {
	for i := range rules {
		actions = append(actions, rules[i].Action)
	}
	return actions
}

// expectActions blames a guard if two answers for one view differ.
func (c *Caller) expectActions(v View, first, second []int) {
	if slices.Equal(first, second) {
		return
	}
	for _, action := range slices.Concat(first, second) {
		if slices.Contains(first, action) != slices.Contains(second, action) {
			c.impure(fmt.Sprintf("the guard of action %q", c.model.Actions[c.flakyGuard(v, action)]), c.code.ViewText(v))
			return
		}
	}
}

// flakyGuard returns a guard seen to change its answer, or else the suspect.
func (c *Caller) flakyGuard(v View, suspect int) (flaky int) {
	defer func() {
		c.probe.Leave()
		_ = recover() // a guard that now panics is the flaky one
	}()
	c.code.Look(v)
	for flaky = range c.model.Actions {
		ask := func() bool {
			c.probe.Enter(&c.model.guardNames[flaky])
			return c.code.Guard(flaky)
		}
		first := ask()
		for range guardRetries {
			if ask() != first {
				return flaky
			}
		}
	}
	return suspect
}

// checkAtoms is CheckPurity for predicates on views. t may be nil.
func (c *Caller) checkAtoms(atoms []watchedAtom, t *table) {
	dice := NewDice(uint64(c.model.N))
	for i := 0; i < purityViews && c.err == nil; i++ {
		v := c.model.RandomView(&dice)
		labels := c.labels(atoms, v)
		c.expectLabels(v, atoms, labels)
		if t != nil {
			c.compareLabels(v, atoms, labels, t.at(v).Labels())
		}
	}
}

// HoldsSteadily is [Caller.Holds], and blames the atom unless it gives the same answer some
// more times.
func (c *Caller) HoldsSteadily(a *Atom, v View, repeats int) bool {
	holds := c.Holds(a, v)
	for range repeats {
		if c.Holds(a, v) != holds {
			c.impure(fmt.Sprintf("predicate %q", a.Name), c.code.ViewText(v))
		}
	}
	return holds
}

// expectLabels evaluates a view, and blames a predicate unless it has the known labels.
func (c *Caller) expectLabels(v View, atoms []watchedAtom, known uint32) {
	c.compareLabels(v, atoms, known, c.labels(atoms, v))
}

func (c *Caller) compareLabels(v View, atoms []watchedAtom, first, second uint32) {
	if first != second {
		c.impure(fmt.Sprintf("predicate %q", atoms[bits.TrailingZeros32(first^second)].Name), c.code.ViewText(v))
	}
}
