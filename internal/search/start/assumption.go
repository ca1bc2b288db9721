package start

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Assumption moves configurations inside a problem's assumption, and changes as
// little as it can, so that a start keeps its shape. It is for one goroutine.
type Assumption struct {
	eval        *engine.Evaluator
	identifiers Identifiers

	// example is some configuration inside, once sought, or nil if none was found.
	example []engine.State
	sought  bool

	cells []engine.Cell
	tally engine.Tally
}

// NewAssumption returns the assumption of e's problem, which may have none.
func NewAssumption(e *engine.Evaluator) *Assumption {
	a := &Assumption{eval: e, identifiers: IdentifiersOf(e, e.Assume)}
	if e.Assume != nil {
		a.cells = make([]engine.Cell, e.N)
	}
	return a
}

// Check returns an error unless some configuration satisfies the assumption.
func (a *Assumption) Check(ctx context.Context) error {
	e := a.eval
	for _, id := range a.identifiers.all {
		if keys := id.countKeys(ctx, e); keys < e.N {
			return cmp.Or(e.Err(), ctx.Err(), core.Malformed("protocol %s: no configuration satisfies the assumption %s at N=%d: "+
				"only %d different keys were found for %s: widen the domains, or leave out the size", e.Name, e.Assume.Name, e.N, keys, id.formula.Name))
		}
	}
	if e.Assume == nil || a.seekExample(ctx) != nil || e.Err() != nil || ctx.Err() != nil {
		return cmp.Or(e.Err(), ctx.Err())
	}
	if a.listable() {
		return core.Malformed("protocol %s: no configuration satisfies the assumption %s at N=%d", e.Name, e.Assume.Name, e.N)
	}
	return core.Malformed("protocol %s: no configuration satisfies the assumption %s at N=%d, as far as a search can tell: "+
		"widen the domains, leave out the size, or build the assumption from Distinct, All and counts rather than Where", e.Name, e.Assume.Name, e.N)
}

// Holds reports whether a configuration is inside.
func (a *Assumption) Holds(states []engine.State) bool {
	if a.eval.Assume == nil {
		return true
	}
	a.eval.Scan(states, a.cells, &a.tally)
	return a.eval.Assumed(states, &a.tally)
}

const (
	// repairEdits is how many edits a repair may try for each process, and minEdits
	// how many on any ring.
	repairEdits, minEdits = 64, 512
	// exampleRepairs is how many repairs the search for an example may begin.
	exampleRepairs = 64
	// listLimit is the most configurations that it tries one by one.
	listLimit = 1 << 20
)

// Arrange moves a configuration inside, unless Check would fail. It leaves alone one
// that is there already.
func (a *Assumption) Arrange(states []engine.State, dice *engine.Dice) {
	if a.Holds(states) || a.repair(states, dice) || a.anyInside() == nil {
		return
	}
	// Take as much of the wanted configuration as the example can bear.
	wanted := slices.Clone(states)
	copy(states, a.example)
	a.Holds(states)
	for range min(4*a.eval.N, minEdits) {
		p := dice.IntN(a.eval.N)
		old, next := states[p], wanted[p]
		if dice.IntN(2) == 0 {
			next = a.edited(old, dice)
		}
		a.set(states, p, next)
		if !a.eval.Assumed(states, &a.tally) {
			a.set(states, p, old)
		}
	}
}

// Corrupt gives process p a random other state, if one keeps the configuration
// inside. It must be inside now.
func (a *Assumption) Corrupt(states []engine.State, p int, dice *engine.Dice) {
	e, old := a.eval, states[p]
	if e.Assume == nil {
		states[p] = e.OtherState(old, dice)
		return
	}
	a.Holds(states)
	for range minEdits {
		next := e.OtherState(old, dice)
		for _, id := range a.identifiers.all {
			next = id.withKeyOf(next, old) // a fault changes no identifier
		}
		a.set(states, p, next)
		if next != old && e.Assumed(states, &a.tally) {
			return
		}
	}
	states[p] = old
}

