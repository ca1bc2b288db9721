package behaviour

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// A debt is one list of a version's FairActions. A fair daemon owes it only while it
// stays enabled, so two versions can offer the same choices in every view and still
// differ, by dividing them among their fair actions in other ways.
type debt struct {
	actions []int
	// contested is set if some view offers another action beside it. Otherwise it is
	// paid by picking the process.
	contested bool
	// twins lists the other version's debts that have offered the same in every view.
	twins []*debt
}

type debts struct{ before, after []*debt }

func newDebts(before, after *engine.Model) (d debts) {
	for _, actions := range before.FairActions {
		d.before = append(d.before, &debt{actions: actions})
	}
	for _, actions := range after.FairActions {
		d.after = append(d.after, &debt{actions: actions, twins: slices.Clone(d.before)})
	}
	for _, earlier := range d.before {
		earlier.twins = slices.Clone(d.after)
	}
	return d
}

// offer returns those of a view's rules that pay the debt.
func (d *debt) offer(rules []engine.Rule) []engine.Rule {
	paying := slices.DeleteFunc(slices.Clone(rules), func(r engine.Rule) bool { return !slices.Contains(d.actions, r.Action) })
	d.contested = d.contested || 0 < len(paying) && len(paying) < len(rules)
	return paying
}

// compareDebts takes in the rules of one view.
func (c *comparison) compareDebts(before, after []engine.Rule) {
	for _, d := range c.debts.before {
		own := d.offer(before)
		d.twins = slices.DeleteFunc(d.twins, func(twin *debt) bool { return !c.sameChoices(own, twin.offer(after)) })
	}
	for _, d := range c.debts.after {
		own := d.offer(after)
		d.twins = slices.DeleteFunc(d.twins, func(twin *debt) bool { return !c.sameChoices(twin.offer(before), own) })
	}
}

// noteDebts names the debts that only one version has, once every view is compared.
func (c *comparison) noteDebts() {
	note := func(debts []*debt, m *engine.Model, here, there string) {
		for _, d := range debts {
			if d.contested && len(d.twins) == 0 {
				c.result.Notes = append(c.result.Notes,
					fmt.Sprintf("N=%d: the fair action %s is owed %s, but nothing like it %s", m.N, m.Actions[d.actions[0]], here, there))
			}
		}
	}
	note(c.debts.before, c.before.Model, "before", "after")
	note(c.debts.after, c.after.Model, "after", "before")
}
