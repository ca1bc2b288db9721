package verify

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// State is the number of a local state.
type State = int32

// Place is all that a role may depend on.
type Place int32

// The places. On a ring without roles, a table knows only the first of these.
const (
	Middle Place = iota
	First        // process 0
	Last         // process N-1
)

// View is what a process sees.
type View struct {
	Place             Place
	Left, Self, Right State
}

// Action is an enabled action, with every next state that its coins can give, ascending.
type Action struct {
	Name string
	Next []State
}

// Calls reports on the calls of the user's code.
type Calls interface {
	// ReadRight reports whether one has read a right neighbour since it was last asked.
	ReadRight() bool
	// Err returns the first fault in the user's code. After one, answers mean nothing.
	Err() error
}

// Code is the user's callbacks, on a ring of at least 3.
type Code interface {
	// Actions lists the enabled actions. The list is valid until the next call.
	Actions(v View) []Action
	// Labels returns the atoms that hold, as a bit set.
	Labels(v View) uint32
	Calls
}

// Table is a protocol, on all the ring sizes that its callbacks can't tell apart.
type Table struct {
	States int
	// Roles is set if views differ by their place, and TwoWay if by their right
	// neighbour. With neither, a view is numbered left*States + self.
	Roles, TwoWay bool
	// Labels gives, by view, the atoms that hold, as a bit set.
	Labels []uint32
	// Rule gives, by view, the place in Rules of the actions that are enabled.
	Rule  []int32
	Rules [][]Action

	// part is set for a part of a cross-over, and strong is then the table of its strong part.
	part   Part
	strong *Table
}

// Views returns how many views the table tells apart, or math.MaxInt32 if that is less.
func (t *Table) Views() int {
	states := int64(t.States)
	views := states * states
	if t.TwoWay {
		views *= states
	}
	if t.Roles {
		views *= 3
	}
	return int(min(views, math.MaxInt32))
}

// Index returns the number of a view.
func (t *Table) Index(v View) int {
	if !t.Roles {
		v.Place = Middle
	}
	index := (int(v.Place)*t.States+int(v.Left))*t.States + int(v.Self)
	if t.TwoWay {
		return index*t.States + int(v.Right)
	}
	return index
}

// View undoes Index. What the table does not tell apart is 0.
func (t *Table) View(index int) (v View) {
	if t.TwoWay {
		index, v.Right = index/t.States, State(index%t.States)
	}
	index, v.Self = index/t.States, State(index%t.States)
	v.Place, v.Left = Place(index/t.States), State(index%t.States)
	return v
}

// ImpureError says that the user's code gave two answers for one view.
type ImpureError struct{ View View }

func (ImpureError) Error() string { return "a callback gives different answers for one view" }

// ErrTooManyViews is the error of a protocol whose table would be too large.
var ErrTooManyViews = errors.New("there are too many views for a table")

const (
	mostViews = 1 << 25
	viewBytes = 8
	// CallWork is what it counts for to evaluate one view, once.
	CallWork = 15
)

// Tabulate returns the table of a protocol's actions, without labels.
func Tabulate(code Code, states int, roles bool, budget Budget) (*Table, error) {
	var (
		rules [][]Action
		known = map[string]int32{}
		key   []byte
		spent error
	)
	t, rule, err := evaluate(&Table{States: states, Roles: roles}, code, budget, func(v View) int32 {
		actions := code.Actions(v)
		key = key[:0]
		for _, a := range actions {
			key = append(binary.AppendUvarint(key, uint64(len(a.Name))), a.Name...)
			key = binary.AppendUvarint(key, uint64(len(a.Next)))
			for _, next := range a.Next {
				key = binary.AppendUvarint(key, uint64(next))
			}
		}
		spent = cmp.Or(spent, budget.Spend(len(key)))
		number, seen := known[string(key)]
		if !seen {
			number = int32(len(rules))
			known[string(key)] = number
			rules = append(rules, cloneActions(actions))
		}
		return number
	})
	if err := cmp.Or(err, spent); err != nil {
		return nil, err
	}
	t.Rule, t.Rules, t.Labels = rule, rules, make([]uint32, len(rule))
	return t, nil
}

func cloneActions(actions []Action) (clone []Action) {
	for _, a := range actions {
		clone = append(clone, Action{Name: a.Name, Next: slices.Clone(a.Next)})
	}
	return clone
}

// Labelled returns the same table with the labels that code gives.
func (t *Table) Labelled(code Code, budget Budget) (*Table, error) {
	labelled, labels, err := evaluate(t, code, budget, code.Labels)
	if err != nil {
		return nil, err
	}
	labelled.Labels = labels
	return labelled, nil
}

// evaluate calls the user's code on every view, at least twice. It returns
// the answers with a copy of t, which is two-way if the code read a right neighbour.
func evaluate[T comparable](t *Table, calls Calls, budget Budget, answer func(View) T) (*Table, []T, error) {
	if err := t.fit(budget); err != nil {
		return nil, nil, err
	}
	// A guard that is random may well agree with itself once, so a small table gets more passes.
	const mostPasses, affordableCalls = 16, 1 << 14
	passes := min(max(2, affordableCalls/t.Views()), mostPasses)
	// Paid in advance, so that a table that is out of reach costs nothing.
	if err := budget.Spend(passes * CallWork * t.Views()); err != nil {
		return nil, nil, err
	}
	answers := make([]T, t.Views())
	for pass := range passes {
		for index := range answers {
			v := t.View(index)
			got := answer(v)
			if err := cmp.Or(calls.Err(), budget.Spend(0)); err != nil {
				return nil, nil, err
			}
			if calls.ReadRight() && !t.TwoWay {
				wider, err := t.twoWay(budget)
				if err != nil {
					return nil, nil, err
				}
				return evaluate(wider, calls, budget, answer)
			}
			if pass > 0 && got != answers[index] {
				return nil, nil, ImpureError{View: v}
			}
			answers[index] = got
		}
	}
	return new(*t), answers, nil
}

func (t *Table) fit(budget Budget) error {
	if t.States > math.MaxUint16 || t.Views() > mostViews {
		return ErrTooManyViews
	}
	return budget.Fit(viewBytes * int64(t.Views()))
}

// twoWay returns a table that says the same as a one-way table, of each right neighbour.
func (t *Table) twoWay(budget Budget) (*Table, error) {
	wider := &Table{States: t.States, Roles: t.Roles, TwoWay: true, Rules: t.Rules}
	if err := cmp.Or(wider.fit(budget), budget.Spend(len(t.Rule)*t.States)); err != nil {
		return nil, err
	}
	for index := range t.Rule {
		for range t.States {
			wider.Rule = append(wider.Rule, t.Rule[index])
			wider.Labels = append(wider.Labels, t.Labels[index])
		}
	}
	return wider, nil
}