// repair searches locally, and reports whether it came inside.
func (a *Assumption) repair(states []engine.State, dice *engine.Dice) bool {
	e := a.eval
	a.identifiers.Separate(states, dice)
	a.Holds(states)
	distance := a.distance(e.Assume, states, true)
	for edits := minEdits + repairEdits*e.N; distance > 0 && edits > 0 && e.Err() == nil; edits-- {
		p := dice.IntN(e.N)
		old := states[p]
		a.set(states, p, a.edited(old, dice))
		// Edits that gain nothing spoil the shape, so they begin only once it resists.
		after := a.distance(e.Assume, states, true)
		if after < distance || after == distance && edits < (minEdits+repairEdits*e.N)/2 {
			distance = after
		} else {
			a.set(states, p, old)
		}
	}
	return distance == 0
}

// edited returns a state with one variable changed, or all of them.
func (a *Assumption) edited(s engine.State, dice *engine.Dice) engine.State {
	if dice.IntN(4) == 0 {
		return a.eval.RandomState(dice)
	}
	v := &a.eval.Variables[dice.IntN(len(a.eval.Variables))]
	return v.Set(s, [...]uint64{0, v.Last, dice.Offset(v), dice.Offset(v)}[dice.IntN(4)])
}

// set changes one state, and keeps the cells and the tally up to date.
func (a *Assumption) set(states []engine.State, p int, s engine.State) {
	e := a.eval
	states[p] = s
	for _, q := range [...]int{e.Left(p), p, e.Right(p)} {
		a.tally.Add(a.cells[q].Labels(), -1)
		a.cells[q] = e.Cell(e.ViewOf(states, q))
		a.tally.Add(a.cells[q].Labels(), 1)
	}
}

// distance is 0 if a formula has the wanted value, and otherwise a rough count of the
// processes that are in the way.
func (a *Assumption) distance(f *engine.Formula, states []engine.State, want bool) int {
	switch {
	case f.Op == core.OpNot:
		return a.distance(f.Parts[0], states, !want)
	case f.Op == core.OpAnd || f.Op == core.OpOr:
		sum, least := 0, a.eval.N
		for _, part := range f.Parts {
			d := a.distance(part, states, want)
			sum += d
			least = min(least, d)
		}
		if (f.Op == core.OpAnd) == want {
			return sum
		}
		return least
	case f.Op == core.OpCount && want:
		return f.Distance(&a.tally)
	case f.Op == core.OpDistinct && want:
		return a.eval.Repeats(f, states)
	case a.eval.Satisfies(f, states, &a.tally) == want:
		return 0
	}
	return 1
}

// anyInside returns the example, which it seeks in the same way every time.
func (a *Assumption) anyInside() []engine.State {
	if !a.sought {
		a.example = a.seekExample(context.Background())
		a.eval.KeepStates(a.example)
		a.sought = true
	}
	return a.example
}

func (a *Assumption) seekExample(ctx context.Context) []engine.State {
	e := a.eval
	dice, states := engine.NewDice(uint64(e.N)), make([]engine.State, e.N)
	for attempt := 0; attempt < exampleRepairs && e.Err() == nil && ctx.Err() == nil; attempt++ {
		if a.Holds(states) || a.repair(states, &dice) {
			return states
		}
		if attempt == 0 && a.sampleExample(states) {
			return states
		}
		fill(e.Model, states, Mixed, &dice)
	}
	for number := 0; a.listable() && float64(number) < a.configurations() && e.Err() == nil && ctx.Err() == nil; number++ {
		for p, rest := 0, uint64(number); p < e.N; p++ {
			states[p] = rest % e.States
			rest /= e.States
		}
		if a.Holds(states) {
			return states
		}
	}
	return nil
}

// sampleExample solves counts exactly, where a local search may never close the ring.
func (a *Assumption) sampleExample(states []engine.State) bool {
	dice := engine.NewDice()
	s, budget := newSampler(a.eval, a.eval.Assume), maxSolveCost
	return s != nil && s.sample(states, &dice, &budget) && (a.Holds(states) || a.repair(states, &dice))
}

func (a *Assumption) configurations() float64 {
	return math.Pow(float64(a.eval.States), float64(a.eval.N))
}

func (a *Assumption) listable() bool { return a.configurations() <= listLimit }
