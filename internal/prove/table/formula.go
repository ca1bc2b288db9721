package table

import "fmt"

// Op is the operator at the root of a [Formula].
type Op uint8

// The operators.
const (
	OpAnd Op = iota
	OpOr
	OpNot
	// OpCount holds when between Least and Most processes have Label.
	OpCount
	// OpOpaque is user code on whole configurations, of which a table knows nothing.
	OpOpaque
)

// Formula is a predicate on configurations. The zero value always holds.
type Formula struct {
	Op          Op
	Parts       []Formula
	Label       Labels
	Least, Most int
	// Name is set for OpOpaque. Keys is set if that says no two processes share a key,
	// and gives the key of each state.
	Name string
	Keys []int
}

// And holds when all of its parts do.
func And(parts ...Formula) Formula { return Formula{Op: OpAnd, Parts: parts} }

// Or holds when any of its parts does.
func Or(parts ...Formula) Formula { return Formula{Op: OpOr, Parts: parts} }

// Not holds when f does not.
func Not(f Formula) Formula { return Formula{Op: OpNot, Parts: []Formula{f}} }

// Count holds when between least and most processes have a label.
func Count(label Labels, least, most int) Formula {
	return Formula{Op: OpCount, Label: label, Least: least, Most: most}
}

// Terminal holds when nobody is enabled.
func Terminal() Formula { return Count(Enabled, 0, 0) }

// Labels returns those that the formula counts.
func (f Formula) Labels() Labels {
	labels := f.Label
	for _, part := range f.Parts {
		labels |= part.Labels()
	}
	return labels
}

// Opaque lists the opaque parts.
func (f Formula) Opaque() []Formula {
	if f.Op == OpOpaque {
		return []Formula{f}
	}
	var opaque []Formula
	for _, part := range f.Parts {
		opaque = append(opaque, part.Opaque()...)
	}
	return opaque
}

// Conjuncts lists formulas, none an And, that all hold exactly when f does.
func (f Formula) Conjuncts() []Formula {
	if f.Op != OpAnd {
		return []Formula{f}
	}
	var conjuncts []Formula
	for _, part := range f.Parts {
		conjuncts = append(conjuncts, part.Conjuncts()...)
	}
	return conjuncts
}

// Unseen says, for an opaque part, why it stops a prover that works from the table.
func (f Formula) Unseen() string {
	if f.Keys != nil {
		return fmt.Sprintf("cannot see into the Distinct %q", f.Name)
	}
	return fmt.Sprintf("cannot see into %q: state it with Exactly, All, AtMost and AtLeast", f.Name)
}

// Widened returns a formula without opaque parts that holds wherever f does.
func (f Formula) Widened() Formula { return f.replaceOpaque(And(), Or()) }

// replaceOpaque puts even for the opaque parts under an even number of negations, and
// odd for the others.
func (f Formula) replaceOpaque(even, odd Formula) Formula {
	switch f.Op {
	case OpOpaque:
		return even
	case OpNot:
		return Not(f.Parts[0].replaceOpaque(odd, even))
	case OpCount:
		return f
	case OpAnd, OpOr:
	}
	replaced := Formula{Op: f.Op}
	for _, part := range f.Parts {
		replaced.Parts = append(replaced.Parts, part.replaceOpaque(even, odd))
	}
	return replaced
}

// Counter decides an OpCount on a ring of some size, while counting no higher than it
// must. "All of N" becomes "none without the label", which needs no more than 1.
type Counter struct {
	label       Labels
	lacking     bool // counts the processes without the label
	least, most int
	// ceiling is where counting stops: at most+1, or at least if most rules out nothing.
	ceiling int
}

// Counter returns the counter of an OpCount on a ring of n.
func (f Formula) Counter(n int) Counter {
	least := max(f.Least, 0)
	most := min(f.Most, n)
	if least > most {
		return Counter{most: -1}
	}
	having := Counter{label: f.Label, least: least, most: most}.withCeiling(n)
	lacking := Counter{label: f.Label, lacking: true, least: n - most, most: n - least}.withCeiling(n)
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
