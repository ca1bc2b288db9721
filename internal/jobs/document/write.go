// Package document carries counterexamples and runs between the engine and the
// documents of package record.
package document

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/ring"
)

// Write describes a confirmed counterexample to a claim. The program's other
// properties only lend their marks.
func Write(ctx context.Context, c *engine.Claim, cx engine.Certificate) (*record.Document, error) {
	w, err := newWriter(ctx, c.Compiler, c.Daemon, c.Spec, cx.Start, fairnessMarks(c, cx)...)
	if err != nil {
		return nil, err
	}
	w.doc.Kind = record.Trace
	w.doc.Property = c.Spec.Name
	w.doc.Glossary = Glossary(c.Compiler.Program, c.Spec.Name)
	w.doc.Steps = slices.Grow(w.doc.Steps, len(cx.Steps))
	var beforeLast []engine.State
	for i, step := range cx.Steps {
		if i == len(cx.Steps)-1 {
			beforeLast = slices.Clone(w.states)
		}
		w.step(step)
	}
	why := failure{doc: w.doc, spec: c.Spec, culprit: w.culprit(c.Spec, beforeLast)}
	if c.Spec.Kind == core.NeverGrows {
		why.sums = [2]*big.Int{w.sum(c.Spec, beforeLast), w.sum(c.Spec, w.states)}
	}
	details := w.brokenParts(c.Spec, cx) + w.ignoredFairAction(c, cx)
	if len(cx.Trap) > 0 && w.err() == nil {
		w.doc.Kind = record.Trap
		w.writeTrap(cx.Trap, c.Daemon.Bound > 0)
	}
	why.bound, err = w.model.Callbacks().Watched(w.probe, c.Spec.Statement).BoundAt(w.model.N)
	if err := cmp.Or(w.err(), err); err != nil {
		return nil, fmt.Errorf("drawing the counterexample to %s: %w", c.Spec.Name, err)
	}
	w.doc.Reason = why.explain() + details
	return w.doc, nil
}

// WriteRun describes stretches of a run, with a fault between each two.
func WriteRun(ctx context.Context, c *engine.Compiler, d daemon.Daemon, stretches ...*engine.Witness) (*record.Document, error) {
	w, err := newWriter(ctx, c, d, c.Program.Query, stretches[0].Start)
	if err != nil {
		return nil, err
	}
	w.doc.Glossary = Glossary(c.Program, "")
	for _, stretch := range stretches {
		spelt, err := w.model.AddCoinsToRun(ctx, stretch)
		if err != nil {
			return nil, err
		}
		w.fault(spelt.Start)
		w.doc.Steps = slices.Grow(w.doc.Steps, len(spelt.Steps)+1)
		for _, step := range spelt.Steps {
			w.step(step)
			if w.leastFileSize > record.MaxFileSize {
				return nil, fmt.Errorf("the file of this run would be %w; take fewer steps", record.ErrTooLarge)
			}
		}
	}
	return w.doc, w.err()
}

// writer builds one document, step by step, by the reference semantics.
type writer struct {
	doc   *record.Document
	model *engine.Model
	user  *engine.Caller
	probe *watch.Probe
	marks []mark

	states     []engine.State
	holds      [][]bool // by mark and process
	labelError error
	pool       record.Pool
	// leastFileSize is a lower bound in bytes, and memory is a small multiple of it.
	leastFileSize int
}

// newWriter begins a run at a start. The marks of first, which may be nil, come
// before those of the program's properties, and the extra ones after.
func newWriter(ctx context.Context, c *engine.Compiler, d daemon.Daemon, first *engine.Spec, start []engine.State, extra ...mark) (*writer, error) {
	m, user, err := c.Caller(ctx, len(start))
	if err != nil {
		return nil, err
	}
	w := &writer{doc: header(c.Program, m, d), model: m, user: user, probe: watch.ProbeOf(ctx)}
	w.addMark(mark{name: record.Enabled})
	for _, s := range slices.Concat([]*engine.Spec{first}, c.Program.Specs, c.Program.Unchecked) {
		for _, mark := range marksOf(s) {
			w.addMark(mark)
		}
	}
	for _, mark := range extra {
		w.addMark(mark)
	}
	w.doc.Start = w.place(start)
	return w, nil
}

