package walk

import (
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// solver answers queries about one table, in as small a form of it as will do. Its
// examples hide nothing. It also returns nil once the meter has stopped.
type solver struct {
	table  *table.Table
	daemon table.Daemon
	meter  *proof.Meter
	// plain turns off hiding and shifts, as the twin that tests compare them with.
	plain bool
	forms map[table.Labels]form
}

// form is a table, or a projection of it, with its symmetries.
type form struct {
	projection table.Projection
	shifts     table.Shifts
}

// everyLabel asks for the form that hides nothing.
const everyLabel = ^table.Labels(0)

// form returns the smallest form in which some labels are exact.
func (s *solver) form(labels table.Labels) form {
	f, ok := s.forms[labels]
	if ok {
		return f
	}
	f = form{projection: s.table.Whole(), shifts: s.table.NoShifts()}
	if !s.plain && labels != everyLabel {
		f.projection = s.table.Project(labels, s.meter)
	}
	if !s.plain {
		f.shifts = f.projection.Shifts(s.meter)
	}
	if s.forms == nil {
		s.forms = map[table.Labels]form{}
	}
	s.forms[labels] = f
	return f
}

// ask walks one form. Any example can be shifted so that its last process has a base letter.
func (s *solver) ask(q query, f form) *example {
	if s.meter.Stopped() {
		return nil
	}
	return newLap(newStepper(q, f.projection.Table, s.daemon, s.meter), nil).find(f.shifts.IsBase)
}

// configuration returns one that satisfies a formula.
func (s *solver) configuration(wanted verify.Formula) *example {
	f := s.form(table.LabelsOf(wanted))
	found := s.ask(query{before: wanted}, f)
	if found != nil {
		found.rename(f.projection.State)
	}
	return found
}

// step returns a step between configurations that satisfy two formulas.
func (s *solver) step(before, after verify.Formula) *example {
	q := query{before: before, step: true, after: after}
	f := s.form(table.LabelsOf(before) | table.LabelsOf(after))
	outline := s.ask(q, f)
	if outline == nil || !f.projection.Hides() {
		return outline
	}
	// The hidden variables may rule this step out. Try to fill them in, before trying everything.
	whole := newStepper(q, s.table, s.daemon, s.meter)
	whole.projected = f.projection.Letter
	last := outline.before[len(outline.before)-1]
	found := newLap(whole, outline.before).find(func(l table.Letter) bool { return whole.projected[l] == last })
	if found != nil {
		return found
	}
	return s.ask(q, s.form(everyLabel))
}

// condition is user code on the views of one process before and after a step.
type condition interface {
	allows(before, after table.View) bool
	// readRight reports whether any call so far has looked at a right neighbour.
	readRight() bool
}

// breach returns a step, from a configuration that satisfies a formula, at some process
// of which a condition fails.
func (s *solver) breach(before verify.Formula, c condition) *example {
	f := s.form(everyLabel)
	verdicts := &shiftedCondition{condition: c, shifts: f.shifts, meter: s.meter, known: map[[2]table.View]bool{}}
	q := query{before: before, step: true, breaks: verdicts.breaks}
	found := s.ask(q, f)
	// A one-way walk makes up the right neighbours. That is harmless only if none was read.
	if c.readRight() && !s.table.TwoWay {
		q.twoWay = true
		found = s.ask(q, f)
	}
	if found != nil {
		verdicts.unshift(found, s.table.Class)
	}
	return found
}

// shiftedCondition gives a condition the symmetry of the table, which it need not have:
// two views break it if any shift of them does. The same shift of the whole step is
// then a step that really does.
type shiftedCondition struct {
	condition condition
	shifts    table.Shifts
	meter     *proof.Meter
	known     map[[2]table.View]bool
}

func (c *shiftedCondition) breaks(before, after table.View) bool {
	c.meter.Spend(lookupWork)
	toBase := c.shifts.ToBase[before.Self]
	key := [2]table.View{toBase.View(before), toBase.View(after)}
	broken, ok := c.known[key]
	if !ok {
		broken = c.breakingShift(before, after) != nil
		c.known[key] = broken
		c.meter.Hold(entryBytes)
	}
	return broken
}

func (c *shiftedCondition) breakingShift(before, after table.View) table.Renaming {
	const callWork = 10
	for _, shift := range c.shifts.All {
		if c.meter.Spend(callWork) && !c.condition.allows(shift.View(before), shift.View(after)) {
			return shift
		}
	}
	return nil
}

// unshift turns an example into the shift of it that breaks the condition itself.
func (c *shiftedCondition) unshift(e *example, classes []int32) {
	n := len(classes)
	for p, class := range classes {
		view := func(letters []table.Letter) table.View {
			return table.View{Class: class, Left: letters[(p+n-1)%n], Self: letters[p], Right: letters[(p+1)%n]}
		}
		if shift := c.breakingShift(view(e.before), view(e.after)); shift != nil {
			e.rename(shift)
			return
		}
	}
}

func (e *example) rename(r table.Renaming) {
	for p := range e.before {
		e.before[p] = r[e.before[p]]
		e.after[p] = r[e.after[p]]
	}
}
