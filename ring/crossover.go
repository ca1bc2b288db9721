package ring

import (
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// Pair is the local state of a cross-over.
type Pair[W, S comparable] struct {
	Weak   W
	Strong S
}

// Crossover returns the cross-over composition of Beauquier, Gradinariu and
// Johnen (Definition 12). A process is enabled exactly when strong enables it.
// It runs strong's statement and, if a guard of weak holds too, weak's; both
// read the old configuration. If strong is deterministic and k-fair, weak sees
// a k-bounded daemon whatever the real one does.
//
// The actions are named "w+s" for each pair, and "s" for strong alone, with
// brackets where cross-overs nest. Weak draws its coins first. Each part keeps its
// own roles; the composite's role is a code for the two, which [OnWeak] and
// [OnStrong] take apart. If a part has Overlap, the daemon picks that part's
// action. A fair action of a part is owed whichever action it is paired with.
// A later change to a part does not change the cross-over.
func Crossover[W, S comparable](weak Protocol[W], strong Protocol[S]) Protocol[Pair[W, S]] {
	p := Protocol[Pair[W, S]]{Name: weak.Name + "-x-" + strong.Name, Overlap: weak.Overlap || strong.Overlap}
	if weak.Description != "" && strong.Description != "" {
		p.Description = "Two protocols run together, and the weak one acts only when the strong one does. " +
			"Weak, " + weak.Name + ": " + weak.Description + " Strong, " + strong.Name + ": " + strong.Description
	}
	weak.Actions = ownActions(weak, p.Overlap)
	strong.Actions = ownActions(strong, p.Overlap)
	if weak.Min != nil || strong.Min != nil {
		p.Min = func(n int) Pair[W, S] { return Pair[W, S]{least(weak, n), least(strong, n)} }
	}
	if weak.Max != nil && strong.Max != nil {
		p.Max = func(n int) Pair[W, S] { return Pair[W, S]{weak.Max(n), strong.Max(n)} }
	}
	if weak.Supports != nil || strong.Supports != nil {
		p.Supports = func(n int) bool {
			return (weak.Supports == nil || weak.Supports(n)) && (strong.Supports == nil || strong.Supports(n))
		}
	}
	p.Role = joinRoles(weak.Role, strong.Role)
	for _, s := range strong.Actions {
		for _, w := range weak.Actions {
			p.Actions = append(p.Actions, together(bracketed(w.Name)+"+"+bracketed(s.Name), w, s))
		}
		idle := Action[W]{
			Guard: func(v View[W]) bool { return !weak.Enabled(v) },
			Do:    func(v View[W], _ Coins) W { return v.Self() },
		}
		p.Actions = append(p.Actions, together(bracketed(s.Name), idle, s))
	}
	made := &core.Crossover{Row: len(weak.Actions) + 1}
	for i := range p.Actions {
		a := &p.Actions[i]
		made.Functions = append(made.Functions, core.ClosureOf(&a.Guard), core.ClosureOf(&a.Do))
		a.compound = a.MadeBy(made)
	}
	return p
}

// bracketed keeps a pair of actions apart from a part's own compound action.
func bracketed(name string) string {
	if strings.Contains(name, "+") {
		return "(" + name + ")"
	}
	return name
}

// together leaves a function nil if either part's is, for Validate to report.
func together[W, S comparable](name string, w Action[W], s Action[S]) Action[Pair[W, S]] {
	both := Action[Pair[W, S]]{Name: name, Fair: w.Fair || s.Fair}
	both.compound = core.Join(core.Promises(w.compound, w.Name, w.Fair), core.Promises(s.compound, s.Name, s.Fair))
	if w.Guard != nil && s.Guard != nil {
		both.Guard = func(v View[Pair[W, S]]) bool { return s.Guard(strongView(&v)) && w.Guard(weakView(&v)) }
	}
	if w.Do != nil && s.Do != nil {
		both.Do = func(v View[Pair[W, S]], c Coins) Pair[W, S] {
			return Pair[W, S]{w.Do(weakView(&v), c), s.Do(strongView(&v), c)}
		}
	}
	return both
}

// OnWeak lifts a predicate on the weak part's views to the cross-over. Name the
// other part's state type: OnWeak[Token](isLeader).
func OnWeak[S, W comparable](holds func(View[W]) bool) func(View[Pair[W, S]]) bool {
	if holds == nil {
		return nil
	}
	lift := &core.Lift{Part: core.Weak}
	lifted := func(v View[Pair[W, S]]) bool {
		held := holds(weakView(&v))
		(*core.View[Pair[W, S]])(&v).NoteLift(lift)
		return held
	}
	lift.Predicate = core.ClosureOf(&lifted)
	return lifted
}

// OnStrong is [OnWeak] for the strong part.
func OnStrong[W, S comparable](holds func(View[S]) bool) func(View[Pair[W, S]]) bool {
	if holds == nil {
		return nil
	}
	lift := &core.Lift{Part: core.Strong}
	lifted := func(v View[Pair[W, S]]) bool {
		held := holds(strongView(&v))
		(*core.View[Pair[W, S]])(&v).NoteLift(lift)
		return held
	}
	lift.Predicate = core.ClosureOf(&lifted)
	return lifted
}

// ownActions returns a part's actions, out of reach of later changes to the part. Two true
// guards stay an error in a part without Overlap, though the whole may have it.
func ownActions[S comparable](part Protocol[S], wholeOverlaps bool) []Action[S] {
	part.Actions = append([]Action[S](nil), part.Actions...)
	if part.Overlap || !wholeOverlaps {
		return part.Actions
	}
	actions := append([]Action[S](nil), part.Actions...)
	for i, a := range actions {
		if a.Guard == nil {
			continue
		}
		actions[i].Guard = func(v View[S]) bool {
			enabled, err := part.enabledActions(v)
			if err != nil {
				panic(err)
			}
			return len(enabled) == 1 && enabled[0] == i
		}
	}
	return actions
}

func least[S comparable](p Protocol[S], n int) (zero S) {
	if p.Min == nil {
		return zero
	}
	return p.Min(n)
}

// joinRoles keeps roles that go by place recognizable, so that one proof still covers
// many sizes.
func joinRoles(weak, strong func(index, n int) int) func(index, n int) int {
	if weak == nil && strong == nil {
		return nil
	}
	joined := func(index, n int) int { return core.JoinRoles(roleOf(weak, index, n), roleOf(strong, index, n)) }
	if core.GoesByPlace(weak, Rooted, Ends) && core.GoesByPlace(strong, Rooted, Ends) {
		return core.RoleByPlace(joined(0, 3), joined(1, 3), joined(2, 3))
	}
	return joined
}

func roleOf(role func(index, n int) int, index, n int) int {
	if role == nil {
		return 0
	}
	return role(index, n)
}

func weakView[W, S comparable](v *View[Pair[W, S]]) View[W] {
	whole := (*core.View[Pair[W, S]])(v)
	left, self, right := whole.States()
	role, _ := core.SplitRoles(whole.Role())
	return View[W](core.Project(whole, &left.Weak, &self.Weak, &right.Weak, role))
}

func strongView[W, S comparable](v *View[Pair[W, S]]) View[S] {
	whole := (*core.View[Pair[W, S]])(v)
	left, self, right := whole.States()
	_, role := core.SplitRoles(whole.Role())
	return View[S](core.Project(whole, &left.Strong, &self.Strong, &right.Strong, role))
}