// header declares what a document uses, in the first version that can say it.
func header(p *engine.Program, m *engine.Model, d daemon.Daemon) *record.Document {
	doc := &record.Document{
		Format: record.Format, Kind: record.Run, Protocol: p.Name, Daemon: d.String(), Size: m.N,
		Steps: []record.Step{},
	}
	if m.Layout != nil {
		declareNetwork(doc, m.Layout)
	} else {
		declareProcesses(doc, p, m)
	}
	if p.Assume != nil {
		doc.Assume = p.Assume.Name
	}
	doc.Version = doc.LeastVersion()
	return doc
}

func declareProcesses(doc *record.Document, p *engine.Program, m *engine.Model) {
	doc.Actions = slices.Clone(p.Actions)
	doc.Overlap = p.Overlap
	for _, v := range m.Variables {
		doc.Variables = append(doc.Variables, record.Variable{Name: v.Name, Min: v.Min, Max: v.Max(), Unsigned: v.Unsigned()})
	}
	for action, name := range p.Actions {
		if p.Overlap && slices.ContainsFunc(p.FairActions, func(fair []int) bool { return slices.Contains(fair, action) }) {
			doc.FairActions = append(doc.FairActions, name)
		}
	}
	for i := 0; i < m.N && p.Role != nil; i++ {
		doc.Roles = append(doc.Roles, m.RoleOf(i, m.N))
	}
}

func (w *writer) err() error { return cmp.Or(w.user.Err(), w.labelError) }

// mark is something that pictures show at a process.
type mark struct {
	name string
	// atom is nil for the mark of enabled processes, or of one enabled action.
	atom    *engine.Atom
	negated bool
	action  *int
}

// markName keeps the atom that a reason speaks of apart from the built-in mark.
func markName(a *engine.Atom) string {
	if a.Name == record.Enabled {
		return "own-" + a.Name
	}
	return a.Name
}

// marksOf lists what is worth marking. For All, that is the exceptions.
func marksOf(s *engine.Spec) (marks []mark) {
	if s == nil {
		return nil
	}
	if s.Atom != nil {
		marks = append(marks, mark{name: markName(s.Atom), atom: s.Atom})
	}
	for _, p := range s.Predicates() {
		if p.Op == core.OpCount {
			marks = append(marks, mark{name: p.Atom.Name, atom: p.Atom})
		}
		if p.Op == core.OpAll {
			marks = append(marks, mark{name: "not-" + p.Atom.Name, atom: p.Atom, negated: true})
		}
	}
	return marks
}

// fairnessMarks show where each fair action is enabled, so that a trap can say
// why a fair daemon may stay in it.
func fairnessMarks(c *engine.Claim, cx engine.Certificate) (marks []mark) {
	program := c.Compiler.Program
	if !c.Daemon.Fair || program.Network != nil || !program.Overlap || len(cx.Trap) == 0 {
		return nil
	}
	for _, owed := range program.FairActions {
		if len(owed) == 1 { // a longer list is owed as a whole, and no mark of one action shows that
			marks = append(marks, mark{name: render.ActionMark(program.Actions[owed[0]]), action: &owed[0]})
		}
	}
	return marks
}

func (w *writer) addMark(m mark) {
	if !slices.ContainsFunc(w.doc.Marks, named(m.name)) {
		w.doc.Marks = append(w.doc.Marks, m.name)
		w.marks = append(w.marks, m)
		w.holds = append(w.holds, make([]bool, w.model.N))
	}
}

func (w *writer) view(p int) engine.View { return w.model.ViewOf(w.states, p) }

func (w *writer) enabled(p int) bool { return len(w.user.Actions(w.view(p))) > 0 }

func (w *writer) has(m mark, p int) bool {
	if m.action != nil {
		return slices.Contains(w.user.Actions(w.view(p)), *m.action)
	}
	if m.atom == nil {
		return w.doc.Network == nil && w.enabled(p) // a network's node can always tick
	}
	return w.user.Holds(m.atom, w.view(p)) != m.negated
}

