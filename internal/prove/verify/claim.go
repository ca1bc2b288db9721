package verify

// Kind is the form of a claim.
type Kind uint8

// The kinds of claim.
const (
	// Converges says that every trap has a configuration in Target.
	Converges Kind = iota + 1
	// Stabilizes says that every trap lies within Target.
	Stabilizes
	// Unique says that in every trap one process has Atom, and always the same one.
	Unique
	// Circulates says that in every trap each process has Atom at some point.
	Circulates
	// Fair says that everybody acts for ever, and a bounded number of times between two
	// actions of another.
	Fair
	// Attracts says that no run from Premise avoids Target and ends in a trap outside it.
	Attracts
	// Within says that Target is reached in a bounded number of moves, whatever the coins.
	Within
	// Closed says that no step leaves Premise.
	Closed
	// Always says that no run from Premise is ever outside Target.
	Always
	// NoDeadlock says that no configuration is terminal.
	NoDeadlock
	// PreservesEach says that in a step from Premise, Allows holds at every process.
	PreservesEach
	// NeverGrows says that no step from Premise raises the sum of Weight.
	NeverGrows
)

// Claim is what is to be proved of a table.
type Claim struct {
	Kind Kind

	// Single lets the daemon pick only one process, and Apart no two neighbours. Everyone
	// makes it pick all that are enabled. Fairness is left out: it only takes runs away.
	Single, Apart, Everyone bool
	// Prompt is set if the daemon is bounded or synchronous.
	Prompt bool

	// Assume is the formula outside which no step begins, and no trap lies.
	Assume, Premise, Target Formula
	Atom                    int
	// Test is set for PreservesEach and NeverGrows.
	Test Test
}

// Test is the user's code in a property of steps.
type Test interface {
	Allows(before, after View) bool
	Weight(v View) int
	Calls
}

// Op is the operator at the root of a [Formula].
type Op uint8

// The operators.
const (
	And Op = iota
	Or
	Not
	// Count says that between Least and Most processes have the label bit Atom. A Most
	// of math.MaxInt is no limit.
	Count
	// All says that every process has it.
	All
)

// Formula is a predicate on configurations. The zero value always holds.
type Formula struct {
	Op                Op
	Atom, Least, Most int
	Parts             []Formula
}

// And returns the formula that f and others all hold.
func (f Formula) And(others ...Formula) Formula {
	return Formula{Op: And, Parts: append([]Formula{f}, others...)}
}

// Not returns the formula that f does not hold.
func (f Formula) Not() Formula { return Formula{Op: Not, Parts: []Formula{f}} }

// Legitimate returns the configurations in which a claim about traps lets the ring rest.
func (c Claim) Legitimate() Formula {
	switch c.Kind {
	case Unique:
		return Formula{Op: Count, Atom: c.Atom, Least: 1, Most: 1}
	case Circulates:
		return Formula{Op: All, Atom: c.Atom}
	default:
		return c.Target
	}
}
