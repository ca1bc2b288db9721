package walk

import (
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// query asks for a configuration, or for a step from one. Its formulas have no opaque parts.
type query struct {
	// before is what the configuration must satisfy.
	before verify.Formula
	// If step is set, a legal step must lead from there to one that satisfies after.
	step  bool
	after verify.Formula
	// If breaks is set, it must also hold for the views of some process before and after.
	breaks func(before, after table.View) bool
	// twoWay says that breaks may read the right neighbour, even if the table does not.
	twoWay bool
	// anySize says that the formulas are for a ring of [table.AnySize].
	anySize bool
}

// node is all that matters, of the processes so far, to those that are still to come.
//
// The walk keeps one letter ahead of the process that it deals with, if the ring is
// two-way, and judges the view after the step one process behind.
type node struct {
	// old and new hold the latest letters before and after the step, the very latest
	// last. Those that will not be read again are 0.
	old           [3]table.Letter
	new           [2]table.Letter
	pick          table.Pick
	broken        bool // breaks has held
	before, after standing
}

// column is what one stage of the walk chooses.
type column struct {
	old, new table.Letter
	moved    bool
}

func (n node) latest() column { return column{old: n.old[2], new: n.new[1], moved: n.pick.LastMoved()} }

// anyGuide lets a stage choose any letter.
const anyGuide = -1

// stage is what the walk must know of the place of a process.
type stage struct {
	class, leftClass int32
	// judges is unset for the first processes, whose views after the step are not yet known.
	judges bool
	// guide is what the chosen letter must project to, or anyGuide.
	guide int32
}

// stepper extends nodes by one process.
type stepper struct {
	query  query
	table  *table.Table
	daemon table.Daemon
	meter  *proof.Meter
	twoWay bool
	// projected gives each letter's guide.
	projected table.Renaming

	// mark numbers each row by the labels that the query reads.
	mark          []int32
	before, after *tally
	choices       map[table.View][]choice
}

// choice is those next letters that give a process the same mark.
type choice struct {
	mark    int32
	letters []table.Letter
}

func newStepper(q query, t *table.Table, d table.Daemon, meter *proof.Meter) *stepper {
	s := &stepper{query: q, table: t, daemon: d, meter: meter, twoWay: t.TwoWay || q.twoWay, choices: map[table.View][]choice{}}
	read := table.LabelsOf(q.before) | table.LabelsOf(q.after)
	var marks []table.Labels
	numbers := map[table.Labels]int32{}
	for _, row := range t.Rows {
		labels := row.Labels & read
		if _, ok := numbers[labels]; !ok {
			numbers[labels] = int32(len(marks))
			marks = append(marks, labels)
		}
		s.mark = append(s.mark, numbers[labels])
	}
	meter.Spend(2 * len(t.Rows))
	n := t.N()
	if q.anySize {
		n = table.AnySize
	}
	s.before = newTally(q.before, n, marks, meter)
	s.after = newTally(q.after, n, marks, meter)
	return s
}

// view returns the view that is complete once a third letter follows two others.
func (s *stepper) view(class int32, first, second, third table.Letter) table.View {
	if s.twoWay {
		return table.View{Class: class, Left: first, Self: second, Right: third}
	}
	return table.View{Class: class, Left: second, Self: third, Right: second}
}

// choicesAt groups the letters that may follow a node, so that the premise can rule out
// many at once.
func (s *stepper) choicesAt(n node, class int32) []choice {
	key := s.view(class, n.old[1], n.old[2], 0)
	choices, ok := s.choices[key]
	if ok {
		return choices
	}
	places := map[int32]int{}
	for l := range table.Letter(s.table.Letters) {
		mark := s.mark[s.table.RowIndex(s.view(class, n.old[1], n.old[2], l))]
		place, ok := places[mark]
		if !ok {
			place = len(choices)
			places[mark] = place
			choices = append(choices, choice{mark: mark})
		}
		choices[place].letters = append(choices[place].letters, l)
	}
	s.choices[key] = choices
	s.meter.Spend(2 * s.table.Letters)
	s.meter.Hold(int64(entryBytes*(1+len(choices)) + 4*s.table.Letters))
	return choices
}

// extend visits the nodes that may follow one.
func (s *stepper) extend(n node, at stage, visit func(node)) {
	for _, c := range s.choicesAt(n, at.class) {
		counted := n
		counted.before = s.before.add(n.before, c.mark)
		if !s.meter.Spend(1) || counted.before == lost {
			continue
		}
		s.meter.Spend(len(c.letters))
		for _, l := range c.letters {
			if at.guide == anyGuide || at.guide == int32(s.projected[l]) {
				s.act(counted, at, l, visit)
			}
		}
	}
}

// act tries all that the process may do, now that a letter has completed its view.
func (s *stepper) act(n node, at stage, letter table.Letter, visit func(node)) {
	try := func(next table.Letter, pick table.Pick) {
		advanced := s.advance(n, at, letter, next)
		advanced.pick = pick
		if advanced.after != lost {
			visit(advanced)
		}
	}
	if !s.query.step {
		try(0, 0)
		return
	}
	view := s.view(at.class, n.old[1], n.old[2], letter)
	row := s.table.Row(view)
	if pick, legal := s.daemon.Stay(n.pick, row); legal {
		try(view.Self, pick)
	}
	if pick, legal := s.daemon.Move(n.pick, row); legal {
		for _, next := range row.Next {
			try(next, pick)
		}
	}
}

// advance takes in a letter from before the step and one from after it, and judges the
// view after the step that this completes.
func (s *stepper) advance(n node, at stage, old, next table.Letter) node {
	const advanceWork = 3
	s.meter.Spend(advanceWork)
	if s.query.step && at.judges {
		before := s.view(at.class, n.old[1], n.old[2], old)
		if s.twoWay {
			before = s.view(at.leftClass, n.old[0], n.old[1], n.old[2])
		}
		after := s.view(before.Class, n.new[0], n.new[1], next)
		n.after = s.after.add(n.after, s.mark[s.table.RowIndex(after)])
		if s.query.breaks != nil && !n.broken {
			n.broken = s.query.breaks(before, after)
		}
	}
	n.old = [3]table.Letter{n.old[1], n.old[2], old}
	n.new = [2]table.Letter{n.new[1], next}
	if !s.twoWay {
		n.old[1] = 0
		n.new[0] = 0
	}
	if !s.twoWay || s.query.breaks == nil {
		n.old[0] = 0
	}
	return n
}

// accepts reports whether a node that has judged every process answers the query.
func (s *stepper) accepts(n node) bool {
	if !s.query.step {
		return s.before.holds[n.before]
	}
	return s.before.holds[n.before] && n.pick.Complete() && s.after.holds[n.after] && (n.broken || s.query.breaks == nil)
}
