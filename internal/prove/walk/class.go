package walk

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// ClassMethod is the walk for a whole class of sizes. It goes on round the ring until the
// set of nodes that it has reached repeats, and so finds exactly the sizes that fail.
var ClassMethod = class.Method{
	Name: "walk",
	Supports: append(engine.Kinds(core.Closed, core.PreservesEach, core.Always, core.NoDeadlock),
		engine.SingleDaemon, engine.ApartDaemon, engine.EveryoneDaemon, engine.FairDaemon, engine.BoundedDaemon,
		engine.Overlap, engine.FairActions, engine.Roles, engine.Assumption,
	),
	Find:    findSafety,
	Vacuous: findVacuous,
}

func findVacuous(meter *proof.Meter, task class.Task) verify.Lengths {
	c := NewClass(meter, task)
	if c == nil {
		return verify.Lengths{}
	}
	return c.lacking(task.Claim.Premise)
}

func findSafety(meter *proof.Meter, task class.Task) (class.Finding, error) {
	c := NewClass(meter, task)
	if c == nil {
		return class.Finding{}, nil
	}
	premise, target := task.Claim.Premise, task.Claim.Target
	cert := new(verify.Safety)
	var failing []verify.Lengths
	// One form serves all the questions, since the certificate names only one.
	c.labels = table.LabelsOf(task.Claim.Assume.And(premise, target))
	switch task.Claim.Kind {
	case verify.NoDeadlock:
		c.labels |= table.Enabled
		failing = append(failing, c.Terminal(verify.Formula{}))
	case verify.PreservesEach:
		c.labels = everyLabel
		failing = append(failing, c.breaches(premise, &classCondition{test: task.Claim.Test}))
	case verify.Closed:
		failing = append(failing, c.leaving(premise))
	default:
		leaving := c.leaving(target)
		if cert.WithinPremise = task.Sizes.Meets(leaving); cert.WithinPremise {
			leaving = c.leaving(target.And(premise))
		}
		failing = append(failing, leaving, c.Configurations(premise.And(target.Not())))
	}
	finding, err := c.Finding(failing...)
	cert.LetterOf, cert.Symmetries = lettersOf(c.solver.form(c.labels))
	finding.Certificate.Safety = cert
	return finding, err
}

// lettersOf returns a form as a certificate states it. Of the shifts it keeps enough to
// lower every letter that is not a base.
func lettersOf(f form) (letterOf []verify.Letter, symmetries [][]verify.Letter) {
	widened := func(r table.Renaming) (letters []verify.Letter) {
		for _, l := range r {
			letters = append(letters, verify.Letter(l))
		}
		return letters
	}
	if f.projection.Hides() {
		letterOf = widened(f.projection.Letter)
	}
	for l, toBase := range f.shifts.ToBase {
		lowers := func(image []verify.Letter) bool { return int(image[l]) < l }
		if int(toBase[l]) < l && !slices.ContainsFunc(symmetries, lowers) {
			symmetries = append(symmetries, widened(toBase))
		}
	}
	return letterOf, symmetries
}

// Class answers questions about all the sizes of a class. Each is confined to the
// assumption, and its answer is the set of sizes that have an example.
type Class struct {
	task   class.Task
	solver *solver
	// labels are those that must be exact. Variables that they do not need are hidden.
	labels table.Labels
}

// NewClass returns the questions on a task, with nothing hidden, or nil if the meter stops.
func NewClass(meter *proof.Meter, task class.Task) *Class {
	t := table.OfClass(task.Table, task.Variables, meter)
	if t == nil {
		return nil
	}
	d := table.Daemon{Single: task.Claim.Single, Apart: task.Claim.Apart, Everyone: task.Claim.Everyone}
	return &Class{task: task, solver: &solver{table: t, daemon: d, meter: meter}, labels: everyLabel}
}

func (c *Class) assumed(f verify.Formula) verify.Formula {
	return c.task.Claim.Assume.And(f)
}

// Configurations asks for a configuration that satisfies a formula.
func (c *Class) Configurations(f verify.Formula) verify.Lengths {
	return c.lengths(query{before: c.assumed(f)}, table.LabelsOf(c.assumed(f)))
}

// lacking returns the sizes at which no configuration satisfies a formula.
func (c *Class) lacking(f verify.Formula) verify.Lengths {
	return class.Complement(c.Configurations(f))
}

// Terminal asks for a terminal configuration that satisfies a formula.
func (c *Class) Terminal(f verify.Formula) verify.Lengths {
	return c.lengths(query{before: c.assumed(f).And(table.Terminal())}, c.labels)
}

// Steps asks for a step between two formulas.
func (c *Class) Steps(before, after verify.Formula) verify.Lengths {
	return c.lengths(query{before: c.assumed(before), step: true, after: after}, c.labels)
}

