package prooftest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

type (
	state     = modeltest.State
	view      = ring.View[state]
	predicate = properties.Predicate[state]
)

// Wide draws a claim about a random protocol, of the kind that tempts a prover to take a
// short cut: nearly all predicates count, and most see only one of the two variables, or
// only differences. Some claims have overlapping guards, an assumption or identifiers.
func Wide(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
	w := wide{dice: dice}
	w.values = pick(dice, state{A: 2, B: 1}, state{A: 3, B: 1}, state{A: 4, B: 1}, state{A: 2, B: 2}, state{A: 2, B: 2}, state{A: 3, B: 2}, state{A: 2, B: 3})
	w.rules = sight{
		right:  dice.IntN(2) == 0,
		shiftA: dice.IntN(2) == 0,
		shiftB: dice.IntN(2) == 0,
		readsB: dice.IntN(4) > 0,
	}
	const mostConfigurations = 1300
	largest := int(math.Log(mostConfigurations) / math.Log(float64(w.values.A*w.values.B)))
	w.n = 2 + dice.IntN(min(largest, 7)-1)
	w.protocol = w.drawProtocol()
	claim := properties.Claim[state]{Protocol: w.protocol, Daemon: daemon, Property: w.drawProperty(kind)}
	if dice.IntN(4) == 0 {
		claim.Assume = w.drawPredicate(1)
	}
	return Of(claim, w.n)
}

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

// wide is a claim being drawn.
type wide struct {
	dice     *rand.Rand
	values   state
	n        int
	rules    sight
	protocol ring.Protocol[state]
}

// sight is what a rule or an atom can tell of a view.
type sight struct {
	right, readsB bool
	// Of a shifted variable it sees only differences.
	shiftA, shiftB bool
}

// lookup returns a random function, into 0 to n-1, of what can be seen of a view.
func (w *wide) lookup(s sight, n int) func(view) int {
	states := w.values.A * w.values.B
	results := make([]int, roles*states*states*states)
	for i := range results {
		results[i] = w.dice.IntN(n)
	}
	// Some read the right neighbour in only a few views, which a table must still notice.
	rightEvery := pick(w.dice, 1, 1, 1, 5)
	return func(v view) int {
		number := func(of state) int {
			if s.shiftA {
				of.A = (of.A - v.Self().A + w.values.A) % w.values.A
			}
			if s.shiftB {
				of.B = (of.B - v.Self().B + w.values.B) % w.values.B
			}
			if !s.readsB {
				of.B = 0
			}
			return of.A*w.values.B + of.B
		}
		place := (v.Role()*states+number(v.Left()))*states + number(v.Self())
		right := 0
		if s.right && (place+1)%rightEvery == 0 {
			right = number(v.Right())
		}
		return results[place*states+right]
	}
}

const roles = 2

func (w *wide) drawProtocol() ring.Protocol[state] {
	p := ring.Protocol[state]{
		Name:    fmt.Sprintf("wide%v%+v", w.values, w.rules),
		Max:     func(int) state { return state{A: w.values.A - 1, B: w.values.B - 1} },
		Overlap: w.dice.IntN(3) == 0,
	}
	switch special := w.dice.IntN(w.n); w.dice.IntN(5) {
	case 0:
		p.Role = func(index, _ int) int { return index % roles }
	case 1, 2:
		p.Role = func(index, _ int) int { return min(1, max(index-special, special-index)) }
	}
	const eighths = 8
	busy := pick(w.dice, 2, 3, 4, 6, 7)
	load := w.lookup(w.rules, eighths)
	// The guards that hold are the bits of a number from 1 to 3, or without Overlap to 2.
	sets := 2
	if p.Overlap {
		sets = 3
	}
	which := w.lookup(w.rules, sets)
	coins := pick(w.dice, 0, 0, 1, 3)
	keepsB := w.dice.IntN(4) == 0
	for i, name := range []string{"X", "Y"} {
		p.Actions = append(p.Actions, ring.Action[state]{
			Name:  name,
			Guard: func(v view) bool { return load(v) < busy && (which(v)+1)>>i&1 == 1 },
			Do:    w.drawStatement(coins, keepsB),
		})
	}
	return p
}

