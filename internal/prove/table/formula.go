package table

import (
	"fmt"
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// Widened states a formula of a ring of n in the form that all provers take, which does not
// mention n. A Where or a Distinct is left out, in such a way that the result holds wherever
// f does. A nil formula always holds.
func Widened(f *engine.Formula, n int) verify.Formula { return withoutOpaque(f, n, true) }

// withoutOpaque gives the opaque parts a value, or its opposite under a negation.
func withoutOpaque(f *engine.Formula, n int, value bool) verify.Formula {
	if f == nil {
		return verify.Formula{}
	}
	switch f.Op {
	case core.OpCount, core.OpAll:
		return count(f, n)
	case core.OpNot:
		return withoutOpaque(f.Parts[0], n, !value).Not()
	case core.OpAnd, core.OpOr:
		joined := verify.Formula{Op: verify.And}
		if f.Op == core.OpOr {
			joined.Op = verify.Or
		}
		for _, part := range f.Parts {
			joined.Parts = append(joined.Parts, withoutOpaque(part, n, value))
		}
		return joined
	default:
		if value {
			return verify.Formula{}
		}
		return Never()
	}
}

func count(f *engine.Formula, n int) verify.Formula {
	switch {
	case f.Most < n:
		return verify.Formula{Op: verify.Count, Atom: f.Atom, Least: f.Least, Most: f.Most}
	case f.Least == n:
		return verify.Formula{Op: verify.All, Atom: f.Atom}
	}
	return verify.Formula{Op: verify.Count, Atom: f.Atom, Least: f.Least, Most: math.MaxInt}
}

// Unseen says why the first opaque part of some formulas stops a prover that works from the
// table, or returns "" if they have none.
func Unseen(formulas ...*engine.Formula) string {
	for _, f := range formulas {
		switch {
		case !f.IsOpaque():
		case len(f.Parts) > 0:
			return Unseen(f.Parts...)
		case f.Op == core.OpDistinct:
			return fmt.Sprintf("cannot see into the Distinct %q", f.Name)
		default:
			return fmt.Sprintf("cannot see into %q: state it with Exactly, All, AtMost and AtLeast", f.Name)
		}
	}
	return ""
}

// Never is the formula that never holds.
func Never() verify.Formula { return verify.Formula{Op: verify.Or} }

// Exactly holds when k processes have an atom.
func Exactly(k, atom int) verify.Formula {
	return verify.Formula{Op: verify.Count, Atom: atom, Least: k, Most: k}
}

// Terminal holds when nobody is enabled. Only a [Table] has the label that it counts.
func Terminal() verify.Formula { return Exactly(0, enabledBit) }

// LabelsOf returns those that a formula counts.
func LabelsOf(f verify.Formula) (labels Labels) {
	if IsCount(f) {
		return Atom(f.Atom)
	}
	for _, part := range f.Parts {
		labels |= LabelsOf(part)
	}
	return labels
}

// IsCount reports whether a formula is a Count or an All.
func IsCount(f verify.Formula) bool { return f.Op == verify.Count || f.Op == verify.All }

// Counter decides a count on a ring of some size, while counting no higher than it
// must. "All of N" becomes "none without the label", which needs no more than 1.
type Counter struct {
	label       Labels
	lacking     bool // counts the processes without the label
	least, most int
	// ceiling is where counting stops: at most+1, or at least if most rules out nothing.
	ceiling int
}

// CounterOf returns the counter of a Count or an All on a ring of n.
func CounterOf(f verify.Formula, n int) Counter {
	if f.Op == verify.All {
		f.Least, f.Most = n, n
	}
	least := max(f.Least, 0)
	most := min(f.Most, n)
	if least > most {
		return Counter{most: -1}
	}
	having := Counter{label: Atom(f.Atom), least: least, most: most}.withCeiling(n)
	lacking := Counter{label: Atom(f.Atom), lacking: true, least: n - most, most: n - least}.withCeiling(n)
	if lacking.ceiling < having.ceiling {
		return lacking
	}
	return having
}

func (c Counter) withCeiling(n int) Counter {
	c.ceiling = c.least
	if c.most < n {
		c.ceiling = c.most + 1
	}
	return c
}

// Add returns the count after one more process, which has these labels.
func (c Counter) Add(count int, labels Labels) int {
	lacks := labels&c.label == 0
	if lacks == c.lacking && count < c.ceiling {
		return count + 1
	}
	return count
}

// Holds reports whether the formula holds if this is the count of the whole ring.
func (c Counter) Holds(count int) bool { return c.least <= count && count <= c.most }

// Settled reports whether further processes can no longer change [Counter.Holds].
func (c Counter) Settled(count int) bool { return count == c.ceiling }