// place moves the writer to a configuration, and describes it.
func (w *writer) place(states []engine.State) record.Configuration {
	w.states = slices.Clone(states)
	c := record.Configuration{States: make([]record.State, len(states)), Marks: record.Marked{}}
	for p, s := range states {
		c.States[p] = w.values(s)
		c.Links = append(c.Links, w.linksOf(p)...)
		for i, m := range w.marks {
			w.holds[i][p] = w.has(m, p)
			if w.holds[i][p] {
				c.Marks[m.name] = append(c.Marks[m.name], p)
			}
		}
	}
	return c
}

// values returns the variables of a state, and labels those that are new.
func (w *writer) values(s engine.State) record.State {
	if layout := w.model.Layout; layout != nil {
		return w.fields(w.model.Station(s).Fields, layout.Node, w.doc.Variables)
	}
	values := make(record.State, len(w.model.Variables))
	for i := range values {
		v := &w.model.Variables[i]
		values[i] = v.Value(s)
		if v.HasLabels() {
			w.addLabel(&w.doc.Variables[i], values[i], v.Label)
		}
	}
	return w.pool.State(values)
}

// addLabel calls the user's String method for a value that has no label yet.
func (w *writer) addLabel(v *record.Variable, value int64, label func(int64) string) {
	if _, known := v.Labels[value]; known {
		return
	}
	defer func() {
		if r := recover(); r != nil && w.labelError == nil {
			w.labelError = core.Malformed("protocol %s: the String method of field %s panics for the value %s: %v", w.model.Name, v.Name, v.Text(value), r)
		}
	}()
	if v.Labels == nil {
		v.Labels = map[int64]string{}
	}
	v.Labels[value] = watch.Func1(w.probe, "the String method of field "+v.Name, label)(value)
}

// step adds a legal step.
func (w *writer) step(step ring.Step) {
	moves := make([]record.Move, len(step))
	next := make([]engine.State, len(step))
	for i, m := range step {
		moves[i] = record.Move{Process: m.Process, Action: w.model.Actions[m.Action], Coins: m.Coins}
		next[i] = w.user.Next(w.view(m.Process), m)
	}
	w.write(record.Step{Event: w.event(step), Moves: moves}, next)
}

// fault adds a transient fault that leaves the ring in a configuration.
func (w *writer) fault(after []engine.State) {
	var next []engine.State
	step := record.Step{Fault: true}
	for p := range after {
		if after[p] != w.states[p] {
			step.Moves = append(step.Moves, record.Move{Process: p})
			next = append(next, after[p])
		}
	}
	if len(next) > 0 {
		w.write(step, next)
	}
}

func (w *writer) write(step record.Step, next []engine.State) {
	var near []int
	for i := range step.Moves {
		p := step.Moves[i].Process
		w.states[p] = next[i]
		step.Moves[i].State = w.values(next[i])
		near = append(near, w.model.Left(p), p, w.model.Right(p))
		if step.Fault {
			step.Links = append(step.Links, w.linksOf(p)...)
		}
	}
	if step.Event != nil {
		step.Moves = w.handlerMoves(step.Event)
	}
	slices.Sort(near)
	toggled := record.Marked{}
	for _, p := range slices.Compact(near) {
		for i, m := range w.marks {
			if w.has(m, p) == w.holds[i][p] {
				continue
			}
			w.holds[i][p] = !w.holds[i][p]
			toggled[m.name] = append(toggled[m.name], p)
		}
	}
	step.Moves = w.pool.Moves(step.Moves)
	step.Toggled = w.pool.Toggles(toggled)
	w.doc.Steps = append(w.doc.Steps, step)
	w.leastFileSize += step.LeastFileSize()
}

// sum adds up the weights of a NeverGrows.
func (w *writer) sum(s *engine.Spec, states []engine.State) *big.Int {
	sum := new(big.Int)
	for p := range states {
		sum.Add(sum, big.NewInt(int64(w.user.Weight(s, w.model.ViewOf(states, p)))))
	}
	return sum
}

// culprit returns a process whose views fail a PreservesEach in the last step, or -1.
func (w *writer) culprit(s *engine.Spec, before []engine.State) int {
	for p := 0; p < len(before) && s.Kind == core.PreservesEach; p++ {
		if !w.user.AllowsEach(s, w.model.ViewOf(before, p), w.view(p)) {
			return p
		}
	}
	return -1
}
