package sweep

import (
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// maxCombinations bounds the values that the counters of a target can take together.
const maxCombinations = 1 << 30

// target is a formula as a set of counters.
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
	if claim.Kind != verify.Circulates {
		return newTarget(claim.Legitimate())
	}
	t := &target{combinations: 1}
	holder := t.place(counter{atom: claim.Atom, firstOnly: true, top: 1})
	t.root = condition{op: verify.Count, counter: holder, least: 1, most: 1}
	return t
}

func newTarget(f verify.Formula) *target {
	t := &target{combinations: 1}
	t.root = t.compile(f)
	return t
}

func (t *target) usable() bool { return t.combinations <= maxCombinations }

func (t *target) compile(f verify.Formula) condition {
	switch f.Op {
	case verify.All: // none lacks the atom
		return condition{op: verify.Count, counter: t.place(counter{atom: f.Atom, lacking: true, top: 1})}
	case verify.Count:
		least, most := int64(min(f.Least, maxCombinations)), int64(min(f.Most, maxCombinations))
		top := most + 1
		if f.Most == math.MaxInt {
			top = least
		}
		return condition{op: verify.Count, counter: t.place(counter{atom: f.Atom, top: top}), least: least, most: most}
	case verify.And, verify.Or, verify.Not:
	}
	c := condition{op: f.Op}
	for _, part := range f.Parts {
		c.parts = append(c.parts, t.compile(part))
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
func (a *alphabet) misses(m *proof.Meter, set *automaton, t *target) (verify.Lengths, error) {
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
