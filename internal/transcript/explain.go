package transcript

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/render"
)

// explain gives a document its reason, and its steps their notes.
func explain[S comparable](d *record.Document, s core.Spec[S], bound int) {
	switch s.Kind {
	case core.Closed:
		d.Reason = "the last step leaves " + s.From.Name
	case core.Preserves:
		d.Reason = fmt.Sprintf("the last step starts in %s and breaks the property's condition", s.From.Name)
	case core.NoDeadlock:
		d.Reason = "no process is enabled"
	case core.Converges:
		d.Reason = "the ring never reaches " + s.To.Name
	case core.Attracts:
		d.Reason = fmt.Sprintf("the ring starts in %s and never reaches %s", s.From.Name, s.To.Name)
	case core.ConvergesWithin:
		if d.Reason = fmt.Sprintf("%s is not reached within %s", s.To.Name, render.Count(bound, "step")); len(d.Steps) < bound {
			d.Reason = "no process is enabled, and the ring has not reached " + s.To.Name
		}
	case core.EventuallyUnique:
		d.Reason = explainLeaders(d, markName(s.Atom))
	case core.Circulates:
		p := neverAmong(d, func(n record.Node) []int { return n.Marks[markName(s.Atom)] })
		d.Reason = fmt.Sprintf("p%d never gets the %s mark", p, markName(s.Atom))
	case core.Fair:
		if d.Kind == record.Trace {
			d.Reason = explainOvertaking(d, bound)
			return
		}
		d.Reason = fmt.Sprintf("p%d never acts", neverAmong(d, func(n record.Node) (actors []int) {
			for _, pick := range n.Picks {
				actors = append(actors, pick.Processes...)
			}
			return actors
		}))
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
		fewest, most = min(fewest, len(node.Marks[mark])), max(most, len(node.Marks[mark]))
	}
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
			if actions[m.Process]++; actions[m.Process] > actions[actor] {
				actor = m.Process
			}
		}
	}
	for i, count := since+1, 0; i < len(d.Steps); i++ {
		if step := &d.Steps[i]; slices.ContainsFunc(step.Moves, func(m record.Move) bool { return m.Process == actor }) {
			count++
			if step.Note = fmt.Sprintf("p%d: action %d since p%d's", actor, count, waiter); count == k+1 {
				step.Note += fmt.Sprint(", but k = ", k)
			}
		}
	}
	return fmt.Sprintf("after p%d's last action p%d acts more than k = %d times", waiter, actor, k)
}