// drawStatement draws one that tosses a coin in so many quarters of its views.
func (w *wide) drawStatement(quarters int, keepsB bool) func(view, ring.Coins) state {
	states := w.values.A * w.values.B
	tosses := w.lookup(w.rules, 4)
	heads := w.lookup(w.rules, states-1)
	tails := w.lookup(w.rules, states)
	return func(v view, coins ring.Coins) state {
		by := 1 + heads(v)
		if tosses(v) < quarters && coins.Flip() {
			by = tails(v)
		}
		next := state{A: (v.Self().A + by) % w.values.A, B: (v.Self().B + by/w.values.A) % w.values.B}
		if keepsB {
			next.B = v.Self().B
		}
		return next
	}
}

// drawSight mostly keeps the symmetry of the rules.
func (w *wide) drawSight() sight {
	s := w.rules
	s.readsB = w.dice.IntN(3) == 0
	switch w.dice.IntN(6) {
	case 0:
		s.shiftA = false
	case 1:
		s.right = !s.right
	}
	return s
}

func (w *wide) drawAtom() func(view) bool {
	if w.dice.IntN(4) == 0 {
		return w.protocol.Enabled
	}
	quarters := 1 + w.dice.IntN(3)
	quarter := w.lookup(w.drawSight(), 4)
	return func(v view) bool { return quarter(v) < quarters }
}

func (w *wide) drawPredicate(depth int) predicate {
	if depth > 0 {
		switch w.dice.IntN(8) {
		case 0:
			return properties.Not(w.drawPredicate(depth - 1))
		case 1:
			return properties.And(w.drawPredicate(depth-1), w.drawPredicate(depth-1))
		case 2:
			return properties.Or(w.drawPredicate(depth-1), w.drawPredicate(depth-1))
		}
	}
	count := pick(w.dice, 0, 1, 1, 1, 2, w.n/2, w.n-1, w.n, w.n+1)
	switch w.dice.IntN(14) {
	case 0:
		return properties.Distinct("key", pick(w.dice, func(s state) int { return s.B }, func(s state) int { return 3*s.A + s.B }))
	case 1:
		first := w.drawAtom()
		return properties.Where("first", func(c ring.Config[state]) bool { return first(c.View(0)) })
	case 2, 3:
		return properties.All("marked", w.drawAtom())
	case 4, 5, 6:
		return properties.AtMost(count, "mark", w.drawAtom())
	case 7, 8, 9:
		return properties.AtLeast(count, "mark", w.drawAtom())
	}
	return properties.Exactly(count, "mark", w.drawAtom())
}

// drawCondition draws one that fails for few pairs of views.
func (w *wide) drawCondition() func(before, after view) bool {
	rarity := pick(w.dice, 2, 4, 8)
	was := w.lookup(w.drawSight(), rarity)
	is := w.lookup(w.drawSight(), rarity)
	return func(before, after view) bool { return was(before) != 0 || is(after) != 0 }
}

func (w *wide) drawProperty(kind core.Kind) properties.Property[state] {
	from := w.drawPredicate(2)
	to := w.drawPredicate(2)
	steps := pick(w.dice, 0, 1, 2, 3, 5, 8)
	bound := func(int) int { return steps }
	switch kind {
	case core.PreservesEach:
		return properties.PreservesEach("each", from, w.drawCondition())
	case core.Always:
		to = pick(w.dice, to, properties.Or(from, to), properties.Or(from, to), from)
	case core.Preserves:
		ok := w.drawCondition()
		return properties.Preserves("first", from, func(before, after ring.Config[state]) bool { return ok(before.View(0), after.View(0)) })
	case core.Converges, core.Attracts, core.Stabilizes, core.ConvergesWithin, core.ConvergesIn:
		// Left to chance, most of these would fail in a terminal configuration.
		resting := properties.Or(to, properties.Exactly(0, "enabled", w.protocol.Enabled))
		to = pick(w.dice, to, resting, resting, resting)
	default:
	}
	return parts[state]{from: from, to: to, atom: w.drawAtom(), bound: bound, unit: pick(w.dice, ring.Steps, ring.Moves, ring.Rounds)}.property(kind)
}
