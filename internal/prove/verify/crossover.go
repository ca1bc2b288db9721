package verify

import "slices"

// Part says which part of a cross-over a table is of.
//
// In a cross-over a process is enabled when the strong part enables it. It then runs the
// strong part's statement and, if the weak part is enabled too, that one's. Neither part
// reads the other. So a claim whose atoms read one part can be proved on that part's table
// alone, which has far fewer views:
//
//   - The strong part runs as it would alone. Every step and trap of the whole is one of
//     that part, so any claim carries over.
//   - The weak part's table lets a process act at any time, to no effect where that part
//     is disabled. Every step of the whole is one of that table, though not a synchronous
//     one. So closure and invariants carry over.
//   - If the strong part serves everybody [ByRule], the whole never rests, and its every
//     endless run picks each process again and again. So the weak part has a prompt daemon
//     whatever the real one does, and claims about its traps carry over.
//
// This is the argument of Beauquier, Gradinariu and Johnen for their composition.
type Part string

// The parts.
const (
	Whole  Part = ""
	Weak   Part = "weak"
	Strong Part = "strong"
)

// Parts holds the tables of the two parts of a cross-over, without labels.
type Parts struct {
	Weak, Strong *Table
	// enabling gives, by place, a view in which the strong part is enabled, if there is any.
	enabling [3]View
}

// TabulateParts is [Tabulate] for code that is known to be a cross-over. Its states are
// numbered weak*strongStates + strong.
func TabulateParts(code Code, weakStates, strongStates int, roles bool, budget Budget) (_ *Parts, err error) {
	p := new(Parts)
	strong := &partCode{Code: code, part: Strong, strongStates: State(strongStates)}
	if p.Strong, err = Tabulate(strong, strongStates, roles, budget); err != nil {
		return nil, err
	}
	for index, rule := range p.Strong.Rule {
		if v := p.Strong.View(index); len(p.Strong.Rules[rule]) > 0 {
			p.enabling[v.Place] = v
		}
	}
	p.Weak, err = Tabulate(p.code(Weak, code), weakStates, roles, budget)
	return p, err
}

// Labelled returns the table of one part with the labels that the cross-over's code gives,
// which must be known to read no other part.
func (p *Parts) Labelled(part Part, code Code, budget Budget) (*Table, error) {
	table := p.Strong
	if part == Weak {
		table = p.Weak
	}
	labelled, err := table.Labelled(p.code(part, code), budget)
	if err != nil {
		return nil, err
	}
	labelled.part, labelled.strong = part, p.Strong
	return labelled, nil
}

func (p *Parts) code(part Part, code Code) Code {
	return &partCode{Code: code, part: part, strongStates: State(p.Strong.States), enabling: p.enabling}
}

// partCode is the code of one part: that of the whole, with the other part's states fixed.
type partCode struct {
	Code
	part         Part
	strongStates State
	enabling     [3]View
	actions      []Action
}

// whole returns a view of the cross-over that has a view of the part.
func (c *partCode) whole(v View) View {
	if c.part == Strong {
		return v // with the weak part's least states
	}
	strong, states := c.enabling[v.Place], c.strongStates
	return View{Place: v.Place, Left: v.Left*states + strong.Left, Self: v.Self*states + strong.Self, Right: v.Right*states + strong.Right}
}

func (c *partCode) Labels(v View) uint32 { return c.Code.Labels(c.whole(v)) }

func (c *partCode) Actions(v View) []Action {
	actions := c.Code.Actions(c.whole(v))
	c.actions = slices.Grow(c.actions[:0], len(actions))[:len(actions)]
	for i, action := range actions {
		next := c.actions[i].Next[:0]
		for _, state := range action.Next {
			if c.part == Strong {
				next = append(next, state%c.strongStates)
			} else {
				next = append(next, state/c.strongStates)
			}
		}
		slices.Sort(next)
		c.actions[i] = Action{Name: action.Name, Next: slices.Compact(next)}
	}
	return c.actions
}

// Restate returns what must be proved of a table, for a claim about the whole protocol to
// hold on some sizes. The error matches [ErrRejected] if nothing will do.
func (t *Table) Restate(claim Claim, sizes Sizes, budget Budget) (Claim, error) {
	switch {
	case t.part == Whole:
		return claim, nil
	case claim.Test != nil:
		return claim, reject("a test on steps may read both parts of the cross-over")
	case t.part == Strong:
		return claim, nil
	}
	claim.Everyone = false
	switch claim.Kind {
	case Closed, Always:
		return claim, nil
	case Converges, Attracts, Stabilizes, Unique, Circulates:
		claim.Prompt = true
		strong := &checker{table: t.strong, sizes: sizes, budget: budget}
		return claim, strong.checkService(ByRule)
	default:
		return claim, reject("this kind of claim does not carry over from the weak part")
	}
}
