package sweep

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// maxCombinations bounds the values that the counters of a target can take together.
const maxCombinations = 1 << 30

// target is a predicate in a form that does not mention the ring size, so that sizes
// can share what is known about it. It agrees with its formula at the size that it was
// made for.
type target struct {
	root         condition
	counters     []counter
	combinations int64 // past maxCombinations, the target is unusable
}

// condition is a node of a formula. A count holds if its counter is in least..most.
type condition struct {
	op          verify.Op
	parts       []condition
	counter     counter
	least, most int64
}

// counter counts the processes that have an atom, up to top. It is one digit of a number
// that holds all the counters.
type counter struct {
	atom       int
	lacking    bool // it counts those without the atom instead
	firstOnly  bool // it looks at process 0 alone
	top, place int64
}

func (c *counter) value(counts int64) int64 { return counts / c.place % (c.top + 1) }

// targetOf returns what the last set of a proof must lie within.
func targetOf(claim verify.Claim) *target {
	switch claim.Kind {
	case verify.Unique:
		return newTarget(verify.Formula{Op: verify.Count, Atom: claim.Atom, Least: 1, Most: 1}, claim.N)
	case verify.Circulates:
		t := &target{combinations: 1}
		holder := t.place(counter{atom: claim.Atom, firstOnly: true, top: 1})
		t.root = condition{op: verify.Count, counter: holder, least: 1, most: 1}
		return t
	default:
		return newTarget(claim.Target, claim.N)
	}
}

func newTarget(f verify.Formula, n int) *target {
	t := &target{combinations: 1}
	t.root = t.compile(f, n)
	return t
}

func (t *target) usable() bool { return t.combinations <= maxCombinations }

func (t *target) compile(f verify.Formula, n int) condition {
	if f.Op == verify.Count {
		return t.compileCount(f, n)
	}
	c := condition{op: f.Op}
	for _, part := range f.Parts {
		c.parts = append(c.parts, t.compile(part, n))
	}
	return c
}

// compileCount counts whichever needs the smaller counter: the processes that have the
// atom, or those that lack it. So "all" becomes "none lacks it", at every size.
func (t *target) compileCount(f verify.Formula, n int) condition {
	least := max(f.Least, 0)
	most := min(f.Most, n)
	if least > most {
		return condition{op: verify.Or} // false
	}
	having := countCondition(least, most, n)
	lacking := countCondition(n-most, n-least, n)
	lacking.counter.lacking = true
	best := having
	if lacking.counter.top < having.counter.top {
		best = lacking
	}
	best.counter.atom = f.Atom
	best.counter = t.place(best.counter)
	return best
}

func countCondition(least, most, n int) condition {
	c := condition{op: verify.Count, least: int64(least), most: int64(most)}
	c.counter.top = c.most + 1
	if most == n { // there cannot be too many
		c.most = c.least
		c.counter.top = c.least
	}
	return c
}

// place gives a counter the next digit.
func (t *target) place(c counter) counter {
	c.place = t.combinations
	t.combinations = min(t.combinations*(c.top+1), maxCombinations+1)
	t.counters = append(t.counters, c)
	return c
}

// count adds a process with these labels to the counts.
func (t *target) count(counts int64, labels uint32, isFirst bool) int64 {
	for i := range t.counters {
		c := &t.counters[i]
		has := labels>>c.atom&1 == 1
		if has != c.lacking && (isFirst || !c.firstOnly) && c.value(counts) < c.top {
			counts += c.place
		}
	}
	return counts
}

func (c condition) holds(counts int64) bool {
	switch c.op {
	case verify.Count:
		value := c.counter.value(counts)
		return c.least <= value && value <= c.most
	case verify.Not:
		return !c.parts[0].holds(counts)
	case verify.Or:
		return slices.ContainsFunc(c.parts, func(part condition) bool { return part.holds(counts) })
	default:
		return !slices.ContainsFunc(c.parts, func(part condition) bool { return !part.holds(counts) })
	}
}

// misses returns the sizes at which a set has a word outside a target.
func (a *alphabet) misses(m *meter, set *automaton, t *target) (*sizes, error) {
	type position struct {
		state       int32
		first, left letter
		counts      int32
	}
	step := func(at position, emit func(letter, position)) {
		for _, e := range set.Edges[at.state] {
			next := position{state: e.To, first: at.first, left: e.Letter}
			if at.first == noLetter {
				next.first = e.Letter
			} else {
				next.counts = int32(t.count(int64(at.counts), a.labels[a.pair(at.left, e.Letter)], false))
			}
			emit(e.Letter, next)
		}
	}
	outside := func(at position) bool {
		return set.Accepts[at.state] && !t.root.holds(t.count(int64(at.counts), a.labels[a.pair(at.left, at.first)], true))
	}
	return sizesOf(m, position{first: noLetter}, step, outside)
}