// leaving asks for a step out of a formula. If the hidden variables may have made one up, it
// hides none from then on.
func (c *Class) leaving(f verify.Formula) verify.Lengths {
	found := c.Steps(f, f.Not())
	if c.task.Sizes.Meets(found) && c.solver.form(c.labels).projection.Hides() {
		c.labels = everyLabel
		return c.Steps(f, f.Not())
	}
	return found
}

// Changes asks for a step from a formula in which some process gains or loses an atom.
func (c *Class) Changes(before verify.Formula, atom int) verify.Lengths {
	t := c.solver.table
	changes := func(before, after table.View) bool {
		return (t.Row(before).Labels^t.Row(after).Labels)&table.Atom(atom) != 0
	}
	return c.lengths(query{before: c.assumed(before), step: true, breaks: changes}, everyLabel)
}

// breaches asks for a step from a formula at some process of which a condition fails.
func (c *Class) breaches(before verify.Formula, test condition) verify.Lengths {
	s := c.solver
	verdicts := &shiftedCondition{condition: test, shifts: s.form(everyLabel).shifts, meter: s.meter, known: map[[2]table.View]bool{}}
	q := query{before: c.assumed(before), step: true, breaks: verdicts.breaks}
	found := c.lengths(q, everyLabel)
	if test.readRight() && !s.table.TwoWay {
		q.twoWay = true
		found = c.lengths(q, everyLabel)
	}
	return found
}

// classCondition is the test of a PreservesEach, on the views of a class's table.
type classCondition struct {
	test     verify.Test
	sawRight bool
}

func (c *classCondition) allows(before, after table.View) bool {
	view := func(v table.View) verify.View {
		return verify.View{Place: verify.Place(v.Class), Left: verify.State(v.Left), Self: verify.State(v.Self), Right: verify.State(v.Right)}
	}
	return c.test.Allows(view(before), view(after))
}

func (c *classCondition) readRight() bool {
	c.sawRight = c.test.ReadRight() || c.sawRight
	return c.sawRight
}

// Finding returns a finding for the task's sizes, but for some that fail, and those at
// which nothing satisfies the assumption. Its certificate still lacks a method.
func (c *Class) Finding(failing ...verify.Lengths) (f class.Finding, _ error) {
	f.Certificate.Sizes = c.task.Sizes
	f.Certificate.Sizes.Only = class.Without(c.task.Sizes.Only, failing...)
	if !f.Certificate.Sizes.Meets(f.Certificate.Sizes.Only) {
		return f, class.NoProof("has no proof at any size, so the property may be false")
	}
	if class.Restricts(c.task.Claim.Assume) {
		f.Certificate.Sizes.Only = class.Without(f.Certificate.Sizes.Only, c.lacking(verify.Formula{}))
	}
	if class.Restricts(c.task.Claim.Premise) {
		f.Vacuous = c.lacking(c.task.Claim.Premise)
	}
	return f, nil
}

// lengths answers a query in the smallest form in which some labels are exact.
func (c *Class) lengths(q query, labels table.Labels) verify.Lengths {
	s := c.solver
	f := s.form(labels)
	if s.meter.Stopped() {
		return verify.EveryLength()
	}
	q.anySize = true
	l := newLap(newStepper(q, f.projection.Table, s.daemon, s.meter), nil)
	distinct := map[string]verify.Lengths{}
	l.follow = func(beginning []node) *example {
		if found := l.lengthsFrom(beginning); slices.Contains(found.Listed, true) {
			distinct[fmt.Sprint(found)] = found
		}
		return nil
	}
	l.find(f.shifts.IsBase)
	none := verify.EveryLength()
	for _, key := range slices.Sorted(maps.Keys(distinct)) {
		none = class.Without(none, distinct[key])
	}
	return class.Complement(none)
}

// lengthsFrom returns the sizes of the rings that close up after a beginning. The lap's
// third process stands for any number of them.
func (l *lap) lengthsFrom(beginning []node) verify.Lengths {
	const repeated, last = 2, 3
	layer := l.layers.layer([]nodeID{l.layers.id(beginning[l.opening])})
	for _, at := range l.stages[l.opening:repeated] {
		layer = l.layers.next(layer, at)
	}
	closes := func(id nodeID) bool { return l.closes(l.layers.nodes[id], beginning) }
	// The only error is that the meter has stopped, and then no answer counts.
	found, _ := class.UntilRepeat(verify.LeastSize, layer, func(layer layerID) (bool, layerID, error) {
		ends := l.layers.members[l.layers.next(layer, l.stages[last])]
		closed := slices.ContainsFunc(ends, closes)
		next := l.layers.next(layer, l.stages[repeated])
		return closed, next, l.stepper.meter.Charge(2*lookupWork+len(ends)/2, 0)
	})
	return found
}
