package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// probabilityTolerance allows for rounding in a sum of probabilities.
const probabilityTolerance = 1e-9

// Validate reports the first place, as a JSON path, where the document
// disagrees with its own declarations. A valid document can be drawn; whether
// it is a certificate only its protocol can say.
func (d *Document) Validate() error {
	if d == nil {
		return errors.New("there is no document")
	}
	v := validator{Document: d}
	for _, check := range []func() error{v.header, v.version, v.declarations, v.network, v.body} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// validator's methods return errors that start with the rest of the path, so
// that a path is built only on the way out of a failure.
type validator struct {
	*Document
	actions, marks map[string]bool
	// lastGroup holds, by process, the last step or pick that listed it.
	lastGroup []int
	group     int
	// traffic is what a network's links hold before the step being checked.
	traffic Traffic
}

// declare adds a name to a set that must not have it yet.
func declare(names map[string]bool, name string) error {
	if names[name] {
		return fault("duplicate name %.60q", name)
	}
	names[name] = true
	return nil
}

func (v *validator) header() error {
	if err := cmp.Or(checkFormat(v.Format), checkVersion(v.Version)); err != nil {
		return err
	}
	switch {
	case v.Kind != Trace && v.Kind != Trap && v.Kind != Run:
		return fmt.Errorf("kind: %.60q is not trace, trap or run", v.Kind)
	case v.Kind == Trap && len(v.Trap) == 0:
		return errors.New("trap: the kind is trap, but there are no nodes")
	case v.Kind != Trap && len(v.Trap) > 0:
		return fmt.Errorf("trap: the kind is %s, which has no nodes", v.Kind)
	case v.Protocol == "":
		return errors.New("protocol: the name is empty")
	case v.Property == "" && v.Kind != Run:
		return fmt.Errorf("property: a %s must name the property that it breaks", v.Kind)
	case v.Size < 2:
		return fmt.Errorf("size: a ring has at least 2 processes, not %d", v.Size)
	case len(v.Start.States) != v.Size:
		return under("start.states", v.wrongSize(len(v.Start.States)))
	case v.Size > core.MaxSize:
		return fmt.Errorf("size: %d is past the limit of %d processes", v.Size, core.MaxSize)
	case len(v.Roles) != 0 && len(v.Roles) != v.Size:
		return under("roles", v.wrongSize(len(v.Roles)))
	}
	return nil
}

func (v *validator) wrongSize(length int) error {
	return fault("has length %d, but the size is %d", length, v.Size)
}

func (v *validator) declarations() error {
	if len(v.Marks) == 0 || v.Marks[0] != Enabled {
		return fmt.Errorf("marks: the first must be %q", Enabled)
	}
	v.actions, v.marks = map[string]bool{}, map[string]bool{}
	fair := map[string]bool{}
	return cmp.Or(
		validateVariables("variables", v.Variables),
		each("actions", v.Actions, func(name string) error { return declare(v.actions, name) }),
		each("fair_actions", v.FairActions, func(name string) error { return cmp.Or(v.action(name), declare(fair, name)) }),
		each("marks", v.Marks, func(name string) error { return declare(v.marks, name) }),
	)
}

func (v *validator) body() error {
	v.lastGroup = make([]int, v.Size)
	if err := v.configuration(v.Start); err != nil {
		return under("start", err)
	}
	v.traffic = v.trafficOf(v.Start)
	return cmp.Or(each("steps", v.Steps, v.step), each("trap", v.Trap, v.node))
}

// trafficOf is nil unless the document is a network's.
func (v *validator) trafficOf(c Configuration) Traffic {
	if v.Network == nil {
		return nil
	}
	return TrafficOf(v.Size, c.Links)
}

func (v *validator) configuration(c Configuration) error {
	if len(c.States) != v.Size {
		return under(".states", v.wrongSize(len(c.States)))
	}
	return cmp.Or(each(".states", c.States, v.state), v.links(c.Links), under(".marks", v.marked(c.Marks.AsToggles())))
}

func (v *validator) state(s State) error { return validateValues(s, v.Variables, "variables") }

func (v *validator) marked(marks Toggles) error {
	for _, m := range marks {
		name := m.Mark
		if !v.marks[name] {
			return fault("unknown mark %.60q: \"marks\" does not list it", name)
		}
		previous := -1
		err := each("", m.Processes, func(p int) error {
			if p >= 0 && p <= previous {
				return fault("process %d follows %d, but the list must ascend", p, previous)
			}
			previous = p
			return v.process(p)
		})
		if err != nil {
			return under("."+pathKey(name), err)
		}
	}
	return nil
}

func (v *validator) process(p int) error {
	if p < 0 || p >= v.Size {
		return fault("process %d is outside 0..%d", p, v.Size-1)
	}
	return nil
}

// member checks a process of the current step or pick.
func (v *validator) member(p int) error {
	if err := v.process(p); err != nil {
		return err
	}
	if v.lastGroup[p] == v.group {
		return fault("process %d moves twice in one step", p)
	}
	v.lastGroup[p] = v.group
	return nil
}

func (v *validator) action(name string) error {
	switch {
	case v.actions[name]:
		return nil
	case name == "":
		return fault("the action is missing")
	}
	return fault("unknown action %.60q: \"actions\" does not list it", name)
}

func coin(result int) error {
	if result < 0 {
		return fault("a coin cannot give %d", result)
	}
	return nil
}

func (v *validator) step(s Step) error {
	if len(s.Moves) == 0 && s.Event == nil {
		return under(".moves", fault("a step needs at least one move"))
	}
	if s.Fault && v.Kind != Run {
		return under(".fault", fault("only a run may have faults, not a %s", v.Kind))
	}
	v.group++
	if err := each(".moves", s.Moves, func(m Move) error { return v.move(m, s.Fault) }); err != nil {
		return err
	}
	return cmp.Or(v.networkStep(&s), under(".toggled", v.marked(s.Toggled)))
}

func (v *validator) move(m Move, isFault bool) error {
	var action error
	if !isFault {
		action = under(".action", v.action(m.Action))
	} else if m.Action != "" || len(m.Coins) > 0 {
		action = fault("a fault has no action and no coins")
	}
	return cmp.Or(under(".process", v.member(m.Process)), action, each(".coins", m.Coins, coin), under(".state", v.state(m.State)))
}

func (v *validator) node(n Node) error {
	if err := v.configuration(n.Configuration); err != nil {
		return err
	}
	traffic := v.trafficOf(n.Configuration)
	counted := map[[2]int]bool{}
	return cmp.Or(
		each(".counts", n.Counts, func(c Count) error {
			pair := [2]int{c.Waiter, c.Actor}
			switch {
			case c.Waiter == c.Actor:
				return fault("process %d cannot wait for itself", c.Waiter)
			case counted[pair]:
				return fault("duplicate count for waiter %d and actor %d", c.Waiter, c.Actor)
			case c.Times < 1:
				return under(".times", fault("a listed count is at least 1, not %d", c.Times))
			}
			counted[pair] = true
			return cmp.Or(under(".waiter", v.process(c.Waiter)), under(".actor", v.process(c.Actor)))
		}),
		each(".picks", n.Picks, func(p Pick) error { return cmp.Or(v.pick(p), v.event(p.Event, traffic, p.Processes)) }),
	)
}

func (v *validator) pick(p Pick) error {
	if len(p.Processes) == 0 && p.Event == nil {
		return under(".processes", fault("a pick needs at least one process"))
	}
	v.group++
	total, reached := 0.0, map[int]bool{}
	err := cmp.Or(
		each(".processes", p.Processes, v.member),
		under(".actions", oneEach(len(p.Actions), p)),
		each(".actions", p.Actions, v.action),
		each(".outcomes", p.Outcomes, func(o Outcome) error {
			switch {
			case o.To < 0 || o.To >= len(v.Trap):
				return under(".to", fault("node %d is outside the trap's 0..%d", o.To, len(v.Trap)-1))
			case reached[o.To]:
				return under(".to", fault("an earlier outcome already leads to node %d", o.To))
			case !(o.Probability > 0 && o.Probability <= 1+probabilityTolerance):
				return under(".probability", fault("%v is not above 0 and at most 1", o.Probability))
			}
			total, reached[o.To] = total+o.Probability, true
			return under(".coins", cmp.Or(
				oneEach(len(o.Coins), p),
				each("", o.Coins, func(results []int) error { return each("", results, coin) }),
			))
		}),
	)
	switch {
	case err != nil:
		return err
	case math.Abs(total-1) <= probabilityTolerance:
		return nil
	case total < 1:
		return under(".outcomes", fault("the probabilities sum to %v, not 1: an outcome is missing", total))
	}
	return under(".outcomes", fault("the probabilities sum to %v, not 1", total))
}

// oneEach checks the length of a list with an entry for each picked process.
func oneEach(length int, p Pick) error {
	if length != len(p.Processes) {
		return fault("has length %d, but \"processes\" has length %d", length, len(p.Processes))
	}
	return nil
}
