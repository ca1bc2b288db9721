package document

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/ring"
)

// failure is a written counterexample that still lacks its words.
type failure struct {
	doc   *record.Document
	spec  *engine.Spec
	bound int
	// culprit is the process whose views fail a PreservesEach.
	culprit int
	// sums are those of a NeverGrows, before the last step and after.
	sums [2]*big.Int
}

// explain returns the reason, and gives the steps their notes.
func (f failure) explain() string {
	d, s := f.doc, f.spec
	last := "the last step"
	if d.Network != nil {
		last = "the last event"
	}
	switch s.Kind {
	case core.Closed:
		return last + " leaves " + render.Name(s.From.Name)
	case core.Preserves:
		return fmt.Sprintf("%s starts in %s and breaks the property's condition", last, render.Name(s.From.Name))
	case core.PreservesEach:
		return fmt.Sprintf("%s starts in %s and breaks the property's condition at p%d", last, render.Name(s.From.Name), f.culprit)
	case core.NeverGrows:
		sum := render.Name(strings.TrimPrefix(s.Name, "never-grows:"))
		return fmt.Sprintf("the last step raises %s from %d to %d", sum, f.sums[0], f.sums[1])
	case core.Always:
		return fmt.Sprintf("the ring starts in %s and ends outside %s", render.Name(s.From.Name), render.Name(s.To.Name))
	case core.NoDeadlock:
		return "no process is enabled"
	case core.Converges:
		return "the ring never reaches " + render.Name(s.To.Name)
	case core.Attracts:
		return fmt.Sprintf("the ring starts in %s and never reaches %s", render.Name(s.From.Name), render.Name(s.To.Name))
	case core.ConvergesWithin:
		if len(d.Steps) < f.bound {
			return "no process is enabled, and the ring has not reached " + render.Name(s.To.Name)
		}
		return fmt.Sprintf("%s is not reached within %s", render.Name(s.To.Name), words.Count(f.bound, "step"))
	case core.ConvergesIn:
		if d.Kind == record.Trap {
			return "the ring never reaches " + render.Name(s.To.Name)
		}
		noteCost(d, ring.Unit(s.Unit), f.bound)
		return fmt.Sprintf("%s is not reached within %s", render.Name(s.To.Name), words.Count(f.bound, strings.TrimSuffix(s.Unit, "s")))
	case core.Stabilizes:
		if len(d.Trap) == 1 {
			return "the ring stays outside " + render.Name(s.To.Name)
		}
		return fmt.Sprintf("the ring is outside %s again and again, for ever", render.Name(s.To.Name))
	case core.EventuallyUnique:
		return explainLeaders(d, markName(s.Atom))
	case core.Circulates:
		p := neverAmong(d, func(n record.Node) []int { return n.Marks[markName(s.Atom)] })
		return fmt.Sprintf("p%d never gets the %s mark", p, render.Name(markName(s.Atom)))
	case core.Fair:
		if d.Kind == record.Trace {
			return explainOvertaking(d, f.bound)
		}
		return fmt.Sprintf("p%d never acts", neverAmong(d, actors))
	}
	return "the property fails"
}

func actors(n record.Node) (processes []int) {
	for _, pick := range n.Picks {
		processes = append(processes, pick.Processes...)
	}
	return processes
}

// noteCost marks where each round begins, or the step that takes the moves past the bound.
func noteCost(d *record.Document, unit ring.Unit, bound int) {
	enabled, pending := map[int]bool{}, map[int]bool{}
	for _, p := range d.Start.Marks[record.Enabled] {
		enabled[p] = true
	}
	moves, rounds := 0, 0
	for i := range d.Steps {
		step := &d.Steps[i]
		if unit == ring.Rounds && len(pending) == 0 {
			rounds++
			pending = maps.Clone(enabled)
			step.Note = fmt.Sprintf("round %d begins", rounds)
		}
		moves += len(step.Moves)
		if unit == ring.Moves && moves > bound {
			step.Note = words.Count(moves, "move") + " so far"
		}
		for _, m := range step.Moves {
			delete(pending, m.Process)
		}
		for _, p := range step.Toggled.Of(record.Enabled) {
			if enabled[p] {
				delete(enabled, p)
				delete(pending, p)
			} else {
				enabled[p] = true
			}
		}
	}
}

// neverAmong returns a process that no node of the trap lists.
func neverAmong(d *record.Document, list func(record.Node) []int) int {
	listed := make([]bool, d.Size)
	for _, node := range d.Trap {
		for _, p := range list(node) {
			listed[p] = true
		}
	}
	return slices.Index(listed, false)
}

func explainLeaders(d *record.Document, mark string) string {
	fewest, most := d.Size, 0
	for _, node := range d.Trap {
		fewest = min(fewest, len(node.Marks[mark]))
		most = max(most, len(node.Marks[mark]))
	}
	mark = render.Name(mark)
	switch {
	case most == 0:
		return fmt.Sprintf("no process ever has the %s mark", mark)
	case fewest == 1 && most == 1:
		return fmt.Sprintf("the %s mark never stops moving", mark)
	case fewest == most:
		return fmt.Sprintf("%d processes have the %s mark, for ever", most, mark)
	}
	return fmt.Sprintf("the number of %s marks varies between %d and %d, for ever", mark, fewest, most)
}

func explainOvertaking(d *record.Document, k int) string {
	last := map[int]int{}
	for i, step := range d.Steps {
		for _, m := range step.Moves {
			last[m.Process] = i
		}
	}
	waiter, since := 0, len(d.Steps)
	for p := range d.Size {
		if at, acted := last[p]; acted && at < since {
			waiter, since = p, at
		}
	}
	actions, actor := make([]int, d.Size), 0
	for _, step := range d.Steps[since+1:] {
		for _, m := range step.Moves {
			actions[m.Process]++
			if actions[m.Process] > actions[actor] {
				actor = m.Process
			}
		}
	}
	for i, count := since+1, 0; i < len(d.Steps); i++ {
		if step := &d.Steps[i]; slices.ContainsFunc(step.Moves, func(m record.Move) bool { return m.Process == actor }) {
			count++
			step.Note = fmt.Sprintf("p%d: action %d since p%d's", actor, count, waiter)
			if count == k+1 {
				step.Note += fmt.Sprint(", but k = ", k)
			}
		}
	}
	return fmt.Sprintf("after p%d's last action p%d acts more than k = %d times", waiter, actor, k)
}
