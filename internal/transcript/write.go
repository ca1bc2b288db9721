// Package transcript carries counterexamples between the user's types and the
// documents of package record.
package transcript

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Writer builds one document, step by step, by the reference semantics.
type Writer[S comparable] struct {
	*record.Document
	protocol ring.Protocol[S]
	domain   core.Domain[S]
	marks    []*core.Atom[S]
	labels   []func(uint64) string // by variable; nil without a String method

	states []S
	holds  [][]bool // by mark and process
	err    error
}

// NewWriter begins a run at a start. The atoms of the specs become its marks.
func NewWriter[S comparable](ctx context.Context, c *engine.Compiler[S], d core.Daemon, specs []core.Spec[S], start []S) *Writer[S] {
	n, probe := len(start), watch.ProbeOf(ctx)
	w := &Writer[S]{protocol: engine.WatchProtocol(probe, c.Protocol, n), Document: &record.Document{
		Format: record.Format, Version: record.FirstVersion, Kind: record.Run,
		Protocol: c.Protocol.Name, Daemon: d.String(), Size: n, Steps: []record.Step{},
	}}
	if w.domain, w.err = c.Domain(ctx, n); w.err != nil {
		return w
	}
	for _, v := range w.domain.Variables {
		w.Variables = append(w.Variables, record.Variable{Name: v.Name, Max: int64(v.Values - 1)})
		var label func(uint64) string
		if v.HasLabels() {
			label = watch.Func1(probe, "the String method of field "+v.Name, v.Label)
		}
		w.labels = append(w.labels, label)
	}
	for _, a := range c.Protocol.Actions {
		w.Actions = append(w.Actions, a.Name)
	}
	if w.Roles, w.err = roles(w.protocol, n); w.err != nil {
		return w
	}
	w.addMark(&core.Atom[S]{Name: record.Enabled, Test: func(v core.View[S]) bool { return w.protocol.Enabled(ring.View[S](v)) }})
	for _, s := range specs {
		for _, a := range marksOf(s) {
			w.addMark(engine.WatchAtom(probe, a, n))
		}
	}
	w.Start = w.place(start)
	return w
}

func roles[S comparable](p ring.Protocol[S], n int) (roles []int, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = core.Malformed("protocol %s: Role panics for process %d at N=%d: %v", p.Name, len(roles), n, r)
		}
	}()
	for i := 0; i < n && p.Role != nil; i++ {
		roles = append(roles, p.Role(i, n))
	}
	return roles, nil
}

// markName keeps the atom that a reason speaks of apart from the built-in mark.
func markName[S comparable](a *core.Atom[S]) string {
	if a.Name == record.Enabled {
		return "own-" + a.Name
	}
	return a.Name
}

// marksOf lists what is worth marking. For All, that is the exceptions.
func marksOf[S comparable](s core.Spec[S]) (marks []*core.Atom[S]) {
	if s.Atom != nil {
		marks = append(marks, &core.Atom[S]{Name: markName(s.Atom), Test: s.Atom.Test})
	}
	for formulas := []core.Formula[S]{s.From, s.To}; len(formulas) > 0; {
		f := formulas[0]
		formulas = append(formulas[1:], f.Parts...)
		switch f.Op {
		case core.OpExactly:
			marks = append(marks, f.Atom)
		case core.OpAll:
			marks = append(marks, &core.Atom[S]{Name: "not-" + f.Atom.Name, Test: func(v core.View[S]) bool { return !f.Atom.Test(v) }})
		}
	}
	return marks
}

func (w *Writer[S]) addMark(a *core.Atom[S]) {
	if !slices.Contains(w.Marks, a.Name) {
		w.Marks, w.marks, w.holds = append(w.Marks, a.Name), append(w.marks, a), append(w.holds, make([]bool, w.Size))
	}
}

func (w *Writer[S]) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Finish returns the document, or the first error met in writing it.
func (w *Writer[S]) Finish() (*record.Document, error) { return w.Document, w.err }

func (w *Writer[S]) view(p int) core.View[S] {
	var role func(int, int) int
	if w.Roles != nil {
		role = func(p, _ int) int { return w.Roles[p] }
	}
	return core.NewConfig(w.states, role).View(p)
}

// place moves the writer to a configuration, and describes it.
func (w *Writer[S]) place(states []S) record.Configuration {
	w.states = slices.Clone(states)
	c := record.Configuration{States: make([]record.State, len(states)), Marks: record.Marked{}}
	for p, s := range states {
		c.States[p] = w.state(s)
		for i, name := range w.Marks {
			if w.holds[i][p] = w.test(i, p); w.holds[i][p] {
				c.Marks[name] = append(c.Marks[name], p)
			}
		}
	}
	return c
}

