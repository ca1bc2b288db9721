package properties

import (
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// judgeTrace checks that a legal trace breaks the property.
func (k *checker[S]) judgeTrace(steps []ring.Step, before, end ring.Config[S]) error {
	switch k.spec.Kind {
	case core.Closed, core.Preserves, core.PreservesEach, core.NeverGrows:
		if len(steps) == 0 {
			return errors.New("the trace has no step")
		}
		if err := expect(k.spec.From, before, true); err != nil {
			return core.Errorf("before the last step: %w", err)
		}
		if ok, err := k.allows(core.Config[S](before), core.Config[S](end)); err != nil || !ok {
			return err
		}
		return core.Errorf("the last step keeps %s", k.spec.Name)
	case core.Always:
		return expect(k.spec.To, end, false)
	case core.NoDeadlock:
		if err := k.expectAssumed(end); err != nil {
			return err
		}
		return k.expectTerminal(end)
	case core.ConvergesWithin:
		if err := k.expectOnTheWay(end); err != nil {
			return core.Errorf("after %d steps: %w", len(steps), err)
		}
		if len(steps) >= k.bound {
			return nil
		}
		if err := k.expectTerminal(end); err != nil {
			return core.Errorf("the trace has %d of %d steps, and %w", len(steps), k.bound, err)
		}
		return nil
	case core.ConvergesIn:
		return expectCostAbove(k.bound, ring.Unit(k.spec.Unit), steps, k.rounds.begun)
	case core.Fair:
		return expectOvertaking(k.bound, steps)
	case core.Converges, core.Attracts, core.Stabilizes, core.EventuallyUnique, core.Circulates:
		return core.Errorf("only a trap can refute %s", k.spec.Name)
	}
	return unknownKind(k.spec.Name)
}

func unknownKind(property string) error {
	return core.Errorf("the checker does not know the kind of %s", property)
}

// sum adds up the weights of a NeverGrows, without overflow.
func (k *checker[S]) sum(c core.Config[S]) *big.Int {
	sum := new(big.Int)
	for p := range k.n {
		sum.Add(sum, big.NewInt(int64(k.spec.Weight(c.View(p)))))
	}
	return sum
}

// allows reports whether a step from the premise keeps a one-step property.
func (k *checker[S]) allows(before, after core.Config[S]) (ok bool, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = core.Malformed("property %q panics on a step from %v: %v", k.spec.Name, before, r)
		}
	}()
	if k.spec.Kind == core.Closed {
		return k.spec.From.Holds(after)
	}
	if k.spec.Kind == core.Preserves {
		return k.spec.Step(before, after), nil
	}
	if k.spec.Kind == core.NeverGrows {
		return k.sum(after).Cmp(k.sum(before)) <= 0, nil
	}
	for p := range k.n {
		if !k.spec.StepEach(before.View(p), after.View(p)) {
			return false, nil
		}
	}
	return true, nil
}

// expectOvertaking looks for a process that acts more than k times after the
// last action of another. The one that has waited longest is overtaken most.
func expectOvertaking(k int, steps []ring.Step) error {
	lastAction := map[int]int{}
	for i, step := range steps {
		for _, m := range step {
			lastAction[m.Process] = i
		}
	}
	since := len(steps)
	for _, i := range lastAction {
		since = min(since, i+1)
	}
	actions := map[int]int{}
	for _, m := range slices.Concat(steps[since:]...) {
		actions[m.Process]++
		if actions[m.Process] > k {
			return nil
		}
	}
	return core.Errorf("no process acts more than %d times after another's last action", k)
}

func expectCostAbove(bound int, unit ring.Unit, steps []ring.Step, rounds int) error {
	var cost int
	switch unit {
	case ring.Steps:
		cost = len(steps)
	case ring.Moves:
		cost = len(slices.Concat(steps...))
	case ring.Rounds:
		cost = rounds
	default:
		return core.Errorf("the checker does not know the unit %q", unit)
	}
	if cost <= bound {
		return core.Errorf("the trace takes %d %s, which is within the bound of %d", cost, unit, bound)
	}
	return nil
}

// roundCounter counts rounds from their first steps.
type roundCounter struct {
	begun int
	// pending holds the processes that the current round still waits for.
	pending map[int]bool
}

// step notes a step, given the actions that were enabled before it.
func (r *roundCounter) step(enabled [][]int, step ring.Step) {
	maps.DeleteFunc(r.pending, func(p int, _ bool) bool { return len(enabled[p]) == 0 })
	if len(r.pending) == 0 {
		r.begun++
		r.pending = map[int]bool{}
		for p, actions := range enabled {
			if len(actions) > 0 {
				r.pending[p] = true
			}
		}
	}
	for _, m := range step {
		delete(r.pending, m.Process)
	}
}
