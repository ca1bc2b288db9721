// Package goal states, once, what each kind of property demands of a start, a
// step, a rest and a trap. The provers, the search and the shrinker act on these
// demands, so a new kind that combines them is one entry in the table, and its
// wording in package document.
package goal

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Demands is what a kind of property asks of every run. From, To, the atom and
// the bound are the property's arguments.
type Demands struct {
	// HasPremise confines the demands to what begins in From.
	HasPremise bool
	Step       StepRule
	Target     TargetRule
	Limit      LimitRule
	Rest       RestRule
	Trap       TrapRule
}

var kinds = map[core.Kind]Demands{
	core.Closed:           {HasPremise: true, Step: KeepsPremise},
	core.Preserves:        {HasPremise: true, Step: PassesTest},
	core.PreservesEach:    {HasPremise: true, Step: EachPassesTest},
	core.NeverGrows:       {HasPremise: true, Step: RaisesNoSum},
	core.Always:           {HasPremise: true, Target: Kept},
	core.NoDeadlock:       {Rest: NoRest},
	core.Fair:             {Limit: Overtaking, Rest: NoRest, Trap: VictimNeverActs},
	core.Converges:        {Target: Reached, Rest: RestInTarget, Trap: AvoidsTarget},
	core.Attracts:         {HasPremise: true, Target: Reached, Rest: RestInTarget, Trap: AvoidsTarget},
	core.ConvergesWithin:  {Target: Reached, Limit: Deadline, Rest: RestInTarget},
	core.ConvergesIn:      {Target: Reached, Limit: Cost, Rest: RestInTarget, Trap: AvoidsTarget},
	core.Stabilizes:       {Target: SettledIn, Rest: RestInTarget, Trap: NeverSettles},
	core.EventuallyUnique: {Rest: RestWithOneHolder, Trap: NeverSettles},
	core.Circulates:       {Rest: RestWithAllHolding, Trap: VictimNeverHolds},
}

// Of returns the demands of a kind, and whether it is known.
func Of(kind core.Kind) (Demands, bool) {
	d, known := kinds[kind]
	return d, known
}

// StepRule is what each single step from From must do.
type StepRule uint8

// The rules on steps.
const (
	AnyStep StepRule = iota
	// KeepsPremise asks that it end in From.
	KeepsPremise
	// PassesTest asks that the two configurations pass the user's test.
	PassesTest
	// EachPassesTest asks that each process's two views pass it.
	EachPassesTest
	// RaisesNoSum asks that the sum of the user's weights over the processes not rise.
	RaisesNoSum
)

// CallsUser reports whether the rule is one of the user's own functions.
func (r StepRule) CallsUser() bool { return r != AnyStep && r != KeepsPremise }

// TargetRule is what a run must do about To.
type TargetRule uint8

// The rules on the target.
const (
	NoTarget TargetRule = iota
	// Reached asks for one visit, after which the run owes nothing.
	Reached
	// Kept asks that the run never be outside.
	Kept
	// SettledIn asks that it be outside only finitely often.
	SettledIn
)

// LimitRule is what the bound limits.
type LimitRule uint8

// The rules on the bound.
const (
	NoLimit LimitRule = iota
	// Overtaking limits the actions of one process since another's last.
	Overtaking
	// Deadline is broken by a run that is still outside To after that many steps.
	Deadline
	// Cost is broken by the step that takes the cost of reaching To past it.
	Cost
)

// RestRule says in which terminal configurations a run may end.
type RestRule uint8

// The rules on rest.
const (
	AnyRest RestRule = iota
	NoRest
	RestInTarget
	RestWithOneHolder
	RestWithAllHolding
)

// TrapRule says which traps refute the property.
type TrapRule uint8

// The rules on traps.
const (
	// NoTrap means that only a trace can.
	NoTrap TrapRule = iota
	// AvoidsTarget is met by a trap outside To.
	AvoidsTarget
	// NeverSettles is met by one with a node that is not [Demands.Settled], or in
	// which the only holder of the atom changes.
	NeverSettles
	// VictimNeverActs is met by one in which some process is never picked.
	VictimNeverActs
	// VictimNeverHolds is met by one in which some process never has the atom.
	VictimNeverHolds
)

// Standing is what the demands ask about one configuration.
type Standing struct {
	InTarget bool
	// Holders counts the processes, of N, that have the atom.
	Holders, N int
}

// FailsAtRest reports whether a run that still owes something, and ends in a
// terminal configuration, breaks the demands.
func (d Demands) FailsAtRest(s Standing) bool {
	switch d.Rest {
	case AnyRest:
		return false
	case NoRest:
	case RestInTarget:
		return !s.InTarget
	case RestWithOneHolder:
		return s.Holders != 1
	case RestWithAllHolding:
		return s.Holders != s.N
	}
	return true
}

// Settled reports, for NeverSettles, whether the ring may stay as it is for ever.
func (d Demands) Settled(s Standing) bool { return !d.FailsAtRest(s) }

// OneStep reports whether no violation needs more than one step.
func (d Demands) OneStep() bool {
	return d.Target == NoTarget && d.Limit == NoLimit && d.Trap == NoTrap
}

// RefutedByTrap reports whether a trap can be a certificate. A rest that fails is
// then shown as a trap of one node.
func (d Demands) RefutedByTrap() bool { return d.Trap != NoTrap }

// HasVictim reports whether a violation is about one process, which must be tried
// in turn.
func (d Demands) HasVictim() bool { return d.Trap == VictimNeverActs || d.Trap == VictimNeverHolds }

// HasHolders reports whether the property is about an atom rather than To.
func (d Demands) HasHolders() bool {
	return d.Rest == RestWithOneHolder || d.Rest == RestWithAllHolding
}

// FewestSteps returns a number of steps that no refuting trace can go below.
func (d Demands) FewestSteps(bound int, unit ring.Unit) int {
	switch {
	case d.Step != AnyStep:
		return 1
	case d.Limit == Overtaking:
		return bound + 2 // one action, then k+1 of another process
	case d.Limit == Cost && unit != ring.Moves:
		return bound + 1
	}
	return 0
}

// ParseUnit checks a unit of time; "" is steps.
func ParseUnit(name string) (ring.Unit, error) {
	switch unit := ring.Unit(name); unit {
	case "":
		return ring.Steps, nil
	case ring.Steps, ring.Moves, ring.Rounds:
		return unit, nil
	}
	return "", core.Malformed("unknown unit %q: use steps, moves or rounds", name)
}
