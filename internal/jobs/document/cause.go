package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/render"
)

// This file has the parts of a reason that need the user's code. Each begins
// with the punctuation that joins it on, or is empty.

// conjuncts lists the parts of an And, and of those within it. Any other
// predicate is its own only part.
func conjuncts(p *engine.Predicate) (parts []*engine.Predicate) {
	if p.Op != core.OpAnd {
		return []*engine.Predicate{p}
	}
	for _, part := range p.Parts {
		parts = append(parts, conjuncts(part)...)
	}
	return parts
}

// brokenParts names the parts of an And that fail where a counterexample ends.
// The writer must be at the end of the steps.
func (w *writer) brokenParts(s *engine.Spec, cx engine.Certificate) string {
	wanted := s.To
	if s.Kind == core.Closed {
		wanted = s.From
	}
	if wanted == nil || len(conjuncts(wanted)) < 2 {
		return ""
	}
	ends, place := [][]engine.State{w.states}, "at the end"
	if len(cx.Trap) > 0 {
		ends, place = nil, "throughout the trap"
		for _, node := range cx.Trap {
			ends = append(ends, node.States)
		}
	}
	var always, sometimes []string
	for _, part := range conjuncts(wanted) {
		failures := 0
		for _, states := range ends {
			if !w.user.Satisfies(part, states) {
				failures++
			}
		}
		if failures == len(ends) {
			always = append(always, render.Name(part.Name))
		} else if failures > 0 {
			sometimes = append(sometimes, render.Name(part.Name))
		}
	}
	if len(always) == 0 {
		always, place = sometimes, "in parts of the trap"
	}
	switch len(always) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(": %s is false %s", always[0], place)
	}
	return fmt.Sprintf(": %s are false %s", strings.Join(always, ", "), place)
}

// ignoredFairAction names an action that is marked Fair, if the trap shuns one:
// at some process it is enabled in every node, and never taken.
func (w *writer) ignoredFairAction(c *engine.Claim, cx engine.Certificate) string {
	if c.Daemon.Fair || len(cx.Trap) == 0 {
		return ""
	}
	for _, owed := range c.Compiler.Program.FairActions {
		if p := w.shunnedAt(owed, cx); p >= 0 {
			return fmt.Sprintf("; p%d never takes the action %s, which is marked Fair, but the %s daemon ignores that mark: "+
				"only weakly-fair and fair-central keep it", p, w.model.Actions[owed[0]], c.Daemon)
		}
	}
	return ""
}

// shunnedAt returns a process that always could take one of the actions and never does, or -1.
func (w *writer) shunnedAt(actions []int, cx engine.Certificate) int {
	isOwed := func(action int) bool { return slices.Contains(actions, action) }
	shunned := slices.Repeat([]bool{true}, w.model.N)
	for _, node := range cx.Trap {
		for p := range shunned {
			shunned[p] = shunned[p] && slices.ContainsFunc(w.user.Actions(w.model.ViewOf(node.States, p)), isOwed)
		}
		for _, pick := range w.user.PicksOf(node) {
			for _, m := range pick {
				shunned[m.Process] = shunned[m.Process] && !isOwed(m.Action)
			}
		}
	}
	return slices.Index(shunned, true)
}
