package levels

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// choice picks an outcome for a view, by its place among those of an action.
type choice func(t *verify.Table, v verify.View, outcomes []verify.State) int

func firstOutcome(*verify.Table, verify.View, []verify.State) int  { return 0 }
func secondOutcome(*verify.Table, verify.View, []verify.State) int { return 1 }

// calming picks an outcome that disables the process, if its neighbours stay as they are.
func calming(t *verify.Table, v verify.View, outcomes []verify.State) int {
	disables := func(next verify.State) bool {
		return len(t.Rules[t.Rule[t.Index(verify.View{Place: v.Place, Left: v.Left, Self: next, Right: v.Right})]]) == 0
	}
	if i := slices.IndexFunc(outcomes, disables); i >= 0 {
		return i
	}
	return max(0, slices.IndexFunc(outcomes, func(next verify.State) bool { return next != v.Self }))
}

// staying picks an outcome that changes nothing, if there is one.
func staying(t *verify.Table, v verify.View, outcomes []verify.State) int {
	if i := slices.Index(outcomes, v.Self); i >= 0 {
		return i
	}
	return calming(t, v, outcomes)
}

// coinPlans are the rules to try. Each has a choice for a process with nothing to its
// left, with a token there, with a mover there, and with both.
var coinPlans = [][4]choice{
	{calming, calming, staying, staying},
	{secondOutcome, secondOutcome, firstOutcome, firstOutcome},
	{firstOutcome, secondOutcome, firstOutcome, secondOutcome},
	{secondOutcome, firstOutcome, secondOutcome, firstOutcome},
	{calming, staying, calming, staying},
	{calming, calming, calming, calming},
	{firstOutcome, firstOutcome, firstOutcome, firstOutcome},
	{secondOutcome, secondOutcome, secondOutcome, secondOutcome},
}

// coinRules returns the distinct ways to fix the coins that are worth a try. For a protocol
// without coins, the only one is nil.
func (f *finder) coinRules() (rules [][]uint16) {
	t := f.Table
	draws := func(a verify.Action) bool { return len(a.Next) > 1 }
	if !slices.ContainsFunc(slices.Concat(t.Rules...), draws) {
		return [][]uint16{nil}
	}
	for _, plan := range coinPlans {
		coins := make([]uint16, 4*t.Views())
		for view, rule := range t.Rule {
			action := slices.IndexFunc(t.Rules[rule], draws)
			for i := 0; i < len(plan) && action >= 0; i++ {
				coins[4*view+i] = uint16(plan[i](t, t.View(view), t.Rules[rule][action].Next))
			}
		}
		if !slices.ContainsFunc(rules, func(other []uint16) bool { return slices.Equal(other, coins) }) {
			rules = append(rules, coins)
		}
	}
	return rules
}