func (w *Writer[S]) test(mark, p int) bool {
	holds, err := w.marks[mark].Holds(w.view(p))
	w.fail(err)
	return holds
}

func (w *Writer[S]) state(s S) record.State {
	number, _ := w.domain.Encode(s)
	values := make(record.State, len(w.Variables))
	for i := range values {
		v, described := &w.domain.Variables[i], &w.Variables[i]
		values[i] = int64(v.Get(number))
		if _, known := described.Labels[values[i]]; known || w.labels[i] == nil {
			continue
		}
		if described.Labels == nil {
			described.Labels = map[int64]string{}
		}
		described.Labels[values[i]] = w.label(i, uint64(values[i]))
	}
	return values
}

func (w *Writer[S]) label(variable int, value uint64) string {
	defer func() {
		if r := recover(); r != nil {
			w.fail(core.Malformed("protocol %s: the String method of field %s panics for the value %d: %v", w.Protocol, w.Variables[variable].Name, value, r))
		}
	}()
	return w.labels[variable](value)
}

func (w *Writer[S]) outcomes(p int) []ring.Outcome[S] {
	outcomes, err := w.protocol.Outcomes(ring.View[S](w.view(p)))
	w.fail(err)
	return outcomes
}

// Step adds a legal step.
func (w *Writer[S]) Step(step ring.Step) {
	if w.err != nil {
		return
	}
	moves, next := make([]record.Move, len(step)), make([]S, len(step))
	for i, m := range step {
		outcomes := w.outcomes(m.Process)
		at := slices.IndexFunc(outcomes, func(o ring.Outcome[S]) bool { return slices.Equal(o.Coins, m.Coins) })
		if at < 0 {
			w.fail(core.Malformed("protocol %s is impure: process %d no longer has the move that it had in %v", w.Protocol, m.Process, w.view(m.Process)))
		}
		if w.err != nil {
			return
		}
		moves[i], next[i] = record.Move{Process: m.Process, Action: w.Actions[m.Action], Coins: m.Coins}, outcomes[at].Next
	}
	w.write(record.Step{Moves: moves}, next)
}

// Fault adds a transient fault that leaves the ring in a configuration.
func (w *Writer[S]) Fault(after []S) {
	step, next := record.Step{Fault: true}, []S(nil)
	for p := 0; p < len(after) && w.err == nil; p++ {
		if after[p] != w.states[p] {
			step.Moves, next = append(step.Moves, record.Move{Process: p}), append(next, after[p])
		}
	}
	if len(next) > 0 {
		w.write(step, next)
	}
}

func (w *Writer[S]) write(step record.Step, next []S) {
	var near []int
	for i := range step.Moves {
		p := step.Moves[i].Process
		w.states[p], step.Moves[i].State = next[i], w.state(next[i])
		near = append(near, (p+w.Size-1)%w.Size, p, (p+1)%w.Size)
	}
	slices.Sort(near)
	for _, p := range slices.Compact(near) {
		for i, name := range w.Marks {
			if w.test(i, p) == w.holds[i][p] {
				continue
			}
			if w.holds[i][p] = !w.holds[i][p]; step.Toggled == nil {
				step.Toggled = record.Marked{}
			}
			step.Toggled[name] = append(step.Toggled[name], p)
		}
	}
	w.Steps = append(w.Steps, step)
}

// Write describes a confirmed counterexample to a claim. The other properties
// only lend their marks.
func Write[S comparable](ctx context.Context, c *engine.Claim[S], others []core.Spec[S], cx properties.Counterexample[S]) (*record.Document, error) {
	w := NewWriter(ctx, c.Compiler, c.Daemon, slices.Insert(slices.Clone(others), 0, c.Spec), cx.Start)
	w.Kind, w.Property = record.Trace, c.Spec.Name
	for _, step := range cx.Steps {
		w.Step(step)
	}
	if len(cx.Trap) > 0 && w.err == nil {
		w.Kind = record.Trap
		w.writeTrap(cx.Trap, c.Daemon.Kind == core.Bounded)
	}
	bound, err := c.Spec.BoundAt(w.Size)
	if w.fail(err); w.err != nil {
		return nil, fmt.Errorf("drawing the counterexample to %s: %w", c.Spec.Name, w.err)
	}
	explain(w.Document, c.Spec, bound)
	return w.Document, nil
}
