package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Read returns the certificate in a valid document, unconfirmed, or says how the
// protocol's variables or actions have changed since it was written. Both are
// matched by name, so their order is free to change.
func Read[S comparable](d *record.Document, p ring.Protocol[S], domain core.Domain[S]) (cx properties.Counterexample[S], err error) {
	columns := match(d, domain.Variables)
	if len(d.Variables) != len(columns) || slices.Contains(columns, -1) {
		var then, now []string
		for _, v := range d.Variables {
			then = append(then, v.Name)
		}
		for _, v := range domain.Variables {
			now = append(now, v.Name)
		}
		return cx, fmt.Errorf("the variables changed, from %s to %s", strings.Join(then, ", "), strings.Join(now, ", "))
	}
	states := func(c record.Configuration) []S {
		numbers, misfit := convert(c, columns, domain.Variables)
		if err == nil {
			err = misfit
		}
		return engine.Decode(domain, numbers)
	}
	cx.Start = states(d.Start)
	for _, node := range d.Trap {
		typed := properties.Node[S]{States: states(node.Configuration)}
		for _, c := range node.Counts {
			typed.Counts = append(typed.Counts, properties.Count(c))
		}
		for _, pick := range node.Picks {
			typed.Picks = append(typed.Picks, pick.Processes)
		}
		cx.Trap = append(cx.Trap, typed)
	}
	for i, step := range d.Steps {
		moves := make(ring.Step, len(step.Moves))
		for j, m := range step.Moves {
			action := slices.IndexFunc(p.Actions, func(a ring.Action[S]) bool { return a.Name == m.Action })
			if action < 0 {
				return cx, fmt.Errorf("step %d: the protocol no longer has an action %q", i+1, m.Action)
			}
			moves[j] = ring.Move{Process: m.Process, Action: action, Coins: m.Coins}
		}
		cx.Steps = append(cx.Steps, moves)
	}
	return cx, err
}

// Salvage returns as much of a stale document as can still begin a run: its
// start, with new variables at 0 and values wrapped, and its picks.
func Salvage(d *record.Document, variables []core.Variable) (start []engine.State, picks [][]int) {
	start, _ = convert(d.Start, match(d, variables), variables)
	for _, step := range d.Steps {
		var pick []int
		for _, m := range step.Moves {
			pick = append(pick, m.Process)
		}
		picks = append(picks, pick)
	}
	return start, picks
}

// match returns each variable's place in the document, or -1.
func match(d *record.Document, variables []core.Variable) []int {
	columns := make([]int, len(variables))
	for i, v := range variables {
		columns[i] = slices.IndexFunc(d.Variables, func(saved record.Variable) bool { return saved.Name == v.Name })
	}
	return columns
}

func convert(c record.Configuration, columns []int, variables []core.Variable) (numbers []engine.State, misfit error) {
	numbers = make([]engine.State, len(c.States))
	for p, state := range c.States {
		for i, v := range variables {
			if columns[i] < 0 {
				continue
			}
			value := uint64(state[columns[i]])
			if value >= v.Values && misfit == nil {
				misfit = fmt.Errorf("the domains changed: %s = %d is now outside 0..%d", v.Name, value, v.Values-1)
			}
			numbers[p] += value % v.Values * v.Stride
		}
	}
	return numbers, misfit
}
