package engine

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Program is a protocol and its properties, as package erase hands them over.
type Program struct {
	Name    string
	Actions []string
	Overlap bool
	// Description is the protocol's own, for pages.
	Description string
	// FairActions is what core.FairActions gives.
	FairActions [][]int
	// Supports and Role are the user's own, and may be nil.
	Supports func(n int) bool
	Role     func(index, n int) int
	// RoleGoesByPlace is what core.GoesByPlace says of Role.
	RoleGoesByPlace bool

	// Network is nil for shared memory.
	Network *core.Network

	// Assume is nil without an assumption.
	Assume *Predicate
	// Specs are the properties, after the closure of the assumption if there is one.
	Specs []*Spec
	// Query, if set, is one more that a single method was asked about.
	Query *Spec
	// Related are any others that the method needs for its answer.
	Related []*Spec
	// Unchecked properties only lend pictures their marks.
	Unchecked []*Spec

	Source Source
}

// Spec is a property. What its kind does not need is nil.
type Spec struct {
	core.Statement
	From, To *Predicate
	Atom     *Atom
	// ID is the number by which the Source knows the property.
	ID int
}

// Predicate is a predicate on configurations, as a tree.
type Predicate struct {
	core.Head
	Atom  *Atom
	Parts []*Predicate
	// ID is the number by which the Source knows a Where or a Distinct.
	ID int
}

// Atom is a predicate on views. The user's one is always the same pointer.
type Atom struct {
	Name string
	// ID is the number by which the Source knows it.
	ID int
	// Code is as in core.Atom.
	Code uintptr
}

// Predicates lists the nodes of the property's predicates, breadth first.
func (s *Spec) Predicates() (all []*Predicate) {
	for _, root := range [...]*Predicate{s.From, s.To} {
		if root != nil {
			all = append(all, root)
		}
	}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Parts...)
	}
	return all
}

// Certificate is a counterexample in numbered states, with its coins spelt out.
type Certificate = properties.Counterexample[State]

// Outcome is one way that an action's coins can fall, in numbered states.
type Outcome = ring.Outcome[State]

// Source is the user's code. Each method is given the probe of its goroutine.
type Source interface {
	// Numbering validates the protocol at size n, and returns its local states.
	Numbering(probe *watch.Probe, n int) (core.Numbering, error)
	// SameDomains returns a test of whether Min and Max give a ring what they give a ring
	// of n. Both make bare calls, and let panics through.
	SameDomains(n int) func(other int) bool
	// Crossover returns nil unless the actions are just as ring.Crossover made them.
	Crossover() *core.Crossover
	// Bind returns the code at a model's size, for one goroutine.
	Bind(probe *watch.Probe, m *Model) Code
	// Confirm has the checker judge a certificate, on the user's own values.
	Confirm(probe *watch.Probe, s *Spec, d ring.Daemon, numbering core.Numbering, cx Certificate) error
	// Tampered returns the source of a protocol with one action changed.
	Tampered(t Tampering) Source
}

// Code makes bare calls of the user's functions, and lets their panics through.
type Code interface {
	// Look sets the view that Guard, Do, Atom and Outcomes are about.
	Look(v View)
	Guard(action int) bool
	Do(action int, coins core.Coins) (next State, inDomain bool)
	Atom(id int) bool
	// PartRead returns the part of a cross-over that an atom reads, just after a call of it.
	PartRead(id int) core.Component
	// Outcomes is the reference semantics, which words any fault as an error.
	Outcomes() ([]Outcome, error)
	// ReadRight reports whether a right neighbour has been read since the last call.
	ReadRight() bool
	// ReadLeft is the same for a left neighbour.
	ReadLeft() bool
	// Reads returns all that has been read of views, less what ReadRight has reported.
	Reads() core.Reads

	Key(id int, s State) int
	Where(id int, states []State) bool
	Step(spec int, before, after []State) bool
	StepEach(spec int, before, after View) bool
	Weight(spec int, v View) int

	StateText(s State) string
	ViewText(v View) string
	ConfigText(states []State) string
}

// Tampering is a small change to one action.
type Tampering struct {
	Action int
	// Drop makes the guard false.
	Drop bool
	// Coins, if set, replaces the statement's coins.
	Coins func(core.Coins) core.Coins
	// Write, if set, replaces the statement's result.
	Write func(numbering core.Numbering, old, next State) State
}

// Callbacks words the names under which a protocol's callbacks are watched.
type Callbacks struct {
	Protocol string
	N        int
}

// Function names a function of the protocol, such as Max.
//
//go:noinline
func (c Callbacks) Function(what string) string {
	return fmt.Sprintf("protocol %s at N=%d: %s", c.Protocol, c.N, what)
}

// Guard names an action's guard.
func (c Callbacks) Guard(action string) string {
	return c.Function(fmt.Sprintf("the guard of action %q", action))
}

// Statement names an action's statement.
func (c Callbacks) Statement(action string) string {
	return c.Function(fmt.Sprintf("the statement of action %q", action))
}

// Predicate names a predicate's function.
//
//go:noinline
func (c Callbacks) Predicate(name string) string {
	return fmt.Sprintf("predicate %q at N=%d", name, c.N)
}

// Property names a property's test.
//
//go:noinline
func (c Callbacks) Property(name string) string { return fmt.Sprintf("property %q at N=%d", name, c.N) }

// Watched returns the statement with its bound under watch.
//
//go:noinline
func (c Callbacks) Watched(probe *watch.Probe, s core.Statement) core.Statement {
	s.Bound = watch.Func1(probe, "the bound of "+c.Property(s.Name), s.Bound)
	return s
}
