package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Read returns the certificate in a valid document, unconfirmed, or says how the
// protocol's variables or actions have changed since it was written. Both are
// matched by name, so their order is free to change.
func Read(d *record.Document, p *engine.Program, numbering core.Numbering) (cx engine.Certificate, _ error) {
	if (d.Network == nil) != (numbering.Layout == nil) {
		return cx, errors.New("the protocol changed, between a network and one whose processes read their neighbours")
	}
	if d.Network != nil {
		return readNetwork(d, numbering)
	}
	r := newReader(d, p.Actions, numbering)
	if r.misfit != nil {
		return cx, r.misfit
	}
	cx.Start = r.states(d.Start)
	cx.Steps = slices.Grow(cx.Steps, len(d.Steps))
	for i, step := range d.Steps {
		moves := make(ring.Step, len(step.Moves))
		for j, m := range step.Moves {
			moves[j] = ring.Move{Process: m.Process, Action: r.action("step %d", i+1, m.Action), Coins: m.Coins}
		}
		cx.Steps = append(cx.Steps, moves)
	}
	for i, node := range d.Trap {
		read := properties.Node[engine.State]{States: r.states(node.Configuration)}
		for _, c := range node.Counts {
			read.Counts = append(read.Counts, properties.Count(c))
		}
		for _, pick := range node.Picks {
			read.Picks = append(read.Picks, pick.Processes)
			if !p.Overlap && !d.Overlap {
				continue // the guards decide
			}
			var actions []int
			for _, name := range pick.Actions {
				actions = append(actions, r.action("at n%d", i, name))
			}
			read.Actions = append(read.Actions, actions)
		}
		cx.Trap = append(cx.Trap, read)
	}
	return cx, r.misfit
}

// Salvage returns as much of a stale document as can still begin a run: its
// start, with new variables at their least and values wrapped, and its picks.
func Salvage(d *record.Document, m *engine.Model) (start []engine.State, picks []daemon.Pick) {
	if d.Network != nil && m.Layout != nil {
		return salvageNetwork(d, m)
	}
	r := newReader(d, m.Actions, m.Numbering)
	for i, step := range d.Steps {
		var pick daemon.Pick
		for _, move := range step.Moves {
			pick = append(pick, daemon.Mover{Process: move.Process, Action: r.action("step %d", i+1, move.Action)})
		}
		picks = append(picks, pick)
	}
	return r.states(d.Start), picks
}

// reader matches a document's names and values to a protocol's.
type reader struct {
	actions   []string
	numbering core.Numbering
	saved     []record.Variable
	// columns gives each variable's place in the document, or -1.
	columns []int
	// misfit is the first thing that did not match.
	misfit error
}

func newReader(d *record.Document, actions []string, numbering core.Numbering) *reader {
	r := &reader{actions: actions, numbering: numbering, saved: d.Variables}
	names := make([]string, len(numbering.Variables))
	for i := range names {
		names[i] = numbering.Variables[i].Name
	}
	var changed string
	if r.columns, changed = matchVariables(d.Variables, names); changed != "" {
		r.misfit = errors.New("the variables changed, " + changed)
	}
	return r
}

// matchVariables gives the place of each name among the saved variables, or -1.
// Unless the two have the same names, it also lists both.
func matchVariables(saved []record.Variable, names []string) (columns []int, changed string) {
	var then []string
	for _, v := range saved {
		then = append(then, v.Name)
	}
	for _, name := range names {
		columns = append(columns, slices.IndexFunc(then, named(name)))
	}
	if len(then) != len(names) || slices.Contains(columns, -1) {
		changed = fmt.Sprintf("from %s to %s", strings.Join(then, ", "), strings.Join(names, ", "))
	}
	return columns, changed
}

func named(name string) func(string) bool {
	return func(other string) bool { return record.SameName(name, other) }
}

// action returns the index of an action, or daemon.AnyAction if it is gone. place is a format
// for the number of the step or node.
func (r *reader) action(place string, number int, name string) int {
	if action := slices.IndexFunc(r.actions, named(name)); action >= 0 {
		return action
	}
	if r.misfit == nil {
		r.misfit = fmt.Errorf("%s: the protocol no longer has an action %q", fmt.Sprintf(place, number), name)
	}
	return daemon.AnyAction
}

func (r *reader) states(c record.Configuration) []engine.State {
	numbers := make([]engine.State, len(c.States))
	for p, state := range c.States {
		offsets := make([]uint64, len(r.columns))
		for i, column := range r.columns {
			if column < 0 {
				continue
			}
			v, saved, value := &r.numbering.Variables[i], r.saved[column], state[column]
			if !v.Has(value, saved.Unsigned) && r.misfit == nil {
				r.misfit = fmt.Errorf("the domains changed: %s = %s is now outside %s", v.Name, saved.Text(value), v.Range())
			}
			offsets[i] = v.Wrap(value)
		}
		numbers[p] = r.numbering.State(offsets)
	}
	return numbers
}
